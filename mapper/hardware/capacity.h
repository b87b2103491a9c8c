#pragma once

#include <string>

#include "mapper/hardware/hardware.h"

namespace systole {

enum class Buffering { single, twofold };
constexpr auto names(Buffering) { return name_list("single", "double"); }

// Scratchpad bytes for each tensor's largest tile.
template <typename T>
struct Footprint {
  T input = 0, weight = 0, bias = 0, output = 0;

  T total() const { return input + weight + bias + output; }
  // Grows to hold another round's tiles too.
  void cover(const Footprint& other) {
    *this = {std::max(input, other.input), std::max(weight, other.weight),
             std::max(bias, other.bias), std::max(output, other.output)};
  }
};

// The bytes that a round may use.
struct Capacity {
  Capacity(const ScratchpadConfig& scratchpad, Buffering buffering);

  template <typename T>
  bool holds(const Footprint<T>& need) const {
    return need.total() <= total && need.input <= input && need.weight + need.bias <= weight &&
           need.output <= output;
  }
  // "needs 9 bytes, and there are 8", for the first limit that is passed.
  std::string shortfall(const Footprint<Int>& need) const;

  Int total, input, weight, output;
};

}  // namespace systole
