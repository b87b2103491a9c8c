#include <gmock/gmock.h>

#include <cstring>

#include "mapper/cost/program_cost.h"
#include "mapper/hardware/geometry.h"
#include "mapper/hardware/latencies.h"
#include "mapper/isa/encoding.h"
#include "mapper/isa/validator.h"
#include "sim/model/clocked/cycle_engine.h"
#include "sim/model/dispatch.h"
#include "sim/model/transaction/transaction_engine.h"
#include "tests/sim/model/vector_reference.h"
#include "tests/support/vector_example.h"

namespace systole {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

using Events = std::vector<std::array<Int, 5>>;

EventListener recorder(Events& events) {
  return [&](const Event& event) {
    events.push_back(
        {event.step, event.start, event.end, event.vector != nullptr, event.operations});
  };
}

void expect_bits(const Tensor& output, const std::vector<std::uint32_t>& reference) {
  std::vector<std::uint32_t> bits(reference.size());
  std::memcpy(bits.data(), output.bytes().data(), bits.size() * kSumBytes);
  const auto [got, wanted] = std::ranges::mismatch(bits, reference);
  EXPECT_TRUE(got == bits.end()) << "output " << got - bits.begin() << std::hex << " is " << *got
                                 << ", not " << *wanted;
}

void check_random_programs(Range seeds) {
  const InstructionSet best = instruction_set;
  for (Int seed = seeds.begin; seed < seeds.end && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    RandomCase random(seed);
    Hardware hardware = random.one_in(8) ? asv_hardware() : random.hardware();
    if (random.one_in(2)) hardware.vector.lanes = random.between(2, 16);
    hardware.scratchpad.bytes += kLeastVectorScratchpad;
    const VectorCase made = random_vector_program(random, hardware);
    validate(made.program, hardware);
    Events expected_events;
    const Counters expected = program_cost(made.program, hardware, recorder(expected_events));
    const auto reference = vector_reference(made, Geometry(hardware).vector_lanes);

    Image image = assemble(made.program, hardware, made.operands);
    std::vector<Tensor> outputs;
    for (const ArrayFactory& engine : {transaction_engine(), cycle_engine()}) {
      instruction_set = std::min(best, static_cast<InstructionSet>(random.between(0, 2)));
      Events events;
      const Simulation run = simulate(image, hardware, engine, {recorder(events)});
      for (const auto& [name, field] : kCounterFields)
        EXPECT_EQ(run.counters.*field, expected.*field) << name;
      EXPECT_EQ(events, expected_events);
      expect_bits(run.output, reference);
      outputs.push_back(run.output);
    }
    EXPECT_TRUE(outputs[0] == outputs[1]);
  }
  instruction_set = best;
}

TEST(VectorUnit, MatchesTheReferenceAndTheCostModel) { check_random_programs({0, 300}); }
TEST(LongVectorUnit, MatchesTheReferenceAndTheCostModel) { check_random_programs({300, 10'000}); }

// Moves a stream, or makes an instruction read another register or stream.
void plant_fault(RandomCase& random, Step& step) {
  const auto any = [&](auto& items) -> auto& {
    return items[random.between(0, std::ssize(items) - 1)];
  };
  if (!step.kernel.empty() && random.one_in(2)) {
    Instruction& instruction = any(step.kernel);
    (random.one_in(2) ? any(instruction.sources).index : instruction.stream) = random.between(0, 6);
  } else if (!step.vectors.empty()) {
    auto& streams = any(step.vectors).streams;
    Stream& stream = any(streams);
    if (random.one_in(2)) stream = any(streams);
    if (random.one_in(2)) stream.address += kSumBytes * random.between(-2, 2);
    if (random.one_in(2))
      any(random.one_in(2) ? stream.outer : stream.inner) = random.between(-2, 2);
  }
}

// The reference takes pieces and loads in another order than the engine, and its registers start
// with other values, so a hazard that the validator lets through shows.
TEST(VectorUnit, IsRightOnEachChangedProgramThatTheValidatorAccepts) {
  Hardware hardware = asv_hardware();
  hardware.vector.lanes = 4;
  Int refused = 0;
  for (Int seed = 0; seed < 600 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    RandomCase random(seed);
    VectorCase made = random_vector_program(random, hardware);
    std::vector<Step> steps;
    const StepReader next = made.program.open();
    for (Step step; next(step); steps.push_back(step)) plant_fault(random, step);
    made.program.set_steps(steps);
    try {
      validate(made.program, hardware);
    } catch (const InputError&) {
      ++refused;
      continue;
    }
    expect_bits(
        simulate(assemble(made.program, hardware, made.operands), hardware, transaction_engine())
            .output,
        vector_reference(made, 4));
  }
  EXPECT_THAT(refused, testing::AllOf(testing::Gt(150), testing::Lt(450)));
}

class VectorProgram : public testing::Test, protected VectorExample {
 protected:
  Simulation run(const Watch& watch = {}) {
    return simulate(assemble(program(), hardware, operands()), hardware, transaction_engine(),
                    watch);
  }
  // With the kernel and the command as they have been changed since the last.
  void expect_fault(const std::string& fault) {
    const VectorExample good;
    Image image = assemble(good.program(), hardware, operands());
    const auto place = [&](Int index) {
      return std::span(image.memory).subspan(image.program_address + block_bytes(index, 0));
    };
    encode(words_of(step.kernel).front(), place(0));
    encode(command(), place(2));
    EXPECT_THAT([&] { simulate(image, hardware, transaction_engine()); },
                ThrowsMessage<CheckError>(HasSubstr(fault)));
    static_cast<VectorExample&>(*this) = good;
  }
};

// On 16 lanes, 5 rows of 20 are 10 pieces, which fill 12 slots.
TEST_F(VectorProgram, TakesTheCyclesOfTheWorkedExample) {
  const Simulation simulation = run();
  for (int x = 0; const double y : simulation.output.values()) EXPECT_EQ(y, 2 * x++ + 1);
  EXPECT_EQ(simulation.counters.vector_cycles, kVectorCycles + 12 * 3);
  EXPECT_EQ(simulation.counters.vector_operations, 100);
  EXPECT_EQ(simulation.counters.vector_read_bytes, 400);
  EXPECT_EQ(simulation.counters.vector_write_bytes, 400);
}

// 400 bytes are 13 words of the bus. The load's fetch is left out of the comparison.
TEST_F(VectorProgram, PaysOnlyTheAccessesOfALoadBesideIt) {
  command().inner[0] = 100;
  const auto cycles_after_fetch = [&] {
    Events events;
    const Int cycles = run({recorder(events)}).counters.cycles;
    return cycles - events.front()[2];
  };
  const Int alone = cycles_after_fetch();
  step.transfers.insert(step.transfers.begin() + 1, load(2048));
  EXPECT_EQ(cycles_after_fetch(), alone + 13);
}

TEST_F(VectorProgram, GivesWrongValuesIfALoadOverwritesItsTile) {
  const Tensor right = run().output;
  step.transfers.insert(step.transfers.begin() + 1, load(kSumBytes));
  EXPECT_FALSE(run().output == right);
}

TEST_F(VectorProgram, HasMorePiecesAndLanesThanABatch) {
  for (const auto& [rows, width] : {std::pair<Int, Int>{700, 3}, {2, 2500}}) {
    const Int elements = rows * width, result = elements * kSumBytes;
    base.operands[0].elements = base.region_elements[3] = elements;
    command().outer[2] = rows;
    command().width = command().streams[0].outer[2] = command().streams[1].outer[2] = width;
    command().streams[1].address = result;
    step.transfers = {load(0), {Region::output, 0, {{elements}}, result, false, {}}};
    for (int x = 0; const double y : run().output.values()) ASSERT_EQ(y, 2 * x++ + 1);
  }
}

TEST_F(VectorProgram, StopsAtWhatItCannotRun) {
  step.kernel.pop_back();
  expect_fault("bad_command");
  command().body = 0;
  expect_fault("bad_command");
  command().streams.pop_back();
  expect_fault("bad_command");
  command().streams[1].format = hardware.array.format;
  expect_fault("bad_command");
  command().streams[0].format = Format::fp16;
  expect_fault("bad_command");
  command().streams[0].address = 2;
  expect_fault("bad_command");
  command().streams[0].outer[2] = -1;
  expect_fault("bad_address");
  command().streams[1].address = Geometry(hardware).bytes() - 99 * kSumBytes;
  expect_fault("bad_address");
}

TEST_F(VectorProgram, CostsTheHostNothingBeyondTheLimitOfCycles) {
  command().inner = {1 << 30, 1 << 30, 1 << 30};
  EXPECT_THAT([&] { run({.max_cycles = 10'000}); },
              ThrowsMessage<CheckError>(HasSubstr("had not ended")));
}

TEST_F(VectorProgram, SurvivesAnyFlippedBitOfItsCommands) {
  const Image good = assemble(program(), hardware, operands());
  Int faults = 0;
  for (Int bit = 8 * block_bytes(0, 0); bit < 8 * block_bytes(3, 0); bit += 3) {
    Image image = good;
    image.memory[image.program_address + bit / 8] ^= std::byte{1} << bit % 8;
    try {
      simulate(image, hardware, transaction_engine(), {.max_cycles = 10'000});
    } catch (const CheckError&) {
      ++faults;
    }
  }
  EXPECT_GT(faults, 100);
}

// Two taps over the inputs {padding, -128} and {-128, 127}.
TEST(ZeroPoints, MakeOperandsOfNineBitsAndLeavePaddingAtZero) {
  Compute compute;
  compute.axes[3] = {.positions = 2, .taps = 2, .input = {2, -1}, .weight = {2}, .output = {2}};
  compute.input.address = 16;
  compute.weight_address = 32;
  Program program{{2, 2, 0, 2}, 64, {}, {}};
  program.input_zero = 127;
  program.weight_zero = -128;
  program.set_steps(
      {{{{Region::input, 0, {{2}}, 16, false, {}}, {Region::weight, 0, {{2}}, 32, false, {}}}, {}},
       {{}, {compute}},
       {{{Region::output, 0, {{2}}, 0, false, {}}}, {}}});
  const Operands operands{{Format::int8, {2}, std::array{-128.0, 127.0}},
                          {Format::int8, {2}, std::array{-125.0, 127.0}},
                          {}};
  Hardware hardware = asv_hardware();
  for (const Dataflow dataflow : values_of<Dataflow>()) {
    hardware.array = {3, 2, dataflow, Format::int8};
    for (const ArrayFactory& engine : {transaction_engine(), cycle_engine()}) {
      EXPECT_THAT(simulate(assemble(program, hardware, operands), hardware, engine).output.values(),
                  testing::ElementsAre(-255 * 255, -255 * 3));
    }
  }
}

}  // namespace
}  // namespace systole
