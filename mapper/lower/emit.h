#pragma once

#include "mapper/isa/program.h"
#include "mapper/lower/mapping.h"
#include "mapper/workload/convolution.h"

namespace systole {

// The program of a mapping that suits the layer.
Program emit(const Convolution& conv, const Mapping& mapping, const Hardware& hardware,
             const Finish& finish);

}  // namespace systole
