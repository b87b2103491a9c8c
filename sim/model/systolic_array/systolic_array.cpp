#include "sim/model/systolic_array/systolic_array.h"

#include <utility>

namespace systole {

SystolicArray::SystolicArray(const ArrayConfig& config)
    : rows_(config.rows),
      cols_(config.cols),
      mac_latency_(config.mac_latency),
      format_(config.format),
      sums_stay_(config.dataflow == Dataflow::os),
      no_operand_(is_integer(format_) ? 0 : kNoFloat),
      row_operands_(rows_, cols_, no_operand_),
      col_operands_(rows_, cols_, no_operand_),
      stationary_(sums_stay_ ? 0 : rows_, cols_, no_operand_),
      spare_(rows_, cols_),
      sums_(rows_, cols_),
      deskew_(rows_ + cols_ + mac_latency_, cols_),
      sum_valid_(2 * rows_ + cols_ + mac_latency_, 1),
      integers_(std::max(rows_, cols_)),
      floats_(integers_.size()),
      words_(integers_.size()),
      outputs_(config) {}

const ArrayOutputs& SystolicArray::tick(const ArrayInputs& inputs, Moment /*moment*/) {
  show_outputs();
  multiply_and_add();
  if (!sums_stay_) pass_sums_down();
  for (Int& diagonal : tokens_) sums_stay_ ? swap_sums(diagonal++) : swap_operands(diagonal++);
  if (!tokens_.empty() && rows_on(tokens_.front()).empty()) tokens_.pop_front();
  take_inputs(inputs);
  ++cycle_;
  return outputs_;
}

void SystolicArray::show_outputs() {
  const auto valid = static_cast<std::uint8_t>(std::exchange(*sum_valid_[cycle_], 0));
  std::ranges::fill(outputs_.valid, valid);
  if (valid) std::copy_n(deskew_[cycle_], cols_, outputs_.sums.begin());
}

void SystolicArray::multiply_and_add() {
  const MacGrid grid{row_operands_.in(cycle_),
                     sums_stay_ ? col_operands_.in(cycle_) : stationary_.by_row(),
                     sums_stay_ ? sums_.by_row() : sums_.by_row(cycle_, -1), rows_, cols_};
  is_integer(format_) ? integer_macs(grid) : float_macs(grid);
}

void SystolicArray::pass_sums_down() {
  const Word* bottom = sums_[cycle_ - (rows_ - 1)];
  for (Int c = 0; c < cols_; ++c) deskew_[deskewed(c)][c] = bottom[c];
  std::fill_n(sums_[cycle_ + 1], cols_, 0);
}

void SystolicArray::swap_operands(Int diagonal) {
  if (const Int c = diagonal; c < cols_) {  // the token is at the top of this column
    for (Int r = 0; r < rows_; ++r) spare_[r][c] = col_operands_.in(cycle_)[r][c];
  }
  const Range rows = rows_on(diagonal);
  for (Int r = rows.begin; r < rows.end; ++r)
    stationary_[r][diagonal - r] = spare_[r][diagonal - r];
}

void SystolicArray::swap_sums(Int diagonal) {
  const Range rows = rows_on(diagonal);
  for (Int r = rows.begin; r < rows.end; ++r) {
    spare_[r][diagonal - r] = std::exchange(sums_[r][diagonal - r], 0);
  }
  if (const Int c = diagonal - (rows_ - 1); c >= 0) {  // the token is at the bottom of this column
    for (Int i = 0; i < rows_; ++i) deskew_[deskewed(c) + i][c] = spare_[rows_ - 1 - i][c];
  }
}

void SystolicArray::take_inputs(const ArrayInputs& inputs) {
  row_operands_.enter(cycle_, widened(inputs.rows));
  col_operands_.enter(cycle_, widened(inputs.cols));
  if (inputs.swap) tokens_.push_back(0);

  // Valid bits take the way of the sums: down a column, and through its deskew.
  const Int lines = sums_stay_ ? inputs.swap * rows_ : inputs.beat;
  for (Int i = 0; i < lines; ++i) *sum_valid_[rows_ + deskewed(0) + i] = 1;
}

const Word* SystolicArray::widened(const OperandPort& port) {
  const std::size_t lanes = port.valid.size();
  const std::uint8_t* valid = port.valid.data();
  Word* words = words_.data();
  if (is_integer(format_)) {
    const std::span values(integers_.data(), lanes);
    decode(port.elements.data(), format_, values);
    const std::int32_t zero = port.zero;
    for (std::size_t i = 0; i < lanes; ++i) words[i] = (values[i] - zero) & -Word{valid[i]};
  } else {
    const std::span values(floats_.data(), lanes);
    decode(port.elements.data(), format_, values);
    for (std::size_t i = 0; i < lanes; ++i) {
      const auto bits = std::bit_cast<Word>(values[i]);
      words[i] = (bits - (bits == kNoFloat)) | (valid[i] - 1);  // still NaN, if it was that one
    }
  }
  return words;
}

}  // namespace systole
