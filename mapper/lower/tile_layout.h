#pragma once

#include "mapper/hardware/geometry.h"
#include "mapper/lower/schedule.h"

namespace systole {

// What a round's commands depend on, apart from where its tiles lie.
struct RoundShape {
  Int groups = 1;
  Int channels = 1;
  PerAxis<const TileShape*> pixels{};
  SubKernel reader{};  // see Schedule::reader
};

// One tile in the scratchpad, in elements.
struct TileLayout {
  Pitches pitches;
  PerAxis<Int> extents;
  Int span;
};

// Lays out a schedule's tiles. A tile keeps the order of axes that its tensor has in DRAM, and is
// dense unless the mapping has `padding`. Then each pitch grows by less than a row's words, until
// the elements across the array's port go round the lanes in equal steps, and so never meet.
class TileLayouts {
 public:
  // Keeps references.
  TileLayouts(const Schedule& schedule, const ArrayConfig& array, const Geometry& geometry)
      : schedule_(schedule), layer_(schedule.layer()), array_(array), geometry_(geometry) {}

  TileLayout input(const RoundShape& round) const;
  TileLayout weight(const RoundShape& round, const Piece& piece) const;
  TileLayout output(const RoundShape& round, const Piece& piece) const;

  // The bytes of the largest tiles, with their padding.
  Footprint<Int> footprint() const;

  // Gives a box of LoweredLayer the pitches of its tile.
  Transfer pitched(Transfer box, const TileLayout& tile) const;

 private:
  const Schedule& schedule_;
  const LoweredLayer& layer_;
  const ArrayConfig& array_;
  const Geometry& geometry_;
};

// The lengths of the tiles that cut `whole` into pieces of `size`, as visit(length, count).
template <typename Visit>
void for_each_length(Int whole, Int size, Visit visit) {
  if (whole >= size) visit(size, whole / size);
  if (whole % size != 0) visit(whole % size, Int{1});
}

}  // namespace systole
