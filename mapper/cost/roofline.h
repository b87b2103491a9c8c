#pragma once

#include <string_view>

#include "mapper/hardware/hardware.h"
#include "mapper/isa/counters.h"
#include "mapper/workload/convolution.h"

namespace systole {

// What no mapping of a layer can beat.
class Roofline {
 public:
  Roofline(const Convolution& conv, const Hardware& hardware);

  Int useful_macs() const { return useful_macs_; }
  Int cycles() const { return std::max(array_cycles_, dram_cycles_); }

  // The largest cause of the gap between a run's cycles and the bound, in a few words.
  std::string_view limit(const Counters& counters) const;

 private:
  const Hardware& hardware_;
  Int useful_macs_;
  Int array_cycles_;
  Int dram_cycles_;
};

}  // namespace systole
