#pragma once

#include <array>

#include "mapper/isa/move.h"
#include "sim/model/scratchpad.h"

namespace systole {

// Turns a store's sums into outputs on their way to DRAM, a batch at a time.
class OutputStage {
 public:
  // Counts the outputs that are too large for their format in `saturated`.
  OutputStage(Scratchpad& scratchpad, Int& saturated)
      : scratchpad_(scratchpad), saturated_(saturated) {}

  // The store stays in place until its last batch is finished.
  void begin(const Move& store);
  Int room() const { return kBatch - taken_; }
  void take(Int address, Int sums);
  // Empties the batch, and returns its outputs. They last until the next call.
  std::byte* finish();

 private:
  static constexpr Int kBatch = 2048;

  template <typename T>
  void finish_as(std::span<T> sums);
  void finish_values(std::span<std::int32_t> sums);
  void finish_values(std::span<float> sums);

  Scratchpad& scratchpad_;
  Int& saturated_;
  const Move* store_ = nullptr;
  Int next_bias_ = 0;
  Int taken_ = 0;
  alignas(kSumBytes) std::array<std::byte, kBatch * kSumBytes> sums_{}, outputs_{};
};

}  // namespace systole
