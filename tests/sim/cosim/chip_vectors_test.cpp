// The chip's vector unit: on random programs, at bad commands, and with faults planted in it.
#include <gmock/gmock.h>

#include <cstring>

#include "mapper/cost/program_cost.h"
#include "sim/model/transaction/transaction_engine.h"
#include "tests/sim/cosim/changed_rtl.h"
#include "tests/sim/cosim/chips.h"
#include "tests/support/random_kernel.h"
#include "tests/support/random_vector_program.h"

namespace systole {
namespace {

using Op = Instruction::Op;
using Access = Instruction::Access;
using Queue = std::vector<QueueItem>;
using testing::HasSubstr;
using testing::Optional;
using testing::ThrowsMessage;

void expect_programs_as_the_model(const Hardware& hardware, Range seeds,
                                  const RtlOptions& rtl = {}) {
  const ChipEngine chip(hardware, rtl);
  for (Int seed = seeds.begin; seed < seeds.end; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, describe(hardware)));
    RandomCase random(seed);
    const VectorCase made = random_vector_program(random, hardware);
    Image image = assemble(made.program, hardware, made.operands);
    const Counters counters = program_cost(made.program, hardware);
    ASSERT_EQ(chip.first_difference(image, 2 * counters.cycles), std::nullopt);

    const Simulation expected = simulate(image, hardware, transaction_engine());
    Simulation stalled = chip.simulate(image, {}, {.memory = {.stall_seed = seed}});
    ASSERT_TRUE(stalled.output == expected.output);
    stalled.counters.cycles = counters.cycles;
    ASSERT_EQ(stalled.counters, counters);
  }
}

TEST(ChipVectors, AreTheModelsInCyclesAndBits) {
  for (const Hardware& hardware : {integer_chip(), float_chip(), wide_bus_chip()}) {
    expect_programs_as_the_model(hardware, {0, 25});
  }
}

TEST(LongChipVectors, AreTheModelsInCyclesAndBits) {
  const Hardware one_lane =
      chip_hardware({1, 1, Dataflow::ws, Format::bf16}, banked(9000, 2), {{1, 1}, 0, 1});
  for (const Hardware& hardware :
       {integer_chip(), float_chip(), wide_bus_chip(), widest_chip(), one_lane}) {
    expect_programs_as_the_model(hardware, {100, 400});
  }
}

constexpr Int kWidth = 250, kTileBytes = kWidth * kSumBytes;
constexpr std::array<std::uint32_t, 2> kNoLimits{0xFF80'0000, 0x7F80'0000};

// Reads three tiles of fp32, and writes what an operation makes of them as fp32 and as int32.
struct Operation {
  explicit Operation(Op op = Op::multiply_add) {
    for (int i = 0; i < 5; ++i) {
      command.streams.push_back({i * kTileBytes, i < 4 ? Format::fp32 : Format::int32});
      kernel.instructions[i < 3 ? i : i + 1] = {.access = i < 3 ? Access::read : Access::write,
                                                .stream = i,
                                                .data = std::min(i, 3),
                                                .constants = kNoLimits};
    }
    kernel.instructions[3] = {.op = op, .target = 3, .sources = {{{0}, {1}, {2}}}};
  }

  // The later loads run beside the command, and stop it at many places.
  Queue queue(Int dram_address = 0) const {
    Queue items{kernel, Move{.dram_address = dram_address, .run_bytes = 3 * kTileBytes}, command};
    items.resize(kQueueDepth - 1, Move{.address = 5 * kTileBytes, .run_bytes = 12});
    return items;
  }

  KernelWord kernel{.count = 6};
  VectorCommand command{.width = kWidth, .body = 6, .streams = {}};
};

Image each_operation(Int seed) {
  RandomCase random(seed);
  std::vector<Queue> steps;
  for (const Op op : values_of<Op>()) {
    if (op != Op::none) steps.push_back(Operation(op).queue(kSumBytes * random.between(0, 5000)));
  }
  RawImage image(steps);
  for (Int at = 0; at < RawImage::kDataBytes; at += kSumBytes) {
    const std::uint32_t number = random_float(random);
    std::memcpy(&image.memory[at], &number, sizeof number);
  }
  return image;
}

void expect_operations_as_the_model(Range seeds) {
  const ChipEngine chip(integer_chip(), {});
  for (Int seed = seeds.begin; seed < seeds.end; ++seed) {
    ASSERT_EQ(chip.first_difference(each_operation(seed)), std::nullopt) << "seed " << seed;
  }
}

TEST(ChipLanes, ComputeAsTheModelDoes) { expect_operations_as_the_model({0, 20}); }
TEST(LongChipLanes, ComputeAsTheModelDoes) { expect_operations_as_the_model({100, 1100}); }

class ChipVectorFaults : public testing::Test {
 protected:
  // The model stops alike. The chip then runs a good program without a reset.
  void expect_fault(const Image& given, Fault fault) const {
    const std::string message = fmt::format("{} in step 1", name_of(fault));
    Image copy = given;
    EXPECT_THAT([&] { simulate(copy, hardware_, transaction_engine()); },
                ThrowsMessage<CheckError>(HasSubstr(message)));
    Image good = image_of({});
    const Counters counters = simulate(good, hardware_, transaction_engine()).counters;
    for (const auto seed : {std::optional<std::uint64_t>{}, {1}}) {
      Image image = given;
      Chip chip = engine_.power_on(image, {.memory = {.stall_seed = seed}});
      chip.start();
      const ChipOutcome outcome = chip.finish();
      EXPECT_EQ(fmt::format("{} in step {}", name_of(outcome.fault), outcome.step), message);

      std::ranges::copy(good.memory, image.memory.begin());
      chip.start();
      const ChipOutcome again = chip.finish();
      EXPECT_EQ(again.fault, Fault::none);
      EXPECT_EQ(again.counters.vector_cycles, counters.vector_cycles);
      EXPECT_EQ(again.counters.vector_write_bytes, counters.vector_write_bytes);
    }
  }

  static RawImage image_of(const Queue& queue) {
    return RawImage({{}, queue.empty() ? Operation().queue() : queue, {}});
  }

  void expect_fault(void (*change)(Operation&), Fault fault = Fault::bad_command) const {
    Operation operation;
    change(operation);
    expect_fault(image_of(operation.queue()), fault);
  }

  const Hardware hardware_ = integer_chip();
  const ChipEngine engine_{hardware_, {}};
};

TEST_F(ChipVectorFaults, ACommandThatDoesNotSuitItsKernel) {
  expect_fault([](Operation& o) { o.command.body = 0; });
  expect_fault([](Operation& o) { o.command.closing = 1; });
  expect_fault([](Operation& o) { o.command.opening = 251; });
  expect_fault([](Operation& o) { o.command.streams.pop_back(); });
  expect_fault([](Operation& o) { o.command.streams[3].format = Format::int8; });
  expect_fault(
      [](Operation& o) { o.command.across = true, std::swap(o.command.opening, o.command.body); });
  expect_fault([](Operation& o) { o.kernel.index = 1; });
  expect_fault(image_of({Operation().command}), Fault::bad_command);
}

TEST_F(ChipVectorFaults, ABadStream) {
  expect_fault([](Operation& o) { o.command.streams[0].format = Format::fp16; });
  expect_fault([](Operation& o) { o.command.streams[4].address += 2; });
  expect_fault([](Operation& o) { o.command.streams[1].address = 11'500; }, Fault::bad_address);
  expect_fault([](Operation& o) { o.command.streams[4].address = Int{1} << 32; },
               Fault::bad_address);
  expect_fault(
      [](Operation& o) { o.command.outer[0] = 1 << 30, o.command.streams[0].outer[0] = -1; },
      Fault::bad_address);
}

// The places are those of Operation::queue: the kernel, a load, the streams, the command, loads.
TEST_F(ChipVectorFaults, ABadField) {
  struct Damage {
    Int place, byte, value;
  };
  for (const auto [place, byte, value] : std::to_array<Damage>({
           {0, 0, 0},             // no tag
           {0, 1, 0x00},          // no instructions
           {0, 1, 0x90},          // nine
           {0, 2, 0x0D},          // no such operation
           {0, 3, 0x06},          // no such source
           {2, 0, kMoveTag},      // a bad move
           {3, 0, kStreamsTag},   // two words of streams
           {3, 4, 0x06},          // a command that has only three
           {3, 8, 0},             // a loop with no turns
           {4, 0, kStreamsTag},   // streams before a load
           {15, 0, kStreamsTag},  // or at the end
       })) {
    SCOPED_TRACE(fmt::format("place {}, byte {}", place, byte));
    RawImage image = image_of({});
    image.memory[image.block(1) + block_bytes(place, 0) + byte] = static_cast<std::byte>(value);
    expect_fault(image, Fault::bad_command);
  }
}

std::optional<std::string> planted_finding(const std::string& file, const std::string& from,
                                           const std::string& to) {
  return planted(file, from, to).first_difference(each_operation(0));
}

TEST(PlantedInTheVectorUnit, DataLostWhileItStandsStill) {
  EXPECT_THAT(planted_finding("vector/stream_port.sv", "arriving_q ? rdata_i : held_q", "rdata_i"),
              Optional(HasSubstr("step 0, in the vector unit: byte")));
}

TEST(LongPlantedInTheVectorUnit, AreEachTracedToIt) {
  for (const auto& [file, from, to, finding] : std::vector<std::array<std::string, 4>>{
           {"vector/lane_pkg.sv", "> 31'h3f00_0000", ">= 31'h3f00_0000",
            "in the vector unit: byte"},
           {"vector/vector_unit.sv", "LaterStages = 5", "LaterStages = 6",
            "step 0, in the vector unit: the cycle of its end"},
           {"registers/counters.sv", "64'(operations_i)", "64'd0",
            "step 0, in the vector unit: vector_operations is 0, not 250"}}) {
    EXPECT_THAT(planted_finding(file, from, to), Optional(HasSubstr(finding)));
  }
}

TEST(LongSynthesis, GivesAVectorUnitThatRunsAsTheModelDoes) {
  const Hardware hardware =
      chip_hardware({1, 2, Dataflow::ws, Format::fp16}, banked(9000, 1), {{4, 1}}, 2);
  const ChangedRtl rtl;
  rtl.synthesize(chip_design(hardware));
  expect_programs_as_the_model(hardware, {0, 20}, rtl.options());
  EXPECT_EQ(ChipEngine(hardware, rtl.options()).first_difference(each_operation(0)), std::nullopt);
}

}  // namespace
}  // namespace systole
