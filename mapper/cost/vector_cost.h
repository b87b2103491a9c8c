#pragma once

#include "mapper/hardware/geometry.h"
#include "mapper/isa/counters.h"
#include "mapper/isa/vector.h"

// The vector unit's timing rules.
namespace systole {

// A vector command followed by loads takes
//   issue + max(the loads' cycles, cycles + the loads' accesses)
// and whatever else follows waits for it, as does the end of its step.
struct VectorCost {
  Int issue = 0;          // cycles for which it holds up the DMA
  Int cycles = 0;         // from then on, with the scratchpad's port to itself
  Int accesses = 0;       // the cycles in which it uses that port
  Int command_bytes = 0;  // in its step's block; each kMoveBytes take a place in the queue
};

VectorCost vector_cost(const VectorCommand& command, const Kernel& kernel,
                       const Geometry& geometry);
// Loading a kernel holds up the DMA for `issue`, and uses neither the unit nor the port.
VectorCost kernel_cost(const Kernel& kernel);

// Adds `times` such commands to the vector unit's counters.
void count_vector(const VectorCommand& command, const Kernel& kernel, const Geometry& geometry,
                  Counters& counters, Int times = 1);

}  // namespace systole
