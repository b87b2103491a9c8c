#pragma once

#include <vector>

#include "mapper/isa/transfer.h"
#include "mapper/workload/operands.h"
#include "sim/model/scratchpad.h"

namespace systole {

// Turns sums into outputs on their way to DRAM.
class OutputStage {
 public:
  explicit OutputStage(const Finish& finish) : finish_(finish) {}

  // A store's elements in the output format. They last until the next call.
  const std::byte* finish(Scratchpad& scratchpad, const Transfer& store);

  // The outputs so far that were too large for the format.
  Int saturated() const { return saturated_; }

 private:
  void finish_values(std::span<std::int32_t> sums);
  void finish_values(std::span<float> sums);
  template <typename T>
  void finish_as(Scratchpad& scratchpad, const Transfer& store);

  Finish finish_;
  std::vector<std::byte> outputs_;
  Int saturated_ = 0;
};

}  // namespace systole
