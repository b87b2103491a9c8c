#pragma once

#include "mapper/workload/tensor.h"

namespace systole {

// The values that a layer starts from, in the machine's layouts.
struct Operands {
  Tensor input;
  Tensor weight;
  Tensor bias;                   // in the format of sums; empty without one
  std::vector<Tensor> others{};  // one for each of a program's further operands
};

// What becomes of a finished sum, in this order, once it has its bias.
struct Finish {
  bool relu = false;
  int shift = 0;    // integer formats only
  double clip = 0;  // 0: none
  Format format = Format::int32;
  Rounding rounding = Rounding::nearest_even;
};

}  // namespace systole
