// Which passes a network becomes, and what they cost.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <fstream>

#include "sim/io/hardware_file.h"
#include "sim/io/workload_file.h"
#include "sim/run/run.h"

namespace systole {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// These entries after an input `x` of 16 channels of 12x12.
Workload after_input(const std::string& entries) {
  const std::filesystem::path path = fmt::format("{}passes-{}.yaml", testing::TempDir(), getpid());
  std::ofstream(path) << "layers: [{name: x, op: input, shape: [1, 16, 12, 12]},\n"
                      << entries << "]\n";
  Workload workload = load_workload(path);
  remove(path);
  return workload;
}

std::string conv(const std::string& name, const std::string& from) {
  return fmt::format("{{name: {}, op: conv, from: {}, out_channels: 16, kernel: 3, padding: 1}},\n",
                     name, from);
}

// The rows, once their values have passed.
Results checked(const Workload& workload, const MapOptions& options = {},
                const std::vector<std::string>& settings = {}) {
  Results results = map_workload(workload, load_hardware("edge", settings), options);
  simulate_workload(results, workload, {.engines = {Engine::analytic, Engine::transaction}});
  EXPECT_EQ(results.check(), Check::passed);
  return results;
}

std::vector<std::string> names_of(const Results& results) {
  std::vector<std::string> names;
  for (const LayerResult& row : results.layers) names.push_back(row.layer.name);
  return names;
}

TEST(Passes, AChainAfterALayerWritesNoMore) {
  const Results alone = checked(after_input(conv("a", "x")));
  const Results chain = checked(after_input(
      conv("a", "x") + "{name: sum, op: add, from: [a, x]}, {name: y, op: tanh, from: sum}"));
  ASSERT_THAT(names_of(chain), ElementsAre("a"));
  EXPECT_THAT(chain.layers[0].fused, ElementsAre("sum", "y"));
  EXPECT_EQ(chain.total().counters.outputs, alone.total().counters.outputs);
  EXPECT_GT(chain.total().counters.vector_operations, 20 * 16 * 12 * 12);
  EXPECT_EQ(chain.total().floor_bytes, 2 * 16 * 12 * 12 + 16 * 16 * 9);
}

TEST(Passes, ConcatenationPaddingAndSlicesHaveNone) {
  const Results results = checked(
      after_input(conv("a", "x") + conv("b", "a") +
                  "{name: both, op: concat, from: [a, b], axis: 1},"
                  "{name: pool, op: max_pool, from: both, kernel: 3, stride: 2, padding: 1},"
                  "{name: half, op: slice, from: pool, starts: [8], ends: [24], axes: [1]}," +
                  conv("c", "half")));
  EXPECT_THAT(names_of(results), ElementsAre("a", "b", "pool", "c"));
  EXPECT_EQ(results.layers[2].outcome.figures.useful_macs, 0);
}

TEST(Passes, UpsamplingAndAConvolutionAreOneTransposedLayer) {
  const Workload workload = after_input(
      "{name: up, op: resize, from: x, scales: [1, 1, 2, 2], mode: nearest}," + conv("a", "up"));
  const Results transposed = checked(workload);
  ASSERT_THAT(names_of(transposed), ElementsAre("a"));
  EXPECT_EQ(transposed.layers[0].layer.conv.axes[2], (ConvAxis{12, 4, 2, 1, 1, 1}));
  const Results plain =
      checked(workload, {.mappings = {{"a", {.tile = {{1, 1, 12, 24}, 1, 16}, .filters = {16}}}}});
  EXPECT_THAT(names_of(plain), ElementsAre("up", "a"));
  EXPECT_LT(1.5 * transposed.total().counters.cycles, plain.total().counters.cycles);
}

TEST(Passes, AMappingThatFillsTheScratchpadRunsWithoutTheNodesAfterIt) {
  const Workload workload = after_input(conv("a", "x") + "{name: sum, op: add, from: [a, x]}");
  const MapOptions whole{
      .mappings = {
          {"a",
           {.buffering = Buffering::single, .tile = {{1, 1, 12, 12}, 1, 16}, .filters = {16}}}}};
  EXPECT_THAT(names_of(checked(workload, whole)), ElementsAre("a"));
  EXPECT_THAT(names_of(checked(workload, whole, {"scratchpad.size=14 KiB"})),
              ElementsAre("a", "sum"));
}

TEST(Passes, TheFirstThatIsWrongFailsAlone) {
  const Workload workload = after_input("{name: e, op: exp, from: x}," + conv("a", "e") +
                                        "{name: y, op: softmax, from: a, axis: 1}");
  Results results = map_workload(workload, load_hardware("asv"));
  Plan plan = *results.plan;
  std::get<VectorPass>(plan.passes[0].work).parts[0].expression.terms.back().function =
      Function::tanh;
  results.layers[0].pass = {results.plan = std::make_shared<const Plan>(plan), &plan.passes[0]};
  simulate_workload(results, workload, {.engines = {Engine::transaction}});
  EXPECT_THAT(results.layers[0].engines[0].failure, HasSubstr("up to the node 'e', "));
  for (const LayerResult& row : std::span(results.layers).subspan(1))
    EXPECT_EQ(row.check(), Check::passed);
}

TEST(Passes, ALongChainIsCutToFitKernels) {
  std::string entries;
  for (int i = 1; i <= 300; ++i) {
    entries +=
        fmt::format("{{name: x{}, op: sin, from: x{}}},\n", i, i > 1 ? std::to_string(i - 1) : "");
  }
  EXPECT_THAT(checked(after_input(entries)).layers,
              testing::SizeIs(testing::AllOf(testing::Gt(40), testing::Lt(110))));
}

TEST(WholeNetworks, ResNet50KeepsASmallArrayBusy) {
  const Hardware hardware =
      load_hardware("edge", {"scratchpad.size=320 KiB", "dram.bandwidth=16 B/cycle"});
  const Results results =
      map_workload(load_workload(SYSTOLE_SOURCE_DIR "/tests/data/graphs/resnet50.onnx"), hardware);
  EXPECT_THAT(results.unmodelled, testing::IsEmpty());
  EXPECT_GE(results.total().utilization(hardware), 0.88);
}

}  // namespace
}  // namespace systole
