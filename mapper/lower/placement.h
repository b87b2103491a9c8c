#pragma once

#include "mapper/hardware/capacity.h"
#include "mapper/hardware/geometry.h"
#include "mapper/isa/sharing.h"

namespace systole {

// The one or two places of a tensor in the scratchpad, which its tiles take in turn.
struct Slots {
  Int base = 0, stride = 0, count = 1;

  Int address(Int turn) const { return base + turn % count * stride; }
};

// Where a mapping's tiles lie among the banks. A slot of sums ends with their bias, so that a store
// finds both in banks that the array is not using.
//
// It is the first of these that the banks can hold: every slot in banks of its own; every tensor;
// the sums only; nothing. So larger tiles, more slots or smaller banks never share less.
struct BankPlan {
  // `slots` counts them for each tensor; the bias has those of the sums.
  BankPlan(const Footprint<Int>& bytes, const Footprint<Int>& slots, Buffering buffering,
           const Geometry& geometry);

  Slots sums, input, weight;
  Int end = 0;
  Int used_bytes = 0;
  Sharing sharing;
};

}  // namespace systole
