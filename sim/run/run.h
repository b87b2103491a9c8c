#pragma once

#include <filesystem>
#include <functional>
#include <map>

#include "mapper/isa/move.h"
#include "mapper/isa/program.h"
#include "sim/run/results.h"

namespace systole {

struct MapOptions {
  Objective objective = Objective::cycles;
  std::optional<Lowering> lowering{};         // nothing: the best for each layer
  std::map<std::string, Mapping> mappings{};  // by layer name; these are not searched for
  std::string mappings_source = "mappings";   // their file, for messages
  std::string layers = "*";                   // a glob over layer names
  bool compare = false;                       // also map each layer under every lowering
  std::function<void(double)> on_progress{};  // the share done; heard in the calling thread only
};

// Plans the passes and maps them, equal ones once, on all cores. This is the `analytic` engine's
// result.
Results map_workload(const Workload& workload, const Hardware& hardware,
                     const MapOptions& options = {});

// The best mapping of one pass. Throws InputError if none fits.
MappedLayer map_pass(const Pass& pass, const Hardware& hardware,
                     Objective objective = Objective::cycles,
                     std::optional<Lowering> lowering = {});

// The program of a mapped pass, or of a row of results.
Program program_of(const Pass& pass, const MappedLayer& mapped, const Finish& finish,
                   const Hardware& hardware);
Program program_of(const LayerResult& result, const Hardware& hardware);

struct SimulateOptions {
  std::vector<Engine> engines;
  bool check = true;        // against the golden reference
  bool exact_pass = false;  // with `check`: also on small integers, with the sums as outputs
  std::uint64_t seed = 1;
  std::optional<Int> jobs{};  // the most layers to run at once; nothing: one for each core
  std::optional<std::filesystem::path> rtl_dir{};
  std::optional<std::filesystem::path> waves{};     // a VCD file of `rtl`, or else of `chip`
  std::function<bool(const std::string&)> wants{};  // if set, the names that `on_output` hears of
  // Each of these may be empty.
  std::function<void(const std::string&)> on_notice{};
  std::function<void(double)> on_progress{};  // the share done, from 0 to 1; may throw to stop
  std::function<void(const Layer&, const Tensor&)>
      on_output{};                                             // in layer order and the op's layout
  std::function<void(const Layer&, const Event&)> on_event{};  // of the last of `engines`
  // The graph's own outputs that `on_graph_output` hears of at the end, by their numbers.
  std::vector<std::size_t> graph_outputs{};
  std::function<void(const GraphOutput&, const Numbers&)> on_graph_output{};

  bool hears(const std::string& name) const { return on_output && (!wants || wants(name)); }
};

// Why an engine cannot run this hardware, or the RTL that `options` names, if it cannot.
std::optional<std::string> refusal_of(Engine engine, const Hardware& hardware,
                                      const SimulateOptions& options);

// Runs each mapped layer on the engines, and fills in its `finish` and `engines`. An engine that
// differs from another or from the golden reference, or that deadlocks, fails the layer's check.
// `workload` is the one that was mapped. What the selection left out and the rest needs runs too.
// For a model that was given inputs, only true values are heard: where there are none, this throws
// InputError.
void simulate_workload(Results& results, const Workload& workload, const SimulateOptions& options);

// Validates any program, and runs it for a layer's tensors on the engines.
std::vector<EngineResult> simulate_program(const Program& program, const Layer& layer,
                                           const Hardware& hardware,
                                           const SimulateOptions& options);

}  // namespace systole
