#pragma once

#include "mapper/isa/program.h"
#include "mapper/lower/mapping.h"
#include "mapper/lower/placed_layer.h"

namespace systole {

// The program of a mapping that suits the layer.
Program emit(const PlacedLayer& layer, const Mapping& mapping, const Hardware& hardware,
             const Finish& finish);

}  // namespace systole
