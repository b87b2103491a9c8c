// The closed form over a mapping's loops, beside the rules applied to each command of its program.

#include <gtest/gtest.h>

#include "mapper/cost/program_cost.h"
#include "mapper/isa/validator.h"
#include "mapper/lower/emit.h"
#include "mapper/search/search.h"
#include "tests/support/random_placement.h"

namespace systole {
namespace {

void expect_closed_form(Int first_seed, Int cases) {
  Int apart = 0, shared = 0, padded = 0;
  for (Int seed = first_seed; seed < first_seed + cases; ++seed) {
    RandomCase random(seed);
    const Convolution conv = random.layer(random.between(3, 12)).conv;
    Hardware hardware = random.hardware();
    hardware.scratchpad.double_buffer = true;
    const Mapping mapping = random.mapping(conv);
    const PlacedLayer layer = seed % 2 == 0 ? conv : random_placement(random, conv, hardware);
    std::optional<MappedLayer> mapped;
    while (!mapped) {
      try {
        mapped = apply_mapping(layer, hardware, mapping);
      } catch (const InputError&) {
        hardware.scratchpad.bytes *= 3;
      }
    }
    if (mapped->rounds > 3000) continue;
    SCOPED_TRACE(
        fmt::format("{} {}\n{}\n{}", seed, describe(conv), describe(hardware), describe(mapping)));
    const Program program = emit(layer, mapping, hardware, {.format = hardware.output_format()});
    ASSERT_NO_THROW(validate(program, hardware));
    ASSERT_EQ(sharing_of(program, hardware), program.sharing);
    const Counters listed = program_cost(program, hardware);
    for (const auto& [name, field] : kCounterFields) {
      ASSERT_EQ(mapped->counters.*field, listed.*field) << name;
    }
    ++(program.sharing == Sharing{} ? apart : shared);
    padded += mapping.padding;
  }
  EXPECT_GT(std::min({apart, shared, padded}), cases / 8);
}

TEST(ScheduleCost, EqualsThatOfItsProgram) { expect_closed_form(0, 2000); }
TEST(LongScheduleCost, EqualsThatOfItsProgram) { expect_closed_form(10'000, 40'000); }

}  // namespace
}  // namespace systole
