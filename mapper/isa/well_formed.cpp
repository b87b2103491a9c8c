#include "mapper/isa/well_formed.h"

#include <cmath>
#include <span>

#include "mapper/isa/checks.h"
#include "mapper/workload/convolution.h"
#include "mapper/workload/error.h"

namespace systole {
namespace {

using namespace checks;

constexpr Int kMaxPitch = kMaxScratchpadBytes;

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

// Checks the strides before anything multiplies them, and returns the bound of the last.
double require_strides(const Compute& command, Int inner, std::span<const Int> strides,
                       auto extent) {
  double reach = inner;
  for (int axis = std::ssize(strides) - 1; axis >= 0; --axis) {
    require_within("a stride", strides[axis], 0, kMaxPitch);
    if (strides[axis] > 0) reach = strides[axis];
    require_within("a tile's stride", reach, 0, kMaxPitch);
    reach *= std::max(1.0, 1.0 * extent(command.axes[axis]));
  }
  require_within("a tile's span", reach, 0, kMaxElements);
  return reach;
}

void require_tile(const Compute& command, const Compute::Tile& tile, auto extent) {
  require_within("a pixel stride", tile.pixel_stride, 0, kMaxPitch);
  require_within("a group stride", tile.group_stride, 0, kMaxPitch);
  require_within("a tile's pixel count", volume(command, extent), 0, kMaxScratchpadBytes);
  const auto [batch, d, h] = tile.outer_strides;
  const double pixels =
      require_strides(command, 0, std::array{batch, d, h, tile.pixel_stride}, extent);
  require_within("a tile's span",
                 pixels + 1.0 * command.repeats * command.groups * tile.group_stride, 0,
                 kMaxElements);
}

void require_weights(const Compute& command) {
  const auto [group, taps, channel] = command.weight_strides;
  require_within("a channel stride", channel, 0, kMaxPitch);
  require_within("a group stride", group, 0, kMaxPitch);
  const double tap = 1.0 * command.channels * std::max(channel, command.filters);
  require_within("the number of weights", tap, 0, kMaxPitch);
  const double kernel = require_strides(command, static_cast<Int>(tap), taps,
                                        [](auto& axis) { return axis.weight.extent; });
  require_within("the number of weights",
                 std::max<double>(kernel, group) * command.groups * command.repeats, 0, kMaxPitch);
}

// Columns that retire in one cycle must write different addresses.
void require_distinct_sums(const Compute& command) {
  if (command.output_pixels() == 0) return;
  const Pitches pitches = command.output_pitches();
  std::vector<std::pair<Int, Int>> loops{{1, command.filters},
                                         {pitches.group, command.repeats * command.groups}};
  for (int axis = 0; axis < kAxes; ++axis) {
    loops.emplace_back(pitches.axes[axis], command.axes[axis].output.extent);
  }
  if (!are_distinct(std::move(loops))) {
    throw InputError("the output's strides put different sums at one address");
  }
  if (!command.overwrite) return;
  if (command.accumulate) throw InputError("it cannot both accumulate and overwrite");
  if (command.macs() == 0) throw InputError("it overwrites, but has no product");
  if (std::ranges::any_of(command.axes, &ComputeAxis::lanes_overlap)) {
    throw InputError("it overwrites, but its lanes overlap");
  }
}

}  // namespace

void require_well_formed(const Program& program, const ArrayConfig& array) {
  for (const Int elements : program.region_elements) {
    require_within("the size of a tensor", elements, 0, kMaxElements);
  }
  const Finish& finish = program.finish;
  if (is_integer(finish.format) != is_integer(array.format)) {
    throw InputError("an {} array cannot give {} outputs", name_of(array.format),
                     name_of(finish.format));
  }
  require_within("the shift", finish.shift, 0, 8 * kSumBytes - 1);
  for (const Int zero : {program.input_zero, program.weight_zero}) {
    require_zero_point("a zero point", zero);
    if (zero != 0 && array.format != Format::int8) {
      throw InputError("only an int8 array takes zero points off its operands");
    }
  }
  check_each("operand", std::ssize(program.operands), [&](Int index) {
    require_within("the number of elements", program.operands[index].elements, 0, kMaxElements);
    require_tile_format(program.operands[index].format, array.format);
  });
}

void require_well_formed(const Transfer& transfer, const Program& program,
                         const ArrayConfig& array) {
  const bool is_further = transfer.region == Region::operand;
  if (is_further && (transfer.operand < 0 || transfer.operand >= std::ssize(program.operands))) {
    throw InputError("it loads operand {}, and the program has {}", transfer.operand,
                     program.operands.size());
  }
  const Int size = program.elements(transfer);
  double elements = 1;
  double last = transfer.offset;
  for (const Transfer::Dim& dim : transfer.dims) {
    require_within("an extent", dim.extent, 1, kMaxElements);
    require_within("a stride", dim.stride, 0, kMaxElements * kMaxKernel);
    require_within("a pitch", dim.pitch, 0, kMaxPitch);
    elements *= dim.extent;
    last += (dim.extent - 1.0) * dim.stride;
  }
  if (!transfer.zeros) {
    require_within("the offset", transfer.offset, 0, size - 1);
    require_within("the last element", last, 0, size - 1);
  } else if (transfer.region != Region::output || transfer.packed) {
    throw InputError("only sums are emptied");
  }
  require_within("the number of elements", elements, 1, kMaxScratchpadBytes);
  require_address("the address", transfer.address, program.tile_width(transfer, array));
  double inner = 1;
  for (auto dim = transfer.dims.rbegin(); dim != transfer.dims.rend(); ++dim) {
    inner = dim->extent * (dim->pitch == 0 ? inner : dim->pitch);
    require_within("the tile's span", inner, 1, 2 * kMaxPitch);
  }
  std::vector<std::pair<Int, Int>> loops;
  for (const Transfer::Dim& dim : transfer.pitched_dims())
    loops.emplace_back(dim.pitch, dim.extent);
  if (!are_distinct(std::move(loops))) {
    throw InputError("the pitches put different elements at one address");
  }

  if (transfer.packed) {
    if (transfer.region == Region::input || transfer.is_store() ||
        (is_further && !program.operands[transfer.operand].constant)) {
      throw InputError("activations cannot be packed offline");
    }
    if (transfer.region == Region::weight && !program.constant_weights) {
      throw InputError("a matmul's second operand is an activation, and cannot be packed offline");
    }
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

void require_well_formed(const Compute& command, Int width) {
  for (const ComputeAxis& axis : command.axes) require_well_formed(axis);
  require_within("groups", command.groups, 1, kMaxIndex);
  require_within("repeats", command.repeats, 1, kMaxIndex);
  require_within("channels", command.channels, 1, kMaxIndex);
  require_within("filters", command.filters, 1, kMaxIndex);
  require_address("the input address", command.input.address, width);
  require_address("the weight address", command.weight_address, width);
  require_address("the output address", command.output.address, kSumBytes);

  const double m = volume(command, [](auto& axis) { return axis.positions; });
  const double k =
      volume(command, [](auto& axis) { return axis.taps; }) * command.groups * command.channels;
  const double n =
      volume(command, [](auto& axis) { return axis.lanes; }) * command.groups * command.filters;
  for (const double size : {m, k, n}) require_within("a side of the product", size, 0, kMaxIndex);
  require_within("the number of MACs", m * k * n * command.repeats, 0, kMaxMacs);
  require_within("the product of the divisors",
                 volume(command, [](auto& axis) { return axis.input.divisor; }), 1, kMaxKernel);

  require_weights(command);
  require_tile(command, command.input, [](auto& axis) { return axis.input.extent; });
  require_tile(command, command.output, [](auto& axis) { return axis.output.extent; });
  require_distinct_sums(command);
}

}  // namespace systole
