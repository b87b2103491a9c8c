#pragma once

#include "mapper/isa/program.h"

namespace systole {

// These throw InputError unless a command makes sense on its own, and is small enough that its
// fields hold it. `width` is the bytes of an element of the tensor, or of an operand.
void require_well_formed(const Transfer& transfer, const Program& program, Int width);
void require_well_formed(const Compute& command, Int width);

}  // namespace systole
