#include <fnmatch.h>
#include <tbb/parallel_for_each.h>

#include <atomic>
#include <set>
#include <thread>

#include "mapper/lower/emit.h"
#include "mapper/workload/error.h"
#include "sim/run/generate.h"
#include "sim/run/outcome.h"
#include "sim/run/run.h"

namespace systole {
namespace {

// All that a layer's outcome depends on, besides the hardware and the objective.
struct Problem {
  Convolution conv;
  std::optional<Format> output_format;
  std::optional<Lowering> lowering;
  std::optional<Mapping> mapping;

  auto operator<=>(const Problem&) const = default;
};

struct Solution {
  const Layer* layer;  // one that poses the problem
  std::optional<Outcome> outcome{};
  std::string refusal{};
};

Problem problem_of(const Layer& layer, std::optional<Lowering> lowering) {
  return {layer.conv, layer.output_format, layer.conv.transposed ? lowering : std::nullopt, {}};
}

Problem chosen_problem(const Layer& layer, const MapOptions& options) {
  Problem problem = problem_of(layer, options.lowering);
  if (options.mappings.contains(layer.name)) problem.mapping = options.mappings.at(layer.name);
  return problem;
}

void solve(const Problem& problem, Solution& solution, const Hardware& base, Objective objective) {
  const Hardware hardware = hardware_for(*solution.layer, base);
  try {
    MappedLayer mapped = problem.mapping
                             ? apply_mapping(problem.conv, hardware, *problem.mapping)
                             : best_mapping(problem.conv, hardware, objective, problem.lowering);
    solution.outcome = outcome_of(std::move(mapped), problem.conv, hardware);
  } catch (const InputError& error) {
    solution.refusal = error.what();
  }
}

std::vector<const Layer*> selected_layers(const Workload& workload, const MapOptions& options) {
  std::vector<const Layer*> selected;
  for (const Layer& layer : workload.layers) {
    if (fnmatch(options.layers.c_str(), layer.name.c_str(), 0) == 0) selected.push_back(&layer);
  }
  if (selected.empty()) {
    throw InputError("{}: no layer matches '{}' with its whole name; * stands for any text",
                     workload.name, options.layers);
  }
  std::set<std::string_view> names;
  for (const Layer& layer : workload.layers) names.insert(layer.name);
  for (const auto& entry : options.mappings) {
    if (!names.contains(entry.first)) {
      throw InputError("{}: there is a mapping for '{}', but {} has no such layer",
                       options.mappings_source, entry.first, workload.name);
    }
  }
  return selected;
}

}  // namespace

Results map_workload(const Workload& workload, const Hardware& hardware,
                     const MapOptions& options) {
  const std::vector<const Layer*> layers = selected_layers(workload, options);
  const std::span alternatives(kTransposedLowerings.data(),
                               options.compare ? kTransposedLowerings.size() : 0);

  std::map<Problem, Solution> solutions;
  for (const Layer* layer : layers) {
    solutions.try_emplace(chosen_problem(*layer, options), Solution{layer});
    for (const Lowering each : alternatives)
      solutions.try_emplace(problem_of(*layer, each), Solution{layer});
  }
  std::atomic<Int> solved = 0;
  tbb::parallel_for_each(solutions, [&, caller = std::this_thread::get_id()](auto& entry) {
    solve(entry.first, entry.second, hardware, options.objective);
    const double share = 1.0 * ++solved / solutions.size();
    if (options.on_progress && std::this_thread::get_id() == caller) options.on_progress(share);
  });

  Results results{workload.name,       hardware,         {Engine::analytic}, {},
                  workload.unmodelled, options.objective};
  results.layers.reserve(layers.size());
  for (const Layer* layer : layers) {
    const Solution& chosen = solutions.at(chosen_problem(*layer, options));
    if (!chosen.outcome) {
      throw InputError(
          "{}: layer '{}': {}",
          options.mappings.contains(layer->name) ? options.mappings_source : workload.name,
          layer->name, chosen.refusal);
    }
    LayerResult& result = results.layers.emplace_back();
    result.layer = *layer;
    result.finish = nominal_finish(*layer, hardware);
    result.outcome = *chosen.outcome;
    result.engines.emplace_back().counters = chosen.outcome->figures.counters;
    for (const Lowering each : alternatives) {
      const Solution& other = solutions.at(problem_of(*layer, each));
      result.alternatives.push_back({each, other.outcome, other.refusal});
    }
  }
  results.total();  // refuses a workload that is too large to count, before any more work
  return results;
}

Program program_of(const LayerResult& result, const Hardware& hardware) {
  return emit(result.layer.conv, result.outcome.mapped.mapping, hardware, result.finish);
}

}  // namespace systole
