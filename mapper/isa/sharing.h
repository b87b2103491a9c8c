#pragma once

namespace systole {

// Which ports of the scratchpad take turns, because they use the same banks. It holds for a whole
// program.
struct Sharing {
  bool operands = false;  // the column feeder with the row feeder
  bool sums = false;      // the accumulators with the feeders
  bool dma = false;       // the DMA with all three
  bool one_port = false;  // a sum's write with its read, in a bank that has no second port

  Sharing operator|(Sharing other) const {
    return {operands || other.operands, sums || other.sums, dma || other.dma,
            one_port || other.one_port};
  }
  bool operator==(const Sharing&) const = default;
};

}  // namespace systole
