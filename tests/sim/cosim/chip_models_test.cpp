// The chip against the other engines and the golden reference, on seeded random whole models.
#include <gtest/gtest.h>

#include "sim/run/run.h"
#include "tests/sim/cosim/chips.h"
#include "tests/support/random_graph.h"

namespace systole {
namespace {

void expect_agreement(const Hardware& hardware, Int first_seed, Int models) {
  for (Int seed = first_seed; seed < first_seed + models; ++seed) {
    SCOPED_TRACE(std::to_string(seed) + " " + describe(hardware));
    RandomCase random(seed);
    const Workload workload = random_model(random, seed % 2 == 0);
    Results results = map_workload(workload, hardware);
    simulate_workload(
        results, workload,
        {.engines = {Engine::analytic, Engine::transaction, Engine::chip}, .jobs = 1});
    for (const LayerResult& row : results.layers) {
      for (const EngineResult& run : row.engines) ASSERT_EQ(run.failure, "") << row.layer.name;
      ASSERT_EQ(row.engines.back().check, Check::passed);
      ASSERT_EQ(row.engines.back().output_hash, row.engines[1].output_hash);
    }
  }
}

TEST(ChipModels, AgreeOnSmallDesigns) {
  expect_agreement(integer_chip(), 0, 20);
  expect_agreement(float_chip(), 20, 15);
  expect_agreement(wide_bus_chip(), 35, 15);
}

TEST(LongChipModels, AgreeOnSmallDesigns) {
  for (Int seed = 1000;
       const Hardware& hardware : {integer_chip(), float_chip(), wide_bus_chip()}) {
    expect_agreement(hardware, seed += 100, 60);
  }
}

}  // namespace
}  // namespace systole
