#include "sim/cli/destinations.h"

#include <algorithm>

#include "sim/cli/console.h"
#include "sim/cli/interrupt.h"
#include "sim/cli/options.h"
#include "sim/io/input_file.h"
#include "sim/os/ledger.h"
#include "sim/sweep/folder.h"

namespace systole {
namespace {

namespace fs = std::filesystem;

constexpr auto kTraceFiles = name_list("program.txt", "timeline.json", "dram.trace", "waves.vcd");
constexpr std::string_view kLedgerFile = ".systole-traces";

std::vector<fs::path> all_files(const Destinations& to) {
  std::vector<fs::path> files;
  if (to.folder) {
    for (const std::string_view name : Destinations::kReportFiles)
      files.push_back(*to.folder / name);
    files.push_back(*to.folder / kLedgerFile);
  }
  for (const Trace kind : to.traces) files.push_back(*to.trace(kind));
  if (to.mappings) files.push_back(*to.mappings);
  if (to.tensors) files.push_back(*to.tensors);
  return files;
}

// Adds the new list of traces to the set, and returns the files that must not stay beside it.
std::vector<fs::path> account_for_traces(const Destinations& to, const OutputSet& files) {
  const fs::path stored = *to.folder / kLedgerFile;
  const Ledger earlier(stored);
  Ledger ledger;
  std::vector<fs::path> obsolete;
  for (const Trace kind : values_of<Trace>()) {
    const fs::path file = *to.folder / kTraceFiles[static_cast<int>(kind)];
    if (to.traces.contains(kind)) {
      ledger.add(file, files.temporary_path(file));
    } else if (is_an_input(file)) {
      if (earlier.lists(file)) ledger.add(file, file);
    } else if (earlier.lists(file)) {
      obsolete.push_back(file);
    } else if (std::error_code absent; exists(file, absent)) {
      print_message("note", file.string() + " is not from this run, and is kept: it may be yours");
    }
  }
  if (const std::string text = ledger.text(); text.empty()) {
    obsolete.push_back(stored);
  } else {
    write_file(stored, text);
  }
  return obsolete;
}

}  // namespace

Destinations::Destinations(const Arguments& arguments, const std::vector<Engine>& engines)
    : folder(arguments.value(option::kOut)),
      mappings(arguments.value(option::kSaveMapping)),
      tensors(arguments.value(option::kSaveOutput)) {
  for (const std::size_t kind : arguments.choices(option::kTrace, names(Trace{}))) {
    traces.insert(static_cast<Trace>(kind));
  }
  if (!traces.empty() && !folder) throw InputError("--trace needs a folder: add --out DIR");
  if (traces.contains(Trace::waves) && !runs_rtl(engines.back())) {
    throw InputError("--trace waves records the RTL's signals: add --engine rtl, or chip");
  }
  if (!tensors) return;
  if (engines.back() == Engine::analytic) {
    throw InputError(
        "--save-output needs values, and the analytic engine computes none: add --engine "
        "transaction");
  }
  if (!tensors_of_all_layers() && !same_word(tensors->extension().string(), ".npy")) {
    throw InputError("--save-output {}: name a .npy file for the last layer, or a .npz for all",
                     tensors->string());
  }
}

std::optional<fs::path> Destinations::trace(Trace kind) const {
  if (!traces.contains(kind)) return std::nullopt;
  return *folder / kTraceFiles[static_cast<int>(kind)];
}

bool Destinations::tensors_of_all_layers() const {
  return tensors && same_word(tensors->extension().string(), ".npz");
}

void Destinations::prepare() const {
  std::error_code error;
  if (folder) fs::create_directories(*folder, error);
  if (error) throw InputError("cannot make the folder {}: {}", folder->string(), error.message());

  std::set<fs::path> seen;
  for (const fs::path& file : all_files(*this)) {
    require_not_an_input(file);
    Folder::require_not_owned(file);
    if (fs::is_directory(file, error)) throw InputError("{} is a folder", file.string());
    const OutputFile trial(file);
    if (!seen.insert(fs::weakly_canonical(file)).second) {
      throw InputError("{} would be written twice: give each file its own name", file.string());
    }
  }
}

void Destinations::publish(OutputSet& files) const {
  const auto commit = [&] {
    // A sweep may have begun meanwhile.
    for (const fs::path& file : all_files(*this)) Folder::require_not_owned(file);
    files.commit(folder ? account_for_traces(*this, files) : std::vector<fs::path>());
  };
  if (!folder) return commit();
  const Lock turn = Folder::lock(*folder, stop_if_interrupted);
  commit();
}

}  // namespace systole
