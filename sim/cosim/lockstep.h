#pragma once

#include <memory>
#include <string>

#include "sim/model/systolic_array/systolic_array.h"

namespace systole {

// Gives the same inputs to the C++ array and to the one under test, and throws CheckError in the
// first cycle in which their outputs differ. Sums count only while valid, and NaNs are all equal.
class Lockstep final : public Array {
 public:
  Lockstep(const ArrayConfig& config, std::unique_ptr<Array> tested);

  const ArrayOutputs& tick(const ArrayInputs& inputs, Moment moment) override;
  void pause() override { tested_->pause(); }

 private:
  // The most cycles by which right sums may be off, for the fault to count as one of timing.
  static constexpr Int kMaxSlip = 4;

  bool same(Word expected, Word actual) const;
  std::string text_of(Word sum) const;
  [[noreturn]] void fail(Int col, const ArrayOutputs& expected, const ArrayOutputs& actual,
                         Moment moment);
  std::string await_valid(Int col, Moment moment);
  Int slip(Int col, Word expected, Word actual, Moment moment);

  ArrayConfig config_;
  SystolicArray model_;
  std::unique_ptr<Array> tested_;
  Registers history_;  // the tested array's sums, by tick
  Int ticks_ = 0;
  Int valid_lines_ = 0;
};

}  // namespace systole
