#pragma once

#include "mapper/lower/placed_layer.h"
#include "mapper/search/dma_rates.h"

namespace systole {

// The least that a layer's epilogue costs; all 0 without one.
struct EpilogueRates {
  EpilogueRates(const PlacedLayer& layer, const Hardware& hardware, const DmaRates& dma);

  double kernel_cycles = 0, kernel_bytes = 0;  // once
  // For each store.
  double issue = 0, command_bytes = 0, start = 0;
  double small_operands = 0;  // loads that may be of one burst
  double large_operands = 0;  // loads with an element for each output
  // For each output.
  double operand_bytes = 0;
  double twins = 0;  // the large operands that lie just as the output does
  double operations = 0;
  // For each block of lanes.
  double instructions = 0, accesses = 0;
  // Of the small operands that differ by filter, for each. With one, a block ends with its pixel.
  double channel_bytes = 0;
};

}  // namespace systole
