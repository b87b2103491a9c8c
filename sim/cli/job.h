#pragma once

#include <functional>

#include "sim/cli/command.h"
#include "sim/cli/destinations.h"
#include "sim/report/report.h"
#include "sim/run/run.h"

namespace systole {

// What `run`, `verify`, `compare` and `replay` share: from the options of a simulation to its
// files, its report and its exit status.
class Job {
 public:
  // Fills in the engines' results for the report's layers.
  using Simulation = std::function<void(const SimulateOptions&)>;

  // Throws InputError for options that cannot work together.
  Job(const Arguments& arguments, ReportKind kind);

  // Call it once the inputs are read, before long work starts.
  void prepare() const { destinations_.prepare(); }
  const Destinations& destinations() const { return destinations_; }

  ExitStatus finish(Report& report, const Simulation& simulation) const;

 private:
  void simulate(Report& report, const Simulation& simulation) const;
  void write_files(const Report& report) const;
  void print_failures(const Results& results) const;

  const Arguments& arguments_;
  ReportKind kind_;
  SimulateOptions options_;
  Destinations destinations_;
};

// The same options for the part of a job from one share of its progress to another.
SimulateOptions part_of(const SimulateOptions& whole, double begin, double end);

}  // namespace systole
