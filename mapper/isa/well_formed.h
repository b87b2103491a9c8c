#pragma once

#include "mapper/isa/program.h"

namespace systole {

// These throw InputError unless a program apart from its steps, or a command, makes sense on its
// own, and is small enough that its fields hold it. `width` is the bytes of an operand.
void require_well_formed(const Program& program, const ArrayConfig& array);
void require_well_formed(const Transfer& transfer, const Program& program,
                         const ArrayConfig& array);
void require_well_formed(const Compute& command, Int width);

}  // namespace systole
