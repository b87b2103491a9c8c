// The DMA and the output stage, on moves that no layer would make and on sums of any bits.
#include <gtest/gtest.h>

#include <bit>
#include <cstring>

#include "sim/model/transaction/transaction_engine.h"
#include "tests/sim/cosim/changed_rtl.h"
#include "tests/sim/cosim/chips.h"
#include "tests/support/random_case.h"

namespace systole {
namespace {

constexpr Int kUsedBytes = 8192;  // of the scratchpad

// Long runs of equal bits make ties and carries likely, and these exponents are where formats end.
std::uint32_t any_sum(RandomCase& random, bool integer) {
  const Int run = (Int{1} << random.between(0, 24)) - 1, any = random.between(0, 0xFFFF'FFFF);
  const Int bits = random.pick(std::array{any, any & ~run, any | run});
  if (integer) return static_cast<std::int32_t>(bits) >> random.between(0, 31);
  const Int edge = random.pick(std::array{0, 95, 101, 111, 126, 141, 158, 253});
  return random.one_in(8) ? bits : (bits & 0x807F'FFFF) | (edge + random.between(0, 2)) << 23;
}

Move::OutputRule any_rule(RandomCase& random, bool integer) {
  Move::OutputRule rule{.relu = random.one_in(3), .clips = random.one_in(3)};
  rule.format = static_cast<Format>(integer ? random.between(0, 2) : random.between(3, 6));
  rule.rounding = random.pick(values_of<Rounding>());
  rule.shift = integer && !random.one_in(3) ? random.between(0, 31) : 0;
  const Int limit = random.between(1, Int{1} << random.between(0, 30));
  rule.clip = integer ? limit : std::bit_cast<std::uint32_t>(static_cast<float>(limit) / 8);
  return rule;
}

Move any_move(RandomCase& random, Format format) {
  Move move{.cargo = random.one_in(3) ? Cargo::input : Cargo::output};
  if (random.one_in(8)) move.cargo = random.one_in(2) ? Cargo::zeros : Cargo::operand;
  if (move.is_store()) move.rule = any_rule(random, is_integer(format));
  const Int width = bytes_of(move.is_store() ? move.rule.format : format);
  const Int tile_width = move.is_store() ? kSumBytes : width;
  // In elements, from the first to past the last.
  Int in_dram = random.between(1, random.pick(std::array{3, 40, 1500})), in_tile = in_dram;
  move.run_bytes = in_dram * width;
  for (auto loop = move.loops.rbegin(); loop != move.loops.rend(); ++loop) {
    const Int count = random.between(1, 3), stride = in_dram + random.between(0, 9),
              pitch = in_tile + random.between(0, 3);
    if (count * std::max(stride, pitch) > 1500) continue;
    *loop = {count, stride * width, pitch * tile_width};
    in_dram += (count - 1) * stride;
    in_tile += (count - 1) * pitch;
  }
  move.dram_address = width * random.between(0, RawImage::kDataBytes / width - in_dram) +
                      (move.is_store() ? RawImage::kDataBytes : 0);
  move.address = tile_width * random.between(0, kUsedBytes / tile_width - in_tile);
  if (move.is_store() && !random.one_in(3)) {
    move.bias_count = random.between(1, random.pick(std::array{4, 20, 200}));
    move.bias_address = kSumBytes * random.between(0, kUsedBytes / kSumBytes - move.bias_count);
  }
  return move;
}

Image any_image(RandomCase& random, Format format) {
  std::vector<std::vector<QueueItem>> steps{{Move{.run_bytes = kUsedBytes}}, {}, {}};
  for (Int i = random.between(0, 3); i > 0; --i) steps[1].emplace_back(any_move(random, format));
  while (std::ssize(steps[2]) < kQueueDepth) steps[2].emplace_back(any_move(random, format));
  RawImage image(steps);
  for (Int at = 0; at < RawImage::kDataBytes; at += kSumBytes) {
    const std::uint32_t sum = any_sum(random, is_integer(format));
    std::memcpy(&image.memory[at], &sum, sizeof sum);
  }
  return image;
}

void expect_moves_as_the_model(const Hardware& hardware, Range seeds, const RtlOptions& rtl = {}) {
  const ChipEngine chip(hardware, rtl);
  Int saturated = 0;
  for (Int seed = seeds.begin; seed < seeds.end; ++seed) {
    SCOPED_TRACE(seed);
    RandomCase random(seed);
    Image image = any_image(random, hardware.array.format);
    ASSERT_EQ(chip.first_difference(image), std::nullopt);
    const Simulation expected = simulate(image, hardware, transaction_engine());
    const Simulation stalled = chip.simulate(image, {}, {.memory = {.stall_seed = seed}});
    ASSERT_TRUE(stalled.output == expected.output);
    EXPECT_EQ(stalled.saturated, expected.saturated);
    EXPECT_EQ(stalled.counters.dram_bytes(), expected.counters.dram_bytes());
    EXPECT_GT(stalled.counters.cycles, expected.counters.cycles);
    saturated += expected.saturated;
  }
  EXPECT_GT(saturated, seeds.size());
}

TEST(ChipMoves, AreTheModelsInCyclesAndBits) {
  for (const Hardware& hardware : {integer_chip(), float_chip(), wide_bus_chip()}) {
    expect_moves_as_the_model(hardware, {0, 12});
  }
}

TEST(LongChipMoves, AreTheModelsInCyclesAndBits) {
  const Hardware narrowest =
      chip_hardware({1, 1, Dataflow::ws, Format::int8}, banked(9000, 2), {{1, 1}, 0, 1});
  for (const Hardware& hardware :
       {integer_chip(), float_chip(), wide_bus_chip(), widest_chip(), narrowest}) {
    expect_moves_as_the_model(hardware, {100, 300});
  }
}

TEST(LongSynthesis, GivesChipsThatRunAsTheModelDoes) {
  for (const ArrayConfig& array : {ArrayConfig{1, 2, Dataflow::ws, Format::int8},
                                   ArrayConfig{1, 1, Dataflow::os, Format::fp16}}) {
    const Hardware hardware = chip_hardware(array, banked(9000, 1), {{4, 1}});
    const ChangedRtl rtl;
    rtl.synthesize(chip_design(hardware));
    expect_moves_as_the_model(hardware, {0, 4}, rtl.options());
    EXPECT_EQ(ChipEngine(hardware, rtl.options()).first_difference(product_image(hardware)),
              std::nullopt);
  }
}

}  // namespace
}  // namespace systole
