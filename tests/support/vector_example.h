#pragma once

#include "mapper/isa/program.h"
#include "tests/support/hardware.h"

namespace systole {

// y = 2 x + 1 on 5 rows of 20 numbers, from the tile at 0 to that at kResult, in one step that
// tests change at will.
struct VectorExample {
  static constexpr Int kElements = 100, kResult = 1024;

  VectorExample();

  VectorCommand& command() { return step.vectors[0]; }
  Transfer load(Int address) const;  // of all of x
  Program program() const;
  Operands operands() const;  // x counts up from 0

  Hardware hardware = asv_hardware();
  Program base;  // all but the steps
  std::vector<Step> earlier;
  Step step;
};

}  // namespace systole
