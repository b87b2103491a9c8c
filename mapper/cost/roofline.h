#pragma once

#include <string_view>

#include "mapper/hardware/hardware.h"
#include "mapper/isa/counters.h"
#include "mapper/lower/placed_layer.h"
#include "mapper/lower/vector/vector_pass.h"

namespace systole {

// What no mapping of a pass can beat.
class Roofline {
 public:
  Roofline(const PlacedLayer& layer, const Hardware& hardware);
  Roofline(const VectorPass& pass, const Hardware& hardware);

  Int useful_macs() const { return useful_macs_; }
  Int cycles() const { return std::max(array_cycles_, dram_cycles_); }

  // The largest cause of the gap between a run's cycles and the bound, in a few words.
  std::string_view limit(const Counters& counters) const;

 private:
  const Hardware& hardware_;
  Int useful_macs_ = 0;
  Int array_cycles_ = 0;
  Int dram_cycles_;
};

}  // namespace systole
