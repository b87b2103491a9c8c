#include "sim/cli/workload_job.h"

#include <charconv>

#include "sim/cli/console.h"
#include "sim/cli/job.h"
#include "sim/cli/options.h"
#include "sim/io/hardware_file.h"
#include "sim/io/mapping_file.h"
#include "sim/io/workload_file.h"
#include "sim/report/progress.h"

namespace systole {
namespace {

std::map<std::string, std::string> named_values(const Arguments& arguments, const Option& option) {
  std::map<std::string, std::string> values;
  for (const std::string& text : arguments.values(option)) {
    const std::size_t equals = text.find('=');
    if (equals == 0 || equals == std::string::npos || equals + 1 == text.size()) {
      throw InputError("--{} takes {}, not '{}'", option.name, option.value, text);
    }
    if (!values.emplace(text.substr(0, equals), text.substr(equals + 1)).second) {
      throw InputError("--{} names '{}' twice", option.name, text.substr(0, equals));
    }
  }
  return values;
}

Shape parse_shape(std::string_view text) {
  constexpr std::string_view kSeparators = "xX,";
  Shape shape;
  for (const char* next = text.begin(); shape.size() < Shape::capacity();) {
    Int extent = 0;
    next = std::from_chars(next, text.end(), extent).ptr;
    if (extent < 1 || extent > kMaxExtent) break;
    shape.push_back(extent);
    if (next == text.end()) return shape;
    if (kSeparators.find(*next++) == std::string_view::npos) break;
  }
  throw InputError(
      "--input-shape: '{}' is not a shape such as 1x3x64x64: up to {} sizes of 1 to {}", text,
      Shape::capacity(), kMaxExtent);
}

ImportOptions import_options(const Arguments& arguments) {
  ImportOptions options;
  for (const auto& [name, text] : named_values(arguments, option::kInputShape)) {
    options.input_shapes[name] = parse_shape(text);
  }
  for (const auto& [name, path] : named_values(arguments, option::kInput)) {
    options.inputs[name] = path;
  }
  return options;
}

MapOptions map_options(const Arguments& arguments) {
  MapOptions options;
  options.objective = arguments.choice(option::kObjective, options.objective);
  // Nobody asks for `direct`, so `auto` takes its place.
  auto spellings = names(Lowering{});
  spellings[static_cast<int>(Lowering::direct)] = "auto";
  for (const std::size_t index : arguments.choices(option::kLowering, spellings)) {
    if (const auto named = static_cast<Lowering>(index); named != Lowering::direct) {
      options.lowering = named;
    }
  }
  options.layers = arguments.value(option::kLayers).value_or(options.layers);
  if (const auto path = arguments.value(option::kMapping)) {
    options.mappings = read_mappings(*path);
    options.mappings_source = *path;
  }
  return options;
}

Results map_with_progress(const Workload& workload, const Hardware& hardware, MapOptions options) {
  ProgressMeter meter("Mapping");
  options.on_progress = [&](double share) { meter.update(share); };
  return map_workload(workload, hardware, options);
}

// Layers that are not transposed are the same under every lowering, and are not run again.
void simulate_alternative(Results& results, std::size_t index, const Workload& workload,
                          SimulateOptions options) {
  Results other{.workload = results.workload,
                .hardware = results.hardware,
                .engines = {},
                .layers = {},
                .unmodelled = {},
                .plan = results.plan};
  std::vector<Alternative*> simulated;
  for (LayerResult& result : results.layers) {
    Alternative& alternative = result.alternatives[index];
    if (!result.layer.conv.transposed) {
      alternative.engines = result.engines;
    } else if (alternative.outcome) {
      other.layers.push_back({result.layer,
                              result.finish,
                              *alternative.outcome,
                              {},
                              {},
                              {results.plan, &results.plan->passes[result.number]},
                              result.number});
      simulated.push_back(&alternative);
    }
  }
  options.waves.reset();
  options.on_notice = nullptr;
  options.on_output = nullptr;
  options.graph_outputs.clear();
  options.on_event = nullptr;
  simulate_workload(other, workload, options);
  for (std::size_t i = 0; i < simulated.size(); ++i)
    simulated[i]->engines = other.layers[i].engines;
}

void simulate_every_lowering(Results& results, const Workload& workload,
                             const SimulateOptions& options) {
  // The work so far, in cycles: that of the chosen mappings, then that of each lowering.
  std::vector<double> work{1.0 * results.total().counters.cycles};
  for (std::size_t i = 0; i < kTransposedLowerings.size(); ++i) {
    work.push_back(work.back());
    for (const LayerResult& result : results.layers) {
      const auto& outcome = result.alternatives[i].outcome;
      if (result.layer.conv.transposed && outcome) work.back() += outcome->figures.counters.cycles;
    }
  }
  simulate_workload(results, workload, part_of(options, 0, work.front() / work.back()));
  for (std::size_t i = 0; i < kTransposedLowerings.size(); ++i) {
    simulate_alternative(results, i, workload,
                         part_of(options, work[i] / work.back(), work[i + 1] / work.back()));
  }
}

}  // namespace

std::vector<Option> workload_options(std::vector<Option> own) {
  using namespace option;
  own.insert(own.begin(), {kHardware, kSet});
  own.insert(own.end(),
             {kObjective, kLayers, kInputShape, kInput, kMapping, kSaveMapping, kSaveOutput,
              kExpect, kTolerance, kSeed, kNoCheck, kJson, kOut, kTrace, kRtlDir});
  return own;
}

ExitStatus run_workload(const Arguments& arguments, ReportKind kind) {
  const Job job(arguments, kind);
  MapOptions options = map_options(arguments);
  options.compare = kind == ReportKind::compare || job.destinations().folder;
  const Hardware hardware = load_hardware(
      arguments.value(option::kHardware).value_or("asv"), arguments.values(option::kSet),
      [](const std::string& notice) { print_message("note", notice); });
  const Workload workload = load_workload(arguments.operands().front(), import_options(arguments));
  for (const std::string& notice : workload.notices) print_message("note", notice);
  if (!options.mappings.empty() && (options.lowering || kind == ReportKind::compare)) {
    print_message("note",
                  fmt::format("the layers in {} keep its mappings; {}", options.mappings_source,
                              options.lowering ? "--lowering is for the others"
                                               : "each lowering's column is searched for"));
  }
  job.prepare();

  Report report;
  report.results = map_with_progress(workload, hardware, options);
  report.program = [&](const LayerResult& result) { return program_of(result, hardware); };
  return job.finish(report, [&](const SimulateOptions& simulation) {
    if (kind == ReportKind::compare && simulation.engines.back() != Engine::analytic) {
      simulate_every_lowering(report.results, workload, simulation);
    } else {
      simulate_workload(report.results, workload, simulation);
    }
  });
}

}  // namespace systole
