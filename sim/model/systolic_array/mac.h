#pragma once

#include "sim/model/systolic_array/array.h"

namespace systole {

// Rows of registers are padded to whole vectors of this many words.
constexpr Int kMacLanes = 16;

// In the grid an operand is widened to a word, and one value stands for "not valid": zero for
// integers, where that comes to the same, and for floats this NaN, which no valid one may be.
constexpr Word kNoFloat = 0xFFFF'FFFF;

// A line of registers for each row of PEs.
struct RowLines {
  Word* words;
  Int stride;
  Int first, step, mask;  // row r has the line first + step * r, which wraps around

  Word* operator[](Int row) const { return words + ((first + step * row) & mask) * stride; }
};

struct MacGrid {
  RowLines a, b, sums;
  Int rows, cols;
};

// sums[r][c] += a[r][c] * b[r][c], unless an operand is not valid. Floats round once.
void integer_macs(const MacGrid& grid);
void float_macs(const MacGrid& grid);

}  // namespace systole
