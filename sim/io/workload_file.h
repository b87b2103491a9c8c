#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "mapper/workload/layer.h"

namespace systole {

// What an ONNX model leaves open, by the names of its inputs. Any tensor may be given a shape.
struct ImportOptions {
  std::map<std::string, Shape> input_shapes;
  std::map<std::string, std::filesystem::path> inputs;
};

// Reads a built-in workload, a YAML file, an `.onnx` model or a SCALE-Sim topology `.csv`.
Workload load_workload(const std::string& name_or_path, const ImportOptions& options = {});

}  // namespace systole
