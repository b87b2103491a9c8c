#pragma once

#include "sim/run/pass_data.h"

namespace systole {

// Holds a pass's output to the definitions of its nodes, on the very numbers that the pass read. So
// no error of an earlier pass counts again, and the first that fails is the one at fault. Returns
// what is wrong, or nothing. The pass has its scales.
std::optional<std::string> check_pass(const Pass& pass, const PassData& data, const Tensor& output,
                                      const RunState& state);

}  // namespace systole
