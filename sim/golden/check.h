#pragma once

#include <optional>
#include <string>

#include "mapper/workload/convolution.h"
#include "mapper/workload/operands.h"
#include "sim/golden/bounds.h"

namespace systole {

enum class Tolerance {
  rounding,  // floating-point sums may be off by what fp32 sums of that data can be, in any order
  none       // for data on which every order gives the same sum
};

// Compares a layer's output, in the machine's layout, with the reference. Returns what is wrong, or
// nothing. Integer formats are always compared exactly.
std::optional<std::string> check_output(const Convolution& conv, const Operands& operands,
                                        const Finish& finish, const Tensor& output,
                                        Tolerance tolerance = Tolerance::rounding);

// The outputs that are right, in the machine's layout, each times its channel's scale or the only
// one. Throws CheckError if an accumulator overflows.
Bounds output_bounds(const Convolution& conv, const Operands& operands, const Finish& finish,
                     std::span<const double> scales);

}  // namespace systole
