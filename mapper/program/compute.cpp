#include "mapper/program/compute.h"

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

Int tile_span(const Compute::Tile& tile, Int pixels, Int groups, Int run) {
  if (pixels == 0) return 0;
  return (pixels - 1) * tile.pixel_stride + (groups - 1) * tile.group_stride + run;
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

Int Compute::size(Dimension dimension) const {
  if (dimension == Dimension::m) return product(axes, [](auto& axis) { return axis.positions; });
  if (dimension == Dimension::k) {
    return groups * channels * product(axes, [](auto& axis) { return axis.taps; });
  }
  return groups * filters * product(axes, [](auto& axis) { return axis.lanes; });
}

Int Compute::input_span() const {
  const Int pixels = product(axes, [](auto& axis) { return axis.input.extent; });
  return tile_span(input, pixels, groups, channels);
}

Int Compute::weight_span() const {
  return groups * channels * filters * product(axes, [](auto& axis) { return axis.weight.extent; });
}

Int Compute::output_span() const { return tile_span(output, output_pixels(), groups, filters); }

Int Compute::output_pixels() const {
  return product(axes, [](auto& axis) { return axis.output.extent; });
}

}  // namespace systole
