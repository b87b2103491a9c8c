#pragma once

#include <functional>

#include "mapper/isa/vector.h"

namespace systole {

// The accesses of one kind that a vector command makes to a stream, in its body or outside it.
struct StreamUse {
  int stream = 0;
  bool writes = false;
  bool in_body = false;
  Range bytes;  // from its lowest element to its highest
};
using StreamUses = boost::container::static_vector<StreamUse, 4 * kStreams>;

// Of a nest of loops together.
inline Int all_turns(const std::array<Int, kVectorLoops>& counts) {
  return count_product(count_product(counts[0], counts[1]), counts[2]);
}

// Each once, in the order in which the kernel first makes them.
StreamUses stream_uses(const VectorCommand& command, const Kernel& kernel);

constexpr Int kMaxCheckedRuns = Int{1} << 24;

// Calls visit(piece, bytes) for the consecutive bytes that each piece reaches in each inner turn.
// Throws InputError past kMaxCheckedRuns.
void for_each_run(const VectorCommand& command, const StreamUse& use, Int lanes,
                  const std::function<void(Int, Range)>& visit);

}  // namespace systole
