#include "sim/io/onnx/graph.h"

namespace systole::onnx_import {

void for_each_graph(const Graph& graph, const std::function<void(const Graph&)>& visit) {
  visit(graph);
  for (const Node& node : graph.nodes) {
    for (const auto& attribute : node.attributes) {
      if (attribute.second.graph) for_each_graph(*attribute.second.graph, visit);
    }
  }
}

std::set<std::string> tensor_names(const Graph& graph) {
  std::set<std::string> names;
  for_each_graph(graph, [&](const Graph& each) {
    for (const Declaration& input : each.inputs) names.insert(input.name);
    for (const auto& initializer : each.initializers) names.insert(initializer.first);
    for (const Node& node : each.nodes) names.insert(node.outputs.begin(), node.outputs.end());
  });
  return names;
}

}  // namespace systole::onnx_import
