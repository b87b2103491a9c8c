#include "mapper/isa/encoding.h"

#include <gmock/gmock.h>

#include "mapper/isa/image.h"
#include "mapper/isa/linker.h"
#include "mapper/lower/emit.h"
#include "mapper/workload/error.h"
#include "tests/support/hardware.h"
#include "tests/support/random_vector_program.h"
#include "tests/support/vector_example.h"

namespace systole {
namespace {

template <typename Command>
Command decoded(const Command& command) {
  std::array<std::byte, kComputeBytes> bytes{};
  encode(command, bytes);
  Command result;
  EXPECT_TRUE(decode(bytes, result));
  return result;
}

TEST(Encoding, KeepsEveryCommandOfRandomPrograms) {
  Int computes = 0;
  for (Int seed = 0; seed < 400; ++seed) {
    RandomCase random(seed);
    const Layer layer = random.layer(4);
    const Hardware hardware = random.hardware();
    const Finish finish{layer.relu, 0, layer.clip, hardware.output_format(),
                        hardware.output.rounding};
    const Program program = emit(layer.conv, random.mapping(layer.conv), hardware, finish);
    Linker linker(program, hardware);
    const LinkedStep* step = nullptr;
    for (int steps = 0; steps < 20 && (step = linker.next()) != nullptr; ++steps) {
      for (const QueueItem& item : step->queue) {
        ASSERT_EQ(decoded(std::get<Move>(item)), std::get<Move>(item)) << seed;
      }
      for (Compute compute : step->computes) {
        const Compute result = decoded(compute);
        compute.set_pitches(compute.input_pitches(), compute.weight_pitches(),
                            compute.output_pitches());
        ASSERT_EQ(result, compute) << seed;
        ++computes;
      }
    }
  }
  EXPECT_GT(computes, 2000);
}

TEST(Encoding, KeepsTheQueuesOfRandomVectorPrograms) {
  const Hardware hardware = asv_hardware();
  for (Int seed = 0; seed < 50; ++seed) {
    RandomCase random(seed);
    const VectorCase made = random_vector_program(random, hardware);
    const Image image = assemble(made.program, hardware, made.operands);
    Linker linker(made.program, hardware);
    while (const LinkedStep* step = linker.next()) {
      const auto block = std::span(image.memory).subspan(step->fetch.dram_address);
      Header header;
      std::vector<QueueItem> queue, expected = step->queue;
      ASSERT_TRUE(decode(block, header) &&
                  decode(block.subspan(kHeaderBytes, header.moves * kMoveBytes), queue));
      for (QueueItem& item : expected) {
        if (auto* command = std::get_if<VectorCommand>(&item)) command->after = 0;
      }
      ASSERT_TRUE(queue == expected) << seed;
    }
  }
}

TEST(Encoding, RefusesHalfOfAVectorCommand) {
  VectorCommand command;
  command.streams.resize(kFirstStreams + 1);
  std::array<std::byte, 2 * kMoveBytes> bytes{};
  encode(command, bytes);
  std::vector<QueueItem> queue;
  EXPECT_TRUE(decode(bytes, queue));
  EXPECT_FALSE(decode(std::span(bytes).first(kMoveBytes), queue));
  EXPECT_FALSE(decode(std::span(bytes).last(kMoveBytes), queue));
}

TEST(Assembler, WantsATensorForEachFurtherOperand) {
  const VectorExample example;
  Operands operands = example.operands();
  operands.others[0] = Tensor(Format::fp32, {VectorExample::kElements + 1});
  EXPECT_THROW(assemble(example.program(), example.hardware, operands), InputError);
}

TEST(Encoding, HoldsTheLimitsOfAValidProgram) {
  Compute compute{.axes = {}, .input = {kMaxScratchpadBytes}, .output = {}, .accumulate = true};
  compute.axes[0] = {.positions = 1 << 30,
                     .taps = kMaxKernel,
                     .lanes = kMaxKernel,
                     .input = {1 << 30, -(1 << 30), 1, -kMaxKernel, kMaxKernel},
                     .weight = {1, 1 << 30, kMaxKernel},
                     .output = {1, -(1 << 30), kMaxKernel, kMaxKernel}};
  EXPECT_EQ(decoded(compute).axes, compute.axes);
  EXPECT_EQ(decoded(compute).input.address, kMaxScratchpadBytes);
}

TEST(Encoding, RefusesWhatAFieldCannotHold) {
  std::array<std::byte, kComputeBytes> bytes{};
  EXPECT_THAT([&] { encode(Header{.moves = kQueueDepth + 1}, bytes); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("moves is 17")));
  Move move;
  EXPECT_FALSE(decode(bytes, move));
  encode(Header{}, bytes);
  EXPECT_FALSE(decode(bytes, move));
}

TEST(Linker, CutsAStepThatTheQueuesCannotHold) {
  Compute compute;
  compute.accumulate = true;
  Program program{.region_elements = {1, 1, 0, 1}, .finish = {}, .open = {}};
  program.set_steps({{{}, std::vector(2 * kQueueDepth + 3, compute)}});
  const Hardware hardware = asv_hardware();
  Linker linker(program, hardware);
  std::vector<std::pair<Int, Int>> sizes;
  while (const LinkedStep* step = linker.next()) {
    sizes.emplace_back(step->computes.size(), step->next_computes.size());
  }
  EXPECT_EQ(sizes, (decltype(sizes){{0, 16}, {16, 16}, {16, 3}, {3, 0}}));
}

}  // namespace
}  // namespace systole
