#pragma once

#include <vector>

#include "mapper/hardware/hardware.h"
#include "mapper/workload/error.h"

// What the rules for the different commands have in common.
namespace systole::checks {

constexpr Int kMaxIndex = Int{1} << 30;  // address generators are 32 bits wide

inline void require_within(std::string_view what, double value, Int min, Int max) {
  if (value < min || value > max) {
    throw InputError("{} is {}, and must be from {} to {}", what, value, min, max);
  }
}

inline void require_address(std::string_view what, Int address, Int alignment) {
  require_within(what, address, 0, kMaxScratchpadBytes);
  if (address % alignment != 0) throw InputError("{} is no multiple of {}", what, alignment);
}

inline void require_zero_point(std::string_view what, Int zero) {
  require_within(what, zero, -1 - max_integer(Format::int8), max_integer(Format::int8));
}

// Of what lies in the scratchpad.
inline void require_tile_format(Format format, Format array_format) {
  if (bytes_of(format) == kSumBytes || format == array_format) return;
  throw InputError("its format is {}, and must be int32, fp32 or the array's", name_of(format));
}

// Calls check(index) for each index, and says in any error which it was.
template <typename Check>
void check_each(std::string_view name, Int count, Check check) {
  for (Int index = 0; index < count; ++index) {
    try {
      check(index);
    } catch (const InputError& error) {
      throw InputError("{} {}: {}", name, index, error.what());
    }
  }
}

// Different indices must lie at different places: each pitch passes all that the lesser ones reach.
inline bool are_distinct(std::vector<std::pair<Int, Int>> pitches_and_extents) {
  std::ranges::sort(pitches_and_extents);
  Int reach = 1;
  for (const auto& [pitch, extent] : pitches_and_extents) {
    if (extent <= 1) continue;
    if (pitch < reach) return false;
    reach += (extent - 1) * pitch;
  }
  return true;
}

}  // namespace systole::checks
