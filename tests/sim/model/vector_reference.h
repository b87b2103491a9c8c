#pragma once

#include "tests/support/random_vector_program.h"

namespace systole {

// The outputs of a program's vector commands, found one lane at a time from the words of
// mapper/isa/vector.h. Each transfer must be one run, and computes are left out.
std::vector<std::uint32_t> vector_reference(const VectorCase& given, Int lanes);

}  // namespace systole
