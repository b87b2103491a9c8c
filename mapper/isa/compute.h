#pragma once

#include <array>

#include "mapper/hardware/hardware.h"

namespace systole {

constexpr int kAxes = 4;  // batch, D, H, W
template <typename T>
using PerAxis = std::array<T, kAxes>;

// One axis of a sub-convolution. For position q, tap t and lane j:
//
//   input  = (origin + per_position * q + per_tap * t) / divisor
//   weight =  origin + per_tap * t + j
//   output =  origin + per_position * q + per_lane * j
//
// An index that falls outside [0, extent), or an input that the divisor does not divide, is
// padding. A lane is a group of the array's columns with its own weights and outputs.
struct ComputeAxis {
  struct InputMap {
    Int extent = 1, origin = 0, per_position = 1, per_tap = 1, divisor = 1;
    bool operator==(const InputMap&) const = default;
  };
  struct WeightMap {
    Int extent = 1, origin = 0, per_tap = 1;
    bool operator==(const WeightMap&) const = default;
  };
  struct OutputMap {
    Int extent = 1, origin = 0, per_position = 1, per_lane = 1;
    bool operator==(const OutputMap&) const = default;
  };

  Int positions = 1;
  Int taps = 1;
  Int lanes = 1;
  InputMap input;
  WeightMap weight;
  OutputMap output;

  // The pairs that are not padding: (position, tap), (tap, lane) and (position, lane).
  Int real_inputs() const;
  Int real_weights() const;
  Int real_outputs() const;
  // Whether two lanes can reach one output from different positions.
  bool lanes_overlap() const;

  bool operator==(const ComputeAxis&) const = default;
};

// Where a tile's elements lie, in elements from its address.
struct Pitches {
  Int group = 0;
  PerAxis<Int> axes{};
  Int channel = 0;  // of weights only; in the other tiles, channels and filters are neighbours

  bool operator==(const Pitches&) const = default;
};

// A dense sub-convolution between tiles in the scratchpad.
//
//   for each repeat, on the next `groups` groups of each tile:
//     if overwrite:           empty the sums that are added to below
//     else if not accumulate: empty every sum of the output tile's groups and filters
//     for each group g, position, tap, lane, channel c and filter f, unless an index is padding:
//       output[pixel][g][f] += input[pixel][g][c] * weight[g][tap][c][f]
//
// The array sees a repeat as a matrix product with M = positions, K = (group, tap, channel) and
// N = (group, lane, filter), in which the weights between different groups are padding.
struct Compute {
  // Strides count elements. Where one of `outer_strides` is 0, pixels follow each other row-major
  // over the axes' extents.
  struct Tile {
    Int address = 0;  // bytes
    Int pixel_stride = 1;
    Int group_stride = 1;
    std::array<Int, kAxes - 1> outer_strides{};  // batch, D, H
    bool operator==(const Tile&) const = default;
  };
  // Each is 0 where the weights are dense.
  struct WeightStrides {
    Int group = 0;
    PerAxis<Int> taps{};
    Int channel = 0;
    bool operator==(const WeightStrides&) const = default;
  };

  PerAxis<ComputeAxis> axes;
  Int groups = 1;
  Int channels = 1;
  Int filters = 1;
  Tile input;
  Int weight_address = 0;
  Tile output;
  bool accumulate = false;
  bool overwrite = false;  // costs nothing, but no two lanes may reach one sum
  Int repeats = 1;
  WeightStrides weight_strides{};
  Int input_zero = 0, weight_zero = 0;  // the linker sets these to the program's

  Int size(Dimension dimension) const;  // of one repeat
  Int macs() const;                     // of all repeats

  Pitches input_pitches() const;
  Pitches weight_pitches() const;
  Pitches output_pitches() const;
  void set_pitches(const Pitches& inputs, const Pitches& weights, const Pitches& outputs);
  // One of the repeats as a command of its own, for operands of `width` bytes.
  Compute repeat(Int index, Int width) const;

  // The elements from each tile's address to its last one, over all repeats.
  Int input_span() const;
  Int weight_span() const;
  Int output_span() const;
  Int output_pixels() const;

  bool operator==(const Compute&) const = default;
};

template <typename T, typename PerItem>
auto product(const PerAxis<T>& axes, PerItem per_item) {
  return per_item(axes[0]) * per_item(axes[1]) * per_item(axes[2]) * per_item(axes[3]);
}

}  // namespace systole
