#pragma once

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

// Each once, in the order in which the kernel first makes them.
StreamUses stream_uses(const VectorCommand& command, const Kernel& kernel);

}  // namespace systole
