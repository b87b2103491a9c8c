#pragma once

#include "mapper/cost/loop_tree.h"

namespace systole {

// The `analytic` engine for a tree: what its program would count, in closed form over classes
// of equal rounds. The tree must fit the queues. The work that it does, in units of about 40 ns, is
// taken from `work_left`; it gives up when that runs out.
std::optional<Counters> schedule_cost(const LoopTree& tree, Int& work_left);

}  // namespace systole
