#pragma once

#include "mapper/cost/array_cost.h"
#include "mapper/isa/program.h"

// The rules of docs/timing.md.
namespace systole {

// A compute command as the array sees it, with the elements of each matrix that are not padding.
struct Product {
  Int m, k, n;
  Int real_inputs, real_weights, real_outputs;
};

// The array's work in one step.
class OldWork {
 public:
  explicit OldWork(const ArrayConfig& array) : array_(array) {}

  void add(const Product& product, Int times = 1);
  // Adds `times` such steps to the counters, all but `cycles`, and returns the cycles of one.
  Int count(Counters& counters, Int times = 1) const;

 private:
  const ArrayConfig& array_;
  Int passes_ = 0, beats_ = 0, macs_ = 0, input_reads_ = 0, weight_reads_ = 0, sums_ = 0;
};

// What a transfer moves on the bus, for elements of `width` bytes.
Int bus_bytes(const Transfer& transfer, Int width, const DramConfig& dram);

// Adds `times` such transfers to the counters, all but `cycles`, and returns the cycles of one.
Int count_transfer(const Transfer& transfer, Int width, const DramConfig& dram, Counters& counters,
                   Int times = 1);

// A step, from the cycles of its computes and of its transfers.
inline Int step_cycles(Int array_cycles, Int transfer_cycles, Int latency) {
  return std::max(array_cycles, transfer_cycles > 0 ? count_sum(transfer_cycles, latency) : 0);
}

}  // namespace systole
