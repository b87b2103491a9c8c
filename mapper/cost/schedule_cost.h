#pragma once

#include "mapper/isa/counters.h"
#include "mapper/lower/schedule.h"

namespace systole {

// The `analytic` engine for a mapping: what its program would count, in closed form over classes
// of equal rounds.
Counters schedule_cost(const Schedule& schedule, const Hardware& hardware);

// The lengths of the tiles that cut `whole` into pieces of `size`, as visit(length, count).
template <typename Visit>
void for_each_length(Int whole, Int size, Visit visit) {
  if (whole >= size) visit(size, whole / size);
  if (whole % size != 0) visit(whole % size, Int{1});
}

}  // namespace systole
