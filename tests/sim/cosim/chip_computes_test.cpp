// The chip's array side, on computes that no mapping makes, and with faults planted in it.
#include <gmock/gmock.h>

#include "mapper/cost/program_cost.h"
#include "mapper/hardware/geometry.h"
#include "mapper/isa/validator.h"
#include "tests/sim/cosim/changed_rtl.h"
#include "tests/sim/cosim/chips.h"
#include "tests/support/matrix_product.h"
#include "tests/support/random_case.h"

namespace systole {
namespace {

using testing::HasSubstr;
using testing::Optional;
using testing::ThrowsMessage;

// A scratchpad in thirds, for sums, inputs and weights. Its program fills them, runs one step of
// computes, and stores all the sums.
class Thirds {
 public:
  explicit Thirds(const Hardware& hardware)
      : hardware_(hardware),
        width_(bytes_of(hardware.array.format)),
        third_(Geometry(hardware).bytes() / 3 / kSumBytes * kSumBytes),
        room_(std::min(third_, hardware.scratchpad.bytes - 2 * third_)) {}

  // Puts each tile at the start or the end of its third, or between. False if one is too large.
  bool place(Compute& command, RandomCase& random) const {
    const auto place_tile = [&](Int& address, Int third, Int elements, Int width) {
      const Int spare = room_ / width - elements;
      if (spare < 0) return false;
      const Int first = random.pick(std::array{Int{0}, spare, random.between(0, spare)});
      address = third * third_ + first * width;
      return true;
    };
    return place_tile(command.output.address, 0, command.output_span(), kSumBytes) &&
           place_tile(command.input.address, 1, command.input_span(), width_) &&
           place_tile(command.weight_address, 2, command.weight_span(), width_);
  }

  MatrixProduct running(const std::vector<Compute>& computes, Sharing sharing = {}) const {
    const Int operands = room_ / width_, sums = room_ / kSumBytes;
    MatrixProduct product(hardware_.array, 1, operands, 1);
    product.randomize(1);
    product.hardware = hardware_;
    product.program.region_elements = {operands, operands, 0, sums};
    product.program.scratchpad_bytes = hardware_.scratchpad.bytes;
    product.program.sharing = sharing;
    Compute emptying;
    emptying.filters = sums;
    emptying.axes[0].taps = 0;
    const auto whole = [&](Region region, Int elements, Int third) {
      return Transfer{region, 0, {{elements}}, third * third_, false, {}};
    };
    product.program.set_steps(
        {{{whole(Region::input, operands, 1), whole(Region::weight, operands, 2)}, {}},
         {{}, {emptying}},
         {{}, computes},
         {{whole(Region::output, sums, 0)}, {}}});
    validate(product.program, hardware_);
    return product;
  }

 private:
  Hardware hardware_;
  Int width_, third_, room_;
};

Int often_one(RandomCase& random, Int most) {
  return random.one_in(2) ? 1 : random.between(1, most);
}

ComputeAxis random_axis(RandomCase& random, Int positions) {
  const auto few = [&] { return often_one(random, 3); };
  const auto origin = [&] { return random.one_in(3) ? random.between(-3, 2) : 0; };
  const Int divisor = often_one(random, 4);
  return {.positions = often_one(random, positions),
          .taps = few(),
          .lanes = few(),
          .input = {random.between(1, 6), origin(), divisor > 1 ? 1 : few(),
                    random.one_in(3) ? -few() : few(), divisor},
          .weight = {random.between(1, 4), origin(), few()},
          .output = {random.between(1, 8), origin(), few(), few()}};
}

// Some are padded, and some to whole rows of a bank, so that their elements share a lane.
template <typename Map>
Pitches random_pitches(RandomCase& random, const Compute& command, Map ComputeAxis::*map, Int run,
                       Int row_words) {
  const auto next = [&](Int extent) {
    const Int pitch = random.one_in(6) ? round_up(run, row_words) : run + often_one(random, 3) - 1;
    run = pitch * extent;
    return pitch;
  };
  Pitches pitches;
  if (std::is_same_v<Map, ComputeAxis::WeightMap>) pitches.channel = next(command.channels);
  for (int axis = kAxes - 1; axis >= 0; --axis) {
    pitches.axes[axis] = next((command.axes[axis].*map).extent);
  }
  pitches.group = next(1);
  return pitches;
}

Compute random_compute(RandomCase& random, const Hardware& hardware) {
  const Int side = std::max(hardware.array.rows, hardware.array.cols) + 2;
  Compute command;
  for (ComputeAxis& axis : command.axes) {
    if (random.one_in(2)) axis = random_axis(random, side);
  }
  command.repeats = often_one(random, 3);
  command.groups = often_one(random, 3);
  command.channels = often_one(random, side);
  command.filters = often_one(random, side);
  const auto pitches = [&](auto map, Int run) {
    return random_pitches(random, command, map, run, Geometry(hardware).row_words);
  };
  const Pitches inputs = pitches(&ComputeAxis::input, command.channels);
  const Pitches weights = pitches(&ComputeAxis::weight, command.filters);
  command.set_pitches(inputs, weights, pitches(&ComputeAxis::output, command.filters));
  command.overwrite =
      random.one_in(3) && std::ranges::none_of(command.axes, &ComputeAxis::lanes_overlap);
  command.accumulate = !command.overwrite;
  return command;
}

// The linker gives all computes the same zero points, but the chip may not count on that.
void vary_zero_points(Image& image, RandomCase& random) {
  Header header{.next_address = image.program_address, .next_bytes = image.program_bytes};
  while (header.next_bytes > 0) {
    const auto block = std::span(image.memory).subspan(header.next_address);
    ASSERT_TRUE(decode(block, header));
    for (Int i = 0; i < header.computes; ++i) {
      const auto bytes = block.subspan(block_bytes(header.moves, i));
      Compute command;
      ASSERT_TRUE(decode(bytes, command));
      command.input_zero = random.between(-128, 127);
      command.weight_zero = random.between(-128, 127);
      encode(command, bytes);
    }
  }
}

void expect_agreement(const Hardware& hardware, Int programs) {
  constexpr Int kMostMacs = 4000;
  const ChipEngine chip(hardware, {});
  const Thirds thirds(hardware);
  for (Int seed = 0; seed < programs; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, describe(hardware)));
    RandomCase random(seed);
    std::vector<Compute> computes;
    for (const Int count = random.between(1, kQueueDepth + 2); std::ssize(computes) < count;) {
      Compute command = random_compute(random, hardware);
      if (command.macs() <= kMostMacs && thirds.place(command, random)) computes.push_back(command);
    }
    const MatrixProduct product =
        thirds.running(computes, {random.one_in(4), random.one_in(4), false, random.one_in(4)});
    Image image = product.image();
    vary_zero_points(image, random);
    const Counters counters = program_cost(product.program, hardware);
    ASSERT_EQ(chip.first_difference(image, 2 * counters.cycles), std::nullopt);
    ASSERT_EQ(chip.simulate(image).counters, counters);
  }
}

TEST(ChipComputes, AgreeOnSmallDesigns) {
  for (const Hardware& hardware : {integer_chip(), float_chip(), wide_bus_chip()}) {
    expect_agreement(hardware, 12);
  }
}

// With one row, a compute may last a single tick.
TEST(LongChipComputes, AgreeOnNarrowArraysOfEachDataflow) {
  for (const Dataflow dataflow : values_of<Dataflow>()) {
    for (const ArrayConfig& array : {ArrayConfig{1, 3, dataflow, Format::fp32},
                                     ArrayConfig{5, 2, dataflow, Format::int8, false, 3}}) {
      expect_agreement(chip_hardware(array, banked(4000, 6), {{8, 1}}), 100);
    }
  }
}

// Runs a product whose compute is changed after it has been validated and assembled.
void run_changed(const std::function<void(Compute&)>& change) {
  const Hardware hardware = float_chip();
  MatrixProduct product(hardware.array, 9, 7, 5);
  product.hardware = hardware;
  Image image = product.image();
  const auto bytes = std::span(image.memory).subspan(image.program_address + block_bytes(2, 0));
  Compute command;
  ASSERT_TRUE(decode(bytes, command));
  change(command);
  encode(command, bytes);
  ChipEngine(hardware, {}).simulate(image);
}

TEST(ChipComputes, StopAtABadFieldOrAddress) {
  const auto stops = [](const char* why) { return ThrowsMessage<CheckError>(HasSubstr(why)); };
  for (Int* (*const address)(Compute&) :
       {+[](Compute& c) { return &c.input.address; }, +[](Compute& c) { return &c.weight_address; },
        +[](Compute& c) { return &c.output.address; }}) {
    EXPECT_THAT([&] { run_changed([&](Compute& c) { ++*address(c); }); }, stops("bad_command"));
    for (const Int far : {Geometry(float_chip()).bytes() - kSumBytes, Int{1} << 35}) {
      EXPECT_THAT([&] { run_changed([&](Compute& c) { *address(c) = far; }); },
                  stops("bad_address"));
    }
  }
  const ComputeAxis::InputMap strided{.per_position = 2, .divisor = 2};
  EXPECT_THAT([&] { run_changed([&](Compute& c) { c.axes[1].input = strided; }); },
              stops("bad_command"));
}

// Two columns take the two lanes of a row of positions, whose sums lie `pitch` apart. Each fault is
// a build, so the chip is the smallest whose ports need not share banks.
void expect_caught(Int pitch, const std::string& file, const std::string& from,
                   const std::string& to, const std::string& finding) {
  const Hardware hardware =
      chip_hardware({1, 2, Dataflow::ws, Format::int8}, banked(720, 3), {{4, 1}});
  Compute command{.axes = {}, .input = {240}, .weight_address = 480, .output = {0, pitch}};
  command.axes.back() = {6, 1, 2, {.extent = 6}, {.extent = 2}, {.extent = 7}};
  command.accumulate = true;
  const Image image = Thirds(hardware).running({command}).image();

  ChangedRtl rtl;
  rtl.replace(file, from, to);
  EXPECT_THAT(ChipEngine(hardware, rtl.options()).first_difference(image),
              Optional(HasSubstr(finding)));
}

TEST(PlantedInTheCore, AMissingBypassInOverlapAdd) {
  expect_caught(1, "accumulator/accumulator.sv", "bypass_q[l] ?", "1'b0 ?", "in the array: byte");
}

TEST(PlantedInTheCore, AnIgnoredBankConflict) {
  expect_caught(3, "address_generator/index_block.sv", "other_turn + 1'b1", "other_turn",
                "in the array: ");
}

}  // namespace
}  // namespace systole
