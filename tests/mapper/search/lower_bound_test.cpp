#include "mapper/search/lower_bound.h"

#include <gtest/gtest.h>

#include "mapper/cost/round_tree.h"
#include "mapper/cost/schedule_cost.h"
#include "tests/support/random_placement.h"

namespace systole {
namespace {

// Narrows the whole space to one mapping at random. Every box on the way must bound its cost.
void expect_bounds(RandomCase& random, const LowerBound& bound, const Hardware& hardware,
                   Int& costed) {
  Box box = random.pick(bound.roots());
  std::vector<Counters> bounds;
  for (;;) {
    const std::optional<Counters> least = bound(box);
    if (!least) return;
    bounds.push_back(*least);
    if (std::ranges::all_of(box.sizes, &Interval::single)) break;
    Interval* chosen = nullptr;
    while (!chosen || chosen->single()) chosen = &box.sizes[random.between(0, kSizes - 1)];
    const auto halves = chosen->halves();
    *chosen = halves[random.one_in(halves[1].single() ? 4 : 2)];
    if (!bound(box)) *chosen = halves[0];
  }
  Mapping mapping = bound.least_mapping(box);
  mapping.padding = random.one_in(2);
  if (bound.costing_work(box) > 20'000) return;
  const Schedule schedule(bound.layer(), mapping);
  const Capacity capacity(hardware.scratchpad, mapping.buffering);
  const Geometry geometry(hardware);
  const Footprint<Int> need = TileLayouts(schedule, hardware.array, geometry).footprint();
  if (!capacity.holds(need)) return;
  const BankPlan plan(need, schedule.slots(), mapping.buffering, geometry);
  Int work_left = 100'000;
  const auto found = schedule_cost(RoundTree(schedule, hardware, plan.sharing).loops(), work_left);
  if (!found) return;
  const Counters& exact = *found;
  ++costed;
  for (const Counters& least : bounds) {
    for (const auto& [name, field] : kCounterFields) {
      ASSERT_LE(least.*field, exact.*field) << name << " of " << describe(mapping);
    }
  }
}

void expect_bounds(Int first_seed, Int cases) {
  Int costed = 0;
  for (Int seed = first_seed; seed < first_seed + cases; ++seed) {
    RandomCase random(seed);
    const bool large = seed % 4 == 0;
    const Convolution conv =
        large ? random.large_layer() : random.layer(random.between(4, 40)).conv;
    const Hardware hardware = random.one_in(2) ? random.large_hardware() : random.hardware();
    SCOPED_TRACE(std::to_string(seed) + " " + describe(conv) + "\n" + describe(hardware));
    const PlacedLayer placed = seed % 3 == 0 ? conv : random_placement(random, conv, hardware);
    SplitTable channels = SplitTable::of_channels(placed, hardware);
    SplitTable filters = SplitTable::of_filters(placed, hardware);
    for (const LoweredLayer& layer : lowerings_of(placed, {})) {
      const SpatialTables spatial(layer, hardware);
      const std::vector<Family> families = families_of(layer, hardware.array);
      for (int trial = 0; trial < 8 && !families.empty(); ++trial) {
        const Family family = random.pick(families);
        expect_bounds(random, LowerBound(layer, family, hardware, spatial, channels, filters),
                      hardware, costed);
      }
    }
  }
  EXPECT_GT(costed, 10 * cases);
}

TEST(LowerBound, IsNeverAboveAMappingOfItsBox) { expect_bounds(0, 1000); }
TEST(LongLowerBound, IsNeverAboveAMappingOfItsBox) { expect_bounds(10'000, 15'000); }

}  // namespace
}  // namespace systole
