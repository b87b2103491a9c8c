#pragma once

#include <set>

#include "mapper/hardware/hardware.h"
#include "mapper/workload/coding.h"
#include "mapper/workload/layer.h"

namespace systole {

// What a node is to the passes.
struct Role {
  bool offline = false;
  bool needed = false;  // by an output
  bool stored = false;  // it lies in DRAM; else the pass that reads it computes it on the way
  // The Product or Reduce that its pass starts from, which reaches it element for element.
  std::optional<NodeId> anchor{};
  bool feeds_layer = false;
  bool is_read = false;  // by another node
  Coding coding{};       // if it is stored by itself
};

// Stores the nodes in `cuts`, and as few others as the machine allows. `unit` is the plan's.
std::vector<Role> roles_of(const Workload& workload, const Hardware& hardware,
                           const std::set<NodeId>& cuts, double unit);

// The coding in the array's format of numbers that are not whole, or too large.
Coding narrow_coding(const Graph& graph, Format format, double unit);

// See Plan::unit. It is 1 unless all of a list's numbers are generated and some go through
// functions, which need numbers near 1 to give more than 0 and their limits.
double unit_of(const Workload& workload, Format format);

}  // namespace systole
