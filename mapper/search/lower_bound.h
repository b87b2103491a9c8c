#pragma once

#include <optional>

#include "mapper/isa/counters.h"
#include "mapper/lower/schedule.h"
#include "mapper/search/epilogue_rates.h"
#include "mapper/search/space.h"
#include "mapper/search/totals.h"

namespace systole {

// A set of mappings of one family: an interval for each tile size.
struct Box {
  PerSize<Interval> sizes;
  Order order;
  Buffering buffering;

  bool has_one_spatial_tile() const {
    return std::all_of(&sizes[0], &sizes[kAxes], [](Interval each) { return each.single(); });
  }
};

// Bounds from below every counter of every mapping in a box. For a single mapping it misses
// conflicts in the lanes, some of what alignment costs, and some stalls of steps that are out of
// balance with the rest.
class LowerBound {
 public:
  // Keeps references to its arguments.
  LowerBound(const LoweredLayer& layer, Family family, const Hardware& hardware,
             const SpatialTables& spatial, SplitTable& channels, SplitTable& filters);

  const LoweredLayer& layer() const { return layer_; }
  Family family() const { return family_; }
  const std::vector<Int>& sizes(int size) const;

  // Boxes that together hold the family's part of the space. Only they and their parts are bounded.
  std::vector<Box> roots() const;
  Mapping least_mapping(const Box& box) const;

  Footprint<Int> least_footprint(const Box& box) const;
  // Nothing if no mapping in the box fits.
  std::optional<Counters> operator()(const Box& box) const;

  // The time to bound a box, to make its one mapping's schedule, and roughly to cost that exactly.
  // Bounding a plain layer's box takes 1.
  double bounding_work(const Box& box) const;
  double listing_work(const Box& box) const;
  double costing_work(const Box& box) const;

 private:
  // Compute commands that are alike but for their tiles.
  struct CommandClass {
    const LoweredLayer::KernelClass* kernel;
    double count;  // for all groups
    double fused;
    const MinTree<FoldTotals>*k, *n;
  };
  // Pieces likewise: one class of sub-kernels, or with `kernel` null all of them at once.
  struct PieceClass {
    const LoweredLayer::KernelClass* kernel;
    double count;
    double taps;
    bool empties;  // its sums before it adds to them
  };
  friend class BoxBound;

  const LoweredLayer& layer_;
  Family family_;
  const Hardware& hardware_;
  const SpatialTables& spatial_;
  SplitTable groups_;
  const SplitTable &channels_, &filters_;
  Geometry geometry_{hardware_};
  DmaRates rates_{hardware_};
  EpilogueRates epilogue_{layer_.placed(), hardware_, rates_};
  std::array<Capacity, 2> capacities_;  // by Buffering
  std::vector<CommandClass> commands_;
  std::vector<PieceClass> pieces_;
  std::size_t last_piece_ = 0;
  Int series_ = 1;  // as a schedule has them
  bool pixels_touch_ = pixel_gap(layer_.placed(), Region::output) == 0;
  Int outputs_ = layer_.conv().output_elements();
  const LoweredLayer::KernelClass* last_kernel_;
};

}  // namespace systole
