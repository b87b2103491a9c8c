#pragma once

#include <map>

#include "mapper/lower/lowered_layer.h"
#include "mapper/search/min_tree.h"

// A sum over all rounds of a product of per-loop figures is the product of per-loop sums. These
// tables hold such sums for every candidate size, and their least over every interval. They are in
// floating point, so that the products of hopeless candidates cannot overflow.
namespace systole {

// How much of what holds for a dense tensor's bursts also holds for one that lies otherwise.
enum class Spacing {
  dense,     // all, since any gaps are of whole bursts
  gapped,    // all but where a burst cuts a pixel, since there are gaps between pixels
  scattered  // none, since its dimensions lie in another order, or a pixel has gaps
};
Spacing spacing_of(const PlacedLayer& layer, Region region, const Hardware& hardware);
// The elements between one pixel's last channel and the next pixel's first, at least.
Int pixel_gap(const PlacedLayer& layer, Region region);

// One tensor's tiles along one loop.
struct Extents {
  double sum = 0;
  // In whole bursts, if all that lies inside this loop were whole. Where the next run may start in
  // the same burst, only the tile's own bytes; the gap up to that run is then in `spanned_bytes`.
  double padded_bytes = 0;
  double spanned_bytes = 0;
  double mean_bytes = 0;  // over all the places in a burst at which a pixel can start
  double tiles = 0;       // that are not empty
  double followed = 0;    // indices that are not the last of their tile
  double cycled = 0;      // those of them in whole rounds of such places
  double isolated = 0;    // tiles that end a burst or more before the next run starts
  double runs = 0;        // that end in this loop
  double accesses = 0;    // of the DMA, if all that lies inside this loop were whole
  double largest = 0;
  double first = 0;
  double last = 0;
};

// A class's tiles that have work, times the largest tile's inputs or outputs.
struct Cover {
  double inputs = 0;
  double outputs = 0;
};

// A spatial axis, for one class of phases or for all phases.
struct AxisTotals {
  double tiles = 0;
  Extents inputs, outputs, positions;
  double fewest_positions = 0;    // in a tile that has any
  double minus_first_inputs = 0;  // negated, so that an interval has the most
  Cover own_cover, shared_cover;  // with the class's own tiles, or with those of all phases
  double real_inputs = 0;
  double real_outputs = 0;
};

// The tables of a lowering's four axes.
class SpatialTables {
 public:
  SpatialTables(const LoweredLayer& layer, const Hardware& hardware);

  const std::vector<Int>& sizes(int axis) const { return axes_[axis].sizes; }
  // Where a long kernel leaves very many tiles at the edges, these only bound the tiles from below.
  bool is_exact(int axis, Interval single) const { return axes_[axis].exact[single.first]; }
  const TileRuns& runs(int axis, Interval single) const { return axes_[axis].runs[single.first]; }
  const AxisTotals& of_class(int axis, Int phase_class, Interval interval) const {
    return axes_[axis].views[phase_class][interval];
  }
  const AxisTotals& of_all(int axis, Interval interval) const {
    return axes_[axis].views.back()[interval];
  }

 private:
  struct Axis {
    std::vector<Int> sizes;
    std::vector<TileRuns> runs;
    std::vector<bool> exact;
    std::vector<MinTree<AxisTotals>> views;  // each class, then all phases if there are several
  };
  PerAxis<Axis> axes_;
};

// A loop that cuts groups, channels or filters into equal tiles and a remainder.
struct SplitTotals {
  Extents operands, outputs;  // they differ in the width of an element
  double second = 0;          // the second tile's length
  double is_whole = 0;
  double long_share = 0;  // of the indices, in tiles longer than the output stage is wide
  double blocks = 0;      // of the vector unit's lanes; a tile of one index may lie across them
};

struct FoldTotals {
  double size = 0;
  double blocks = 0;
  double beats = 0;
  double last_beats = 0;
  // Without the tile whose step has the rare transfer: the first of the channels, beside which
  // sums are stored, or the last of the filters, beside which a kept input is loaded.
  double quiet_blocks = 0;
  double quiet_beats = 0;
  double quiet_size = 0;
};

class SplitTable {
 public:
  static SplitTable of_groups(const PlacedLayer& layer, Int fused, const Hardware& hardware);
  static SplitTable of_channels(const PlacedLayer& layer, const Hardware& hardware);
  static SplitTable of_filters(const PlacedLayer& layer, const Hardware& hardware);

  const std::vector<Int>& sizes() const { return sizes_; }
  const SplitTotals& operator[](Interval interval) const { return totals_[interval]; }

  // How the array folds a dimension that is `factor` times this loop's tile.
  const MinTree<FoldTotals>& folds(Dimension dimension, Int factor);

 private:
  // `inner` counts the elements inside one index of the loop, in operands and in outputs, and
  // `gaps` those after its last.
  SplitTable(std::vector<Int> sizes, std::array<Int, 2> inner, std::array<Spacing, 2> spacings,
             std::array<Int, 2> gaps, const Hardware& hardware);

  const ArrayConfig& array_;
  std::vector<Int> sizes_;
  MinTree<SplitTotals> totals_;
  std::map<Int, MinTree<FoldTotals>> folds_;
};

}  // namespace systole
