#pragma once

#include <deque>

#include "sim/model/systolic_array/registers.h"

namespace systole {

// The register-level model of rtl/systolic_array.sv. It is the same at the ports in every cycle,
// though it keeps the multiplier's extra stages behind the grid and not in each PE.
class SystolicArray final : public Array {
 public:
  explicit SystolicArray(const ArrayConfig& config);

  const ArrayOutputs& tick(const ArrayInputs& inputs, Moment moment) override;

 private:
  void show_outputs();
  void multiply_and_add();
  void pass_sums_down();
  void swap_operands(Int diagonal);
  void swap_sums(Int diagonal);
  void take_inputs(const ArrayInputs& inputs);
  const Word* widened(const OperandPort& port);

  // The rows in which a diagonal has a PE.
  Range rows_on(Int diagonal) const {
    return Range{diagonal - cols_ + 1, diagonal + 1} & Range{0, rows_};
  }
  // The cycle in which a sum that column `col` finishes now is on the port.
  Int deskewed(Int col) const { return cycle_ + mac_latency_ + cols_ - 1 - col; }

  Int rows_, cols_, mac_latency_;
  Format format_;
  bool sums_stay_;
  Word no_operand_;

  Int cycle_ = 0;
  RowPipeline row_operands_;
  ColumnPipeline col_operands_;
  std::deque<Int> tokens_;  // for each swap token, the r + c of the PEs that hold it
  Registers stationary_;    // by row; unused if sums stay
  Registers spare_;         // by row
  Registers sums_;          // by row if they stay, or else by the cycle in which they were in row 0
  Registers deskew_;        // by cycle, with the drain chains
  Registers sum_valid_;     // by cycle

  std::vector<std::int32_t> integers_;
  std::vector<float> floats_;
  std::vector<Word> words_;
  ArrayOutputs outputs_;
};

}  // namespace systole
