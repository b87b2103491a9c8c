#include "sim/model/clocked/cycle_engine.h"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "mapper/workload/error.h"
#include "sim/model/clocked/controller.h"
#include "sim/model/dispatch.h"
#include "sim/model/transaction/transaction_engine.h"
#include "tests/support/matrix_product.h"

namespace systole {
namespace {

using enum Dataflow;
using enum Format;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

Simulation run(const MatrixProduct& product, const ArrayFactory& engine = cycle_engine()) {
  return simulate(product.image(), product.hardware, engine);
}

// Each block of K starts from zero and takes its products in rising order; the blocks add up in
// rising order too. Under os all of K is one block.
std::vector<double> in_documented_order(const MatrixProduct& product) {
  const ArrayConfig& array = product.hardware.array;
  const std::vector<double> a = product.operands.input.values();
  const std::vector<double> b = product.operands.weight.values();
  const Int depth = product.command.channels;
  const Int width = product.command.filters;
  const Int block = array.dataflow == os ? depth : array.rows;
  std::vector<double> sums;
  for (Int i = 0; i < product.program.elements(Region::output); ++i) {
    Int exact = 0;
    float total = 0;
    for (Int first = 0; first < depth; first += block) {
      float sum = 0;
      for (Int k = first; k < std::min(first + block, depth); ++k) {
        const double x = a[i / width * depth + k];
        const double y = b[k * width + i % width];
        exact += static_cast<Int>(x * y);
        sum = std::fmaf(static_cast<float>(x), static_cast<float>(y), sum);
      }
      total += sum;
    }
    sums.push_back(is_integer(array.format) ? static_cast<std::int32_t>(exact) : double{total});
  }
  return sums;
}

// M = 2, K = 5 and N = 3 on 3 rows and 2 columns.
TEST(CycleEngine, CountsAsWorkedByHand) {
  struct Case {
    Dataflow dataflow;
    bool overlap;
    Int mac_latency;
    std::array<Int, 6> counts;  // passes, beats, fill and drain, inputs, weights, sums
  };
  for (const auto& [dataflow, overlap, mac_latency, counts] : {
           Case{ws, true, 1, {4, 12, 8, 20, 15, 12}},
           Case{ws, false, 1, {4, 8, 32, 20, 15, 12}},
           Case{is, true, 3, {2, 6, 10, 10, 15, 12}},
           Case{os, true, 1, {2, 10, 7, 20, 15, 6}},
           Case{os, false, 2, {2, 10, 16, 20, 15, 6}},
       }) {
    const Counters c = run({{3, 2, dataflow, int8, overlap, mac_latency}, 2, 5, 3}).counters;
    EXPECT_EQ(counts, (std::array{c.passes, c.compute_cycles, c.fill_drain_cycles, c.input_reads,
                                  c.weight_reads, c.sums_retired}));
    EXPECT_EQ(c.issued_macs, 30);
  }
}

TEST(Engines, GiveTheSameBitsOnEveryInstructionSet) {
  std::mt19937 random(1);
  const auto up_to = [&](Int most) { return std::uniform_int_distribution<Int>(1, most)(random); };
  for (int target = 0, best = static_cast<int>(instruction_set); target <= best; ++target) {
    instruction_set = static_cast<InstructionSet>(target);
    for (int i = 0; i < 150; ++i) {
      SCOPED_TRACE(fmt::format("instruction set {}, case {}", target, i));
      const Format format = std::array{int8, int16, fp16, bf16, fp32}[i % 5];
      const Int side = i % 4 == 0 ? 36 : 5;
      MatrixProduct product(
          {up_to(side), up_to(side), values_of<Dataflow>()[i % 3], format, up_to(2) == 1, up_to(4)},
          up_to(2 * side), up_to(2 * side), up_to(2 * side));
      product.randomize(i);
      const std::vector<double> expected = in_documented_order(product);
      ASSERT_EQ(run(product).output.values(), expected);
      ASSERT_EQ(run(product, transaction_engine()).output.values(), expected);
    }
  }
}

TEST(CycleEngine, EmptiesSumsBetweenTheCommandsBeforeAndAfter) {
  for (const Dataflow dataflow : values_of<Dataflow>()) {
    MatrixProduct product({2, 2, dataflow}, 1, 1, 1);
    product.operands.input.write(0, std::array{2.0});
    product.operands.weight.write(0, std::array{3.0});
    const Compute overwrite = product.command;
    Compute add = overwrite;
    add.accumulate = true;
    Compute no_taps = overwrite;
    no_taps.axes[0].taps = 0;

    const auto result = [&](const std::vector<Compute>& commands) {
      product.set_rounds({commands});
      return run(product).output.values();
    };
    EXPECT_THAT(result({overwrite, add, add}), ElementsAre(18));
    EXPECT_THAT(result({overwrite, add, overwrite}), ElementsAre(6));
    EXPECT_THAT(result({overwrite, add, no_taps, add}), ElementsAre(6));
    EXPECT_THAT(result({overwrite, no_taps}), ElementsAre(0));
    EXPECT_THAT(result({no_taps}), ElementsAre(0));
    EXPECT_EQ(run(product).counters.passes, 0);
  }
}

TEST(CycleEngine, PaddingLeavesTheSumAloneBesideAnInfinity) {
  for (const Dataflow dataflow : values_of<Dataflow>()) {
    MatrixProduct product({2, 2, dataflow, fp32}, 2, 1, 1);
    product.operands.input.write(0, std::array{1.0, 1.0});
    product.operands.weight.write(0, std::array{HUGE_VAL});
    product.command.axes.back().input.origin = -1;
    product.set_rounds({{product.command}});
    EXPECT_THAT(run(product).output.values(), ElementsAre(0, HUGE_VAL));
  }
}

TEST(CycleEngine, NoNanPassesForPadding) {
  MatrixProduct product({1, 1, ws, fp32}, 1, 1, 1);
  std::ranges::fill(product.operands.input.bytes(), std::byte{0xFF});
  EXPECT_TRUE(std::isnan(run(product).output.values()[0]));
}

// An array whose sum_valid_o is tied to a level.
ArrayFactory stuck_at(std::uint8_t level) {
  struct Stuck : Array {
    explicit Stuck(const ArrayConfig& config) : outputs(config) {}
    const ArrayOutputs& tick(const ArrayInputs&, Moment) override { return outputs; }
    ArrayOutputs outputs;
  };
  return clocked_engine([=](const ArrayConfig& config) {
    auto array = std::make_unique<Stuck>(config);
    std::ranges::fill(array->outputs.valid, level);
    return array;
  });
}

TEST(Watchdog, EndsARunWhoseSumsNeverComeOrComeUnasked) {
  const MatrixProduct product({2, 2}, 3, 3, 3);
  EXPECT_THAT([&] { run(product, stuck_at(0)); }, ThrowsMessage<CheckError>(HasSubstr("deadlock")));
  EXPECT_THAT([&] { run(product, stuck_at(1)); }, ThrowsMessage<CheckError>(HasSubstr("no pass")));
}

TEST(Watchdog, WaitsOutALongPass) {
  EXPECT_EQ(run({{1, 1, os}, 2, 5000, 1}).counters.compute_cycles, 10000);
}

}  // namespace
}  // namespace systole
