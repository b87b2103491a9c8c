#include "sim/io/workload_file.h"

#include "sim/io/built_in.h"
#include "sim/io/input_file.h"
#include "sim/io/onnx/import.h"
#include "sim/io/scalesim/topology.h"
#include "sim/io/workload/workload_yaml.h"

namespace systole {
namespace {

// Other tools' models, which would otherwise be taken for bad YAML.
void refuse_foreign_format(const std::filesystem::path& path) {
  constexpr std::pair<std::string_view, std::string_view> kFormats[] = {
      {".tflite", "TensorFlow Lite"},
      {".pb", "TensorFlow"},
      {".pbtxt", "TensorFlow"},
      {".h5", "Keras"},
      {".hdf5", "Keras"},
      {".keras", "Keras"},
      {".pt", "PyTorch"},
      {".pth", "PyTorch"},
      {".pt2", "PyTorch"},
      {".pte", "ExecuTorch"},
      {".ckpt", "checkpoint"},
      {".safetensors", "Safetensors"},
      {".gguf", "GGUF"},
      {".ort", "ORT"},
      {".onnxtxt", "ONNX text"},
      {".caffemodel", "Caffe"},
      {".prototxt", "Caffe"},
      {".mlmodel", "Core ML"},
      {".mlpackage", "Core ML"},
      {".engine", "TensorRT"},
      {".pdmodel", "PaddlePaddle"},
      {".xml", "OpenVINO or other XML"},
      {".npy", "NumPy"},
      {".npz", "NumPy"},
      {".xlsx", "Excel"}};
  for (const auto& [extension, format] : kFormats) {
    if (!has_extension(path, extension)) continue;
    throw InputError(
        "{}: {} files are not read; a workload is an ONNX model (.onnx), a YAML file or a "
        "SCALE-Sim topology (.csv)",
        path.string(), format);
  }
}

}  // namespace

Workload load_workload(const std::string& name_or_path, const ImportOptions& options) {
  const std::filesystem::path path = name_or_path;
  if (has_extension(path, ".onnx")) return import_onnx(path, options);
  refuse_foreign_format(path);
  if (!options.input_shapes.empty() || !options.inputs.empty()) {
    throw InputError("--input and --input-shape are for ONNX models, and {} is none", name_or_path);
  }
  if (has_extension(path, ".csv") || has_extension(path, ".tsv")) {
    return read_scalesim_topology(path);
  }
  return parse_workload(load_config(Catalog::workloads, name_or_path), path.stem());
}

}  // namespace systole
