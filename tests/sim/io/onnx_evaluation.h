#pragma once

#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "sim/golden/evaluate.h"

namespace systole {

// The numbers that an Input or a Constant comes with, or none.
inline Numbers given_numbers(const Node& source) {
  const auto* input = source.as<node::Input>();
  const auto* constant = source.as<node::Constant>();
  const NumberSource read = input ? input->numbers : constant ? constant->numbers : nullptr;
  return read ? read() : Numbers();
}

// Those of a layer's input (0), weights (1) or bias (2).
inline Numbers operand(const Workload& workload, std::size_t layer, std::size_t index) {
  for (const Node& each : workload.graph.nodes) {
    const auto* product = each.as<node::Product>();
    if (product == nullptr || product->layer != layer) continue;
    return given_numbers(workload.graph[each.arguments.at(index)]);
  }
  return {};
}

template <typename Kind>
Int count_of(const Workload& workload) {
  return std::ranges::count_if(workload.graph.nodes,
                               [](const Node& each) { return each.as<Kind>() != nullptr; });
}

// A model's outputs in float64. Each operator must meet its definition, and each node its range.
// Inputs that were not given are random.
inline std::vector<Numbers> evaluated(const Workload& workload) {
  const Graph& graph = workload.graph;
  const auto source = [&](NodeId id) {
    Numbers numbers = given_numbers(graph[id]);
    EXPECT_TRUE(!numbers.empty() || graph[id].as<node::Input>()) << "node " << id;
    const WholeRange range = graph[id].whole.value_or(WholeRange{-256, 256});
    std::uniform_int_distribution<Int> pick(std::max(range.least, -256.0),
                                            std::min(range.most, 256.0));
    for (std::mt19937 random(id); std::ssize(numbers) < graph[id].size;) {
      numbers.push_back(pick(random) / (graph[id].whole ? 1 : 128.0));
    }
    return numbers;
  };
  std::vector<Numbers> outputs(graph.outputs.size());
  const auto visit = [&](NodeId id, const Numbers& numbers) {
    const auto is_allowed = [range = graph[id].whole](double x) {
      return !range || (x == std::floor(x) && x >= range->least && x <= range->most);
    };
    EXPECT_EQ(std::ssize(numbers), graph[id].size) << "node " << id;
    EXPECT_TRUE(std::ranges::all_of(numbers, is_allowed)) << "node " << id;
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      if (graph.outputs[i].node == id) outputs[i] = numbers;
    }
  };
  EXPECT_EQ(evaluate_graph(workload, source, visit, true).value_or(""), "");
  return outputs;
}

}  // namespace systole
