#include "sim/model/address_generator/pass.h"

namespace systole {

std::optional<ArrayPass> PassReader::next() {
  if (commands_.empty()) return std::nullopt;

  const Compute& command = commands_.front();
  const Placement on = placement(config_.dataflow);
  const Int rows = command.size(on.rows);
  const Int cols = command.size(on.cols);
  const Int time = command.size(on.time);
  ArrayPass pass{&command, repeat_, {}, config_.overlap ? std::max(time, config_.rows) : time};
  pass.range(on.rows) = {row_, std::min(row_ + config_.rows, rows)};
  pass.range(on.cols) = {col_, std::min(col_ + config_.cols, cols)};
  pass.range(on.time) = {0, time};

  row_ = pass.range(on.rows).end % rows;
  if (row_ == 0) col_ = pass.range(on.cols).end % cols;
  if (row_ + col_ == 0) repeat_ = (repeat_ + 1) % command.repeats;
  if (row_ + col_ + repeat_ == 0) commands_ = commands_.subspan(1);
  return pass;
}

}  // namespace systole
