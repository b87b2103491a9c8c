#include "sim/io/onnx/node_order.h"

#include <unordered_map>

namespace systole::onnx_import {
namespace {

using Names = std::vector<std::string>;
using Indices = std::vector<std::size_t>;

// Depth first, without recursion, because a chain may be as long as the graph.
std::vector<Node> in_order(std::vector<Node> nodes, std::vector<Indices> needs) {
  enum class State { waiting, open, placed };
  std::vector<State> states(nodes.size(), State::waiting);
  std::vector<Node> sorted;
  for (std::size_t first = 0; first < nodes.size(); ++first) {
    if (states[first] == State::placed) continue;
    for (Indices path{first}; !path.empty();) {
      const std::size_t node = path.back();
      states[node] = State::open;
      if (needs[node].empty()) {
        states[node] = State::placed;
        sorted.push_back(std::move(nodes[node]));
        path.pop_back();
        continue;
      }
      const std::size_t needed = needs[node].back();
      needs[node].pop_back();
      if (states[needed] == State::waiting) path.push_back(needed);
      if (states[needed] == State::open) {
        throw InputError("{}: it depends on its own output: the graph has a cycle",
                         describe(nodes[needed]));
      }
    }
  }
  return sorted;
}

// Returns the tensors that the graph takes from those around it.
Names sort_scope(Graph& graph) {
  // Old exporters reuse a name, so a tensor is its last writer's, or else its first later one's.
  std::unordered_map<std::string, std::optional<std::size_t>> writers{{"", std::nullopt}};
  for (const Declaration& input : graph.inputs) writers[input.name];
  for (const auto& initializer : graph.initializers) writers[initializer.first];
  for (std::size_t i = 0; i < graph.nodes.size(); ++i) {
    for (const std::string& name : graph.nodes[i].outputs) writers.emplace(name, i);
  }

  Names captured;
  std::vector<Indices> needs(graph.nodes.size());
  for (std::size_t i = 0; i < graph.nodes.size(); ++i) {
    Node& node = graph.nodes[i];
    Names read = node.inputs;
    for (auto& attribute : node.attributes) {
      if (!attribute.second.graph) continue;
      const auto inner = std::make_shared<Graph>(*attribute.second.graph);
      std::ranges::move(sort_scope(*inner), std::back_inserter(read));
      attribute.second.graph = inner;
    }
    for (const std::string& name : read) {
      const auto writer = writers.find(name);
      if (writer == writers.end()) {
        captured.push_back(name);
      } else if (writer->second) {
        needs[i].push_back(*writer->second);
      }
    }
    std::ranges::reverse(needs[i]);
    for (const std::string& name : node.outputs) {
      if (!name.empty()) writers[name] = i;
    }
  }
  for (const Declaration& output : graph.outputs) {
    if (!writers.contains(output.name)) captured.push_back(output.name);
  }
  graph.nodes = in_order(std::move(graph.nodes), std::move(needs));
  return captured;
}

}  // namespace

void sort_nodes(Graph& graph) { sort_scope(graph); }

}  // namespace systole::onnx_import
