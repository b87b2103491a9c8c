#pragma once

#include "mapper/workload/format.h"

namespace systole {

// value / 2 ^ shift, for a shift from 0 to 31.
constexpr std::int32_t shifted(std::int32_t value, int shift, Rounding rounding) {
  const std::int32_t whole = value >> shift;
  const std::uint32_t mask = (std::uint32_t{1} << shift) - 1, rest = value & mask;
  const std::uint32_t carry_in =
      rounding == Rounding::toward_zero ? (value >> 31) & mask : mask / 2 + (whole & mask & 1);
  return whole + static_cast<std::int32_t>((rest + carry_in) >> shift);
}

}  // namespace systole
