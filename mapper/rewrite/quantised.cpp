#include "mapper/rewrite/quantised.h"

#include <cmath>

namespace systole {
namespace {

std::optional<NodeId> moved(GraphBuilder& graph, Node node, bool pooled) {
  std::optional<double> scale;
  std::optional<WholeRange> whole;
  const auto cover = [&](WholeRange range) {
    whole = {std::min(whole.value_or(range).least, range.least),
             std::max(whole.value_or(range).most, range.most)};
  };
  for (NodeId& argument : node.arguments) {
    if (only_number(graph[argument])) continue;
    const Dequantised each =
        as_dequantised(graph.workload.graph, argument).value_or(Dequantised{argument, 1});
    if (!graph[each.numbers].whole || scale.value_or(each.scale) != each.scale) return std::nullopt;
    scale = each.scale;
    cover(*graph[argument = each.numbers].whole);
  }
  if (!scale) return std::nullopt;
  for (NodeId& argument : node.arguments) {
    const std::optional<double> fill = only_number(graph[argument]);
    if (!fill || (pooled && *fill == -INFINITY)) continue;
    const double number = *fill / *scale;
    if (number != std::floor(number) || std::isinf(number)) return std::nullopt;
    cover({number, number});
    argument = graph.constant(number, graph[argument].size);
  }
  node.whole = whole;
  const NodeId result = graph.add(std::move(node));
  return scale == 1.0 ? result : graph.apply(Function::multiply, result, graph.constant(*scale));
}

// Quantising by the same scale, or a limit that no number passes, changes nothing.
std::optional<NodeId> unchanged(const GraphBuilder& graph, const Node& node) {
  const Node& first = graph[node.arguments[0]];
  if (is_pointwise(node, Function::round) && is_pointwise(first, Function::divide)) {
    const auto quantised = as_dequantised(graph.workload.graph, first.arguments[0]);
    if (quantised && only_number(graph[first.arguments[1]]) == quantised->scale &&
        graph[quantised->numbers].size == node.size) {
      return quantised->numbers;
    }
  }
  const auto limit =
      node.arguments.size() == 2 ? only_number(graph[node.arguments[1]]) : std::nullopt;
  if (!limit || !first.whole || first.size != node.size) return std::nullopt;
  const bool idle = (is_pointwise(node, Function::maximum) && *limit <= first.whole->least) ||
                    (is_pointwise(node, Function::minimum) && *limit >= first.whole->most);
  return idle ? std::optional(node.arguments[0]) : std::nullopt;
}

}  // namespace

std::optional<NodeId> on_whole_numbers(GraphBuilder& graph, const Node& node, bool pooled) {
  const auto* reduce = node.as<node::Reduce>();
  if (node.as<node::Rearrange>() || node.as<node::Assemble>() ||
      (reduce && reduce->function == Function::maximum)) {
    return moved(graph, node, pooled);
  }
  return node.as<node::Pointwise>() ? unchanged(graph, node) : std::nullopt;
}

}  // namespace systole
