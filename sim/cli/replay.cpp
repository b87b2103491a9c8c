#include <fnmatch.h>

#include <map>

#include "mapper/cost/program_cost.h"
#include "mapper/isa/validator.h"
#include "sim/cli/console.h"
#include "sim/cli/job.h"
#include "sim/cli/options.h"
#include "sim/io/program_file.h"
#include "sim/run/generate.h"
#include "sim/run/outcome.h"

namespace systole {
namespace {

// The analytic engine's figures, which a mapped layer has from the search.
LayerResult costed(const ProgramFile::Entry& entry, const Hardware& hardware) {
  const auto& [layer, program, line_of] = entry;
  validate(program, hardware);
  MappedLayer mapped;
  mapped.scratchpad_peak_bytes = program.scratchpad_bytes;
  mapped.sharing = sharing_of(program, hardware);
  mapped.counters = program_cost(program, hardware, [&](const Event& event) {
    mapped.rounds += !event.move && !event.vector;
  });
  if (const Int needed = layer.conv.useful_macs(); mapped.counters.issued_macs < needed) {
    throw InputError("the program issues {} MACs, and the layer needs at least {}",
                     mapped.counters.issued_macs, needed);
  }
  return {layer,
          program.finish,
          outcome_of(mapped, layer.conv, hardware_for(program.finish, hardware)),
          {},
          {}};
}

void simulate(Report& report, const SimulateOptions& options) {
  Results& results = report.results;
  const auto total = static_cast<double>(results.total().counters.cycles);
  double done = 0;
  for (LayerResult& result : results.layers) {
    const double part = result.outcome.figures.counters.cycles / total;
    result.engines = simulate_program(report.program(result), result.layer, results.hardware,
                                      part_of(options, done, done + part));
    done += part;
    if (!results.has_values()) continue;
    for (const Operand each : result.layer.has_products() ? operands_of(result.layer.conv)
                                                          : std::vector{Operand::input}) {
      results.generated.push_back({result.layer.name, each});
    }
  }
}

ExitStatus replay(const Arguments& arguments) {
  const Job job(arguments, ReportKind::replay);
  const std::string& path = arguments.operands().front();
  std::vector<Setting> settings;
  for (const auto& text : arguments.values(option::kSet)) settings.push_back(parse_setting(text));
  ProgramFile file = read_programs(path, settings);
  if (const auto other = arguments.value(option::kHardware)) {
    const HardwareFile hardware(*other);
    for (const std::string& notice : hardware.notices()) print_message("note", notice);
    file.hardware = hardware.resolve(settings);
  }
  if (const Format format = file.hardware.array.format;
      bytes_of(format) != bytes_of(file.written_for)) {
    throw InputError("{}: its addresses are laid out for {}, and do not suit an array of {}", path,
                     name_of(file.written_for), name_of(format));
  }
  job.prepare();

  Report report;
  report.results.workload = path;
  report.results.hardware = file.hardware;
  std::map<std::string, Program> programs;
  report.program = [&](const LayerResult& result) { return programs.at(result.layer.name); };
  const std::string glob = arguments.value(option::kLayers).value_or("*");
  for (const ProgramFile::Entry& entry : file.layers) {
    const std::string& name = entry.layer.name;
    if (fnmatch(glob.c_str(), name.c_str(), 0) != 0) continue;
    try {
      report.results.layers.push_back(costed(entry, file.hardware));
    } catch (const CommandError& error) {
      throw InputError("{}:{}: layer '{}': {}", path, entry.line_of(error.place), name,
                       error.what());
    } catch (const InputError& error) {
      throw InputError("{}: layer '{}': {}", path, name, error.what());
    }
    programs[name] = entry.program;
  }
  if (programs.empty()) throw InputError("{}: no layer matches '{}'", path, glob);
  if (programs.size() > 1 && job.destinations().trace(Trace::waves)) {
    throw InputError("replay records the waves of one layer at a time: choose it with --layers");
  }
  return job.finish(report, [&](const SimulateOptions& options) { simulate(report, options); });
}

}  // namespace

Command replay_command() {
  using namespace option;
  constexpr Option kOtherHardware{kHardware.name, kHardware.value,
                                  "other hardware than the program's own"};
  return {
      .name = "replay",
      .operand = "PROGRAM",
      .summary = "run a saved program trace",
      .details =
          "Validates and runs the programs in a file that `--trace program` or you wrote. The\n"
          "engines that compute values get generated tensors.",
      .options = {kOtherHardware, kSet, kEngine, kLayers, kSaveOutput, kSeed, kNoCheck, kJson, kOut,
                  kTrace, kRtlDir},
      .examples = {"systole replay saved/program.txt --engine cycle",
                   "systole replay saved/program.txt --set dram.latency=50ns --json",
                   "systole replay saved/program.txt --out again --trace timeline"},
      .run = replay,
  };
}

}  // namespace systole
