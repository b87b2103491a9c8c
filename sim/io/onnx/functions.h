#pragma once

#include "sim/io/onnx/graph.h"

namespace systole::onnx_import {

// One of a model's own functions.
struct Definition {
  Graph body;
  Attributes defaults;
};

// By operator and overload.
using Definitions = std::map<std::pair<std::string, std::string>, Definition>;

// Replaces each call by the function's body, whose nodes and tensors are named "call/inner".
// Throws InputError for recursion, and past the limits on depth and size.
void inline_functions(Graph& graph, const Definitions& definitions);

}  // namespace systole::onnx_import
