#pragma once

#include <boost/container/small_vector.hpp>
#include <vector>

#include "mapper/lower/mapping.h"
#include "mapper/workload/convolution.h"

namespace systole {

// What the cost of a round depends on, along one axis.
struct TileShape {
  struct Phase {
    Int positions = 0, inputs = 0, real_inputs = 0, real_outputs = 0;
    bool operator==(const Phase&) const = default;
  };

  Int inputs = 0;  // that any phase reads
  Int outputs = 0;
  boost::container::small_vector<Phase, 3> phases;  // one for each class

  bool operator==(const TileShape&) const = default;
};

struct TileRun {
  TileShape shape;
  Int count = 0;
};
using TileRuns = std::vector<TileRun>;

// One axis of a layer under a lowering: one or more phases, each an axis of a sub-convolution over
// the whole layer. Tiles are made of cells, which are runs of outputs.
class LoweredAxis {
 public:
  // Phases that differ only in which weights they use and which outputs they write.
  struct PhaseClass {
    Int phase = 0;  // the first of them
    Int count = 0;
  };

  // The inputs that the phases index: every `step`-th of the tensor's, from `first`.
  struct InputView {
    Int first = 0;
    Int step = 1;
  };

  LoweredAxis(const Convolution& conv, const ConvAxis& axis, Lowering lowering);

  const std::vector<ComputeAxis>& phases() const { return phases_; }
  const std::vector<PhaseClass>& classes() const { return classes_; }
  Int class_of(Int phase) const { return class_of_[phase]; }
  InputView input_view() const { return view_; }
  // The kernel without the taps at its ends that are never useful. Phases index these.
  Range taps() const { return taps_; }
  Int outputs() const { return outputs_; }
  Int cells() const { return ceil_div(outputs_ + cell_shift_, cell_); }

  // The outputs of the index-th tile of `size` cells.
  Range tile(Int size, Int index) const;
  Int largest_tile(Int size) const { return std::min(size * cell_, outputs_); }
  // A phase's positions that reach these outputs, and the inputs that those read.
  Range positions(Int phase, Range outputs) const;
  Range inputs(Int phase, Range outputs) const;
  Range inputs(Range outputs) const;  // of all phases
  // A phase at those positions, with indices relative to a tile of these inputs and outputs.
  ComputeAxis in_tile(Int phase, Range inputs, Range outputs) const;
  TileShape shape(Range outputs) const;
  // Whether the phases together reach each output, and by just one position and lane.
  bool reaches_each_output_once() const { return reaches_once_; }

  // All tiles of `size` cells in order, with equal neighbours merged. Takes time for the tiles at
  // the edges only.
  TileRuns tile_runs(Int size) const { return least_runs(size, 1); }
  // The same, but it looks only at every `step`-th tile of the edges. Those between get a shape
  // that is nowhere larger than their own.
  TileRuns least_runs(Int size, Int step) const;
  Int edge_tiles(Int size) const { return ceil_div(cells(), size) - inner_tiles(size).size(); }

 private:
  void lower_direct(const ConvAxis& axis);
  void lower_zero_insert(const ConvAxis& axis);
  void lower_phases(const ConvAxis& axis);
  void lower_lanes(const ConvAxis& axis, Int fold);
  void classify();
  void find_interior();
  Range inner_tiles(Int size) const {
    return {ceil_div(interior_.begin, size), interior_.end / size};
  }
  TileShape least_between(TileShape first, const TileShape& last) const;

  Int outputs_;
  Range taps_;
  InputView view_;
  Int cell_ = 1;        // outputs in a cell
  Int cell_shift_ = 0;  // the first cell is short by this many
  std::vector<ComputeAxis> phases_;
  std::vector<PhaseClass> classes_;
  std::vector<Int> class_of_;
  bool reaches_once_ = true;
  Range interior_;  // the cells that no edge of the layer cuts
};

}  // namespace systole
