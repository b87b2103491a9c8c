#pragma once

#include "mapper/isa/vector.h"
#include "tests/support/random_case.h"

namespace systole {

// A kernel, and what each command that runs it must keep to.
struct RandomKernel {
  Kernel kernel;
  VectorCommand pattern;  // has `across`, the sections, and each stream's format and `broadcast`
  std::array<bool, kStreams> written{};
};

RandomKernel random_kernel(RandomCase& random, Format array_format);

// The bits of an fp32: mostly an ordinary one, but also ties, limits, subnormals and NaNs.
std::uint32_t random_float(RandomCase& random);

}  // namespace systole
