#pragma once

#include "mapper/hardware/geometry.h"
#include "mapper/hardware/latencies.h"
#include "mapper/isa/compute.h"
#include "mapper/isa/counters.h"
#include "mapper/isa/sharing.h"

// The array's timing rules.
namespace systole {

// How the array takes one dimension of a product. Over the three dimensions, the blocks multiply
// to the passes, and the beats to the compute cycles.
struct Fold {
  Int blocks = 0;
  Int beats = 0;
};

inline Fold fold(const ArrayConfig& array, Dimension dimension, Int size) {
  if (size == 0) return {};
  const Placement place = placement(array.dataflow);
  if (dimension == place.time) return {1, array.overlap ? std::max(size, array.rows) : size};
  const Int side = dimension == place.rows ? array.rows : array.cols;
  const Int blocks = (size + side - 1) / side;
  return {blocks, blocks};
}

// The cycles of one fill and drain.
inline Int fill_drain(const ArrayConfig& array) {
  return 2 * array.rows + array.cols + array.mac_latency - (array.dataflow == Dataflow::os ? 2 : 1);
}

// What a step with computes pays once, mostly to find the addresses of its first pass.
inline Int start_up(const ArrayConfig& array) { return array.rows + kArrayCycles; }

// The elements of a product's matrices that are not padding, for one repeat.
struct RealElements {
  Int inputs, weights, outputs;
};
RealElements real_elements(const Compute& product);

// The array's work in one step.
class ArrayWork {
 public:
  // Keeps references.
  ArrayWork(const ArrayConfig& array, const Geometry& geometry, Sharing sharing)
      : array_(array), geometry_(geometry), sharing_(sharing) {}

  void add(const Compute& product, RealElements real, Int times = 1);
  // Adds `times` such steps to the counters, all but `cycles`, and returns the cycles of one.
  Int count(Counters& counters, Int times = 1) const;
  // Whether any line had two addresses in one lane.
  bool met_conflicts() const { return met_conflicts_; }
  Int listed_addresses() const { return listed_addresses_; }  // to find that out

 private:
  const ArrayConfig& array_;
  const Geometry& geometry_;
  Sharing sharing_;
  Int passes_ = 0, beats_ = 0, waits_ = 0, macs_ = 0;
  Int input_reads_ = 0, weight_reads_ = 0, sums_ = 0;
  bool met_conflicts_ = false;
  Int listed_addresses_ = 0;
};

}  // namespace systole
