#include "sim/model/address_generator/tile_walk.h"

#include <cstdlib>

namespace systole {
namespace {

using Walk = TileWalk::Walk;

constexpr Int kMaxIndex = Int{1} << 30;
constexpr Int kMaxOffset = Int{1} << 58;

TileWalk pixels_of(const Compute& command, const Compute::Tile& tile, Int width, Int run) {
  const auto [batch, d, h] = tile.outer_strides;
  return {.address = tile.address,
          .width = width,
          .repeats = command.repeats,
          .rows = {},
          .cols = {.groups = command.groups, .group_pitch = tile.group_stride, .run = run},
          .pitches = {batch, d, h, tile.pixel_stride}};
}

TileWalk input_walk(const Compute& command, Int width) {
  TileWalk tile = pixels_of(command, command.input, width, command.channels);
  for (int i = 0; const ComputeAxis& axis : command.axes) {
    tile.rows.walks[i] = {axis.positions, axis.input.origin, axis.input.per_position};
    tile.cols.walks[i] = {axis.taps, 0, axis.input.per_tap};
    tile.divisors[i] = axis.input.divisor;
    tile.extents[i++] = axis.input.extent;
  }
  return tile;
}

TileWalk weight_walk(const Compute& command, Int width) {
  const auto [group, taps, channel] = command.weight_strides;
  TileWalk tile{.address = command.weight_address,
                .width = width,
                .repeats = command.repeats,
                .rows = {command.groups, group, {}, command.channels, channel},
                .cols = {command.groups, 0, {}, command.filters},
                .group_tag = 1,
                .pitches = taps};
  for (int i = 0; const ComputeAxis& axis : command.axes) {
    tile.rows.walks[i] = {axis.taps, axis.weight.origin, axis.weight.per_tap};
    tile.cols.walks[i] = {axis.lanes, 0, 1};
    tile.extents[i++] = axis.weight.extent;
  }
  return tile;
}

TileWalk sum_walk(const Compute& command) {
  TileWalk tile = pixels_of(command, command.output, kSumBytes, command.filters);
  for (int i = 0; const ComputeAxis& axis : command.axes) {
    tile.rows.walks[i] = {axis.positions, axis.output.origin, axis.output.per_position};
    tile.cols.walks[i] = {axis.lanes, 0, axis.output.per_lane};
    tile.extents[i++] = axis.output.extent;
  }
  return tile;
}

// From the least index that is not padding to the greatest. A row steps by 1 if there is a divisor.
Range real_indices(Walk row, Walk col, Int extent, Int divisor) {
  if (row.step == 0) row = {1, row.origin, 1};
  Range all{extent, 0};
  for (Int i = 0; i < col.count; ++i) {
    const Int origin = row.origin + col.step * i;
    const Range rows =
        preimage({0, (extent - 1) * divisor + 1}, origin, row.step) & Range{0, row.count};
    const Range real{ceil_div(origin + row.step * rows.begin, divisor),
                     floor_div(origin + row.step * (rows.end - 1), divisor) + 1};
    if (!real.empty()) all = {std::min(all.begin, real.begin), std::max(all.end, real.end)};
  }
  return all;
}

// The elements from a tile's first group to its last, and over the runs, in one pixel or tap.
Int inner_span(const TileWalk& tile) {
  Int elements = count_product(tile.repeats * tile.cols.groups - 1,
                               tile.rows.group_pitch + tile.cols.group_pitch);
  add_count(elements, tile.rows.run - 1, tile.rows.stride);
  return count_sum(elements, tile.cols.run);
}

}  // namespace

Int TileWalk::Side::size() const {
  Int indices = groups * run;
  for (const Walk& walk : walks) indices = count_product(indices, walk.count);
  return indices;
}

Int TileWalk::address_in(Int repeat) const {
  return address + repeat * cols.groups * (rows.group_pitch + cols.group_pitch) * width;
}

Range TileWalk::footprint() const {
  Range elements{0, inner_span(*this)};
  for (int axis = 0; axis < kAxes; ++axis) {
    const Range real =
        real_indices(rows.walks[axis], cols.walks[axis], extents[axis], divisors[axis]);
    if (real.empty()) return {};
    elements.begin += real.begin * pitches[axis];
    elements.end += (real.end - 1) * pitches[axis];
  }
  return {address + elements.begin * width, address + elements.end * width};
}

bool TileWalk::is_within_limits() const {
  Int offset = inner_span(*this), phases = 1;
  for (int axis = 0; axis < kAxes; ++axis) {
    Int index = 0;
    for (const Walk& walk : {rows.walks[axis], cols.walks[axis]}) {
      index =
          count_sum(count_sum(index, std::abs(walk.origin)), std::abs(walk.step), walk.count - 1);
    }
    if (index > kMaxIndex) return false;
    add_count(offset, index, pitches[axis]);
    phases = count_product(phases, divisors[axis]);
  }
  return offset <= kMaxOffset && phases <= kMaxIndex;
}

TileWalk tile_walk(const Compute& command, Scratchpad::Port matrix, Int operand_bytes) {
  if (matrix == Scratchpad::Port::sums) return sum_walk(command);
  return (matrix == Scratchpad::Port::inputs ? input_walk : weight_walk)(command, operand_bytes);
}

}  // namespace systole
