#pragma once

#include "tests/support/random_case.h"

namespace systole {

// A small model of layers, functions, reductions, views and concatenations in any order, with given
// numbers. Without `jumps`, it has no rounding or comparison, so a small error stays small.
Workload random_model(RandomCase& random, bool jumps);

}  // namespace systole
