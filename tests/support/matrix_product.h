#pragma once

#include <vector>

#include "mapper/isa/image.h"

namespace systole {

// A hand-written program for an M x K by K x N product with memory out of the way: a step of two
// one-cycle loads, the rounds, and a one-cycle store of the sums as they are.
struct MatrixProduct {
  static constexpr Int kLoadCycles = 2;
  static constexpr Int kStoreCycles = 1;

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
