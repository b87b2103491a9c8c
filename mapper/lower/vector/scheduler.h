#pragma once

#include "mapper/lower/vector/kernel.h"
#include "mapper/lower/vector/lane_code.h"

namespace systole {

struct Write {
  int stream;
  LaneCode::Value value;
  float least = -std::numeric_limits<float>::infinity();
  float most = std::numeric_limits<float>::infinity();
};

// Gives instructions and registers to the steps that the writes need, and sets the kernel's
// sections. Nothing if there are too few of either.
std::optional<VectorKernel> schedule(LaneCode code, std::vector<Write> writes);

}  // namespace systole
