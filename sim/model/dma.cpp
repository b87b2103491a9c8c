#include "sim/model/dma.h"

#include <bit>

#include "mapper/hardware/latencies.h"
#include "mapper/isa/encoding.h"

namespace systole {
namespace {

constexpr Int kPageBytes = 4096;  // as on the chip's bus, no transaction crosses a page
constexpr Int kDramBytes = Int{1} << 48;
constexpr Int kQuantum = Int{1} << 14;  // the accesses by which the DMA may run ahead of time

// From the start of a move's first run to the end of its last.
Int reach(const Move& move, Int Move::Loop::*stride, Int run_bytes) {
  for (const Move::Loop& loop : move.loops) add_count(run_bytes, loop.*stride, loop.count - 1);
  return run_bytes;
}

// Counts through a move's loops.
class Runs {
 public:
  explicit Runs(const Move& move)
      : dram_address(move.dram_address), address(move.address), loops_(move.loops) {}

  bool advance() {
    for (Int level = std::ssize(loops_) - 1; level >= 0; --level) {
      const Move::Loop& loop = loops_[level];
      const Int turns = ++turns_[level] < loop.count ? 1 : 1 - loop.count;
      dram_address += turns * loop.dram_stride;
      address += turns * loop.stride;
      if (turns == 1) return true;
      turns_[level] = 0;
    }
    return false;
  }

  Int dram_address, address;

 private:
  decltype(Move::loops) loops_;
  std::array<Int, std::tuple_size_v<decltype(loops_)>> turns_{};
};

}  // namespace

Dma::Dma(const sc_core::sc_module_name& name, Machine& machine, tlm::tlm_initiator_socket<>& memory,
         OutputStage& output_stage)
    : sc_module(name), machine_(machine), memory_(memory), output_stage_(output_stage) {
  payload_.set_extension(extension_);
}

Int Dma::fetch(Int address, std::span<std::byte> block) {
  begin(Cargo::commands);
  transport(address, block.data(), std::ssize(block), true);
  return end(kFetchCycles, std::ssize(block) / std::min(machine_.geometry.bus_bytes, kHeaderBytes));
}

Int Dma::move(const Move& move) {
  if (!claim(move)) return 0;
  begin(move.cargo);
  if (move.cargo == Cargo::zeros) return write_zeros(move);
  move.is_store() ? store(move) : load(move);
  return end(move.is_store() ? kStoreCycles : kLoadCycles, accesses_);
}

bool Dma::claim(const Move& move) {
  const auto claim_bytes = [&](Int address, Int bytes) {
    return machine_.check(
        machine_.scratchpad.claim(Scratchpad::Port::dma, {address, count_sum(address, bytes)}));
  };
  Int run_bytes = move.run_bytes;
  if (move.is_store()) {
    const Int run = move.run_bytes / bytes_of(move.rule.format);
    Int outputs = run;
    for (const Move::Loop& loop : move.loops) outputs = count_product(outputs, loop.count);
    claim_bytes(move.bias_address, std::min(move.bias_count, outputs) * kSumBytes);
    run_bytes = run * kSumBytes;
  }
  claim_bytes(move.address, reach(move, &Move::Loop::stride, run_bytes));
  const Int dram_reach = reach(move, &Move::Loop::dram_stride, move.run_bytes);
  return machine_.check(dram_reach > kDramBytes - move.dram_address ? Fault::bus_error
                                                                    : Fault::none);
}

Int Dma::write_zeros(const Move& move) {
  for_each_run(move, machine_.geometry.output_lanes * kSumBytes, 1, [&](Int, Int at, bool) {
    std::fill_n(machine_.scratchpad.at(at), move.run_bytes, std::byte{0});
    machine_.counters.loaded_bytes += move.run_bytes;
  });
  machine_.wait_until(start_ + kZerosCycles + accesses_);
  return 0;
}

void Dma::load(const Move& move) {
  for_each_run(move, machine_.geometry.bus_bytes, 1, [&](Int dram, Int at, bool is_last) {
    transport(dram, machine_.scratchpad.at(at), move.run_bytes, is_last);
    machine_.counters.loaded_bytes += move.run_bytes;
  });
}

// Sums go through the output stage in batches, so that short runs cost no more than long ones.
void Dma::store(const Move& move) {
  const Geometry& geometry = machine_.geometry;
  const Int width = bytes_of(move.rule.format), run = move.run_bytes / width;
  const bool holds_bias = move.bias_count <= geometry.output_lanes;
  if (move.bias_count > 0 && holds_bias) access(1);
  output_stage_.begin(move);
  pieces_.clear();
  const Int unit = std::min(geometry.bus_bytes, geometry.output_lanes * width);
  for_each_run(move, unit, holds_bias ? 1 : 2, [&](Int dram, Int at, bool is_last) {
    for (Int first = 0, count = 0; first < run && !machine_.stopped; first += count) {
      count = std::min(run - first, output_stage_.room());
      output_stage_.take(at + first * kSumBytes, count);
      pieces_.push_back({dram + first * width, count * width});
      const bool ends_move = is_last && first + count == run;
      if (ends_move || output_stage_.room() == 0) write_pieces(ends_move);
    }
    machine_.counters.outputs += run;
    if (move.bias_count > 0) machine_.counters.bias_reads += run;
  });
}

void Dma::write_pieces(bool ends_move) {
  std::byte* outputs = output_stage_.finish();
  for (const Piece& piece : pieces_) {
    transport(piece.dram_address, outputs, piece.bytes, ends_move && &piece == &pieces_.back());
    outputs += piece.bytes;
  }
  pieces_.clear();
}

// A run takes `accesses_each` accesses for each aligned unit of DRAM that it touches. The unit is a
// power of two.
template <typename Visit>
void Dma::for_each_run(const Move& move, Int access_bytes, Int accesses_each, Visit visit) {
  const int shift = std::countr_zero<std::uint64_t>(access_bytes);
  Runs runs(move);
  for (bool is_last = false; !is_last && !machine_.stopped;) {
    const Int dram = runs.dram_address, at = runs.address;
    is_last = !runs.advance();
    visit(dram, at, is_last);
    access(accesses_each * (((dram + move.run_bytes - 1) >> shift) - (dram >> shift) + 1));
  }
}

void Dma::begin(Cargo cargo) {
  payload_.set_command(cargo == Cargo::output ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND);
  *extension_ = {};
  extension_->fetches_commands = cargo == Cargo::commands;
  start_ = machine_.now();
  accesses_ = 0;
  delay_ = sc_core::SC_ZERO_TIME;
}

void Dma::transport(Int address, std::byte* data, Int bytes, bool ends_move) {
  while (bytes > 0 && !machine_.stopped) {
    const Int length = std::min(bytes, kPageBytes - address % kPageBytes);
    extension_->ends_move = ends_move && length == bytes;
    payload_.set_address(address);
    payload_.set_data_ptr(reinterpret_cast<unsigned char*>(data));
    payload_.set_data_length(length);
    payload_.set_streaming_width(length);
    payload_.set_dmi_allowed(false);
    payload_.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
    memory_->b_transport(payload_, delay_);
    if (!payload_.is_response_ok()) machine_.stop(Fault::bus_error);
    extension_->begins_move = false;
    address += length;
    data += length;
    bytes -= length;
  }
}

void Dma::access(Int count) {
  machine_.use_dma_port(count);
  const Int quanta = accesses_ / kQuantum;
  accesses_ += count;
  if (accesses_ / kQuantum == quanta) return;
  const sc_core::sc_time answered = sc_core::sc_time_stamp() + delay_;
  machine_.wait_until(start_ + accesses_);
  delay_ = std::max(answered, sc_core::sc_time_stamp()) - sc_core::sc_time_stamp();
}

// The DMA's own cycles run beside the memory's, from the end of its latency.
Int Dma::end(Int constant, Int cycles_at_least) {
  const sc_core::sc_time answered = sc_core::sc_time_stamp() + delay_;
  if (machine_.stopped) wait(delay_);
  const Int latency = machine_.cycle_at(machine_.start + extension_->latency);
  machine_.wait_until(constant +
                      std::max(machine_.cycle_at(answered), start_ + latency + cycles_at_least));
  return extension_->device_bytes;
}

}  // namespace systole
