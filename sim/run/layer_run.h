#pragma once

#include <string>

#include "mapper/plan/scales.h"
#include "sim/run/engines.h"

namespace systole {

// What comes back from simulating a pass, possibly from another process.
struct LayerRun {
  SumScale sums;
  std::vector<Operand> generated;
  Trial trial;
};

std::string to_bytes(const LayerRun& run);
LayerRun from_bytes(std::string bytes);

}  // namespace systole
