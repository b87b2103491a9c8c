// The closed form beside figures from outside it.

#include <gtest/gtest.h>

#include <fstream>

#include "mapper/search/search.h"
#include "mapper/workload/layer.h"
#include "tests/support/hardware.h"

namespace systole {
namespace {

// docs/timing.md derives the terms by which the two differ.
TEST(Timing, FollowsScaleSimUpToItsTermsPerPass) {
  std::ifstream table(SYSTOLE_SOURCE_DIR "/tests/data/scalesim_cycles.txt");
  std::string dataflow;
  std::getline(table, dataflow);
  Hardware hardware = asv_hardware();
  hardware.scratchpad.bytes = 1 << 30;
  hardware.dram = {.bandwidth = {1 << 30, 1}};
  ArrayConfig& array = hardware.array;
  array.overlap = false;

  Int count = 0;
  for (Int m = 0, k = 0, n = 0, theirs = 0;
       table >> dataflow >> array.rows >> array.cols >> m >> k >> n >> theirs; ++count) {
    array.dataflow = dataflow == "ws"   ? Dataflow::ws
                     : dataflow == "os" ? Dataflow::os
                                        : Dataflow::is;
    const Mapping one_round{.tile = {{1, 1, 1, m}, 1, k}, .filters = {n}};
    const Counters ours =
        apply_mapping(linear_layer("", 1, m, k, n).conv, hardware, one_round).counters;
    const Int per_pass = array.dataflow == Dataflow::os ? array.rows + 1 : 2;
    EXPECT_EQ(ours.compute_cycles + ours.fill_drain_cycles, theirs + 1 + per_pass * ours.passes)
        << "line " << count + 2;
  }
  EXPECT_EQ(count, 144);
}

TEST(Timing, CountsPastThirtyTwoBits) {
  const ConvAxis axis{.input = 207, .kernel = 5};
  const Convolution conv{.channels = 96, .filters = 256, .axes = {ConvAxis{}, axis, axis}};
  EXPECT_EQ(conv.useful_macs(), 25'318'809'600);
  EXPECT_EQ(best_mapping(conv, asv_hardware()).counters.issued_macs, 25'318'809'600);
}

TEST(Timing, RaggedTilesAddNoMacs) {
  const ConvAxis axis{.input = 7};
  const Convolution conv{.channels = 11, .filters = 8, .axes = {ConvAxis{}, axis, axis}};
  EXPECT_EQ(conv.useful_macs(), 4312);
  for (Int side = 1; side <= 7; ++side) {
    for (Int channels = 1; channels <= 11; ++channels) {
      for (Int filters = 1; filters <= 8; ++filters) {
        const Mapping mapping{.tile = {{1, 1, side, 8 - side}, 1, channels}, .filters = {filters}};
        ASSERT_EQ(apply_mapping(conv, asv_hardware(), mapping).counters.issued_macs, 4312);
      }
    }
  }
}

}  // namespace
}  // namespace systole
