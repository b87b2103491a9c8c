#include "mapper/search/lower_bound.h"

#include "mapper/lower/tile_layout.h"
#include "mapper/search/box_bound.h"

namespace systole {

LowerBound::LowerBound(const LoweredLayer& layer, Family family, const Hardware& hardware,
                       const SpatialTables& spatial, SplitTable& channels, SplitTable& filters)
    : layer_(layer),
      family_(family),
      hardware_(hardware),
      spatial_(spatial),
      groups_(SplitTable::of_groups(layer.placed(), family.fused_groups, hardware)),
      channels_(channels),
      filters_(filters),
      capacities_{Capacity(hardware.scratchpad, Buffering::single),
                  Capacity(hardware.scratchpad, Buffering::twofold)},
      last_kernel_(&layer.class_of(layer.sub_kernel(layer.sub_kernels() - 1))) {
  for (const LoweredLayer::KernelClass& kernel : layer.classes()) {
    for_each_length(layer.conv().groups, family.fused_groups, [&](Int fused, Int count) {
      if (kernel.taps == 0) return;
      commands_.push_back({&kernel, 1.0 * count * kernel.count, 1.0 * fused,
                           &channels.folds(Dimension::k, fused * kernel.taps),
                           &filters.folds(Dimension::n, fused * kernel.lanes)});
    });
    if (family.grouping == Grouping::together) continue;
    if (&kernel == last_kernel_) last_piece_ = pieces_.size();
    pieces_.push_back({&kernel, 1.0 * kernel.count, 1.0 * kernel.taps, kernel.taps == 0});
  }
  if (pieces_.empty()) {
    pieces_.push_back({nullptr, 1, 1.0 * layer.stored_taps(std::nullopt),
                       !layer.reaches_each_output_once(std::nullopt)});
  } else {
    series_ = layer.class_runs();
  }
}

const std::vector<Int>& LowerBound::sizes(int size) const {
  if (size < kAxes) return spatial_.sizes(size);
  return (size == kGroupSize ? groups_ : size == kChannelSize ? channels_ : filters_).sizes();
}

std::vector<Box> LowerBound::roots() const {
  PerSize<Interval> whole;
  for (int size = 0; size < kSizes; ++size) whole[size] = Interval::all(sizes(size).size());
  PerSize<Interval> split = whole;
  const bool splits = !whole[kChannelSize].single();
  if (splits) {
    const auto halves = whole[kChannelSize].halves();
    split[kChannelSize] = halves[0];
    whole[kChannelSize] = halves[1];
  }

  std::vector<Box> boxes;
  for (const Buffering buffering : values_of<Buffering>()) {
    if (buffering == Buffering::twofold && !hardware_.scratchpad.double_buffer) continue;
    if (splits) boxes.push_back({split, Order::weight_resident, buffering});
    for (const Order order : values_of<Order>()) boxes.push_back({whole, order, buffering});
  }
  return boxes;
}

Mapping LowerBound::least_mapping(const Box& box) const {
  PerSize<Int> least{};
  for (int size = 0; size < kSizes; ++size) least[size] = sizes(size)[box.sizes[size].first];
  return mapping_of(layer_, family_, box.order, box.buffering, least);
}

// The factors are rough measurements.
double LowerBound::bounding_work(const Box& box) const {
  double folds = 0;
  if (box.has_one_spatial_tile()) {
    folds = 1;
    for (int axis = 0; axis < kAxes; ++axis) folds *= spatial_.runs(axis, box.sizes[axis]).size();
  }
  return 0.9 + 0.09 * pieces_.size() + (0.09 + 0.015 * folds) * commands_.size();
}

double LowerBound::listing_work(const Box& box) const {
  double work = 5 + 0.1 * layer_.sub_kernels();
  for (int axis = 0; axis < kAxes; ++axis) {
    const LoweredAxis& lowered = layer_.axes()[axis];
    work += 0.4 * lowered.edge_tiles(sizes(axis)[box.sizes[axis].first]) * lowered.classes().size();
  }
  return work;
}

double LowerBound::costing_work(const Box& box) const {
  double tiles = 1;
  for (int axis = 0; axis < kAxes; ++axis) {
    tiles *= spatial_.is_exact(axis, box.sizes[axis])
                 ? spatial_.runs(axis, box.sizes[axis]).size()
                 : layer_.axes()[axis].edge_tiles(sizes(axis)[box.sizes[axis].first]);
  }
  for (int size = kGroupSize; size < kSizes; ++size) {
    if (sizes(size).back() % sizes(size)[box.sizes[size].first] != 0) tiles *= 2;
  }
  const double commands = pieces_[0].kernel ? 1 : layer_.classes().size();
  return listing_work(box) + tiles * series_ * (2 + 0.8 * commands);
}

Footprint<Int> LowerBound::least_footprint(const Box& box) const {
  return to_count(BoxBound(*this, box).footprint());
}

std::optional<Counters> LowerBound::operator()(const Box& box) const {
  BoxBound bound(*this, box);
  const Footprint<double> need = bound.footprint();
  if (!capacities_[static_cast<int>(box.buffering)].holds(need)) return std::nullopt;
  bound.find_sharing(need);
  bound.add_array_work();
  bound.add_transfers();
  return bound.counters();
}

}  // namespace systole
