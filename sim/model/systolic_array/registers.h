#pragma once

#include <bit>
#include <boost/align/aligned_allocator.hpp>
#include <vector>

#include "sim/model/systolic_array/mac.h"

namespace systole {

// Lines of registers, whose numbers wrap around. Numbered by cycle, they are a shift register in
// which nothing has to move.
class Registers {
 public:
  Registers(Int lines, Int width, Word initial = 0)
      : mask_(static_cast<Int>(std::bit_ceil<std::uint64_t>(lines)) - 1),
        stride_(round_up(width, kMacLanes)),
        words_((mask_ + 1) * stride_, initial) {}

  Word* operator[](Int line) { return words_.data() + (line & mask_) * stride_; }
  RowLines by_row(Int first = 0, Int step = 1) {
    return {words_.data(), stride_, first, step, mask_};
  }

 private:
  Int mask_;
  Int stride_;
  std::vector<Word, boost::alignment::aligned_allocator<Word, kMacLanes * sizeof(Word)>> words_;
};

// The operands that travel along the rows, with their skew. Each row keeps its history newest
// first and twice over, so that the registers of its PEs are always consecutive.
class RowPipeline {
 public:
  RowPipeline(Int rows, Int cols, Word initial)
      : rows_(rows),
        period_(static_cast<Int>(std::bit_ceil<std::uint64_t>(rows + round_up(cols, kMacLanes)))),
        // The padding keeps the rows out of each other's cache sets.
        history_(rows, 2 * period_ + kMacLanes, initial) {}

  void enter(Int cycle, const Word* operands) {
    const Int at = place(cycle);
    for (Int r = 0; r < rows_; ++r) history_[r][at] = history_[r][at + period_] = operands[r];
  }
  // Each row is a cycle behind the one above.
  RowLines in(Int cycle) {
    RowLines lines = history_.by_row();
    lines.words += place(cycle - 1);
    lines.stride += 1;
    return lines;
  }

 private:
  Int place(Int cycle) const { return -cycle & (period_ - 1); }

  Int rows_;
  Int period_;
  Registers history_;
};

// The operands that travel down the columns, with their skew.
class ColumnPipeline {
 public:
  ColumnPipeline(Int rows, Int cols, Word initial)
      : cols_(cols), top_row_(rows + cols, cols, initial) {}

  void enter(Int cycle, const Word* operands) {
    for (Int c = 0; c < cols_; ++c) top_row_[cycle + 1 + c][c] = operands[c];
  }
  RowLines in(Int cycle) { return top_row_.by_row(cycle, -1); }

 private:
  Int cols_;
  Registers top_row_;  // by cycle
};

}  // namespace systole
