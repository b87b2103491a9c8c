#pragma once

#include "mapper/isa/compute.h"
#include "sim/model/scratchpad.h"

namespace systole {

// How one of a compute's three matrices walks over its tile. Along each axis, an element's index is
// the sum of its row's value and its column's, over the divisor.
struct TileWalk {
  // The values origin + step * i, for i below count.
  struct Walk {
    Int count = 1, origin = 0, step = 0;
  };
  // The loops of the rows or of the columns, outermost first. Pitches count elements.
  struct Side {
    Int groups = 1, group_pitch = 0;
    PerAxis<Walk> walks{};
    Int run = 1, stride = 1;  // channels or filters

    Int size() const;  // stops at kMaxCount
  };

  Int address = 0;  // bytes
  Int width = 1;    // of an element
  Int repeats = 1;
  Side rows, cols;
  Int group_tag = 0;  // 1 if elements between different groups are padding
  PerAxis<Int> extents{}, pitches{}, divisors{1, 1, 1, 1};

  Int address_in(Int repeat) const;
  // The bytes from the first element that is not padding to the last, over all repeats.
  Range footprint() const;
  // Whether all indices and offsets, those of padding too, are within Systole's limits. The
  // functions above and `address_map` need that.
  bool is_within_limits() const;
};

// The pitches are those of a decoded command, in which 0 is 0 and does not stand for a dense tile.
TileWalk tile_walk(const Compute& command, Scratchpad::Port matrix, Int operand_bytes);

struct TileWalks {
  TileWalks(const Compute& command, Int operand_bytes)
      : inputs(tile_walk(command, Scratchpad::Port::inputs, operand_bytes)),
        weights(tile_walk(command, Scratchpad::Port::weights, operand_bytes)),
        sums(tile_walk(command, Scratchpad::Port::sums, operand_bytes)) {}

  TileWalk inputs;   // M x K
  TileWalk weights;  // K x N
  TileWalk sums;     // M x N
};

}  // namespace systole
