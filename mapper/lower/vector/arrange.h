#pragma once

#include "mapper/lower/vector/kernel.h"

namespace systole {

template <typename T>
using PerStream = std::array<T, kStreams>;

// A loop over tiles in the scratchpad.
struct TileLoop {
  Int count = 1;
  // A reduction goes over it; or without one, what the kernel's opening reads stays the same.
  bool inner = false;
  PerStream<Int> steps{};  // in elements
};
using TileLoops = boost::container::static_vector<TileLoop, 2 * kVectorLoops + 1>;

// The quickest command that runs a kernel over these loops, outermost first. The last has steps of
// 0 or 1. Besides it, at most kVectorLoops that are not inner have several turns, and for a
// reduction as many that are.
VectorCommand arrange(const VectorKernel& kernel, const TileLoops& loops,
                      const PerStream<Int>& addresses, Int lanes);

}  // namespace systole
