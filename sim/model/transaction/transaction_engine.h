#pragma once

#include "sim/model/system.h"

namespace systole {

// The core that does whole commands at a time, with a SIMD kernel.
ArrayFactory transaction_engine();

}  // namespace systole
