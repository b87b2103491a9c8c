#pragma once

#include <vector>

#include "mapper/hardware/geometry.h"
#include "sim/model/address_generator/route.h"

namespace systole {

// Finds the turns that a port's lines take: the distinct addresses in their busiest lane.
class Turns {
 public:
  Turns(const Route& route, const Geometry& geometry)
      : lanes_(route.matrix() == Scratchpad::Port::sums ? geometry.row_words : geometry.lanes) {}

  // For a block of the indices that lie across the port.
  Int of(const AddressMap::Side& across, Range block);

 private:
  Int busiest_lane();

  Int lanes_;
  std::vector<Int> offsets_;  // from that of the block's first index
  std::vector<Int> last_offsets_, uses_;
  Int last_turns_ = 1;
};

}  // namespace systole
