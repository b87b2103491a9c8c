#include <fnmatch.h>
#include <tbb/parallel_for_each.h>

#include <atomic>
#include <set>
#include <thread>

#include "mapper/lower/emit.h"
#include "mapper/rewrite/rewrite.h"
#include "mapper/search/vector_search.h"
#include "mapper/workload/error.h"
#include "sim/run/outcome.h"
#include "sim/run/rows.h"
#include "sim/run/run.h"

namespace systole {
namespace {

// All that a pass's mapping depends on, besides the hardware and the objective.
struct Problem {
  std::optional<PlacedLayer> layer;
  std::vector<VectorPass::Part> parts;
  Format output_format;
  std::optional<Lowering> lowering{};
  std::optional<Mapping> mapping{};

  auto operator<=>(const Problem&) const = default;
};

struct Solution {
  std::shared_ptr<const Pass> pass;  // one that poses the problem
  std::optional<Outcome> outcome{};
  std::string refusal{};
};

// Constants and zero points take no time.
PlacedLayer without_numbers(PlacedLayer layer) {
  layer.input_zero = layer.weight_zero = 0;
  if (!layer.epilogue) return layer;
  for (Instruction& each : layer.epilogue->kernel.instructions) each.constants = {};
  for (VectorKernel::Element& each : layer.epilogue->kernel.streams) each.zero_point = 0;
  return layer;
}

Problem problem_of(const Pass& pass, std::optional<Lowering> lowering) {
  const LayerPass* layer = pass.layer();
  if (!layer) return {{}, std::get<VectorPass>(pass.work).parts, pass.finish().format};
  return {without_numbers(layer->placed),
          {},
          pass.finish().format,
          layer->placed.conv.transposed ? lowering : std::nullopt};
}

class Mapper {
 public:
  Mapper(const Workload& workload, const Hardware& hardware, const MapOptions& options)
      : workload_(workload), hardware_(hardware), options_(options) {}

  // A layer that does not fit with the nodes after it is planned again without them.
  Results run() && {
    require_known_layers();
    const auto prefers = [this](const Layer& layer, const Convolution& conv) {
      return prefers_transposed(layer, conv);
    };
    Results results{workload_.name,       hardware_,         {Engine::analytic}, {},
                    workload_.unmodelled, options_.objective};
    std::set<std::string> bare;
    for (bool again = true; std::exchange(again, false);) {
      results.plan = std::make_shared<const Plan>(
          plan_of(rewritten(workload_, {hardware_.array.format, prefers}), hardware_, bare));
      results.layers = selected(rows_of(results.plan, hardware_));
      solve_all(results.layers);
      for (const LayerResult& row : results.layers) {
        const Solution& chosen = solutions_.at(chosen_problem(row));
        if (chosen.outcome) continue;
        if (!row.pass->layer() || !row.pass->layer()->epilogue ||
            !bare.insert(row.layer.name).second) {
          throw InputError("{}: layer '{}': {}",
                           options_.mappings.contains(row.layer.name) ? options_.mappings_source
                                                                      : workload_.name,
                           row.layer.name, chosen.refusal);
        }
        again = true;
      }
    }
    for (LayerResult& row : results.layers) fill_in(row);
    results.total();  // refuses a workload that is too large to count, before any more work
    return results;
  }

 private:
  void require_known_layers() const {
    std::set<std::string_view> names;
    for (const Layer& layer : workload_.layers) names.insert(layer.name);
    for (const auto& entry : options_.mappings) {
      if (names.contains(entry.first)) continue;
      throw InputError("{}: there is a mapping for '{}', but {} has no such layer",
                       options_.mappings_source, entry.first, workload_.name);
    }
  }

  // The plain layer also needs a pass that writes its input, at least at the DRAM's full speed.
  bool prefers_transposed(const Layer& layer, const Convolution& transposed) const {
    if (const auto given = options_.mappings.find(layer.name); given != options_.mappings.end()) {
      return given->second.lowering != Lowering::direct;
    }
    const auto cycles = [this](const Convolution& conv) {
      try {
        return best_mapping(conv, hardware_, options_.objective, options_.lowering).counters.cycles;
      } catch (const InputError&) {
        return kMaxCount;
      }
    };
    const Int moved = (transposed.input_elements() + layer.conv.input_elements()) *
                      bytes_of(hardware_.array.format);
    return cycles(transposed) <
           count_sum(cycles(layer.conv), hardware_.dram.bandwidth.cycles_for(moved));
  }

  std::vector<LayerResult> selected(std::vector<LayerResult> rows) const {
    if (rows.empty()) throw InputError("{}: it has nothing for the machine to do", workload_.name);
    const auto matches = [this](const std::string& name) {
      return fnmatch(options_.layers.c_str(), name.c_str(), 0) == 0;
    };
    std::erase_if(rows, [&](const LayerResult& row) {
      return !matches(row.layer.name) && std::ranges::none_of(row.fused, matches);
    });
    if (rows.empty()) {
      throw InputError("{}: no layer matches '{}' with its whole name; * stands for any text",
                       workload_.name, options_.layers);
    }
    return rows;
  }

  Problem chosen_problem(const LayerResult& row) const {
    Problem problem = problem_of(*row.pass, options_.lowering);
    if (options_.mappings.contains(row.layer.name))
      problem.mapping = options_.mappings.at(row.layer.name);
    return problem;
  }

  std::span<const Lowering> alternatives() const {
    return {kTransposedLowerings.data(), options_.compare ? kTransposedLowerings.size() : 0};
  }

  void solve_all(const std::vector<LayerResult>& rows) {
    std::vector<std::pair<const Problem, Solution>*> open;
    const auto pose = [&](Problem problem, const LayerResult& row) {
      if (const auto [at, is_new] = solutions_.try_emplace(std::move(problem), Solution{row.pass});
          is_new)
        open.push_back(&*at);
    };
    for (const LayerResult& row : rows) {
      pose(chosen_problem(row), row);
      for (const Lowering each : alternatives()) pose(problem_of(*row.pass, each), row);
    }
    std::atomic<Int> solved = 0;
    tbb::parallel_for_each(open, [&, caller = std::this_thread::get_id()](auto* entry) {
      solve(entry->first, entry->second);
      const double share = 1.0 * ++solved / open.size();
      if (options_.on_progress && std::this_thread::get_id() == caller) options_.on_progress(share);
    });
  }

  void solve(const Problem& problem, Solution& solution) const {
    const Pass& pass = *solution.pass;
    try {
      MappedLayer mapped =
          problem.mapping ? apply_mapping(problem.layer.value(),
                                          hardware_for(pass.finish(), hardware_), *problem.mapping)
                          : map_pass(pass, hardware_, options_.objective, problem.lowering);
      solution.outcome = outcome_of(std::move(mapped), pass, hardware_);
    } catch (const InputError& error) {
      solution.refusal = error.what();
    }
  }

  void fill_in(LayerResult& row) const {
    const auto outcome = [&](const Solution& solution) {
      std::optional<Outcome> own = solution.outcome;
      if (own) own->figures.floor_bytes = row.pass->floor_bytes;
      return own;
    };
    row.outcome = outcome(solutions_.at(chosen_problem(row))).value();
    row.engines.emplace_back().counters = row.outcome.figures.counters;
    for (const Lowering each : alternatives()) {
      const Solution& other = solutions_.at(problem_of(*row.pass, each));
      row.alternatives.push_back({each, outcome(other), other.refusal});
    }
  }

  const Workload& workload_;
  const Hardware& hardware_;
  const MapOptions& options_;
  std::map<Problem, Solution> solutions_;
};

}  // namespace

Results map_workload(const Workload& workload, const Hardware& hardware,
                     const MapOptions& options) {
  return Mapper(workload, hardware, options).run();
}

MappedLayer map_pass(const Pass& pass, const Hardware& hardware, Objective objective,
                     std::optional<Lowering> lowering) {
  const Hardware own = hardware_for(pass.finish(), hardware);
  return pass.layer() ? best_mapping(pass.layer()->placed, own, objective, lowering)
                      : map_vector_pass(std::get<VectorPass>(pass.work), own);
}

Program program_of(const Pass& pass, const MappedLayer& mapped, const Finish& finish,
                   const Hardware& hardware) {
  const LayerPass* layer = pass.layer();
  return layer ? emit(layer->placed, mapped.mapping, hardware, finish)
               : emit(std::get<VectorPass>(pass.work), mapped.tiles, hardware);
}

Program program_of(const LayerResult& result, const Hardware& hardware) {
  return program_of(*result.pass, result.outcome.mapped, result.finish, hardware);
}

}  // namespace systole
