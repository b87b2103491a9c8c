// What a run costs depends only on where it starts, modulo a small period. So the runs are never
// listed: each loop turns a count of starts by residue into the next.

#include "mapper/cost/dram_cost.h"

#include <boost/container/small_vector.hpp>
#include <numeric>

namespace systole {
namespace {

struct Starts {
  Int residue, count;
};
using Histogram = boost::container::small_vector<Starts, 32>;

// The starts of a loop's first `turns` turns.
Histogram spread(const Histogram& outer, Int turns, Int stride, Int modulus) {
  stride %= modulus;
  Histogram inner;
  if (stride == 0) {
    for (const auto [residue, count] : outer) inner.push_back({residue, count * turns});
    return inner;
  }
  const Int period = modulus / std::gcd(modulus, stride);
  const Int whole = turns / period, rest = turns % period;
  const bool may_meet = outer.size() > 1;
  boost::container::small_vector<int, 256> places(may_meet ? modulus : 0);
  for (auto [residue, count] : outer) {
    for (Int i = 0; i < std::min(turns, period); ++i) {
      const Int more = count * (whole + (i < rest));
      if (may_meet && places[residue] > 0) {
        inner[places[residue] - 1].count += more;
      } else {
        inner.push_back({residue, more});
        if (may_meet) places[residue] = static_cast<int>(inner.size());
      }
      residue += stride - (residue + stride >= modulus ? modulus : 0);
    }
  }
  return inner;
}

}  // namespace

Int units_touched(const Move& move, Int unit) {
  Histogram starts{{move.dram_address % unit, 1}};
  for (const Move::Loop& loop : move.loops) {
    if (loop.count > 1) starts = spread(starts, loop.count, loop.dram_stride, unit);
  }
  Int units = 0;
  for (const auto [residue, count] : starts) {
    add_count(units, (residue + move.run_bytes + unit - 1) / unit, count);
  }
  return units;
}

Int residue_work(const Move& move, Int period) {
  Int starts = 1, common = period, work = 0;
  for (const Move::Loop& loop : move.loops) {
    if (loop.count == 1) continue;
    const Int own = std::gcd(period, loop.dram_stride);
    work += starts *= std::min(loop.count, period / own);
    common = std::gcd(common, own);
    starts = std::min(starts, period / common);
  }
  return work;
}

DeviceWork device_work(const Move& move, const DramConfig& dram) {
  const Int burst = dram.burst, groups = dram.bank_groups, modulus = burst * groups;
  std::array<Int, kMaxBankGroups> bursts{};
  Int last = move.run_bytes - 1;  // from the start of a turn of the loop in hand to its last byte
  for (const Move::Loop& loop : move.loops) last += (loop.count - 1) * loop.dram_stride;

  Histogram starts{{move.dram_address % modulus, 1}};
  Int row_turns = 0, row_changes = 0, outer_turns = 1;
  for (const auto& [turns, stride, ignored] : move.loops) {
    if (turns == 1) continue;
    last -= (turns - 1) * stride;
    if (const Int jump = std::abs(stride - last - 1); 2 * jump >= dram.row_bytes) {
      const Int share = std::gcd(ceil_div(jump, dram.row_bytes), dram.banks);
      add_count(row_turns, share, outer_turns * (turns - 1));
      if (share == dram.banks) row_changes += outer_turns * (turns - 1);
    }
    outer_turns *= turns;
    if (std::abs(stride - last) < burst) {  // a turn may start in the burst where the last ended
      for (const auto [residue, count] : spread(starts, turns - 1, stride, modulus)) {
        const Int next = (residue + stride) / burst;
        if ((residue + last) / burst == next) bursts[next % groups] -= count;
      }
    }
    starts = spread(starts, turns, stride, modulus);
  }
  for (const auto [residue, count] : starts) {
    const Int first = residue / burst, touched = (residue + last) / burst - first + 1;
    for (Int i = 0; i < std::min(touched, groups); ++i) {
      bursts[(first + i) % groups] += count * ((touched - i + groups - 1) / groups);
    }
  }
  return {std::accumulate(&bursts[0], &bursts[0] + groups, Int{0}),
          *std::max_element(&bursts[0], &bursts[0] + groups), row_turns, row_changes};
}

Int device_cycles(DeviceWork work, bool writes, const DramConfig& dram) {
  const Int slots = std::max(work.bursts, count_product(work.busiest_group, dram.group_gap));
  const Int on_bus = count_sum(dram.bandwidth.cycles_for(count_product(slots, dram.burst)),
                               dram.row_change, work.row_changes);
  const Int in_banks = DramConfig::Bandwidth{dram.banks, dram.row_cycle}.cycles_for(work.row_turns);
  const Int busy = count_sum(std::max(on_bus, in_banks), writes ? dram.turnaround : 0);
  const DramConfig::Bandwidth awake{dram.refresh_interval_ps - dram.refresh_ps,
                                    dram.refresh_interval_ps};
  return awake.cycles_for(busy);
}

}  // namespace systole
