#include "sim/sweep/slurm.h"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "mapper/workload/error.h"
#include "sim/os/process.h"
#include "sim/io/text.h"
#include "sim/report/escape.h"

namespace systole {
namespace {

// Questions to the controller grow rarer, since it serves a whole cluster.
constexpr auto kTick = std::chrono::milliseconds(100);
constexpr int kFirstPauseTicks = 5, kLongestPauseTicks = 300;

std::string slurm(const std::vector<std::string>& command) {
  const Process::Result result = Process(command, {"--slurm", "slurm-client"}).wait();
  if (!result.succeeded) throw InputError("{} failed: {}", command[0], result.errors);
  return result.output;
}

// Slurm takes the whole path for a pattern, even one that is given as relative.
std::string log_pattern(const std::filesystem::path& folder) {
  std::string pattern;
  for (const char c : absolute(folder).string()) pattern.append(c == '%' ? 2 : 1, c);
  return pattern + "/slurm-%A_%a.log";
}

std::string submit(const JobArray& array) {
  const auto word = [](const auto& path) { return shell_word(absolute(path).string()); };
  const std::string output = slurm(
      {"sbatch", "--parsable", "--job-name=systole-sweep", "--output=" + log_pattern(array.folder),
       fmt::format("--array={}", fmt::join(array.shards, ",")),
       fmt::format("--wrap=exec {} sweep {} --out {} --shard \"$SLURM_ARRAY_TASK_ID\"/{} "
                   "--jobs \"${{SLURM_CPUS_ON_NODE:-1}}\"",
                   word(array.program), word(array.sweep), word(array.folder), array.shard_count)});
  // Warnings may stand beside the line "JOB" or "JOB;CLUSTER".
  for (const std::string_view line : lines_of(output)) {
    const std::string_view job = line.substr(0, line.find(';'));
    if (to_integer(job)) return std::string(job);
  }
  throw InputError("sbatch gave no job number: {}", output);
}

// Asking for the job by number would be an error once Slurm has forgotten it.
Int tasks_in_queue(const std::string& job) {
  const std::string jobs =
      slurm({"squeue", "--me", "--all", "--array", "--noheader", "--format=%F"});
  return std::ranges::count(lines_of(jobs), job);
}

}  // namespace

std::string run_on_slurm(const JobArray& array, const Monitor& monitor) {
  std::string job = submit(array);
  const Int tasks = std::ssize(array.shards);
  monitor.notice(
      fmt::format("submitted {} of {} shards as Slurm job {}", tasks, array.shard_count, job));

  int pause = kFirstPauseTicks;
  for (Int left = tasks; left > 0; left = tasks_in_queue(job)) {
    try {
      for (int tick = 0; tick < pause; ++tick) {
        std::this_thread::sleep_for(kTick);
        monitor.progress("Slurm job " + job, 1 - 1.0 * left / tasks);
      }
    } catch (...) {
      slurm({"scancel", job});
      throw;
    }
    pause = std::min(pause + pause / 4, kLongestPauseTicks);
  }
  return job;
}

}  // namespace systole
