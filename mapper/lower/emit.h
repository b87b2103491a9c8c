#pragma once

#include "mapper/isa/program.h"
#include "mapper/lower/mapping.h"
#include "mapper/workload/convolution.h"

namespace systole {

// The program of a mapping that suits the layer.
Program emit(const Convolution& conv, const Mapping& mapping, Format format, const Finish& finish);

}  // namespace systole
