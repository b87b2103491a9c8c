#pragma once

#include "mapper/workload/integer.h"

// The cycles that the RTL's own registers add to each piece of work; see docs/timing.md.
namespace systole {

constexpr Int kFetchCycles = 4;
constexpr Int kLoadCycles = 4;
constexpr Int kStoreCycles = 6;
constexpr Int kZerosCycles = 2;
constexpr Int kArrayCycles = 9;
constexpr Int kWordCycles = 2;    // for each place of the queue that is not a move
constexpr Int kVectorCycles = 5;  // to fill the vector unit's pipeline

}  // namespace systole
