#pragma once

#include <vector>

#include "sim/model/address_generator/address_map.h"

namespace systole {

// A compute command, or those of its positions and taps that meet between inserted zeros.
struct DenseProduct {
  AddressMap input, weight, output;
  // Where each chain of K starts, and where the last one ends. The array sums a chain from zero.
  std::vector<Int> chains;

  Int m() const { return std::ssize(input.rows.lines); }
  Int k() const { return chains.back(); }
  Int n() const { return std::ssize(weight.cols.lines) * weight.cols.run; }
};

// `chain` is the length of the array's chains along the command's own K.
DenseProduct whole_product(const TileWalks& tiles, Int chain);

// Each position and each tap of a whole product is in one of these. Positions change their order.
std::vector<DenseProduct> phases_of(const DenseProduct& whole, Int chain);

}  // namespace systole
