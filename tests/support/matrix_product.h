#pragma once

#include <vector>

#include "mapper/isa/image.h"

namespace systole {

// A hand-written program for an M x K by K x N product, on one bank and a DRAM without limits: a
// step of two loads, the rounds, and a store of the sums as they are.
struct MatrixProduct {
  // The operands are zero, and there is one round with `command`.
  MatrixProduct(const ArrayConfig& array, Int m, Int k, Int n);

  void randomize(std::uint64_t seed);
  void set_rounds(const std::vector<std::vector<Compute>>& rounds);
  Image image() const { return assemble(program, hardware, operands); }

  Hardware hardware;
  Operands operands;
  Compute command;
  Program program;
};

}  // namespace systole
