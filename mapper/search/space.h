#pragma once

#include <optional>
#include <vector>

#include "mapper/lower/lowered_layer.h"

// The space of docs/mapping.md. It depends on the layer and the array only: the scratchpad and the
// DRAM merely filter and rank it, so that more of either never hurts.
namespace systole {

// The choices of a mapping other than its tile sizes, order and buffering.
struct Family {
  Grouping grouping = Grouping::together;
  Int fused_groups = 1;
};

// A mapping's tile sizes: batch, D, H, W, groups, channels, filters.
constexpr int kGroupSize = kAxes, kChannelSize = kAxes + 1, kFilterSize = kAxes + 2,
              kSizes = kAxes + 3;
template <typename T>
using PerSize = std::array<T, kSizes>;

std::vector<LoweredLayer> lowerings_of(const PlacedLayer& layer, std::optional<Lowering> wanted);
std::vector<Family> families_of(const LoweredLayer& layer, const ArrayConfig& array);

// The tile sizes to try for an extent, rising to the extent itself.
std::vector<Int> candidates(Int extent, const ArrayConfig& array);
// Those of the groups, which are multiples of the number that is fused.
std::vector<Int> group_candidates(Int groups, Int fused, const ArrayConfig& array);

// Only a round with all input channels can keep its input for the next. With fewer, neither
// operand stays, and the two orders move the same tiles.
inline bool in_space(const Mapping& mapping, const Convolution& conv) {
  return mapping.order == Order::weight_resident || mapping.tile.channels == conv.channels;
}

Mapping mapping_of(const LoweredLayer& layer, Family family, Order order, Buffering buffering,
                   const PerSize<Int>& sizes);

}  // namespace systole
