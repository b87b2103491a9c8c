#pragma once

#include "mapper/rewrite/builder.h"

namespace systole {

// What a node becomes if it only moves, compares or quantises again numbers that were quantised:
// the same work on the whole numbers, and their scale after it. A tensor between nodes then stays
// narrow. `pooled` says that only maxima read the node.
std::optional<NodeId> on_whole_numbers(GraphBuilder& graph, const Node& node, bool pooled);

}  // namespace systole
