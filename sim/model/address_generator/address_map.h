#pragma once

#include <cstdint>
#include <vector>

#include "sim/model/address_generator/tile_walk.h"

namespace systole {

// Where the elements of one of a compute command's three matrices lie in their tile, in any
// repeat.
//
// A line is one position of M, or a run of channels of K, or a run of filters of N. A row line and
// a column line meet in real elements if their tags are equal and the sum of their coordinates is
// inside the tile. The first of those elements lies at the sum of their offsets.
struct AddressMap {
  struct Line {
    PerAxis<std::int32_t> coordinates{};
    Int tag = 0;     // input: the remainders by the divisors; weights: the group
    Int offset = 0;  // elements
  };
  struct Side {
    std::vector<Line> lines;
    Int run = 1;     // indices in a line
    Int stride = 1;  // elements between them

    // The line of a single index.
    Line at(Int index) const {
      Line line = lines[index / run];
      line.offset += index % run * stride;
      return line;
    }
  };

  Side rows, cols;
  PerAxis<std::uint32_t> extents{};

  bool is_real(const Line& row, const Line& col) const {
    bool real = row.tag == col.tag;
    for (int axis = 0; axis < kAxes; ++axis) {
      real &=
          static_cast<std::uint32_t>(row.coordinates[axis] + col.coordinates[axis]) < extents[axis];
    }
    return real;
  }
};

AddressMap address_map(const TileWalk& tile);

}  // namespace systole
