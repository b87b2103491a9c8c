#pragma once

#include "mapper/hardware/geometry.h"
#include "mapper/isa/counters.h"
#include "mapper/isa/move.h"

namespace systole {

// The DMA's timing rules.
class DmaCost {
 public:
  struct Cost {
    Int cycles = 0;
    Int accesses = 0;  // the cycles in which it uses the scratchpad
    Int dram_bytes = 0;
  };

  // Keeps a reference.
  explicit DmaCost(const Hardware& hardware) : dram_(hardware.dram), geometry_(hardware) {}

  Cost operator()(const Move& move) const;
  Cost fetch(Int bytes) const;  // of a block, which starts at a multiple of dram_period()

  // What any move pays before its first byte.
  Int overhead(Cargo cargo) const;
  // The bytes of DRAM that the output stage makes in an access.
  Int output_unit(Format format) const {
    return std::min(geometry_.bus_bytes, geometry_.output_lanes * bytes_of(format));
  }

 private:
  const DramConfig& dram_;
  Geometry geometry_;
};

// Adds `times` such moves to the counters, all but `cycles`.
void count_move(const Move& move, const DmaCost::Cost& cost, Counters& counters, Int times = 1);

}  // namespace systole
