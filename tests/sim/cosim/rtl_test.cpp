// What the RTL computes, and that faults planted in it are caught.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <random>

#include "mapper/workload/error.h"
#include "sim/cosim/lockstep.h"
#include "sim/cosim/verilated_array.h"
#include "sim/model/clocked/cycle_engine.h"
#include "tests/sim/cosim/changed_rtl.h"
#include "tests/sim/cosim/ticks.h"

namespace systole {
namespace {

using enum Dataflow;
using enum Format;
using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

Simulation run(const MatrixProduct& product, const ArrayFactory& engine) {
  return simulate(product.image(), product.hardware, engine);
}

const auto kArrays = std::to_array<ArrayConfig>({
    {1, 1, ws, int8, true, 1},
    {1, 2, os, int8, true, 1},
    {5, 3, is, int16, true, 4},
    {2, 33, os, int16, true, 2},
    {3, 1, ws, fp16, true, 2},
    {3, 2, os, fp16, true, 1},
    {2, 3, is, bf16, true, 1},
    {4, 4, os, bf16, true, 3},
    {9, 7, ws, fp32, true, 1},
    {2, 2, os, fp32, true, 9},
});

class NamedArray : public testing::TestWithParam<ArrayConfig> {};

INSTANTIATE_TEST_SUITE_P(Rtl, NamedArray, testing::ValuesIn(kArrays), [](const auto& each) {
  const ArrayConfig& array = each.param;
  return fmt::format("{}_{}_{}x{}", name_of(array.dataflow), name_of(array.format), array.rows,
                     array.cols);
});

TEST_P(NamedArray, RunsProgramsAsTheCycleEngineDoes) {
  const ArrayFactory rtl = rtl_engine(GetParam(), {});
  std::mt19937 random(2);
  std::uniform_int_distribution<Int> size(1, 40);
  for (int i = 0; i < 8; ++i) {
    MatrixProduct product(GetParam(), size(random), size(random), size(random));
    product.hardware.array.overlap = i % 2 == 0;
    product.randomize(i);
    product.set_rounds({{product.command}, {product.command, product.command}});
    const Simulation expected = run(product, cycle_engine());
    const Simulation actual = run(product, rtl);
    EXPECT_EQ(actual.counters, expected.counters);
    EXPECT_EQ(actual.output, expected.output);
  }
}

// Any bits, gaps and valid patterns, not only those that the feeders make.
void expect_lockstep(const ArrayConfig& config, const RtlOptions& options) {
  Lockstep arrays(config, verilated_arrays(config, options)(config));
  std::mt19937 random(3);
  ArrayInputs inputs(config);
  Int valid_lines = 0;
  for (Int cycle = 0, last_swap = 0; cycle < 5000; ++cycle) {
    for (OperandPort* port : {&inputs.rows, &inputs.cols}) {
      for (std::byte& byte : port->elements) byte = static_cast<std::byte>(random());
      for (std::uint8_t& valid : port->valid) valid = random() % 4 != 0;
      if (config.format == int8) port->zero = static_cast<int>(random() % 256) - 128;
    }
    inputs.beat = random() % 4 != 0;
    inputs.swap = cycle >= last_swap + config.rows && random() % 2 == 0;
    if (inputs.swap) last_swap = cycle;
    valid_lines += arrays.tick(inputs, {cycle, 0}).valid[0];
  }
  EXPECT_GT(valid_lines, 2000);
}

TEST_P(NamedArray, KeepsStepOnRandomInputs) { expect_lockstep(GetParam(), {}); }

TEST(LongSynthesis, GivesNetlistsThatKeepStep) {
  for (const ArrayConfig& config : {ArrayConfig{2, 3, ws, int8, true, 2},
                                    {3, 2, os, int16, true, 1},
                                    {2, 2, ws, fp16, true, 1},
                                    {2, 1, os, bf16, true, 3},
                                    {2, 2, os, fp32, true, 2}}) {
    const ChangedRtl rtl;
    rtl.synthesize(array_design(config));
    expect_lockstep(config, rtl.options());
  }
}

// Puts one MAC on the array's ports: a and b on the rows, and the addend on the columns.
constexpr auto kMacBench = R"(
module systolic_array #(parameter Rows, Cols, OutputStationary, Format, MacLatency,
                        localparam Width = array_pkg::operand_width(Format)) (
  input clk_i, rst_ni, beat_i, swap_i, input [1:0] row_valid_i, col_valid_i,
  input [2*Width-1:0] row_i, col_i, output [63:0] sum_o, output [1:0] sum_valid_o);
  mac #(.Format(Format)) u_mac (
    .clk_i, .rst_ni, .a_i(row_i[0+:Width]), .b_i(row_i[Width+:Width]), .valid_i(1'b1),
    .tag_i(1'b0), .tag_o(), .sum_i(col_i[31:0]), .sum_o(sum_o[31:0]));
endmodule)";

std::vector<Word> corners_of(Format format) {
  const int bits = 8 * static_cast<int>(bytes_of(format));
  const int fraction_bits = format == fp32 ? 23 : format == fp16 ? 10 : 7;
  const Word unit = 1U << fraction_bits;
  const Word top = (1U << (bits - 1 - fraction_bits)) - 1;
  std::vector<Word> corners;
  for (const Word exponent : {0U, 1U, 2U, top / 4, top / 2 - 1, top / 2, top - 1, top}) {
    for (const Word fraction : {0U, 1U, unit / 2, unit - 1}) {
      for (const Word sign : {0U, 1U})
        corners.push_back(sign << (bits - 1) | exponent * unit | fraction);
    }
  }
  return corners;
}

// Every triple of corners, then `count` seeded triples.
void expect_fmaf(Format format, Int count) {
  const ChangedRtl rtl;
  rtl.write("systolic_array.sv", kMacBench);
  const ArrayConfig config{2, 2, ws, format};
  const std::unique_ptr<Array> mac = verilated_arrays(config, rtl.options())(config);
  ArrayInputs inputs(config);
  const Int bytes = bytes_of(format);
  const auto check = [&](Word a, Word b, Word c) {
    std::memcpy(inputs.rows.elements.data(), &a, bytes);
    std::memcpy(inputs.rows.elements.data() + bytes, &b, bytes);
    std::memcpy(inputs.cols.elements.data(), &c, sizeof c);
    const Word actual = mac->tick(inputs, {}).sums[0];
    const float expected =
        std::fmaf(float_value(a, format), float_value(b, format), std::bit_cast<float>(c));
    if (actual == std::bit_cast<Word>(expected)) return;
    if (std::isnan(expected) && std::isnan(std::bit_cast<float>(actual))) return;
    throw CheckError("{}: {:#x} * {:#x} + {:#x} gives {:#x}, not {:#x}", name_of(format), a, b, c,
                     actual, std::bit_cast<Word>(expected));
  };

  const std::vector<Word> corners = corners_of(format);
  const std::vector<Word> addends = corners_of(fp32);
  for (const Word a : corners) {
    for (const Word b : corners) {
      for (const Word c : addends) check(a, b, c);
    }
  }

  std::mt19937 random(4);
  // Long runs of equal bits make ties and carries likely.
  const auto bits = [&]() -> Word {
    const Word run = (Word{1} << random() % 24) - 1;
    const Word any = random();
    return std::array{any, any & ~run, any | run}[random() % 3];
  };
  for (Int i = 0; i < count; ++i) {
    const Word a = bits();
    const Word b = bits();
    const auto product = std::bit_cast<Word>(float_value(a, format) * float_value(b, format));
    const Word cancelling = (product ^ 0x8000'0000) + random() % 9 - 4;
    const Word overlapping =
        (bits() & 0x807F'FFFF) ^ ((product & 0x7F80'0000) + ((random() % 105 - 52) << 23));
    check(a, b, std::array{bits(), cancelling, overlapping, overlapping}[i % 4]);
  }
}

TEST(FloatMac, EqualsFmafOnASample) {
  for (const Format format : {fp16, bf16, fp32}) EXPECT_NO_THROW(expect_fmaf(format, 500'000));
}

TEST(LongFloatMac, EqualsFmafOnTwentyMillionTriples) {
  for (const Format format : {fp16, bf16, fp32}) EXPECT_NO_THROW(expect_fmaf(format, 20'000'000));
}

// A 3 x K by K x 3 product runs twice on a 3x3 array. All is zero but for the inputs of M = 2 and
// the weights of N = 1, so a wrong value shows first in the third line of sums, in column 1.
//
// Under ws, 3 ticks load the weights, and the beats of ticks 3, 4 and 5 give their lines 6 ticks
// later: in 9, 10 and 11. Under os, the swap is in tick 2, the lines come in 8, 9 and 10, and those
// of the second round 11 ticks later.
struct Place {
  Int tick;
  std::string text;
};
struct Fault {
  std::string name;
  Dataflow dataflow;
  Format format;
  std::string file, from, to;
  std::vector<double> inputs, weights;
  Place place;
  std::string finding;
};

const Place kThirdSum{11, "in round 0: sum_o, column 1:"};
const Place kFirstValid{9, "in round 0: sum_valid_o, column 0:"};
const std::string kNotValid = "expected 1, actual 0: a timing fault";

// clang-format off
const std::vector<Fault> kFaults{
    {"UnsignedOperand", ws, int8, "mac.sv", "signed'(a_i", "unsigned'(a_i", {-1}, {2},
     kThirdSum, "expected -2 (0xfffffffe), actual 1022 (0x000003fe): a value fault"},
    {"SubtractsProducts", is, int8, "mac.sv", "SumWidth] +\n", "SumWidth] -\n", {3}, {2},
     {10, "in round 0: sum_o, column 2:"}, "actual -6 (0xfffffffa): a value fault"},
    {"NarrowerAccumulator", ws, int16, "array_pkg.sv", "SumWidth = 32", "SumWidth = 31",
     {-32768}, {-32768}, kThirdSum, "actual -1073741824 (0xc0000000): a value fault"},
    {"RoundsTiesAway", ws, bf16, "float_pkg.sv", "(kept[28] ||", "(1'b1 ||", {1, 0x1p-24}, {1, 1},
     kThirdSum, "expected 1 (0x3f800000), actual 1.0000001 (0x3f800001): a value fault"},
    // 641 * 6700417 is 2^32 + 1.
    {"LosesTheStickyBit", ws, fp32, "float_pkg.sv", "{51'b0, sticky}", "52'b0",
     {1, 641 * 0x1p-28}, {1, 6700417 * 0x1p-28}, kThirdSum, "actual 1 (0x3f800000): a value fault"},
    {"FlushesSubnormals", ws, fp16, "float_pkg.sv", "'0, fraction, 24'b0}",
     "'0, field != '0 ? fraction : 23'b0, 24'b0}", {0x1p-24}, {1},
     kThirdSum, "(0x33800000), actual 0 (0x00000000): a value fault"},
    {"InfinityTimesZero", ws, fp16, "float_pkg.sv", "(a_infinite && b == '0)", "1'b0",
     {HUGE_VAL}, {1}, {11, "in round 0: sum_o, column 0:"}, "actual inf (0x7f800000): a value"},
    // Operand registers have no reset, so the very first sums take in their random bits.
    {"TakesInvalidOperands", os, int8, "pe_row.sv", "row_valid_q & factor_valid", "'1", {1, 2}, {1, 1},
     {8, "in round 0: sum_o, column 1, row 2: expected 0 (0x00000000)"}, "a value fault"},
    {"KeepsTheLastSum", os, int16, "pe_row.sv", "stationary_d[c*SumWidth+:SumWidth] = '0;", "", {3}, {2},
     {21, "in round 1: sum_o, column 1, row 0:"}, "a value fault"},
    {"OneMorePipelineStage", ws, int8, "mac.sv", "Latency - 1;", "Latency;", {3}, {2},
     kFirstValid, kNotValid + " (it rises 1 cycle late)"},
    {"StageWithoutItsTag", ws, int8, "mac.sv", ".Cycles(Stages)", ".Cycles(Stages + 1)", {3, 0, 0}, {2, 0, 0},
     kThirdSum, "expected 6 (0x00000006), actual 0 (0x00000000)"},
    {"RowsLackTheirSkew", ws, int8, "systolic_array.sv", "(left[", "(row_factors[", {0, 3}, {0, 2},
     {10, "in round 0: sum_o, column 1:"}, "a timing fault (the right sums come 1 cycle early)"},
    {"SumsDeskewedTooLong", ws, int8, "skew.sv", ".Cycles(Cycles)", ".Cycles(Cycles + Reversed)", {3}, {2},
     kThirdSum, "a timing fault (the right sums come 1 cycle late)"},
    {"ColumnDeskewedTooShort", ws, int8, "skew.sv", "Lanes - 1 - i :", "Lanes - 1 - i - (i == 1) :", {3}, {2},
     {8, "in round 0: sum_valid_o, column 1:"}, "expected 0, actual 1: a timing fault"},
    {"NeverValid", ws, int8, "pe_row.sv", "sum_valid_i & late_tag", "'0", {3}, {2},
     kFirstValid, kNotValid + " (it stays low"},
    {"DelaysLackTheirReset", ws, int8, "delay.sv", "if (!rst_ni)", "if (1'b0)", {3}, {2},
     {0, "in round 0: sum_valid_o"}, "expected 0, actual 1"},
};
// clang-format on

MatrixProduct product_for(const Fault& fault) {
  const Int depth = std::ssize(fault.inputs);
  MatrixProduct product({3, 3, fault.dataflow, fault.format}, 3, depth, 3);
  product.operands.input.write(2 * depth, fault.inputs);
  for (Int k = 0; k < depth; ++k) product.operands.weight.write(3 * k + 1, {&fault.weights[k], 1});
  product.set_rounds({{product.command}, {product.command}});
  return product;
}

Simulation run_with(const Fault& fault, bool lockstep) {
  ChangedRtl rtl;
  rtl.replace(fault.file, fault.from, fault.to);
  const MatrixProduct product = product_for(fault);
  return run(product, rtl_engine(product.hardware.array, rtl.options(lockstep)));
}

const Fault& fault_named(const std::string& name) {
  return *std::ranges::find(kFaults, name, &Fault::name);
}

TEST(PlantedFaults, AreEachCaughtInTheirFirstCycle) {
  for (const Fault& fault : kFaults) {
    const std::string place = fmt::format(
        "cycle {}, {}", tick_cycles(product_for(fault)).at(fault.place.tick), fault.place.text);
    EXPECT_THAT([&] { run_with(fault, true); },
                ThrowsMessage<CheckError>(AllOf(HasSubstr(place), HasSubstr(fault.finding))))
        << fault.name;
  }
}

TEST(PlantedFaults, OneMoreStageCostsACycleARoundWithoutLockstep) {
  const Fault& fault = fault_named("OneMorePipelineStage");
  const Simulation expected = run(product_for(fault), cycle_engine());
  const Simulation actual = run_with(fault, false);
  EXPECT_EQ(actual.counters.fill_drain_cycles, expected.counters.fill_drain_cycles + 2);
  EXPECT_EQ(actual.output, expected.output);
}

TEST(PlantedFaults, MissingValidIsADeadlockWithoutLockstep) {
  EXPECT_THAT([] { run_with(fault_named("NeverValid"), false); },
              ThrowsMessage<CheckError>(HasSubstr("deadlock")));
}

}  // namespace
}  // namespace systole
