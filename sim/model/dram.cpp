#include "sim/model/dram.h"

#include <cstring>
#include <numeric>

namespace systole {
namespace {

Int scaled_up(Int value, Int numerator, Int denominator) {
  return static_cast<Int>((__int128_t{value} * numerator + denominator - 1) / denominator);
}

}  // namespace

Dram::Dram(const sc_core::sc_module_name& name, const DramConfig& config,
           const sc_core::sc_time& clock_period, std::span<std::byte> contents)
    : sc_module(name), config_(config), period_(clock_period), contents_(contents) {
  socket.register_b_transport(this, &Dram::b_transport);
}

void Dram::b_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  payload.set_response_status(copy(payload));
  if (!payload.is_response_ok() || payload.get_command() == tlm::TLM_IGNORE_COMMAND) return;

  MoveExtension alone;
  auto* given = payload.get_extension<MoveExtension>();
  MoveExtension& extension = given ? *given : alone;
  if (extension.begins_move) move_ = {.start = sc_core::sc_time_stamp() + delay};
  count_bursts(static_cast<Int>(payload.get_address()), payload.get_data_length());
  if (!extension.ends_move) return;
  const sc_core::sc_time& now = sc_core::sc_time_stamp();
  delay = std::max(end_move(payload.is_write(), extension), now + delay) - now;
}

tlm::tlm_response_status Dram::copy(const tlm::tlm_generic_payload& payload) {
  const std::uint64_t address = payload.get_address(), bytes = payload.get_data_length();
  if (address >= contents_.size() || bytes > contents_.size() - address) {
    return tlm::TLM_ADDRESS_ERROR_RESPONSE;
  }
  if (payload.get_byte_enable_ptr()) return tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE;
  if (bytes == 0 || payload.get_streaming_width() < bytes) return tlm::TLM_BURST_ERROR_RESPONSE;
  if (payload.is_read()) std::memcpy(payload.get_data_ptr(), &contents_[address], bytes);
  if (payload.is_write()) std::memcpy(&contents_[address], payload.get_data_ptr(), bytes);
  return tlm::TLM_OK_RESPONSE;
}

void Dram::count_bursts(Int address, Int bytes) {
  if (const Int jump = std::abs(address - move_.end);
      move_.end >= 0 && config_.row_cycle > 0 && 2 * jump >= config_.row_bytes) {
    const Int rows = (jump - 1) / config_.row_bytes + 1;
    move_.row_turns += std::gcd(rows, config_.banks);
    move_.row_changes += rows % config_.banks == 0;
  }
  move_.end = address + bytes;
  Int burst = address / config_.burst;
  if (burst == move_.last_burst) ++burst;
  move_.last_burst = (address + bytes - 1) / config_.burst;
  const Int count = move_.last_burst - burst + 1, groups = config_.bank_groups;
  if (groups == 1) {
    move_.bursts[0] += count;
    return;
  }
  for (Int group = burst % groups; burst <= move_.last_burst; ++burst) {
    ++move_.bursts[group];
    if (++group == groups) group = 0;
  }
}

// Returns the time at which the move's last byte has moved.
sc_core::sc_time Dram::end_move(bool writes, MoveExtension& extension) {
  const Int bursts = std::accumulate(move_.bursts.begin(), move_.bursts.end(), Int{0});
  const Int slots = std::max(bursts, std::ranges::max(move_.bursts) * config_.group_gap);
  const Int busy =
      std::max(scaled_up(slots * config_.burst, config_.bandwidth.cycles, config_.bandwidth.bytes) +
                   move_.row_changes * config_.row_change,
               scaled_up(move_.row_turns, config_.row_cycle, config_.banks)) +
      (writes ? config_.turnaround : 0);
  const Int refreshed = scaled_up(busy, config_.refresh_interval_ps,
                                  config_.refresh_interval_ps - config_.refresh_ps);

  const auto time_of = [this](Int cycles) {
    return sc_core::sc_time::from_value(period_.value() * cycles);
  };
  extension.latency = time_of(config_.latency);
  extension.device_bytes = bursts * config_.burst;
  (writes ? traffic_.written_bytes : traffic_.read_bytes) += extension.device_bytes;
  if (extension.fetches_commands) traffic_.command_bytes += extension.device_bytes;
  return move_.start + extension.latency + time_of(refreshed);
}

}  // namespace systole
