#include "sim/cli/command.h"
#include "sim/cli/console.h"
#include "sim/cli/interrupt.h"
#include "sim/io/input_file.h"
#include "sim/io/text.h"
#include "sim/os/output_file.h"
#include "sim/report/progress.h"
#include "sim/report/text.h"
#include "sim/sweep/explore.h"

namespace systole {
namespace {

namespace fs = std::filesystem;

constexpr Int kMaxJobs = 1000;  // Slurm's default limit on an array's indices
constexpr Int kDefaultShards = 8;

constexpr Option kOut{"out", "DIR",
                      "keep the results there, and go on from those it has; required"};
constexpr Option kJobs{"jobs", "N",
                       "threads (default: all cores); with --slurm, shards (default: 8)"};
constexpr Option kShard{"shard", "I/N",
                        "compute only every Nth point from the Ith, for a later merge"};
constexpr Option kSlurm{"slurm", "", "run the shards as a Slurm job array, wait, and merge"};
constexpr Option kSaveHardware{"save-hardware", "FILE", "write a point as hardware YAML"};
constexpr Option kPoint{"point", "N|OBJECTIVE",
                        "which: a number, or the best in an objective (default: the first one)"};

Shard parse_shard(std::string_view text) {
  const std::size_t slash = std::min(text.find('/'), text.size() - 1);
  const Shard shard{to_integer(text.substr(0, slash)).value_or(0),
                    to_integer(text.substr(slash + 1)).value_or(0)};
  if (shard.number < 1 || shard.number > shard.count) {
    throw InputError("--shard takes I/N with I from 1 to N, such as 2/8, not '{}'", text);
  }
  return shard;
}

void check_options(const Arguments& arguments) {
  if (!arguments.has(kOut)) throw InputError("--out DIR is missing: the folder for the results");
  if (arguments.has(kPoint) && !arguments.has(kSaveHardware)) {
    throw InputError("--point needs --save-hardware FILE");
  }
  for (const Option& option : {kSlurm, kSaveHardware}) {
    if (!arguments.has(kShard) || !arguments.has(option)) continue;
    throw InputError("--{} is for the whole sweep, so it cannot go with --shard", option.name);
  }
}

// The point that --save-hardware writes. What can be checked is checked before the sweep runs.
class ChosenPoint {
 public:
  ChosenPoint(const Arguments& arguments, const Sweep& sweep, fs::path file)
      : file_(std::move(file)), objective_(sweep.objectives.front()) {
    if (to_integer(arguments.value(kPoint).value_or(""))) {
      number_ = arguments.number(kPoint, 1, sweep.points());
      sweep.design(number_.value() - 1);  // throws if its values do not go together
    } else if (sweep.workloads.size() > 1) {
      throw InputError("each workload has its own best point, so --point must give a number");
    } else {
      if (objective_ == Metric::cycles && sweep.varies("clock")) objective_ = Metric::seconds;
      objective_ = arguments.choice(kPoint, objective_);
      if (objective_ == Metric::utilization) throw InputError("--point takes a figure to minimise");
    }
    require_not_an_input(file_);
    Folder::require_not_owned(file_);
    if (file_.extension() != ".yaml" && file_.extension() != ".yml") {
      throw InputError("--save-hardware {}: name a .yaml file", file_.string());
    }
    std::error_code shows_later;  // the file may go in the sweep's new folder
    fs::create_directories(arguments.value(kOut).value(), shows_later);
    const OutputFile trial(file_);
  }

  std::string save(const Findings& findings) const {
    const std::optional<Int> point = number_ ? *number_ - 1 : findings.best(0, objective_);
    if (!point) throw InputError("no point is ok, so there is none to write to {}", file_.string());
    const Sweep& sweep = findings.sweep();
    write_file(file_, point_yaml(sweep, *point));
    std::string text =
        paragraph(fmt::format("Wrote {} to {}. Its figures are for {}", sweep.describe(*point),
                              file_.string(), sweep.design(*point).flags()));
    for (Int i = 0; i < std::ssize(sweep.workloads); ++i) {
      const Int index = *point * std::ssize(sweep.workloads) + i;
      if (findings.on_front(index)) continue;
      const Row& row = findings.row(index);
      text += paragraph(fmt::format("For {} it is not on the front{}{}{}.", sweep.workloads[i].name,
                                    sweep.confirm ? ", and was not confirmed" : "",
                                    row.reason.empty() ? "" : ": ", row.reason));
    }
    return text;
  }

 private:
  fs::path file_;
  Metric objective_;
  std::optional<Int> number_;
};

// Runs `work` with a progress meter for each of its stages, and lets Ctrl-C stop it tidily.
template <typename Work>
auto with_monitor(ExploreOptions options, Work work) {
  std::optional<ProgressMeter> meter;
  std::string shown;
  options.monitor.notice = [&](const std::string& text) {
    if (meter) meter->erase();
    print_message("note", text);
  };
  options.monitor.progress = [&](const std::string& stage, double share) {
    stop_if_interrupted();
    if (std::exchange(shown, stage) != stage) meter.emplace(stage);
    meter->update(share);
  };
  defer_interrupts();
  return work(options);
}

ExploreOptions explore_options(const Arguments& arguments) {
  const std::optional<Int> jobs = arguments.number(kJobs, 1, kMaxJobs);
  ExploreOptions options;
  options.folder = arguments.value(kOut).value();
  options.jobs = jobs.value_or(available_cores());
  if (arguments.has(kSlurm)) {
    options.slurm = {fs::read_symlink("/proc/self/exe"), jobs.value_or(kDefaultShards)};
    options.jobs = std::min(options.jobs, available_cores());
  }
  return options;
}

ExitStatus run_sweep(const Arguments& arguments) {
  check_options(arguments);
  const ExploreOptions options = explore_options(arguments);
  const Sweep sweep = load_sweep(arguments.operands().front());
  for (const std::string& notice : sweep.hardware.notices()) print_message("note", notice);
  for (const Workload& workload : sweep.workloads) {
    for (const std::string& notice : workload.notices) print_message("note", notice);
  }

  if (const auto text = arguments.value(kShard)) {
    const Shard shard = parse_shard(*text);
    const Int computed =
        with_monitor(options, [&](const auto& all) { return explore_shard(sweep, shard, all); });
    print_result(fmt::format("Shard {} of {} is complete, with {}. Run without --shard to merge.\n",
                             shard.number, shard.count, counted(computed, "new row")));
    return ExitStatus::done;
  }

  std::optional<ChosenPoint> chosen;
  if (const auto file = arguments.value(kSaveHardware)) chosen.emplace(arguments, sweep, *file);
  const Findings findings =
      with_monitor(options, [&](const auto& all) { return explore(sweep, all); });
  print_result(sweep_summary(findings) +
               paragraph("Wrote results.csv and report.html in " + options.folder.string()));
  for (const std::string& failure : findings.failures) print_message("check failed", failure);
  if (chosen) print_result(chosen->save(findings));
  return findings.failures.empty() ? ExitStatus::done : ExitStatus::check_failed;
}

}  // namespace

Command sweep_command() {
  return {
      .name = "sweep",
      .operand = "SWEEP.yaml",
      .summary = "explore many designs, and find the Pareto front",
      .details =
          "Maps the workloads on every combination of the values that SWEEP.yaml varies, and\n"
          "writes results.csv and report.html. The same command, run again, finishes what is left.",
      .options = {kOut, kJobs, kShard, kSlurm, kSaveHardware, kPoint},
      .examples =
          {"systole sweep configs/sweeps/edge_decoder.yaml --out designs",
           "systole sweep big.yaml --out designs --point energy_pj --save-hardware low.yaml",
           "systole sweep big.yaml --out designs --shard 2/8",
           "systole sweep big.yaml --out designs --slurm --jobs 64"},
      .run = run_sweep,
  };
}

}  // namespace systole
