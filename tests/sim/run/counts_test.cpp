// Counts near 64 bits.

#include <gmock/gmock.h>

#include "mapper/workload/error.h"
#include "sim/run/run.h"
#include "tests/support/hardware.h"

namespace systole {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

// Each has 2^52 MACs.
Workload largest_layers(Int count) {
  Workload workload{"large", {}};
  for (Int i = 0; i < count; ++i) {
    workload.layers.push_back(linear_layer(std::to_string(i), 1, 1 << 18, 1 << 17, 1 << 17));
  }
  return workload;
}

TEST(Counts, AreExactUpTo63BitsAndRefusedPastThem) {
  const Hardware hardware = asv_hardware();
  const Results results = map_workload(largest_layers(2047), hardware);
  const Figures one = results.layers[0].outcome.figures;
  EXPECT_EQ(results.total().useful_macs, Int{2047} << 52);
  EXPECT_EQ(results.total().counters.cycles, 2047 * one.counters.cycles);
  EXPECT_DOUBLE_EQ(results.total().utilization(hardware), one.utilization(hardware));
  for (const Int count : {2048, 5000}) {
    EXPECT_THAT([&] { map_workload(largest_layers(count), hardware); },
                ThrowsMessage<InputError>(HasSubstr("large: the total of issued_macs would pass")));
  }
}

TEST(Counts, OfOneMappingDoNotWrapEither) {
  const Convolution conv = largest_layers(1).layers[0].conv;
  const Mapping ones{.tile = {}};
  Hardware hardware = asv_hardware();
  EXPECT_EQ(apply_mapping(conv, hardware, ones).rounds, Int{1} << 52);
  hardware.dram.latency = 1 << 12;
  EXPECT_THAT([&] { apply_mapping(conv, hardware, ones); },
              ThrowsMessage<InputError>(HasSubstr("the mapping's cycles would pass")));
}

TEST(Counts, OfPlacesInABurstHaveALimit) {
  Hardware hardware = asv_hardware();
  hardware.dram.burst = kMaxBurstBytes;
  EXPECT_THAT([&] { apply_mapping(largest_layers(1).layers[0].conv, hardware, {.tile = {}}); },
              ThrowsMessage<InputError>(HasSubstr("too many different places within the DRAM's")));
}

}  // namespace
}  // namespace systole
