#include "sim/cli/job.h"

#include <cmath>

#include "sim/cli/console.h"
#include "sim/cli/interrupt.h"
#include "sim/cli/options.h"
#include "sim/cli/recorder.h"
#include "sim/io/mapping_file.h"
#include "sim/io/program_file.h"
#include "sim/report/escape.h"
#include "sim/report/progress.h"

namespace systole {
namespace {

SimulateOptions simulate_options(const Arguments& arguments, ReportKind kind) {
  constexpr auto kAll = values_of<Engine>();
  SimulateOptions options;
  options.engines = {arguments.choice(option::kEngine, Engine::analytic)};
  if (kind == ReportKind::verify) options.engines.assign(kAll.begin(), kAll.end());
  options.check = !arguments.has(option::kNoCheck);
  options.exact_pass = kind == ReportKind::replay;  // its shift may not suit generated data
  options.seed = arguments.number(option::kSeed).value_or(options.seed);
  options.rtl_dir = arguments.value(option::kRtlDir);
  if (arguments.has(option::kExpect) && !computes_values(options.engines)) {
    throw InputError(
        "--expect needs values, and the analytic engine computes none: add --engine transaction");
  }
  if (arguments.has(option::kTolerance) && !arguments.has(option::kExpect)) {
    throw InputError("--tolerance is for comparing outputs: add --expect FILE");
  }
  if (options.rtl_dir && !runs_rtl(options.engines.back())) {
    throw InputError("only the rtl and chip engines read --rtl-dir: add --engine rtl, or chip");
  }
  if (options.rtl_dir && !is_directory(*options.rtl_dir)) {
    throw InputError("--rtl-dir {}: no such folder", options.rtl_dir->string());
  }
  return options;
}

void write_programs(const std::filesystem::path& path, const Report& report) {
  ProgramWriter writer(path, report.results.hardware);
  ProgressMeter meter("Writing the program");
  Int done = 0;
  Int rounds = 0;
  for (const LayerResult& result : report.results.layers) rounds += result.outcome.mapped.rounds;
  for (const LayerResult& result : report.results.layers) {
    Program program = report.program(result);
    program.open = [&, open = program.open]() -> StepReader {
      return [&, read = open()](Step& step) {
        stop_if_interrupted();
        meter.update(1.0 * done++ / rounds);
        return read(step);
      };
    };
    writer.add(result.layer, program);
  }
  writer.commit();
}

void save_mappings(const std::filesystem::path& path, const Results& results) {
  std::vector<SavedMapping> mappings;
  for (const LayerResult& result : results.layers) {
    if (!result.layer.has_products()) continue;
    const MappedLayer& mapped = result.outcome.mapped;
    mappings.push_back({result.layer.name, mapped.mapping, mapped.sub_kernels, mapped.rounds});
  }
  write_mappings(path, mappings);
}

std::string json_file(const Report& report) { return printable_json(json_report(report)); }

// `lowering` is one of those that `compare` tries beside the chosen one.
std::string rerun_line(const Arguments& arguments, const Layer& layer, Engine engine,
                       std::optional<Lowering> lowering) {
  using namespace option;
  std::vector<Option> dropped{kLayers,      kOut,        kTrace,  kJson,
                              kSaveMapping, kSaveOutput, kExpect, kTolerance};
  if (lowering) dropped.push_back(kMapping);
  const auto is = [&](ReportKind kind) { return same_word(arguments.command(), name_of(kind)); };
  const bool leaves_verify = is(ReportKind::verify) && engine == Engine::chip;  // see `has_waves`
  const bool runs = is(ReportKind::compare) || leaves_verify;
  return fmt::format("{}{}{} --layers {} --out systole-waves --trace waves",
                     arguments.shell_line(runs ? "run" : arguments.command(), dropped),
                     leaves_verify ? " --engine chip" : "",
                     lowering ? fmt::format(" --lowering {}", name_of(*lowering)) : "",
                     shell_word(literal_glob(layer.name)));
}

void print_failure(const Arguments& arguments, const Layer& layer,
                   const std::vector<EngineResult>& runs, std::optional<Lowering> lowering,
                   const std::optional<std::filesystem::path>& waves) {
  std::optional<Engine> to_debug;  // a fault in the array fails the chip too
  for (const EngineResult& run : runs) {
    if (run.check != Check::failed) continue;
    print_message("check failed",
                  fmt::format("layer '{}'{} on {}: {}", printable(layer.name),
                              lowering ? fmt::format(" as {}", name_of(*lowering)) : "",
                              name_of(run.engine), run.failure));
    if (runs_rtl(run.engine) && !to_debug) to_debug = run.engine;
  }
  if (!to_debug) return;
  // Those of `verify` are the array's.
  const bool has_waves = waves && (to_debug == Engine::rtl || arguments.has(option::kEngine));
  if (has_waves && !lowering) return print_message("note", "the waveform is in " + waves->string());
  print_message("note", "to run just this layer again, with a waveform:\n" +
                            rerun_line(arguments, layer, *to_debug, lowering));
}

}  // namespace

Job::Job(const Arguments& arguments, ReportKind kind)
    : arguments_(arguments),
      kind_(kind),
      options_(simulate_options(arguments, kind)),
      destinations_(arguments, options_.engines) {}

ExitStatus Job::finish(Report& report, const Simulation& simulation) const {
  report.kind = kind_;
  report.checked = options_.check;
  report.results.engines = options_.engines;
  const auto refusal = refusal_of(Engine::chip, report.results.hardware, options_);
  if (refusal && kind_ == ReportKind::verify) {
    std::erase(report.results.engines, Engine::chip);
    print_message("note", "verify skips the chip engine: " + *refusal);
  }

  if (!destinations_.traces.empty() || destinations_.tensors) defer_interrupts();
  OutputSet files;
  simulate(report, simulation);
  defer_interrupts();
  write_files(report);
  destinations_.publish(files);
  print_result(arguments_.has(option::kJson) ? json_file(report) : terminal_report(report));
  print_failures(report.results);
  return report.results.check() == Check::failed ? ExitStatus::check_failed : ExitStatus::done;
}

void Job::simulate(Report& report, const Simulation& simulation) const {
  // Mapping has already given the analytic engine's figures.
  if (options_.engines.back() == Engine::analytic && destinations_.traces.empty()) return;

  ProgressMeter meter("Simulating");
  Recorder recorder(arguments_, destinations_, report);
  SimulateOptions options = options_;
  options.engines = report.results.engines;
  options.on_notice = [&](const std::string& notice) {
    meter.erase();
    print_message("note", notice);
  };
  options.on_progress = [&](double share) {
    stop_if_interrupted();
    meter.update(share);
  };
  recorder.record(simulation, options);
  stop_if_interrupted();
  recorder.commit();
}

void Job::write_files(const Report& report) const {
  if (const auto path = destinations_.trace(Trace::program)) write_programs(*path, report);
  if (destinations_.mappings) save_mappings(*destinations_.mappings, report.results);
  if (!destinations_.folder) return;

  constexpr std::array kWriters{json_file, csv_report, html_report};
  for (std::size_t i = 0; i < kWriters.size(); ++i) {
    write_file(*destinations_.folder / Destinations::kReportFiles[i], kWriters[i](report));
  }
}

void Job::print_failures(const Results& results) const {
  if (!results.failure.empty()) print_message("check failed", results.failure);
  const auto waves = destinations_.trace(Trace::waves);
  for (const LayerResult& result : results.layers) {
    print_failure(arguments_, result.layer, result.engines, {}, waves);
    for (const Alternative& other : result.alternatives) {
      // The other layers ran only once.
      if (!result.layer.conv.transposed) break;
      print_failure(arguments_, result.layer, other.engines, other.lowering, waves);
    }
  }
}

SimulateOptions part_of(const SimulateOptions& whole, double begin, double end) {
  SimulateOptions part = whole;
  part.on_progress = [=, tell = whole.on_progress](double share) {
    tell(std::lerp(begin, end, share));
  };
  return part;
}

}  // namespace systole
