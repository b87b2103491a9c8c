#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "mapper/isa/program.h"
#include "mapper/workload/layer.h"
#include "sim/io/hardware_file.h"
#include "sim/os/output_file.h"

namespace systole {

// The text form of programs, which docs/traces.md describes.

constexpr Int kMaxProgramLineBytes = 1 << 16;
constexpr Int kMaxProgramHardwareBytes = 1 << 20;
constexpr Int kMaxStepCommands = 1 << 20;

struct ProgramFile {
  struct Entry {
    Layer layer;  // without tensors; a vector pass has only the name
    Program program;
    std::function<Int(CommandPlace)> line_of{};
  };

  Hardware hardware;
  Format written_for;  // the array format that the addresses assume, whatever the settings say
  std::vector<Entry> layers;
};

// Checks the syntax of the whole file, but holds one step at a time: each program reads its steps
// from the file again. Whether they make sense is for `validate` to say. `settings` change the
// file's hardware.
ProgramFile read_programs(const std::filesystem::path& path,
                          std::span<const Setting> settings = {});

// The file appears on `commit`, or not at all.
class ProgramWriter {
 public:
  ProgramWriter(const std::filesystem::path& path, const Hardware& hardware);

  void add(const Layer& layer, const Program& program);
  void commit();

 private:
  OutputFile file_;
};

}  // namespace systole
