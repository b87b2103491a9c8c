#pragma once

#include "mapper/workload/layer.h"

namespace systole {

// The numbers that the host brings to a run: inputs, constants and what follows from those, and
// stand-ins for what no one gave.
class HostNumbers {
 public:
  // Keeps a reference. Generated numbers are multiples of `step`, unless that is 0.
  HostNumbers(const Workload& workload, std::uint64_t seed, double step);

  // Of a node that is offline, an Input or Unknown.
  Numbers operator()(NodeId id) const;

  // A node with generated numbers that this one is or follows from, if there is one.
  std::optional<NodeId> generated_before(NodeId id) const { return generated_[id]; }
  // Why that node has no true numbers.
  std::string why_generated(NodeId id) const;

 private:
  Numbers of_source(NodeId id) const;

  const Workload& workload_;
  std::uint64_t seed_;
  double step_;
  std::vector<std::optional<NodeId>> generated_;
  std::vector<Int> terms_;  // for what becomes a layer's weights, its longest sum; else 0
};

}  // namespace systole
