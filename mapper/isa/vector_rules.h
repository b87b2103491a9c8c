#pragma once

#include "mapper/isa/stream_use.h"

// These throw InputError unless the vector unit's commands keep to the rules of vector.h.
namespace systole {

void require_well_formed(const Instruction& instruction);
// The kernel's instructions are well formed.
void require_well_formed(const VectorCommand& command, const Kernel& kernel, Format array_format,
                         Int lanes);
// No piece of a well-formed command, whose uses lie in the scratchpad, reads or writes what another
// writes.
void require_independent_pieces(const VectorCommand& command, const StreamUses& uses, Int lanes);

}  // namespace systole
