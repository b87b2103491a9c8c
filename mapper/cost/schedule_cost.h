#pragma once

#include "mapper/cost/round_tree.h"

namespace systole {

// The `analytic` engine for a mapping: what its program would count, in closed form over classes
// of equal rounds. The tree must fit the queues.
Counters schedule_cost(const RoundTree& tree);

}  // namespace systole
