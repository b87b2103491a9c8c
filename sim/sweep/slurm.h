#pragma once

#include <chrono>
#include <filesystem>
#include <set>

#include "mapper/workload/integer.h"
#include "sim/sweep/monitor.h"

namespace systole {

// Some shards of a sweep, as a Slurm job array. The nodes must see the same paths.
struct JobArray {
  std::filesystem::path program, sweep;
  std::set<Int> shards;
  Int shard_count = 1;
};

// Runs job arrays for a sweep's folder, which the caller has to itself. A file there stands for an
// array from before it is submitted until it has left the queue, so none is forgotten, however the
// command ends. If the monitor throws, the array is cancelled.
class Slurm {
 public:
  // `patience` is how long squeue may keep failing before that is an InputError.
  Slurm(const std::filesystem::path& folder, const Monitor& monitor,
        std::chrono::seconds patience = std::chrono::minutes(15));

  // Waits for the array that an earlier command left in the queue, if any.
  void finish_earlier() const;

  // Submits the array, waits for it to leave the queue, and returns its number.
  std::string run(const JobArray& array) const;

 private:
  struct Job {
    std::string number;    // empty if it is known only by its name
    std::string clusters;  // empty: the local one
  };

  static Job parse(std::string_view text);
  Job submit(const JobArray& array) const;
  std::string queue(const Job& job, double share) const;
  void wait_for(const Job& job, Int tasks) const;
  void pause(const Job& job, int ticks, double share) const;

  std::filesystem::path folder_;
  std::filesystem::path record_;
  std::string job_name_;
  const Monitor& monitor_;
  std::chrono::seconds patience_;
};

}  // namespace systole
