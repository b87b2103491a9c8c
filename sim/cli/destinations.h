#pragma once

#include <filesystem>
#include <optional>
#include <set>

#include "sim/cli/arguments.h"
#include "sim/os/output_file.h"
#include "sim/run/results.h"

namespace systole {

enum class Trace { program, timeline, dram, waves };
constexpr auto names(Trace) { return name_list("program", "timeline", "dram", "waves"); }

// The files that a command line asks for.
struct Destinations {
  using Path = std::filesystem::path;

  static constexpr auto kReportFiles = name_list("report.json", "layers.csv", "report.html");

  std::optional<Path> folder;
  std::set<Trace> traces;
  std::optional<Path> mappings;
  std::optional<Path> tensors;

  // Throws InputError for options that cannot work together, or with these engines.
  Destinations(const Arguments& arguments, const std::vector<Engine>& engines);

  std::optional<Path> trace(Trace kind) const;  // nothing unless it was asked for
  bool tensors_of_all_layers() const;

  // Makes the folder. Throws InputError if a file cannot be written, or is an input or a
  // sweep's.
  void prepare() const;

  // Makes the files appear, while no other command's do. The traces of earlier runs go from the
  // folder, unless this one read them.
  void publish(OutputSet& files) const;
};

}  // namespace systole
