#include "sim/cosim/chip/dram_device.h"

#include <algorithm>
#include <numeric>

namespace systole {
namespace {

__int128_t divide_up(__int128_t dividend, Int divisor) {
  return (dividend + divisor - 1) / divisor;
}

}  // namespace

Int DramDevice::request(const AxiBurst& burst, bool writes, Int cycle) {
  if (move_.start < 0) {
    move_.start = cycle;
  } else if (const Int jump = std::abs(burst.wanted.begin - move_.next_byte);
             2 * jump >= config_.row_bytes) {
    const auto rows = static_cast<Int>(divide_up(jump, config_.row_bytes));
    move_.row_turns += std::gcd(config_.banks, rows);
    if (rows % config_.banks == 0) ++move_.row_changes;
  }
  move_.next_byte = burst.wanted.end;
  for (Int n = burst.wanted.begin / config_.burst; n * config_.burst < burst.wanted.end; ++n) {
    if (n == move_.last_burst) continue;
    move_.last_burst = n;
    ++move_.bursts[n % config_.bank_groups];
    (writes ? traffic_.dram_write_bytes : traffic_.dram_read_bytes) += config_.burst;
    if (burst.is_fetch) traffic_.command_bytes += config_.burst;
  }
  if (!burst.ends_move) return 0;
  const Int done = move_.start + config_.latency + busy_cycles(writes);
  move_ = {};
  return done;
}

Int DramDevice::busy_cycles(bool writes) const {
  const __int128_t slots = std::max(std::reduce(move_.bursts.begin(), move_.bursts.end()),
                                    config_.group_gap * std::ranges::max(move_.bursts));
  __int128_t cycles =
      divide_up(slots * config_.burst * config_.bandwidth.cycles, config_.bandwidth.bytes);
  cycles = std::max(cycles + move_.row_changes * config_.row_change,
                    divide_up(__int128_t{move_.row_turns} * config_.row_cycle, config_.banks));
  if (writes) cycles += config_.turnaround;
  return static_cast<Int>(divide_up(cycles * config_.refresh_interval_ps,
                                    config_.refresh_interval_ps - config_.refresh_ps));
}

}  // namespace systole
