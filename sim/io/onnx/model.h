#pragma once

#include <filesystem>

#include "sim/io/onnx/graph.h"

namespace systole::onnx_import {

// The model's graph, with its own functions inlined and its nodes in order. Weights stay in the
// file until they are read.
Graph read_model(const std::filesystem::path& path);

// A file with one TensorProto, as ONNX's test data has.
Value read_tensor_proto(const std::filesystem::path& path);

// For a number of TensorProto.DataType.
Type element_type(Int onnx_type);

}  // namespace systole::onnx_import
