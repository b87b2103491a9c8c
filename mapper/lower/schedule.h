#pragma once

#include "mapper/hardware/capacity.h"
#include "mapper/lower/lowered_layer.h"

namespace systole {

// Some filters of a sub-kernel. They have a weight tile and an output tile to themselves.
struct Piece {
  SubKernel kernel;
  Range filters;
};

// The pieces of one round.
using Block = boost::container::small_vector<Piece, 1>;

// Moves each piece on to its next filters.
void advance(Block& block);

// Blocks that differ only in that each takes the filters after those of the one before.
struct BlockRun {
  Block first;
  Int count = 1;
};

// The blocks that finish some sub-kernels' filters. Taken one at a time, `repeats` sub-kernels in a
// row have blocks of the same shapes.
struct Series {
  boost::container::small_vector<BlockRun, 2> runs;
  Int first_sub_kernel = 0;
  Int repeats = 1;
};

// The loops of a mapping. From the outside in: groups; spatial tiles and blocks, with the resident
// operand's loop outside; input channels. `subconv` runs all of that once for each sub-kernel.
class Schedule {
 public:
  // Keeps references to both. Throws InputError if the mapping does not suit the layer.
  Schedule(const LoweredLayer& layer, const Mapping& mapping);

  const LoweredLayer& layer() const { return layer_; }
  const Mapping& mapping() const { return mapping_; }
  const PerAxis<TileRuns>& tiles() const { return tiles_; }
  const std::vector<Series>& series() const { return series_; }

  Int tiles_along(int axis) const;
  Int spatial_tiles() const;
  Int group_tiles() const { return ceil_div(layer_.conv().groups, mapping_.tile.groups); }
  Int channel_tiles() const { return ceil_div(layer_.conv().channels, mapping_.tile.channels); }
  Int blocks() const;
  Int rounds() const { return group_tiles() * spatial_tiles() * blocks() * channel_tiles(); }

  // The sub-kernel whose window bounds a block's input tile; nothing for all of them.
  SubKernel reader(const Block& block) const;
  // Whether a tile stays while the inner loop runs. With split channels neither can.
  bool keeps_input() const;
  bool keeps_weights() const;

  Footprint<Int> footprint(Format format) const;  // without padding
  // 2 for a tensor that is double-buffered and has more than one tile, else 1.
  Footprint<Int> slots() const;

 private:
  void add_series_together();
  void add_series_one_at_a_time();
  Int filters_of(Int sub_kernel) const;

  const LoweredLayer& layer_;
  const Mapping& mapping_;
  PerAxis<TileRuns> tiles_;
  std::vector<Series> series_;
};

// A tile's inputs and outputs along an axis, for one sub-kernel or for all.
Int inputs_of(const TileShape& shape, const LoweredLayer& layer, const SubKernel& kernel, int axis);
Int outputs_of(const TileShape& shape, const LoweredLayer& layer, const SubKernel& kernel,
               int axis);

}  // namespace systole
