#include "mapper/isa/compute.h"

#include <numeric>
#include <utility>

namespace systole {
namespace {

struct Progression {
  Int count;
  Int step;
};

// The sum of floor((start + step * i) / divisor) for i in [0, count), by Euclid's algorithm: the
// lattice points under a line are counted again along its other axis. No argument is negative.
Int floor_sum(Int count, Int start, Int step, Int divisor) {
  if (count == 0) return 0;
  const Int whole = count * (start / divisor) + count * (count - 1) / 2 * (step / divisor);
  const Int top = start % divisor + step % divisor * count;
  return whole + floor_sum(top / divisor, top % divisor, divisor, step % divisor);
}

// The pairs (x, y) for which x * step + y * step is at most `most`. Both steps are positive.
Int pairs_up_to(Int most, Progression x, Progression y) {
  const Int x_reach = (x.count - 1) * x.step;
  if (most < 0) return 0;
  if (most >= x_reach + (y.count - 1) * y.step) return x.count * y.count;
  const Int with_any = std::min(most / y.step + 1, y.count);
  const Int with_all = std::max<Int>(floor_div(most - x_reach, y.step) + 1, 0);
  const Int partly = with_any - with_all;
  return with_all * x.count + partly +
         floor_sum(partly, most - (with_any - 1) * y.step, y.step, x.step);
}

// The pairs (x, y) for which origin + x * step + y * step lies in [0, extent). x rises.
Int pairs_inside(Int extent, Int origin, Progression x, Progression y) {
  if (x.count == 0 || y.count == 0) return 0;
  if (y.step < 0) origin += (y.count - 1) * std::exchange(y.step, -y.step);
  return pairs_up_to(extent - 1 - origin, x, y) - pairs_up_to(-1 - origin, x, y);
}

template <typename Map>
PerAxis<Int> extents_of(const Compute& command, Map ComputeAxis::*map) {
  PerAxis<Int> extents{};
  for (int axis = 0; axis < kAxes; ++axis) extents[axis] = (command.axes[axis].*map).extent;
  return extents;
}

// Fills in the pitches that are 0, outwards from W's.
PerAxis<Int> row_major(PerAxis<Int> pitches, const PerAxis<Int>& extents) {
  for (int axis = kAxes - 2; axis >= 0; --axis) {
    if (pitches[axis] == 0) pitches[axis] = pitches[axis + 1] * extents[axis + 1];
  }
  return pitches;
}

Pitches pitches_of(const Compute::Tile& tile, const PerAxis<Int>& extents) {
  const auto [batch, d, h] = tile.outer_strides;
  return {tile.group_stride, row_major({batch, d, h, tile.pixel_stride}, extents)};
}

Int span(const Pitches& pitches, const PerAxis<Int>& extents, Int groups, Int run) {
  Int elements = (groups - 1) * pitches.group + run;
  for (int axis = 0; axis < kAxes; ++axis) {
    if (extents[axis] == 0) return 0;
    elements += (extents[axis] - 1) * pitches.axes[axis];
  }
  return elements;
}

}  // namespace

Int ComputeAxis::real_inputs() const {
  if (input.divisor == 1) {
    return pairs_inside(input.extent, input.origin, {positions, input.per_position},
                        {taps, input.per_tap});
  }
  // With a divisor, positions are one apart: count the (input, tap) pairs that meet one.
  return pairs_inside(positions, -input.origin, {input.extent, input.divisor},
                      {taps, -input.per_tap});
}

Int ComputeAxis::real_weights() const {
  return pairs_inside(weight.extent, weight.origin, {taps, weight.per_tap}, {lanes, 1});
}

Int ComputeAxis::real_outputs() const {
  return pairs_inside(output.extent, output.origin, {positions, output.per_position},
                      {lanes, output.per_lane});
}

bool ComputeAxis::lanes_overlap() const {
  const Int step = output.per_position;
  return positions > 1 && (step == 0 || lanes > step / std::gcd(step, output.per_lane));
}

Int Compute::size(Dimension dimension) const {
  if (dimension == Dimension::m) return product(axes, [](auto& axis) { return axis.positions; });
  if (dimension == Dimension::k) {
    return groups * channels * product(axes, [](auto& axis) { return axis.taps; });
  }
  return groups * filters * product(axes, [](auto& axis) { return axis.lanes; });
}

Int Compute::macs() const {
  return repeats * size(Dimension::m) * size(Dimension::k) * size(Dimension::n);
}

Pitches Compute::input_pitches() const {
  return pitches_of(input, extents_of(*this, &ComputeAxis::input));
}

Pitches Compute::weight_pitches() const {
  auto [group, taps, channel] = weight_strides;
  if (channel == 0) channel = filters;
  if (taps.back() == 0) taps.back() = channels * channel;
  taps = row_major(taps, extents_of(*this, &ComputeAxis::weight));
  return {group == 0 ? taps[0] * axes[0].weight.extent : group, taps, channel};
}

Pitches Compute::output_pitches() const {
  return pitches_of(output, extents_of(*this, &ComputeAxis::output));
}

void Compute::set_pitches(const Pitches& inputs, const Pitches& weights, const Pitches& outputs) {
  const auto set = [](Tile& tile, const Pitches& pitches) {
    const auto [batch, d, h, w] = pitches.axes;
    tile = {tile.address, w, pitches.group, {batch, d, h}};
  };
  set(input, inputs);
  set(output, outputs);
  weight_strides = {weights.group, weights.axes, weights.channel};
}

Compute Compute::repeat(Int index, Int width) const {
  Compute one = *this;
  one.repeats = 1;
  one.input.address += index * groups * input.group_stride * width;
  one.weight_address += index * groups * weight_pitches().group * width;
  one.output.address += index * groups * output.group_stride * kSumBytes;
  return one;
}

Int Compute::input_span() const {
  return span(input_pitches(), extents_of(*this, &ComputeAxis::input), repeats * groups, channels);
}

Int Compute::weight_span() const {
  const Pitches pitches = weight_pitches();
  return span(pitches, extents_of(*this, &ComputeAxis::weight), repeats * groups,
              (channels - 1) * pitches.channel + filters);
}

Int Compute::output_span() const {
  return span(output_pitches(), extents_of(*this, &ComputeAxis::output), repeats * groups, filters);
}

Int Compute::output_pixels() const {
  return product(axes, [](auto& axis) { return axis.output.extent; });
}

}  // namespace systole
