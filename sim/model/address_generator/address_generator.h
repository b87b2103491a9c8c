#pragma once

#include <vector>

#include "sim/model/address_generator/pass.h"
#include "sim/model/address_generator/route.h"
#include "sim/model/address_generator/turns.h"

namespace systole {

// Finds the scratchpad elements behind the lanes of one port.
class AddressGenerator {
 public:
  AddressGenerator(Route route, const Geometry& geometry)
      : route_(route), operand_bytes_(geometry.operand_bytes), turns_(route, geometry) {}

  const Route& route() const { return route_; }

  // Takes each pass in turn.
  void begin(const ArrayPass& pass);

  // The address of the repeat's tile, in bytes.
  Int base() const { return base_; }

  // The cycles that the pass's index-th line adds to its tick.
  Int waits(Int index, Sharing sharing) const {
    return index < along_.size() ? route_.waits(line_turns_, sharing) : 0;
  }

  // Calls visit(lane, element of the tile) for each lane that is not padding in the pass's
  // index-th line, and returns their number. Past the last line there are none.
  template <typename Visit>
  Int for_each_real(Int index, Visit visit) {
    if (index >= along_.size()) return 0;
    const Int at = along_.begin + index;
    if (at < alike_.begin || at >= alike_.end) find_real_runs(at);
    const Int shift = (at - alike_.begin) * route_.along_side(map_).stride;
    const Int stride = route_.across_side(map_).stride;
    const Int lane_step = route_.mirrored ? -1 : 1;
    // Runs of one, as across M, where setting up loops would cost the most.
    if (real_lanes_ == std::ssize(real_)) {
      for (const RealRun& run : real_) visit(run.lane, run.element + shift);
      return real_lanes_;
    }
    for (const RealRun& run : real_) {
      const Int lane = run.lane, first = run.element + shift, count = run.count;
      for (Int i = 0; i < count; ++i) visit(lane + i * lane_step, first + i * stride);
    }
    return real_lanes_;
  }

 private:
  // Neighbouring lanes that are real or padding together.
  struct Run {
    AddressMap::Line line;
    Int lane;
    Int count;
  };
  struct RealRun {
    Int lane, element, count;
  };

  void find_real_runs(Int index);

  Route route_;
  Int operand_bytes_;
  Turns turns_;
  TileWalk tile_;
  AddressMap map_;
  Int base_ = 0;
  Int line_turns_ = 1;
  Range along_;
  std::vector<Run> runs_;

  Range alike_;  // the indices along the route that share one line, and so its padding
  std::vector<RealRun> real_;  // at the first of those
  Int real_lanes_ = 0;
};

}  // namespace systole
