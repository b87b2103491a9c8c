#include "mapper/cost/loop_tree.h"

#include "mapper/cost/vector_cost.h"

namespace systole {

void LoopTree::add_move(Node& node, bool before, const Move& move, std::optional<int> tensor,
                        Int times) {
  count_move(move, {}, counters, times);
  (before ? node.loads : node.stores).push_back(&moves.emplace_back(ShiftedMove{move, tensor}));
}

// Only a step's last command has loads beside it.
void LoopTree::add_vector(Node& node, const VectorCommand& command, const Kernel& kernel,
                          Int times) {
  const Geometry geometry(hardware);
  const VectorCost cost = vector_cost(command, kernel, geometry);
  count_vector(command, kernel, geometry, counters, times);
  Traffic all = node.vector_work ? *node.vector_work : Traffic{};
  all.cycles += std::exchange(all.background, cost.cycles) + cost.issue;
  all.accesses += cost.accesses;
  all.command_bytes += cost.command_bytes;
  node.vector_work = &vector_work.emplace_back(all);
}

void LoopTree::add_kernel(Node& node, const Kernel& kernel) {
  node.vector_work = &vector_work.emplace_back(*node.vector_work + kernel_traffic(kernel));
}

Traffic kernel_traffic(const Kernel& kernel) {
  const VectorCost cost = kernel_cost(kernel);
  return {.cycles = cost.issue, .command_bytes = cost.command_bytes};
}

}  // namespace systole
