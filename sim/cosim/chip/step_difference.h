#pragma once

#include <optional>
#include <string>

#include "sim/cosim/chip/step_observer.h"
#include "sim/model/system.h"

namespace systole {

// What an engine did in a step, and what it left.
struct StepRecord {
  std::span<const Event> events;
  StepState state;
};

// Names the step, the first unit that went astray in it, and how. All NaNs are alike in the
// scratchpad of a floating-point machine. `commands` tells which unit should have written a byte.
std::optional<std::string> step_difference(const StepRecord& expected, const StepRecord& actual,
                                           const ChipStep& commands, bool integer_sums);

}  // namespace systole
