#include "mapper/search/space.h"

#include <bit>

#include "mapper/isa/encoding.h"

namespace systole {
namespace {

// 1, 2, ... 16, and then the numbers with three significant bits: 20, 24, 28, 32, 40, ...
Int next_round_number(Int number) {
  return number + (number < 16 ? 1 : std::bit_floor(static_cast<std::uint64_t>(number)) / 4);
}

// Whether a round's products of all sub-kernels fit the queue.
bool fit_queue_together(const LoweredLayer& layer, Int fused) {
  Int kernels = 0;
  for (const auto& each : layer.classes()) kernels += each.taps > 0 ? each.count : 0;
  return kernels * (layer.conv().groups % fused == 0 ? 1 : 2) <= kQueueDepth;
}

}  // namespace

std::vector<LoweredLayer> lowerings_of(const PlacedLayer& layer, std::optional<Lowering> wanted) {
  const Convolution& conv = layer.conv;
  if (!conv.transposed) return {LoweredLayer(layer, Lowering::direct)};
  std::vector<LoweredLayer> layers;
  for (const Lowering lowering : kTransposedLowerings) {
    if (wanted.value_or(lowering) != lowering) continue;
    layers.emplace_back(layer, lowering);
    if (lowering != Lowering::scatter) continue;
    // Splitting an axis can pay only where its taps overlap.
    for (const Int axis : {0, 1}) {
      if (conv.axes[axis].kernel > conv.axes[axis].stride)
        layers.emplace_back(layer, lowering, 2 - axis);
    }
  }
  return layers;
}

std::vector<Family> families_of(const LoweredLayer& layer, const ArrayConfig& array) {
  const Int most_fused = std::min(layer.conv().groups, std::max(array.rows, array.cols));
  const bool several = layer.has_separate_kernels();
  std::vector<Family> families;
  for (const Int fused : candidates(most_fused, array)) {
    if ((!several || layer.lowering() == Lowering::shared) && fit_queue_together(layer, fused)) {
      families.push_back({Grouping::together, fused});
    }
    if (several) families.push_back({Grouping::one_at_a_time, fused});
  }
  return families;
}

std::vector<Int> candidates(Int extent, const ArrayConfig& array) {
  std::vector<Int> sizes;
  for (Int number = 1; number <= extent; number = next_round_number(number)) {
    for (const Int size :
         {number, ceil_div(extent, number), number * array.rows, number * array.cols}) {
      if (size <= extent) sizes.push_back(size);
    }
  }
  std::ranges::sort(sizes);
  sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
  return sizes;
}

std::vector<Int> group_candidates(Int groups, Int fused, const ArrayConfig& array) {
  std::vector<Int> sizes = candidates(ceil_div(groups, fused), array);
  for (Int& size : sizes) size = std::min(size * fused, groups);
  return sizes;
}

Mapping mapping_of(const LoweredLayer& layer, Family family, Order order, Buffering buffering,
                   const PerSize<Int>& sizes) {
  const auto [batch, d, h, w, groups, channels, filters] = sizes;
  return {layer.lowering(),
          layer.scatter_axes(),
          family.grouping,
          family.fused_groups,
          order,
          buffering,
          {{batch, d, h, w}, groups, channels},
          {filters}};
}

}  // namespace systole
