// What banks and lanes cost, and what placing and padding tiles does about it.

#include <gtest/gtest.h>

#include "mapper/lower/placement.h"
#include "mapper/search/search.h"
#include "mapper/workload/layer.h"
#include "tests/support/hardware.h"
#include "tests/support/random_case.h"

namespace systole {
namespace {

Sharing sharing_with(Int banks) {
  Hardware hardware = asv_hardware();
  hardware.scratchpad.banks = banks;
  return BankPlan({1000, 1000, 0, 1000}, {2, 2, 2, 2}, Buffering::twofold, Geometry(hardware))
      .sharing;
}

TEST(BankPlan, SharesOnlyWhatTheBanksForce) {
  EXPECT_EQ(sharing_with(6), Sharing{});
  EXPECT_EQ(sharing_with(3), Sharing{.dma = true});
  EXPECT_EQ(sharing_with(2), (Sharing{.operands = true, .dma = true}));
  EXPECT_EQ(sharing_with(1), (Sharing{.operands = true, .sums = true, .dma = true}));
}

// Rows of 58 int16 inputs all start in one of the 58 lanes, so each line takes 24 turns.
TEST(Padding, FreesRowsThatAllStartInOneLane) {
  Hardware hardware = asv_hardware();
  hardware.array.dataflow = Dataflow::os;
  const Convolution conv = linear_layer("", 1, 48, 58, 24).conv;
  Mapping mapping{.tile = {{1, 1, 1, 48}, 1, 58}, .filters = {24}};
  EXPECT_EQ(apply_mapping(conv, hardware, mapping).counters.conflict_cycles, 2 * 58 * 23);
  mapping.padding = true;
  EXPECT_EQ(apply_mapping(conv, hardware, mapping).counters.conflict_cycles, 0);
}

// A step that is a multiple of the prime is the exception, and the prime here is above any.
TEST(Padding, LeavesNoConflictInASingleSubKernel) {
  Int freed = 0;
  for (Int seed = 0; seed < 1500; ++seed) {
    RandomCase random(seed);
    const Convolution conv = random.layer(10).conv;
    Hardware hardware = asv_hardware();
    hardware.array = random.array();
    hardware.array.rows += 6;
    hardware.scratchpad.bytes = 1 << 30;
    Mapping mapping = random.mapping(conv);
    if (mapping.lowering == Lowering::zero_insert) continue;
    mapping.padding = false;
    const MappedLayer dense = apply_mapping(conv, hardware, mapping);
    if (dense.sub_kernels > 1) continue;
    mapping.padding = true;
    ASSERT_EQ(apply_mapping(conv, hardware, mapping).counters.conflict_cycles, 0)
        << describe(conv) << "\n"
        << describe(hardware) << "\n"
        << describe(mapping);
    freed += dense.counters.conflict_cycles > 0;
  }
  EXPECT_GT(freed, 100);
}

}  // namespace
}  // namespace systole
