#include "mapper/cost/dram_cost.h"

#include <gtest/gtest.h>

#include "tests/support/random_case.h"

namespace systole {
namespace {

// Loops may overlap, stand still or go backwards past each other, as a user's program may have
// them.
Move any_move(RandomCase& random) {
  Move move{.dram_address = random.between(0, 5000), .run_bytes = random.between(1, 150)};
  for (Move::Loop& loop : move.loops) {
    if (random.one_in(2)) continue;
    loop = {random.between(1, random.one_in(6) ? 40 : 5), random.between(0, 40)
                                                              << random.between(0, 6)};
  }
  return move;
}

TEST(DramCost, CountsTheBurstsThatAListOfRunsTouches) {
  Int merged = 0;
  for (Int seed = 0; seed < 3000; ++seed) {
    RandomCase random(seed);
    const Move move = any_move(random);
    if (move.runs() > 20'000) continue;
    DramConfig dram;
    dram.burst = random.pick(std::array{1, 4, 12, 32, 64});
    dram.bank_groups = random.between(1, 4);

    std::vector<Int> by_group(dram.bank_groups);
    Int touched = 0, bursts = 0, previous = -1;
    move.for_each_run([&](Int address, Int /*scratchpad*/) {
      for (Int burst = address / dram.burst; burst * dram.burst < address + move.run_bytes;
           ++burst) {
        ++touched;
        if (std::exchange(previous, burst) == burst) continue;
        ++bursts;
        ++by_group[burst % dram.bank_groups];
      }
    });
    ASSERT_EQ(units_touched(move, dram.burst), touched) << seed;
    ASSERT_EQ(device_work(move, dram).bursts, bursts) << seed;
    ASSERT_EQ(device_work(move, dram).busiest_group, std::ranges::max(by_group)) << seed;
    merged += bursts < touched;
  }
  EXPECT_GT(merged, 200);
}

TEST(DramCost, WaitsForTheBanksThatItsJumpsComeBackTo) {
  DramConfig dram{
      .bandwidth = {16, 1}, .burst = 64, .row_bytes = 2048, .banks = 8, .row_cycle = 80};
  const auto cycles = [&](Int stride) {
    Move move{.run_bytes = 64};
    move.loops.back() = {101, stride};
    return device_cycles(device_work(move, dram), false, dram);
  };
  EXPECT_EQ(cycles(1024), 101 * 4);
  EXPECT_EQ(cycles(3 * 2048), 100 * 80 / 8);
  EXPECT_EQ(cycles(4 * 2048), 100 * 80 / 2);
  EXPECT_EQ(cycles(16 * 2048), 100 * 80);
  dram.row_cycle = 1;
  dram.row_change = 30;
  EXPECT_EQ(cycles(4 * 2048), 101 * 4);
  EXPECT_EQ(cycles(16 * 2048), 101 * 4 + 100 * 30);
}

TEST(DramCost, TakesTheBusiestGroupThenTheTurnaroundThenRefresh) {
  const DramConfig dram{.bandwidth = {16, 1},
                        .burst = 64,
                        .turnaround = 20,
                        .bank_groups = 4,
                        .group_gap = 2,
                        .refresh_ps = 1,
                        .refresh_interval_ps = 5};
  EXPECT_EQ(device_cycles({100, 25}, false, dram), 500);    // 100 x 4 cycles, over 4/5
  EXPECT_EQ(device_cycles({100, 100}, false, dram), 1000);  // all in one group
  EXPECT_EQ(device_cycles({100, 25}, true, dram), 525);
}

}  // namespace
}  // namespace systole
