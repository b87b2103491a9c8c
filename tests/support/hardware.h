#pragma once

#include "mapper/hardware/hardware.h"

namespace systole {

// The built-in `asv`, with round numbers for its technology, for tests that read no files.
Hardware asv_hardware();

}  // namespace systole
