#pragma once

#include <compare>
#include <vector>

#include "mapper/hardware/capacity.h"
#include "mapper/isa/compute.h"

namespace systole {

// How a layer becomes dense sub-convolutions. All layers but transposed convolutions are `direct`.
enum class Lowering { direct, zero_insert, subconv, shared, packed, scatter };
constexpr auto names(Lowering) {
  return name_list("direct", "zero_insert", "subconv", "shared", "packed", "scatter");
}
inline constexpr std::array kTransposedLowerings{Lowering::zero_insert, Lowering::subconv,
                                                 Lowering::shared, Lowering::packed,
                                                 Lowering::scatter};

// Which operand stays in the scratchpad while the other changes.
enum class Order { input_resident, weight_resident };
constexpr auto names(Order) { return name_list("input_resident", "weight_resident"); }

// Whether a round of `shared` takes filters from all sub-kernels or from one.
enum class Grouping { together, one_at_a_time };
constexpr auto names(Grouping) { return name_list("together", "one_at_a_time"); }

// How a layer is cut into rounds. Its ordering breaks ties in the search.
struct Mapping {
  struct Tile {
    // Batch, D, H, W. A convolution counts outputs; a transposed one, blocks of `stride` outputs,
    // which is the input tile without its halo.
    PerAxis<Int> cells{1, 1, 1, 1};
    Int groups = 1;
    Int channels = 1;
    auto operator<=>(const Tile&) const = default;
  };

  Lowering lowering = Lowering::direct;
  // `scatter` overlap-adds along so many axes, from W outwards, and splits the others into
  // sub-kernels, which need no halo of positions.
  Int scatter_axes = 3;
  Grouping grouping = Grouping::together;
  Int fused_groups = 1;  // groups that share the array in one compute command
  Order order = Order::input_resident;
  Buffering buffering = Buffering::twofold;
  Tile tile;
  std::vector<Int> filters{1};  // in a round, for each sub-kernel; or one count for all
  bool padding = false;         // whether tiles get the pitches that avoid conflicts

  auto operator<=>(const Mapping&) const = default;
};

}  // namespace systole
