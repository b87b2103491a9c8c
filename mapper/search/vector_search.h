#pragma once

#include "mapper/lower/vector/vector_pass.h"
#include "mapper/search/search.h"

namespace systole {

// Chooses a tile for each part, and costs the pass exactly. Throws InputError if the scratchpad
// cannot hold one element of each tensor.
MappedLayer map_vector_pass(const VectorPass& pass, const Hardware& hardware);

}  // namespace systole
