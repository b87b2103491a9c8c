// The chip against the timing rules and the transaction engine, on seeded random layers.
#include <gtest/gtest.h>

#include <set>

#include "mapper/cost/program_cost.h"
#include "sim/model/transaction/transaction_engine.h"
#include "sim/run/generate.h"
#include "sim/run/run.h"
#include "tests/sim/cosim/chips.h"
#include "tests/support/random_case.h"

namespace systole {
namespace {

using enum Dataflow;
using enum Format;

// What the cases have reached, so that a narrow generator cannot pass unnoticed.
struct Coverage {
  Int layers = 0, several_rounds = 0, slowed = 0;
  std::set<std::pair<Dataflow, Lowering>> lowerings;
  std::set<std::array<bool, 4>> sharings;
};

// Even seeds search for a mapping, and odd ones take any. Nothing if it does not fit.
std::optional<LayerResult> mapped_layer(RandomCase& random, Int seed, Int size,
                                        const Hardware& hardware) try {
  const Layer layer = random.layer(size);
  MapOptions map;
  if (seed % 2 == 0) {
    map.lowering = random.pick(kTransposedLowerings);
  } else {
    map.mappings[layer.name] = random.mapping(layer.conv);
  }
  return map_workload({"random", {layer}, {}, {}}, hardware, map).layers.front();
} catch (const InputError&) {
  return std::nullopt;
}

void expect_agreement(const Hardware& hardware, Int first_seed, Int layers, Coverage& coverage,
                      Int size = 6) {
  const ChipEngine chip(hardware, {});
  for (Int seed = first_seed, goal = coverage.layers + layers; coverage.layers < goal; ++seed) {
    ASSERT_LT(seed, first_seed + 10 * layers) << "too few layers fit " << describe(hardware);
    RandomCase random(seed);
    std::optional<LayerResult> result = mapped_layer(random, seed, size, hardware);
    if (!result) continue;
    const MappedLayer& mapped = result->outcome.mapped;
    SCOPED_TRACE(fmt::format("seed {}\n{}\n{}\n{}", seed, describe(result->layer.conv),
                             describe(hardware), describe(mapped.mapping)));
    const LayerData data = layer_data(result->layer, hardware, seed);
    result->finish = data.finish;
    Program program = program_of(*result, hardware);
    program.sharing = program.sharing | Sharing{random.one_in(4), random.one_in(4),
                                                random.one_in(4), random.one_in(4)};

    Image image = assemble(program, hardware, data.operands);
    const Counters counters = program_cost(program, hardware);
    const ChipOptions on_time{.cycle_limit = 2 * counters.cycles};
    const Simulation expected = simulate(image, hardware, transaction_engine());
    const Simulation actual = chip.simulate(image, {}, on_time);
    ASSERT_TRUE(actual.counters == counters && actual.output == expected.output &&
                actual.saturated == expected.saturated)
        << chip.first_difference(image, on_time.cycle_limit).value_or("transaction is as the chip");

    const Simulation stalled = chip.simulate(image, {}, {.memory = {.stall_seed = seed / 2}});
    ASSERT_TRUE(stalled.output == expected.output);

    ++coverage.layers;
    coverage.slowed += stalled.counters.cycles > counters.cycles;
    coverage.several_rounds += mapped.rounds > 1;
    coverage.lowerings.insert({hardware.array.dataflow, mapped.mapping.lowering});
    const auto [operands, sums, dma, one_port] = sharing_of(program, hardware);
    coverage.sharings.insert({operands, sums, dma, one_port});
  }
}

TEST(ChipLayers, AgreeOnSmallDesigns) {
  Coverage coverage;
  for (const Hardware& hardware : {integer_chip(), float_chip(), wide_bus_chip()}) {
    expect_agreement(hardware, 0, 20, coverage, 4);
  }
  EXPECT_GT(coverage.several_rounds, 20);
  EXPECT_GT(coverage.slowed, 50);
  EXPECT_GE(coverage.lowerings.size(), 12);
}

TEST(ChipLayers, AgreeOnAsv) {
  Coverage coverage;
  expect_agreement(asv_hardware(), 0, 3, coverage, 4);
}

TEST(LongChipLayers, AgreeOnEveryDataflowAndFormat) {
  std::vector<Hardware> shapes{
      integer_chip(),
      float_chip(),
      wide_bus_chip(),
      chip_hardware({1, 1, ws, int16}, banked(3000, 1), {{1, 4}, 0, 1}),
      chip_hardware({5, 2, ws, fp16, false, 3}, banked(6000, 12), device({16, 1}, 45, 32), 1),
      chip_hardware({2, 7, ws, bf16}, banked(8000, 2, 0), {{kUnlimitedBandwidth, 1}, 0, 4}),
      chip_hardware({3, 3, ws, fp32, true, 2}, banked(12'000, 6, 6), device({7, 2}, 9, 12)),
      chip_hardware({8, 8, os, int8}, banked(4000, 8), device({32, 1}, 30, 64)),
      chip_hardware({4, 1, os, int16, false, 4}, banked(5000, 3), {{3, 1}, 1, 4}, 4),
      chip_hardware({1, 5, os, bf16}, banked(6000, 6), device({1, 2}, 60, 1), 2),
      chip_hardware({3, 2, os, fp32, false}, banked(9000, 2, 1), {{12, 5}, 5, 32}),
      chip_hardware({6, 5, is, int8, true, 2}, banked(2500, 1, 1), device({9, 1}, 14, 4)),
      chip_hardware({2, 2, is, fp16}, banked(7000, 8, 0), {{4, 1}, 2, 12}),
      chip_hardware({4, 3, is, bf16, false}, banked(5000, 12), device({20, 3}, 25, 32)),
      chip_hardware({1, 4, is, fp32, true, 9}, banked(16'000, 4), {{16, 1}, 11, 4})};
  shapes[4].output = {fp32};
  shapes[5].output = {bf16, Rounding::toward_zero};
  shapes[6].output = {dlf16};
  shapes[7].output = {int32};
  shapes[8].output = {int8, Rounding::toward_zero};
  shapes[9].scratchpad.double_buffer = false;

  Coverage coverage;
  for (const Hardware& hardware : shapes) {
    expect_agreement(hardware, 1000 + 10 * coverage.layers, 40, coverage);
  }
  EXPECT_EQ(coverage.layers, 600);
  EXPECT_GT(coverage.several_rounds, 300);
  EXPECT_GT(coverage.slowed, 550);
  EXPECT_EQ(coverage.lowerings.size(), 3 * 6);
  EXPECT_EQ(coverage.sharings.size(), 16);
}

}  // namespace
}  // namespace systole
