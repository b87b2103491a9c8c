#pragma once

#include "mapper/hardware/geometry.h"
#include "mapper/isa/compute.h"

namespace systole {

// The three matrices of a product, in the order of the Dimension that each lacks.
enum class Matrix { weights, outputs, inputs };

// The turns beyond the first that a line of a matrix takes, summed over the blocks of the dimension
// that lies across its port. A line takes a turn for each distinct address in its busiest lane.
// `listed` grows by the addresses that had to be looked at one by one.
Int extra_turns(const Compute& command, Matrix matrix, const ArrayConfig& array,
                const Geometry& geometry, Int& listed);

}  // namespace systole
