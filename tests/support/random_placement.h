#pragma once

#include "mapper/lower/placed_layer.h"
#include "tests/support/random_case.h"

namespace systole {

// A layer as a network may place it: its tensors with gaps or in another order, and perhaps an
// epilogue.
PlacedLayer random_placement(RandomCase& random, const Convolution& conv, const Hardware& hardware);

}  // namespace systole
