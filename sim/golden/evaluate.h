#pragma once

#include <span>

#include "mapper/workload/layer.h"

namespace systole {

using ArgumentNumbers = std::span<const Numbers* const>;

// A layer's sums with their bias, in its own layout, from operands that are first rounded to fp32.
struct Sums {
  Numbers values;
  Numbers magnitudes;  // the sums of the terms' absolute values, if asked for
};
Sums layer_sums(const Layer& layer, ArgumentNumbers arguments, bool with_magnitudes);

// A node's numbers from those of its arguments, by its definition in float64. It is no Input,
// Constant or Unknown, and a Product has all its operands.
Numbers evaluate(const Workload& workload, const Node& node, ArgumentNumbers arguments);

// Evaluates a whole model, and tells `visit` each node's numbers in order. `source` gives those of
// the nodes that have no arguments, and of Unknown ones. Numbers are freed once nothing needs them.
//
// With `check`, returns how the first operator's parts differ from its definition, if any do.
std::optional<std::string> evaluate_graph(const Workload& workload,
                                          const std::function<Numbers(NodeId)>& source,
                                          const std::function<void(NodeId, const Numbers&)>& visit,
                                          bool check);

}  // namespace systole
