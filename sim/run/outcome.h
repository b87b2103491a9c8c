#pragma once

#include "sim/run/results.h"

namespace systole {

// The hardware as a layer uses it: some ops fix their own output format.
Hardware hardware_for(const Layer& layer, Hardware hardware);

// Likewise for a pass that stores its outputs so.
Hardware hardware_for(const Finish& finish, Hardware hardware);

// The figures that follow from the counters of a mapped layer, or of any pass.
Outcome outcome_of(MappedLayer mapped, const PlacedLayer& layer, const Hardware& hardware);
Outcome outcome_of(MappedLayer mapped, const Pass& pass, const Hardware& hardware);

}  // namespace systole
