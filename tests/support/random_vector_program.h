#pragma once

#include "mapper/isa/program.h"
#include "tests/support/random_case.h"

namespace systole {

struct VectorCase {
  Program program;
  Operands operands;
  Int vector_outputs = 0;  // the first ones; any others are the array's
};

constexpr Int kLeastVectorScratchpad = 4096;

// A valid program of random kernels and vector commands, with loads beside them and often the array
// too, on numbers that include every special kind. It stores each tile that it has written.
VectorCase random_vector_program(RandomCase& random, const Hardware& hardware);

}  // namespace systole
