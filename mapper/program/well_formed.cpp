#include "mapper/program/well_formed.h"

#include <cmath>

#include "mapper/workload/convolution.h"
#include "mapper/workload/error.h"

namespace systole {
namespace {

constexpr Int kMaxIndex = Int{1} << 30;  // address generators are 32 bits wide

void require_within(std::string_view what, double value, Int min, Int max) {
  if (value < min || value > max) {
    throw InputError("{} is {}, and must be from {} to {}", what, value, min, max);
  }
}

void require_address(std::string_view what, Int address, Int alignment) {
  require_within(what, address, 0, kMaxScratchpadBytes);
  if (address % alignment != 0) throw InputError("{} is no multiple of {}", what, alignment);
}

void require_well_formed(const ComputeAxis& axis) {
  require_within("positions", axis.positions, 0, kMaxIndex);
  require_within("taps", axis.taps, 0, kMaxKernel);
  require_within("lanes", axis.lanes, 1, kMaxKernel);
  for (const Int extent : {axis.input.extent, axis.weight.extent, axis.output.extent}) {
    require_within("an extent", extent, 0, kMaxIndex);
  }
  for (const Int step : {axis.input.per_position, axis.input.divisor, axis.weight.per_tap,
                         axis.output.per_position, axis.output.per_lane}) {
    require_within("a step", step, 1, kMaxKernel);
  }
  require_within("the size of the input's step per tap", std::abs(1.0 * axis.input.per_tap), 1,
                 kMaxKernel);
  if (axis.input.divisor > 1 && axis.input.per_position != 1) {
    throw InputError("an input with a divisor must step by 1 per position");
  }
  const auto require_reach = [](Int origin, double first, double second) {
    require_within("an index", std::abs(1.0 * origin) + first + std::abs(second), 0, kMaxIndex);
  };
  require_reach(axis.input.origin, 1.0 * axis.input.per_position * axis.positions,
                1.0 * axis.input.per_tap * axis.taps);
  require_reach(axis.weight.origin, 1.0 * axis.weight.per_tap * axis.taps, axis.lanes);
  require_reach(axis.output.origin, 1.0 * axis.output.per_position * axis.positions,
                1.0 * axis.output.per_lane * axis.lanes);
}

template <typename Extent>
double volume(const Compute& command, Extent extent) {
  return product(command.axes,
                 [&](const ComputeAxis& axis) { return std::max(1.0, 1.0 * extent(axis)); });
}

void require_tile(const Compute::Tile& tile, double pixels, Int groups) {
  require_within("a pixel stride", tile.pixel_stride, 0, kMaxScratchpadBytes);
  require_within("a group stride", tile.group_stride, 0, kMaxScratchpadBytes);
  require_within("a tile's pixel count", pixels, 0, kMaxScratchpadBytes);
  require_within("a tile's span", pixels * tile.pixel_stride + 1.0 * groups * tile.group_stride, 0,
                 kMaxElements);
}

// Columns that retire in one cycle must write different addresses.
void require_distinct_sums(const Compute& command) {
  const auto [address, pixel, group] = command.output;
  const Int pixels = command.output_pixels();
  const auto apart = [](Int count, Int stride, Int inner) { return count <= 1 || stride >= inner; };
  const Int filters = command.filters;
  const bool groups_inside = apart(command.groups, group, filters) &&
                             apart(pixels, pixel, (command.groups - 1) * group + filters);
  const bool groups_outside =
      apart(pixels, pixel, filters) && apart(command.groups, group, (pixels - 1) * pixel + filters);
  if (!groups_inside && !groups_outside) {
    throw InputError("the output's strides put different sums at one address");
  }
}

}  // namespace

void require_well_formed(const Transfer& transfer, const Program& program) {
  const Int size = program.elements(transfer.region);
  double elements = 1;
  double last = transfer.offset;
  for (const Transfer::Dim& dim : transfer.dims) {
    require_within("an extent", dim.extent, 1, kMaxElements);
    require_within("a stride", dim.stride, 0, kMaxElements * kMaxKernel);
    elements *= dim.extent;
    last += (dim.extent - 1.0) * dim.stride;
  }
  require_within("the offset", transfer.offset, 0, size - 1);
  require_within("the last element", last, 0, size - 1);
  require_within("the number of elements", elements, 1, kMaxScratchpadBytes);
  require_address("the address", transfer.address,
                  transfer.is_store() || transfer.region == Region::bias ? kSumBytes : 1);

  if (transfer.packed_at) {
    if (transfer.region == Region::input || transfer.is_store()) {
      throw InputError("activations cannot be packed offline");
    }
    if (transfer.region == Region::weight && !program.constant_weights) {
      throw InputError("a matmul's second operand is an activation, and cannot be packed offline");
    }
    require_within("the packed offset", *transfer.packed_at, 0, kMaxMacs);
  }
  if (transfer.bias) {
    if (!transfer.is_store()) throw InputError("only a store adds a bias");
    require_address("the bias address", transfer.bias->address, kSumBytes);
    if (transfer.bias->count < 1 || transfer.elements() % transfer.bias->count != 0) {
      throw InputError("a bias of {} values does not divide a store of {}", transfer.bias->count,
                       transfer.elements());
    }
  }
}

void require_well_formed(const Compute& command) {
  for (const ComputeAxis& axis : command.axes) require_well_formed(axis);
  require_within("groups", command.groups, 1, kMaxIndex);
  require_within("channels", command.channels, 1, kMaxIndex);
  require_within("filters", command.filters, 1, kMaxIndex);
  require_address("the input address", command.input.address, 1);
  require_address("the weight address", command.weight_address, 1);
  require_address("the output address", command.output.address, kSumBytes);

  const double m = volume(command, [](auto& axis) { return axis.positions; });
  const double k =
      volume(command, [](auto& axis) { return axis.taps; }) * command.groups * command.channels;
  const double n =
      volume(command, [](auto& axis) { return axis.lanes; }) * command.groups * command.filters;
  for (const double size : {m, k, n}) require_within("a side of the product", size, 0, kMaxIndex);
  require_within("the number of MACs", m * k * n, 0, kMaxMacs);
  require_within("the product of the divisors",
                 volume(command, [](auto& axis) { return axis.input.divisor; }), 1, kMaxKernel);

  const double taps = volume(command, [](auto& axis) { return axis.weight.extent; });
  require_within("the number of weights",
                 taps * command.groups * command.channels * command.filters, 0,
                 kMaxScratchpadBytes);
  require_tile(command.input, volume(command, [](auto& axis) { return axis.input.extent; }),
               command.groups);
  require_tile(command.output, volume(command, [](auto& axis) { return axis.output.extent; }),
               command.groups);
  require_distinct_sums(command);
}

}  // namespace systole
