#include "sim/sweep/slurm.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <thread>

#include "sim/io/input_file.h"
#include "sim/io/text.h"
#include "sim/os/output_file.h"
#include "sim/os/process.h"
#include "sim/report/escape.h"

namespace systole {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;
using Words = std::vector<std::string>;

// Questions to the controller grow rarer, since it serves a whole cluster.
constexpr auto kTick = std::chrono::milliseconds(100);
constexpr int kFirstPauseTicks = 5, kLongestPauseTicks = 300;

int longer(int ticks) { return std::min(ticks + ticks / 4, kLongestPauseTicks); }

Process::Result slurm(Words command, Words hidden) {
  return Process(std::move(command), {"--slurm", "slurm-client", {}, std::move(hidden)}).wait();
}

// The user's defaults for squeue and scancel are filters, which could hide our job.
Process::Result ask(const std::string& clusters, Words command) {
  if (!clusters.empty()) command.insert(command.begin() + 1, "--clusters=" + clusters);
  return slurm(std::move(command), {"SQUEUE_*", "SCANCEL_*", "SLURM_CLUSTERS"});
}

std::string complaint(const Process::Result& result) {
  return fmt::to_string(fmt::join(lines_of(result.errors + result.output), "\n"));
}

Int tasks_of(const std::string& job, std::string_view queue) {
  return std::ranges::count(lines_of(queue), job);
}

// Where sbatch may send a job.
std::string clusters_in_environment() {
  std::set<std::string_view> lists;
  for (const char* variable : {"SBATCH_CLUSTERS", "SLURM_CLUSTERS"}) {
    if (const char* list = std::getenv(variable); list && *list) lists.insert(list);
  }
  return fmt::to_string(fmt::join(lists, ","));
}

// Slurm takes the whole path for a pattern, even one that is given as relative.
std::string log_pattern(const fs::path& folder) {
  std::string pattern;
  for (const char c : absolute(folder).string()) pattern.append(c == '%' ? 2 : 1, c);
  return pattern + "/slurm-%A_%a.log";
}

// By this an array is found even if sbatch never told its number.
std::string job_name(const fs::path& folder) {
  const std::string path = canonical(folder);
  return fmt::format("systole-sweep-{:016x}", XXH3_64bits(path.data(), path.size()));
}

}  // namespace

Slurm::Slurm(const fs::path& folder, const Monitor& monitor, std::chrono::seconds patience)
    : folder_(folder),
      record_(folder / "slurm-queued.txt"),
      job_name_(job_name(folder)),
      monitor_(monitor),
      patience_(patience) {}

void Slurm::finish_earlier() const {
  if (!exists(record_)) return;
  // The number is not trusted: this may be a copy of the folder, or Slurm may have used it again.
  const std::string line = read_text_file(record_);
  Job job{"", line.empty() ? clusters_in_environment() : parse(line).clusters};
  const std::string tasks = queue(job, 0);
  job.number = parse(tasks).number;
  if (!job.number.empty()) {
    monitor_.notice(fmt::format("waiting for Slurm job {}, from an earlier command", job.number));
    wait_for(job, tasks_of(job.number, tasks));
  }
  fs::remove(record_);
}

std::string Slurm::run(const JobArray& array) const {
  const Job job = submit(array);
  const Int tasks = std::ssize(array.shards);
  monitor_.notice(fmt::format("submitted {} of {} shards as Slurm job {}{}{}", tasks,
                              array.shard_count, job.number, job.clusters.empty() ? "" : " on ",
                              job.clusters));
  wait_for(job, tasks);
  fs::remove(record_);
  return job.number;
}

// The first line that is "JOB" or "JOB;CLUSTER". Headings and banners may stand beside it.
Slurm::Job Slurm::parse(std::string_view text) {
  for (const std::string_view line : lines_of(text)) {
    const std::string number(line.substr(0, line.find(';')));
    if (!to_integer(number)) continue;
    return {number, std::string(line.substr(std::min(number.size() + 1, line.size())))};
  }
  return {};
}

Slurm::Job Slurm::submit(const JobArray& array) const {
  const auto word = [](const auto& path) { return shell_word(absolute(path).string()); };
  write_file(record_, "");
  const Process::Result result =
      slurm({"sbatch", "--parsable", "--job-name=" + job_name_, "--output=" + log_pattern(folder_),
             fmt::format("--array={}", fmt::join(array.shards, ",")),
             fmt::format("--wrap=exec {} sweep {} --out {} --shard \"$SLURM_ARRAY_TASK_ID\"/{} "
                         "--jobs \"${{SLURM_CPUS_ON_NODE:-1}}\"",
                         word(array.program), word(array.sweep), word(folder_), array.shard_count)},
            {"SBATCH_WAIT"});
  Job job = parse(result.output);
  if (!result.succeeded || job.number.empty()) {
    // The array may be queued even so: sbatch can time out, or be hit by Ctrl-C.
    pause({"", clusters_in_environment()}, 1, 0);
    throw InputError("sbatch {}: {}", result.succeeded ? "gave no job number" : "failed",
                     complaint(result));
  }
  write_file(record_, result.output);
  return job;
}

// A line with its job's number for each of the user's tasks. A busy controller often fails to
// answer.
std::string Slurm::queue(const Job& job, double share) const {
  // Asking for the job by number would be an error once Slurm has forgotten it.
  Words command{"squeue", "--me", "--all", "--array", "--noheader", "--format=%F"};
  if (job.number.empty()) command.push_back("--name=" + job_name_);
  const Clock::time_point deadline = Clock::now() + patience_;
  for (int ticks = kFirstPauseTicks;; ticks = longer(ticks)) {
    const Process::Result result = ask(job.clusters, command);
    if (result.succeeded) return result.output;
    pause(job, ticks, share);
    if (Clock::now() >= deadline) {
      throw InputError(
          "squeue keeps failing: {}\nThe array may still be queued. The same command waits for it, "
          "unless you delete {}",
          complaint(result), record_.string());
    }
    if (ticks == kFirstPauseTicks)
      monitor_.notice("squeue failed; asking again: " + complaint(result));
  }
}

void Slurm::wait_for(const Job& job, Int tasks) const {
  int ticks = kFirstPauseTicks;
  for (Int left = tasks; left > 0; ticks = longer(ticks)) {
    const double share = 1 - 1.0 * left / tasks;
    pause(job, ticks, share);
    left = tasks_of(job.number, queue(job, share));
  }
}

// If the monitor throws, the job is cancelled.
void Slurm::pause(const Job& job, int ticks, double share) const try {
  for (int tick = 0; tick < ticks; ++tick) {
    std::this_thread::sleep_for(kTick);
    monitor_.progress("Slurm job " + job.number, share);
  }
} catch (...) {
  const Process::Result result =
      ask(job.clusters, {"scancel", job.number.empty() ? "--name=" + job_name_ : job.number});
  if (!result.succeeded) {
    monitor_.notice("scancel failed, so the array may still be queued: " + complaint(result));
  }
  throw;
}

}  // namespace systole
