#pragma once

#include "sim/io/onnx/graph.h"

namespace systole::onnx_import {

// Puts each node, in subgraphs too, after those whose outputs it or its subgraphs read. A graph
// that is in order stays as it is. Throws InputError for a cycle.
void sort_nodes(Graph& graph);

}  // namespace systole::onnx_import
