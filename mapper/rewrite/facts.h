#pragma once

#include "mapper/workload/layer.h"

// What follows from a graph's structure alone.
namespace systole {

// For each node, whether it follows from constants. The host works those out before a run.
std::vector<bool> offline_nodes(const Graph& graph);
bool is_offline(const Node& node, const std::vector<bool>& earlier);

// For each node, whether only maxima read it, as they do a pool's padded input.
std::vector<bool> pooled_nodes(const Graph& graph);

// The number that all of a node's elements are, if it is such a constant.
std::optional<double> only_number(const Node& node);

bool is_pointwise(const Node& node, Function function);

// A node that gives quantised numbers their scale.
struct Dequantised {
  NodeId numbers;
  double scale;
};
std::optional<Dequantised> as_dequantised(const Graph& graph, NodeId id);

// An axis of a flat tensor: the digit of its index that counts in steps of `place`.
struct Digit {
  Int place, extent;
};

// For each node, the axis that the layers after it, or else those before it, keep innermost.
std::vector<std::optional<Digit>> channel_digits(const Workload& workload);

// From a tensor's index to its place, when that axis is innermost.
View layout_with(std::optional<Digit> innermost, Int size);

}  // namespace systole
