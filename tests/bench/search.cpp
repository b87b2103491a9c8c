// Maps seeded random layers on random hardware, under every lowering and objective.
// usage: bench_search [FIRST_SEED [LAYERS]]

#include "mapper/search/search.h"

#include <fmt/core.h>

#include <ctime>

#include "mapper/workload/error.h"
#include "tests/support/random_case.h"

namespace systole {
namespace {

struct Timed {
  double seconds = 0;
  double gap = 0;
  bool fits = true;
  Int seed = 0;
};

Timed timed_search(Int seed, const Convolution& conv, const Hardware& hardware, Objective objective,
                   std::optional<Lowering> lowering) {
  Timed timed{.seed = seed};
  const std::clock_t start = std::clock();
  try {
    timed.gap = best_mapping(conv, hardware, objective, lowering).optimality_gap;
  } catch (const InputError&) {
    timed.fits = false;
  }
  timed.seconds = 1.0 * (std::clock() - start) / CLOCKS_PER_SEC;
  return timed;
}

void run(Int first_seed, Int layers) {
  std::vector<Timed> all;
  for (Int seed = first_seed; seed < first_seed + layers; ++seed) {
    RandomCase random(seed);
    const Convolution conv = random.large_layer();
    const Hardware hardware = random.large_hardware();
    for (const Objective objective : values_of<Objective>()) {
      all.push_back(timed_search(seed, conv, hardware, objective, std::nullopt));
      if (!conv.transposed) continue;
      for (const Lowering lowering : kTransposedLowerings) {
        all.push_back(timed_search(seed, conv, hardware, objective, lowering));
      }
    }
  }
  std::ranges::sort(all, {}, &Timed::seconds);
  fmt::print("{} searches of {} layers, of which {} do not fit\n", all.size(), layers,
             std::ranges::count(all, false, &Timed::fits));
  for (const double share : {0.5, 0.99, 0.999, 1.0}) {
    const Timed& one = all[static_cast<Int>(share * (all.size() - 1))];
    fmt::print("{:g}% take at most {:.1f} ms (seed {})\n", 100 * share, 1e3 * one.seconds,
               one.seed);
  }
  for (const double gap : {0.0, 0.001, 0.01, 0.1}) {
    fmt::print("{} have an optimality gap above {:g}%\n",
               std::ranges::count_if(all, [gap](const Timed& one) { return one.gap > gap; }),
               100 * gap);
  }
}

}  // namespace
}  // namespace systole

int main(int count, char** words) {
  systole::run(count > 1 ? std::stoll(words[1]) : 0, count > 2 ? std::stoll(words[2]) : 5000);
}
