// The engines against each other and the golden reference, on seeded random cases.
#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "mapper/cost/program_cost.h"
#include "mapper/hardware/geometry.h"
#include "mapper/isa/validator.h"
#include "mapper/lower/emit.h"
#include "sim/golden/check.h"
#include "sim/model/clocked/cycle_engine.h"
#include "sim/model/transaction/transaction_engine.h"
#include "sim/run/generate.h"
#include "sim/run/run.h"
#include "tests/support/hardware.h"
#include "tests/support/random_case.h"

namespace systole {
namespace {

using enum Engine;

// What the cases have reached, so that a narrow generator cannot pass unnoticed.
struct Coverage {
  Int cases = 0, split_channels = 0, several_rounds = 0, saturated = 0, outputs = 0;
  std::set<std::tuple<Dataflow, Format, Lowering>> kinds;
};

// For any mapping.
void make_room(Hardware& hardware) {
  hardware.scratchpad.bytes = 64 << 20;
  hardware.scratchpad.double_buffer = true;
  hardware.scratchpad.partition.reset();
}

void expect_agreement(const Layer& layer, const Hardware& hardware, const MapOptions& map,
                      const std::vector<Engine>& engines, Coverage& coverage) {
  const Workload workload{"random", {layer}, {}, {}};
  Results results = map_workload(workload, hardware, map);
  const LayerResult& result = results.layers[0];
  const MappedLayer mapped = result.outcome.mapped;
  SCOPED_TRACE(describe(layer.conv) + "\n" + describe(hardware) + "\n" + describe(mapped.mapping));
  SimulateOptions options;
  options.engines = engines;
  simulate_workload(results, workload, options);

  ASSERT_EQ(result.engines.size(), engines.size());
  EXPECT_EQ(program_cost(program_of(result, hardware), hardware), mapped.counters);
  for (const EngineResult& each : result.engines) {
    SCOPED_TRACE(name_of(each.engine));
    EXPECT_EQ(each.counters, mapped.counters);
    if (each.engine == analytic) continue;
    EXPECT_EQ(each.check, Check::passed) << each.failure;
    EXPECT_EQ(each.output_hash, result.engines.back().output_hash);
  }
  const Figures& figures = result.outcome.figures;
  EXPECT_LE(figures.bound_cycles, mapped.counters.cycles);
  EXPECT_LE(figures.useful_macs, mapped.counters.issued_macs);
  EXPECT_GE(mapped.counters.memory_stall_cycles(), 0);
  EXPECT_LE(mapped.scratchpad_peak_bytes, hardware.scratchpad.bytes);

  ++coverage.cases;
  coverage.split_channels += mapped.mapping.tile.channels < layer.conv.channels;
  coverage.several_rounds += mapped.rounds > 1;
  coverage.saturated += result.engines.back().saturated;
  coverage.outputs += mapped.counters.outputs;
  coverage.kinds.insert({hardware.array.dataflow, hardware.array.format, mapped.mapping.lowering});
}

// Even seeds search for a mapping; odd ones take any, as a user might write it.
Coverage run_cases(Range seeds, const std::vector<Engine>& engines,
                   std::optional<ArrayConfig> array = {}) {
  Coverage coverage;
  for (Int seed = seeds.begin; seed < seeds.end && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    RandomCase random(seed);
    const Layer layer = random.layer();
    Hardware hardware = random.hardware();
    if (array) {
      hardware.array = *array;
      hardware.output.format.reset();
    }
    MapOptions map;
    if (seed % 2 == 0) {
      map.lowering = random.pick(kTransposedLowerings);
      map.objective = random.pick(values_of<Objective>());
      hardware.scratchpad.bytes += 2000;  // so that every layer fits
    } else {
      map.mappings[layer.name] = random.mapping(layer.conv);
      make_room(hardware);
    }
    expect_agreement(layer, hardware, map, engines, coverage);
  }
  return coverage;
}

TEST(Agreement, AnalyticTransactionAndCycle) {
  const Coverage coverage = run_cases({0, 1000}, {analytic, transaction, cycle});
  EXPECT_EQ(coverage.cases, 1000);
  EXPECT_EQ(coverage.kinds.size(), 3 * 5 * 6);
  EXPECT_GT(coverage.split_channels, 150);
  EXPECT_GT(coverage.several_rounds, 500);
  EXPECT_LT(coverage.saturated, coverage.outputs / 1000);
}

TEST(LongAgreement, AnalyticTransactionAndCycle) {
  EXPECT_EQ(run_cases({1000, 21000}, {analytic, transaction, cycle}).cases, 20000);
}

// An event, with its move by value.
using Heard = std::tuple<Int, Int, Int, std::optional<Move>, Int, Int, Int>;

EventListener record_in(std::vector<Heard>& events) {
  return [&events](const Event& event) {
    events.emplace_back(event.step, event.start, event.end,
                        event.move ? std::optional(*event.move) : std::nullopt, event.dram_bytes,
                        event.macs, event.stalls);
  };
}

// The program of any mapping of a random layer.
struct RandomProgram {
  explicit RandomProgram(Int seed)
      : random(seed), layer(random.layer()), hardware(random.hardware()) {
    make_room(hardware);
    const Mapping mapping = random.mapping(layer.conv);
    data = layer_data(layer, hardware, seed);
    program = emit(layer.conv, mapping, hardware, data.finish);
    Step step;
    for (const StepReader next = program.open(); next(step);) steps.push_back(step);
    description = fmt::format("seed {}\n{}\n{}\n{}", seed, describe(layer.conv), describe(hardware),
                              describe(mapping));
  }

  // Holds an engine to the counters and the events of the timing rules.
  Simulation run(const ArrayFactory& engine) const {
    std::vector<Heard> expected, events;
    const Counters counters = program_cost(program, hardware, record_in(expected));
    Simulation simulation =
        simulate(assemble(program, hardware, data.operands), hardware, engine, {record_in(events)});
    for (const auto& [name, field] : kCounterFields) {
      EXPECT_EQ(simulation.counters.*field, counters.*field) << name;
    }
    EXPECT_TRUE(events == expected);
    return simulation;
  }

  RandomCase random;
  Layer layer;
  Hardware hardware;
  LayerData data;
  Program program;
  std::vector<Step> steps;
  std::string description;
};

// With more sharing than the addresses need.
void run_with_any_sharing(Range seeds) {
  std::set<std::array<bool, 4>> sharings;
  Int with_repeats = 0;
  for (Int seed = seeds.begin; seed < seeds.end && !testing::Test::HasFailure(); ++seed) {
    RandomProgram each(seed);
    SCOPED_TRACE(each.description);
    const auto flag = [&] { return each.random.one_in(3); };
    each.program.sharing = each.program.sharing | Sharing{flag(), flag(), flag(), flag()};
    ASSERT_NO_THROW(validate(each.program, each.hardware));
    const Tensor output = each.run(transaction_engine()).output;
    EXPECT_TRUE(each.run(cycle_engine()).output == output);
    EXPECT_EQ(check_output(each.layer.conv, each.data.operands, each.data.finish, output),
              std::nullopt);

    const auto [operands, sums, dma, one_port] = sharing_of(each.program, each.hardware);
    sharings.insert({operands, sums, dma, one_port});
    with_repeats += std::ranges::any_of(each.steps, [](const Step& step) {
      return !step.computes.empty() && step.computes[0].repeats > 1;
    });
  }
  EXPECT_EQ(sharings.size(), 16);
  EXPECT_GT(with_repeats, seeds.size() / 50);
}

TEST(Agreement, EventsUnderEverySharing) { run_with_any_sharing({0, 400}); }
TEST(LongAgreement, EventsUnderEverySharing) { run_with_any_sharing({400, 5400}); }

TEST(Agreement, GroupsOfTwoCommandsInAPaddedTile) {
  const Layer layer = matmul_layer("three", 3, 2, 9, 2, false);
  Hardware hardware = asv_hardware();
  hardware.array = {4, 8, Dataflow::os, Format::int8};
  MapOptions map;
  map.mappings[layer.name] = {.grouping = Grouping::one_at_a_time,
                              .fused_groups = 2,
                              .tile = {{1, 1, 1, 2}, 3, 9},
                              .filters = {2},
                              .padding = true};
  Coverage coverage;
  expect_agreement(layer, hardware, map, {transaction, cycle}, coverage);
}

// The mapper's tiles seldom meet a lane twice. These do, and their values mean nothing.
void run_with_any_pitches(Range seeds) {
  Int with_turns = 0;
  for (Int seed = seeds.begin; seed < seeds.end && !testing::Test::HasFailure(); ++seed) {
    RandomProgram each(seed);
    SCOPED_TRACE(each.description);
    const Int prime = Geometry(each.hardware).row_words;
    const auto pitch = [&] {
      return each.random.between(1, 4) * (each.random.one_in(2) ? prime : 1);
    };
    const auto pitches = [&] {
      return Pitches{pitch(), {pitch(), pitch(), pitch(), pitch()}, pitch()};
    };
    const std::array chosen{pitches(), pitches(), pitches()};
    for (Step& step : each.steps) {
      for (Compute& command : step.computes) command.set_pitches(chosen[0], chosen[1], chosen[2]);
    }
    each.program.set_steps(each.steps);
    each.run(transaction_engine());
    const Int conflicts = each.run(cycle_engine()).counters.conflict_cycles;
    const auto [operands, sums, dma, one_port] = sharing_of(each.program, each.hardware);
    with_turns += conflicts > 0 && !operands && !sums && !one_port;
  }
  EXPECT_GT(with_turns, seeds.size() / 5);
}

TEST(Agreement, TurnsUnderAnyPitches) { run_with_any_pitches({0, 400}); }
TEST(LongAgreement, TurnsUnderAnyPitches) { run_with_any_pitches({400, 5400}); }

TEST(Agreement, RtlOnNamedConfigurations) {
  using enum Dataflow;
  using enum Format;
  for (const ArrayConfig& array :
       {ArrayConfig{1, 1, ws, int8, true, 1}, ArrayConfig{5, 3, os, int16, true, 2},
        ArrayConfig{2, 7, is, fp16, false, 1}, ArrayConfig{3, 2, os, bf16, false, 1},
        ArrayConfig{4, 4, ws, fp32, true, 3}}) {
    EXPECT_EQ(run_cases({0, 60}, {analytic, transaction, cycle, rtl}, array).cases, 60);
  }
}

TEST(LongAgreement, RtlInEveryDataflowAndFormat) {
  RandomCase random(7);
  for (const Dataflow dataflow : values_of<Dataflow>()) {
    for (const Format format :
         {Format::int8, Format::int16, Format::fp16, Format::bf16, Format::fp32}) {
      ArrayConfig array = random.array();
      array.dataflow = dataflow;
      array.format = format;
      EXPECT_EQ(run_cases({100, 300}, {analytic, transaction, cycle, rtl}, array).cases, 200);
    }
  }
}

// Padding must leave a sum untouched even beside an infinity, on every engine alike.
TEST(Agreement, InfinitiesAndNans) {
  Coverage coverage;
  for (Int seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(seed);
    RandomCase random(seed);
    Layer layer = random.layer(4);
    Hardware hardware = random.hardware();
    hardware.array.format = random.pick(std::array{Format::fp16, Format::bf16, Format::fp32});
    hardware.output.format.reset();
    make_room(hardware);
    const auto spiked = [&random](const Shape& shape) -> TensorSource {
      std::vector<double> values(element_count(shape));
      for (double& value : values) value = random.between(-40, 40) / 16.0;
      values[random.between(0, std::ssize(values) - 1)] =
          random.pick(std::array{INFINITY, -INFINITY, NAN});
      return [=](Format format) { return Tensor(format, shape, values); };
    };
    if (seed % 3 != 0) layer.input = spiked(layer.input_layout.shape);
    if (seed % 3 != 1) layer.weight = spiked(layer.weight_layout.shape);
    MapOptions map;
    map.mappings[layer.name] = random.mapping(layer.conv);
    expect_agreement(layer, hardware, map, {transaction, cycle}, coverage);
  }
}

}  // namespace
}  // namespace systole
