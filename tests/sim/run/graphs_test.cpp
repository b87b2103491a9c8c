// Random whole models: the engines against each other, each pass against its definition, and the
// outputs against the graph as it was before any rewriting.

#include <gmock/gmock.h>

#include "mapper/workload/error.h"
#include "sim/golden/evaluate.h"
#include "sim/run/run.h"
#include "tests/support/hardware.h"
#include "tests/support/random_graph.h"

namespace systole {
namespace {

std::vector<Numbers> defined_outputs(const Workload& workload) {
  const Graph& graph = workload.graph;
  std::vector<Numbers> all(graph.nodes.size()), outputs;
  const auto source = [&](NodeId id) {
    const auto* input = graph[id].as<node::Input>();
    return input ? input->numbers() : graph[id].as<node::Constant>()->numbers();
  };
  evaluate_graph(
      workload, source, [&](NodeId id, const Numbers& numbers) { all[id] = numbers; }, false);
  for (const GraphOutput& output : graph.outputs) outputs.push_back(all[*output.node]);
  return outputs;
}

// What the models together must have tried.
struct Reached {
  Int epilogues = 0, reductions = 0, carries = 0, parts = 0, strided = 0, transposed = 0,
      compared = 0;

  void add(const LayerResult& row) {
    if (const LayerPass* layer = row.pass->layer()) {
      epilogues += layer->epilogue.has_value();
      strided += layer->placed.input != PlacedLayer(layer->placed.conv).input;
      transposed += row.layer.op == "conv" && row.layer.conv.transposed;
      return;
    }
    const std::vector<VectorPass::Part>& all = std::get<VectorPass>(row.pass->work).parts;
    parts += all.size() > 1;
    reductions += all[0].expression.reduces();
    carries += VectorRounds(all[0], PartKernels(all[0], 1), row.outcome.mapped.tiles[0]).carries();
  }
};

void expect_agreement(Int seed, Reached& reached) {
  RandomCase random(seed);
  const bool jumps = seed % 2 == 0;
  const Workload workload = random_model(random, jumps);
  Hardware hardware = random.hardware();
  if (!jumps && random.one_in(2))
    hardware.array.format = random.one_in(2) ? Format::fp32 : Format::int16;
  hardware.output = {};
  if (random.one_in(2)) hardware.vector.lanes = random.between(1, 8);
  std::optional<Results> results;
  for (Int tries = 0; !results; ++tries) {
    try {
      results = map_workload(workload, hardware);
    } catch (const InputError& error) {
      ASSERT_LT(tries, 8) << error.what();
      hardware.scratchpad.bytes *= 2;
    }
  }
  SCOPED_TRACE(describe(hardware));

  std::vector<Numbers> outputs;
  SimulateOptions options{
      .engines = {Engine::analytic, Engine::transaction}, .jobs = 1, .graph_outputs = {0, 1}};
  if (results->total().counters.working_cycles() < 20'000) options.engines.push_back(Engine::cycle);
  options.on_graph_output = [&](const GraphOutput&, const Numbers& numbers) {
    outputs.push_back(numbers);
  };
  simulate_workload(*results, workload, options);
  ASSERT_EQ(results->failure, "");
  for (const LayerResult& row : results->layers) {
    for (const EngineResult& run : row.engines) ASSERT_EQ(run.failure, "") << row.layer.name;
    EXPECT_EQ(row.check(), Check::passed);
    EXPECT_LE(row.outcome.figures.bound_cycles, row.outcome.figures.counters.cycles)
        << row.layer.name;
    reached.add(row);
  }

  const Format format = hardware.array.format;
  if (jumps || (format != Format::fp32 && format != Format::int16)) return;
  for (std::size_t index = 0; const Numbers& expected : defined_outputs(workload)) {
    const double peak = std::max({1.0, std::ranges::max(expected), -std::ranges::min(expected)});
    ASSERT_THAT(outputs.at(index++),
                testing::Pointwise(
                    testing::DoubleNear(peak * (format == Format::fp32 ? 2e-5 : 1e-2)), expected));
  }
  ++reached.compared;
}

void expect_agreement(Int first_seed, Int cases) {
  Reached reached;
  for (Int seed = first_seed; seed < first_seed + cases; ++seed) {
    SCOPED_TRACE(seed);
    EXPECT_NO_THROW(expect_agreement(seed, reached));
  }
  const auto& [epilogues, reductions, carries, parts, strided, transposed, compared] = reached;
  for (const Int count : {epilogues, reductions, carries, parts, strided, transposed, compared})
    EXPECT_GT(count, cases / 50);
}

TEST(RandomModels, GiveTheSameCyclesAndBitsOnEachEngine) { expect_agreement(0, 400); }
TEST(LongRandomModels, GiveTheSameCyclesAndBitsOnEachEngine) { expect_agreement(1000, 5000); }

}  // namespace
}  // namespace systole
