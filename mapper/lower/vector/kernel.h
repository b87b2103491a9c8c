#pragma once

#include <optional>

#include "mapper/isa/vector.h"
#include "mapper/lower/vector/expression.h"

namespace systole {

// Stream 0 is the result and stream 1 + i is leaf i. One more has a layer's sums, or a reduction's
// running totals.
constexpr int kMaxLeaves = kStreams - 2;
// Such a kernel fits the queue beside the first loads of any pass.
constexpr int kLongestKernel = 80;

// An expression as instructions.
struct VectorKernel {
  struct Element {
    Format format = Format::fp32;
    Int zero_point = 0, shift = 0;
    Rounding rounding = Rounding::nearest_even;
    auto operator<=>(const Element&) const = default;
  };

  Kernel instructions;
  Int opening = 0, body = 0, closing = 0;
  bool reduces = false, across = false;
  std::vector<Element> streams;

  auto operator<=>(const VectorKernel&) const = default;
};

// A reduction too long for one tile keeps its totals from round to round.
enum class Carry { none, first, later };

struct KernelOptions {
  bool across = false;  // a reduction includes the lanes
  Int lanes = 1;
  Carry carry = Carry::none;
};

// Nothing if it needs too many registers or instructions. No scale changes more than its constants.
std::optional<VectorKernel> compile(const Expression& expression,
                                    const KernelOptions& options = {});

}  // namespace systole
