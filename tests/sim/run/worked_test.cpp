// Tiny cases worked by hand, which catch a misreading that all engines would share.

#include <gmock/gmock.h>

#include "sim/io/hardware_file.h"
#include "sim/run/run.h"

namespace systole {
namespace {

using Numbers = std::vector<double>;
using testing::ElementsAre;

struct Worked {
  Outcome outcome;
  Counters counters = outcome.figures.counters;
  Numbers output{};
};

// The hardware of docs/timing.md's example.
Hardware tiny(std::vector<std::string> settings = {}) {
  settings.insert(settings.begin(), "scratchpad={size: 12 KiB, banks: 6}");
  return load_hardware(SYSTOLE_SOURCE_DIR "/traces/paper_tiling/hardware.yaml", settings);
}

Worked on_all_engines(const Layer& layer, const Hardware& hardware, const MapOptions& map = {},
                      Engine in_rtl = Engine::rtl) {
  const Workload workload{"worked", {layer}, {}, {}};
  Results results = map_workload(workload, hardware, map);
  Worked worked{results.layers[0].outcome};
  SimulateOptions options;
  options.engines = {Engine::analytic, Engine::transaction, Engine::cycle, in_rtl};
  options.on_output = [&](const Layer&, const Tensor& output) { worked.output = output.values(); };
  simulate_workload(results, workload, options);
  EXPECT_EQ(results.check(), Check::passed);
  for (const EngineResult& each : results.layers[0].engines) {
    EXPECT_EQ(each.counters, worked.counters) << name_of(each.engine);
  }
  return worked;
}

MapOptions fixed(const Mapping& mapping) {
  MapOptions options;
  options.mappings["layer"] = mapping;
  return options;
}

Layer square(Int channels, Int filters, ConvAxis axis, bool transposed = false) {
  return conv_layer("layer", {transposed, 1, 1, channels, filters, {ConvAxis{}, axis, axis}}, 2);
}

void give(Layer& layer, const Numbers& input, const Numbers& weight) {
  const auto source = [](const Shape& shape, const Numbers& values) {
    return [=](Format format) { return Tensor(format, shape, values); };
  };
  layer.input = source(layer.input_layout.shape, input);
  layer.weight = source(layer.weight_layout.shape, weight);
}

TEST(Worked, TheExampleOfTheTimingPage) {
  const Layer layer = linear_layer("layer", 1, 240, 6, 3);
  Mapping mapping{.order = Order::weight_resident, .tile = {{1, 1, 1, 120}, 1, 6}, .filters = {3}};
  const Counters counters = on_all_engines(layer, tiny(), fixed(mapping), Engine::chip).counters;
  EXPECT_EQ(counters.cycles, 379 + 328 + 265 + 160);
  EXPECT_EQ(counters.compute_cycles, 480);
  EXPECT_EQ(counters.fill_drain_cycles, 24);
  EXPECT_EQ(counters.command_bytes, 608 + 480 + 160 + 160);
  EXPECT_EQ(counters.dram_read_bytes - counters.command_bytes, 720 + 20 + 720);
  EXPECT_EQ(counters.dram_write_bytes, 360 + 360);

  const auto cycles = [&](const std::vector<std::string>& settings) {
    return on_all_engines(layer, tiny(settings), fixed(mapping)).counters.cycles;
  };
  EXPECT_EQ(cycles({"array.overlap=false"}), 379 + 328 + 277 + 160);
  EXPECT_EQ(cycles({"scratchpad.banks=1"}), 379 + (511 + 180) + (511 + 90) + 160);
  mapping.buffering = Buffering::single;
  EXPECT_EQ(cycles({}), 379 + 265 + (166 + 106 + 194) + 265 + 160);
}

// The ASV paper slides its kernel unflipped, which is PyTorch's turned by 180 degrees.
TEST(Worked, ThePapersThreeByThreeKernel) {
  constexpr double a = 2, b = 3, c = 5, d = 7, e = 11, f = 13, g = 17, h = 19, i = 23;
  constexpr double A = 29, B = -31, C = 37, D = 41;
  Layer layer =
      square(1, 1, {.input = 3, .kernel = 3, .stride = 2, .pad_before = 1, .pad_after = 1}, true);
  give(layer, {A, B, 43, C, D, 47, 53, 59, 61}, {i, h, g, f, e, d, c, b, a});
  for (const Lowering lowering : kTransposedLowerings) {
    SCOPED_TRACE(name_of(lowering));
    MapOptions map;
    map.lowering = lowering;
    const Worked worked = on_all_engines(layer, tiny({"output.format=int32"}), map);
    const auto row = [&](Int index, Int count) {
      return Numbers(&worked.output.at(5 * index), &worked.output.at(5 * index + count));
    };
    EXPECT_THAT(row(0, 3), ElementsAre(A * e, A * d + B * f, B * e));
    EXPECT_THAT(row(1, 2), ElementsAre(A * b + C * h, A * a + B * c + C * g + D * i));
    EXPECT_EQ(worked.outcome.figures.useful_macs, 7 * 7);
  }
}

TEST(Worked, ThePapersTiling) {
  const Layer layer =
      square(2, 2, {.input = 4, .kernel = 3, .stride = 2, .pad_before = 1, .pad_after = 1}, true);
  const Worked worked = on_all_engines(
      layer, tiny(),
      fixed({.lowering = Lowering::shared, .tile = {{1, 1, 2, 2}, 1, 2}, .filters = {1, 2, 1, 1}}));
  EXPECT_EQ(worked.outcome.mapped.rounds, 2 * 2 * 2);
  EXPECT_EQ(worked.counters.issued_macs, 10 * 10 * 2 * 2);
}

// The operands are registered in cycle 0, so the MACs take cycles 1 to 10. Four lines then drain.
TEST(Worked, OutputStationaryEndsItsMacsInCycleTen) {
  const Counters counters =
      on_all_engines(linear_layer("layer", 1, 4, 4, 4), tiny({"array.dataflow=os"}),
                     fixed({.tile = {{1, 1, 1, 4}, 1, 4}, .filters = {4}}))
          .counters;
  EXPECT_EQ(counters.compute_cycles + counters.fill_drain_cycles, 1 + 10 + 4);
  EXPECT_EQ(counters.memory_stall_cycles(), (166 + 18 + 18) + (4 + 9) + (54 + 20));
}

TEST(Worked, ADotProductTakesACycleForEachTerm) {
  const Hardware single = tiny({"array={rows: 1, cols: 1}", "dram.latency=0 cycles"});
  const Worked worked = on_all_engines(linear_layer("layer", 1, 1, 4, 1), single);
  EXPECT_EQ(worked.counters.compute_cycles, 4);
  EXPECT_LT(worked.outcome.figures.utilization(single), 1);
}

TEST(Worked, OnlyWhatIsNeededCrossesTheBus) {
  const auto traffic = [](const Layer& layer, const std::string& format) {
    MapOptions least;
    least.objective = Objective::energy;
    const Hardware hardware = tiny({"dram.burst=1 B", "scratchpad.size=8 KiB", format});
    const Counters counters = on_all_engines(layer, hardware, least).counters;
    return std::array{counters.dram_read_bytes - counters.command_bytes, counters.dram_write_bytes};
  };
  const std::string bytes = "array.format=int8";
  EXPECT_THAT(traffic(square(1, 1, {.input = 6, .kernel = 3, .stride = 2}), bytes),
              ElementsAre(25 + 9, 4));
  EXPECT_THAT(
      traffic(square(1, 1, {.input = 4, .kernel = 3, .pad_before = 1, .pad_after = 1}), bytes),
      ElementsAre(16 + 9, 16));
  const Layer four_filters = square(4, 4, {.input = 8, .kernel = 3});
  EXPECT_THAT(traffic(four_filters, bytes), ElementsAre(256 + 144, 144));
  EXPECT_THAT(traffic(four_filters, "array.format=int16"), ElementsAre(2 * (256 + 144), 2 * 144));
}

TEST(Worked, TheExtremesOfInt8) {
  Layer layer = linear_layer("layer", 1, 1, 4, 2);
  give(layer, Numbers(4, -128), {-128, -128, -128, -128, 127, 127, 127, 127});
  EXPECT_THAT(on_all_engines(layer, tiny({"output.format=int32"})).output,
              ElementsAre(65'536, -65'024));
  EXPECT_THAT(on_all_engines(layer, tiny()).output, ElementsAre(127, -128));
}

TEST(Worked, TheOutputStageRoundsShiftsAndClips) {
  Layer layer = linear_layer("layer", 1, 1, 1, 6);
  give(layer, {1}, {2, 6, 7, -2, -6, 100});
  layer.shift = 2;
  EXPECT_THAT(on_all_engines(layer, tiny()).output, ElementsAre(0, 2, 2, 0, -2, 25));
  EXPECT_THAT(on_all_engines(layer, tiny({"output.rounding=toward_zero"})).output,
              ElementsAre(0, 1, 1, 0, -1, 25));
  layer.relu = true;
  layer.clip = 6;
  EXPECT_THAT(on_all_engines(layer, tiny()).output, ElementsAre(0, 2, 2, 0, 0, 6));
}

TEST(Worked, AThousandPhases) {
  const ConvAxis axis{.input = 3, .kernel = 4096, .stride = 1024};
  const Layer layer = conv_layer("layer", {true, 1, 1, 2, 1, {ConvAxis{}, ConvAxis{}, axis}}, 1);
  MapOptions map;
  map.lowering = Lowering::shared;
  const Worked worked = on_all_engines(layer, tiny({"scratchpad.size=64 KiB"}), map);
  EXPECT_EQ(worked.outcome.mapped.sub_kernels, 1024);
  EXPECT_EQ(worked.outcome.figures.useful_macs, 3 * 4096 * 2);
}

}  // namespace
}  // namespace systole
