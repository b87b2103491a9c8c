#include "mapper/search/search.h"

#include <gmock/gmock.h>

#include <numeric>

#include "mapper/cost/round_tree.h"
#include "mapper/cost/schedule_cost.h"
#include "mapper/search/score.h"
#include "mapper/search/space.h"
#include "mapper/workload/error.h"
#include "tests/support/hardware.h"
#include "tests/support/random_case.h"

namespace systole {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<Int> all_up_to(Int extent) {
  std::vector<Int> sizes(extent);
  std::iota(sizes.begin(), sizes.end(), 1);
  return sizes;
}

// Costs every mapping, with no bound: those of the search's space, or those of all integer sizes.
class Enumeration {
 public:
  Enumeration(const Convolution& conv, const Hardware& hardware, Objective objective,
              bool all_integers, std::optional<Lowering> lowering = {})
      : hardware_(hardware), score_(objective, hardware), all_integers_(all_integers) {
    const auto sizes = [&](Int extent) {
      return all_integers ? all_up_to(extent) : candidates(extent, hardware.array);
    };
    for (const LoweredLayer& layer : lowerings_of(conv, lowering)) {
      for (int axis = 0; axis < kAxes; ++axis) choices_[axis] = sizes(layer.axes()[axis].cells());
      choices_[kChannelSize] = sizes(conv.channels);
      choices_[kFilterSize] = sizes(conv.filters);
      for (const Family family : families_of(layer, hardware.array)) {
        choices_[kGroupSize] =
            all_integers ? all_up_to(conv.groups)
                         : group_candidates(conv.groups, family.fused_groups, hardware.array);
        choose(layer, family, 0);
      }
    }
  }

  std::optional<std::pair<Score, Mapping>> best;

 private:
  void choose(const LoweredLayer& layer, Family family, int size) {
    if (size == kSizes) return cost(layer, family);
    for (const Int choice : choices_[size]) {
      sizes_[size] = choice;
      choose(layer, family, size + 1);
    }
  }

  void cost(const LoweredLayer& layer, Family family) {
    if (sizes_[kGroupSize] < family.fused_groups) return;
    Mapping mapping = mapping_of(layer, family, {}, {}, sizes_);
    const Schedule schedule(layer, mapping);
    for (const bool padding : {false, true}) {
      mapping.padding = padding;
      const Footprint<Int> need = TileLayouts(schedule, hardware_.array, geometry_).footprint();
      bool conflicts = false;
      for (const Buffering buffering : values_of<Buffering>()) {
        if (buffering == Buffering::twofold && !hardware_.scratchpad.double_buffer) continue;
        if (!Capacity(hardware_.scratchpad, buffering).holds(need)) continue;
        for (const Order order : values_of<Order>()) {
          mapping.buffering = buffering;
          mapping.order = order;
          if (!all_integers_ && !in_space(mapping, layer.conv())) continue;
          const RoundTree tree(schedule, hardware_,
                               BankPlan(need, schedule.slots(), buffering, geometry_).sharing);
          Int work_left = kMaxCount;
          std::pair found(score_(schedule_cost(tree.loops(), work_left).value()), mapping);
          if (!best || found < *best) best = std::move(found);
          conflicts |= tree.has_conflicts();
        }
      }
      if (!conflicts) return;
    }
  }

  const Hardware& hardware_;
  Geometry geometry_{hardware_};
  Scorer score_;
  bool all_integers_;
  PerSize<std::vector<Int>> choices_;
  PerSize<Int> sizes_{};
};

double all_sizes(const Convolution& conv) {
  const LoweredLayer layer(conv, conv.transposed ? Lowering::scatter : Lowering::direct);
  return 1.0 * product(layer.axes(), std::mem_fn(&LoweredAxis::cells)) * conv.groups * conv.groups *
         conv.channels * conv.filters * (conv.transposed ? 20 : 1);
}

// Extents pass 16, where the candidates stop being every integer.
void expect_exhaustive_best(Int first_seed, Int cases, double most_mappings) {
  Int thinned = 0;
  for (Int seed = first_seed, done = 0; done < cases; ++seed) {
    RandomCase random(seed);
    const Convolution conv = random.layer(random.between(4, 24)).conv;
    const Hardware hardware = random.hardware();
    const Objective objective = random.pick(values_of<Objective>());
    if (all_sizes(conv) > most_mappings) continue;
    SCOPED_TRACE(std::to_string(seed) + " " + describe(conv) + "\n" + describe(hardware) + " " +
                 std::string(name_of(objective)));

    const auto in_space = Enumeration(conv, hardware, objective, false).best;
    if (!in_space) {
      EXPECT_THROW(best_mapping(conv, hardware, objective), InputError);
      continue;
    }
    const MappedLayer found = best_mapping(conv, hardware, objective);
    const Score score = Scorer(objective, hardware)(found.counters);
    EXPECT_EQ(score, in_space->first);
    EXPECT_EQ(describe(found.mapping), describe(in_space->second));
    const auto any = Enumeration(conv, hardware, objective, true).best;
    EXPECT_LE(score.first, 1.04 * any->first.first) << describe(found.mapping) << "\n"
                                                    << describe(any->second);
    for (const Int extent : {conv.channels, conv.filters, conv.output(conv.axes[2])}) {
      thinned += std::ssize(candidates(extent, hardware.array)) < extent;
    }
    ++done;
  }
  EXPECT_GT(thinned, cases / 8);
}

TEST(Search, EqualsEnumeration) { expect_exhaustive_best(0, 100, 6000); }
TEST(LongSearch, EqualsEnumeration) { expect_exhaustive_best(100'000, 300, 50'000); }

// `auto` would hide a bound that is too high for a lowering which seldom wins.
TEST(Search, EqualsEnumerationUnderEachLowering) {
  for (Int seed = 0, done = 0; done < 40; ++seed) {
    RandomCase random(seed);
    const Convolution conv = random.layer(random.between(8, 48)).conv;
    Hardware hardware = random.hardware();
    hardware.scratchpad.bytes += 200;
    if (!conv.transposed || all_sizes(conv) > 20'000) continue;
    SCOPED_TRACE(describe(conv) + "\n" + describe(hardware));
    for (const Lowering lowering : kTransposedLowerings) {
      const auto best = Enumeration(conv, hardware, Objective::cycles, false, lowering).best;
      if (!best) continue;
      EXPECT_EQ(describe(best_mapping(conv, hardware, Objective::cycles, lowering).mapping),
                describe(best->second));
    }
    ++done;
  }
}

TEST(Search, MoreNeverHurtsAndAutoIsBest) {
  for (Int seed = 0; seed < 200; ++seed) {
    RandomCase random(seed);
    const Convolution conv = random.layer(random.between(4, 40)).conv;
    Hardware hardware = random.hardware();
    hardware.scratchpad.bytes += 2000;
    SCOPED_TRACE(describe(conv) + "\n" + describe(hardware));
    const Int cycles = best_mapping(conv, hardware).counters.cycles;

    Hardware larger = hardware;
    larger.scratchpad.bytes += random.between(1, hardware.scratchpad.bytes);
    EXPECT_LE(best_mapping(conv, larger).counters.cycles, cycles);
    Hardware faster = hardware;
    faster.dram.bandwidth.bytes += random.between(1, 8);
    EXPECT_LE(best_mapping(conv, faster).counters.cycles, cycles);
    for (const Lowering lowering : kTransposedLowerings) {
      EXPECT_GE(best_mapping(conv, hardware, Objective::cycles, lowering).counters.cycles, cycles);
    }
  }
}

Convolution square(Int channels, Int filters, ConvAxis axis) {
  return {.channels = channels, .filters = filters, .axes = {ConvAxis{}, axis, axis}};
}

// A gap of 0 shows that the proof ended within the search's limit of work.
TEST(Search, ProvesTheBestOfLargeDilatedAndLongKernels) {
  const ConvAxis axis{
      .input = 56, .kernel = 5, .stride = 2, .dilation = 2, .pad_before = 2, .pad_after = 2};
  const Convolution dilated{
      .transposed = true, .batch = 32, .channels = 4, .filters = 128, .axes = {axis, axis, axis}};
  const Convolution longest{.transposed = true, .axes = {{{}, {}, {65536, kMaxKernel}}}};
  for (const auto& [conv, cycles] : {std::pair{dilated, 946.6e6}, {longest, 179.0e6}}) {
    const MappedLayer best = best_mapping(conv, asv_hardware());
    EXPECT_NEAR(best.counters.cycles, cycles, 0.1e6);
    EXPECT_EQ(best.optimality_gap, 0);
  }
}

// A search of one lowering gets further, so it may find what the search of all left unproved.
TEST(Search, AtItsLimitSaysHowFarFromTheBestItMayBe) {
  RandomCase random(14);
  const Convolution conv = random.large_layer();
  const Hardware hardware = random.large_hardware();
  const MappedLayer found = best_mapping(conv, hardware);
  EXPECT_GT(found.optimality_gap, 0);
  for (const Lowering lowering : kTransposedLowerings) {
    const Int cycles = best_mapping(conv, hardware, Objective::cycles, lowering).counters.cycles;
    EXPECT_LE(found.counters.cycles * (1 - found.optimality_gap), cycles);
    EXPECT_LE(found.counters.cycles, 1.05 * cycles);
  }
}

TEST(Search, SaysWhatTheSmallestRoundNeeds) {
  Hardware hardware = asv_hardware();
  hardware.scratchpad.bytes = 39;  // nine int16 inputs, nine weights and one sum make 40
  const Convolution conv = square(8, 8, {.input = 8, .kernel = 3});
  EXPECT_THAT(
      [&] { best_mapping(conv, hardware); },
      ThrowsMessage<InputError>(HasSubstr("needs 40 bytes of scratchpad, and there are 39")));
  hardware.scratchpad.bytes = 40;
  EXPECT_EQ(best_mapping(conv, hardware).scratchpad_peak_bytes, 40);

  hardware.scratchpad = {.bytes = 100, .partition = {{0.5, 0.1, 0.4}}};
  EXPECT_THAT(
      [&] { best_mapping(conv, hardware); },
      ThrowsMessage<InputError>(HasSubstr("18 bytes of the weight partition, and there are 10")));
}

TEST(Search, RefusesAGivenMappingWithTheReason) {
  Hardware hardware = asv_hardware();
  hardware.scratchpad.bytes = 2000;
  const Convolution conv = square(8, 8, {.input = 8, .kernel = 3});
  const auto expect_refusal = [&](const Mapping& mapping, const char* reason) {
    EXPECT_THAT([&] { apply_mapping(conv, hardware, mapping); },
                ThrowsMessage<InputError>(HasSubstr(reason)));
  };
  expect_refusal({.tile = {{1, 1, 6, 6}, 1, 8}},
                 "needs 1312 bytes of scratchpad, and there are 1000");
  expect_refusal({.tile = {{1, 1, 7, 6}}}, "tile.h is 7, and must be from 1 to 6");
  expect_refusal({.tile = {}, .filters = {1, 2}}, "filters has 2 counts");
  expect_refusal({.lowering = Lowering::packed, .tile = {}}, "not a transposed convolution");
  hardware.scratchpad.double_buffer = false;
  expect_refusal({}, "double_buffer forbids");
}

TEST(Search, DepthwiseGroupsShareTheArray) {
  Convolution conv = square(1, 1, {.input = 56, .kernel = 3, .pad_before = 1, .pad_after = 1});
  conv.groups = 96;
  const MappedLayer best = best_mapping(conv, asv_hardware());
  Mapping alone = best.mapping;
  alone.fused_groups = 1;
  EXPECT_LT(2 * best.counters.cycles, apply_mapping(conv, asv_hardware(), alone).counters.cycles);
}

}  // namespace
}  // namespace systole
