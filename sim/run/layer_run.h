#pragma once

#include <string>

#include "sim/run/engines.h"

namespace systole {

// What comes back from simulating a layer, possibly from another process.
struct LayerRun {
  Finish finish;
  std::vector<Operand> generated;
  Trial trial;
};

std::string to_bytes(const LayerRun& run);
LayerRun from_bytes(std::string bytes);

}  // namespace systole
