#include <cmath>

#include "sim/io/onnx/value_ops.h"

namespace systole::onnx_import {
namespace {

double only_number(const Value& value) {
  require(value.size() == 1, "it needs one number where it has a tensor");
  return value.numbers()[0];
}

Values constant_of_shape(const Call& call) {
  const Attribute* given = call.find("value");
  const Value fill =
      given != nullptr && given->tensor ? *given->tensor : Value({}, kFloat, Numbers{0});
  return {fill.reshaped({}).expanded(call[0].integers())};
}

Values range(const Call& call) {
  const double start = only_number(call[0]), step = only_number(call[2]);
  const Int count = std::max<Int>(to_extent(std::ceil((only_number(call[1]) - start) / step)), 0);
  return {Value({count}, call[0].type(), {}, [=](std::vector<Numbers>&) {
    Numbers numbers(count);
    for (Int i = 0; i < count; ++i) numbers[i] = start + i * step;
    return numbers;
  })};
}

Values transpose(const Call& call) {
  const Dims& input = call.shape(0);
  Dims order = call.axes("perm", 1, call[0].rank());
  if (call.find("perm") == nullptr) std::ranges::reverse(order);
  require(order.size() == input.size(), "its perm does not list every axis");
  return {transposed(call[0], order)};
}

Values slice(const Call& call) {
  const Dims starts = call.integers("starts", 1).value_or(Dims());
  const Dims ends = call.integers("ends", 2).value_or(Dims());
  const Dims axes = call.axes("axes", 3, call[0].rank());
  const Dims steps = call.integers("steps", 4).value_or(Dims(starts.size(), 1));
  require(ends.size() == starts.size() && steps.size() == starts.size() &&
              axes.size() >= starts.size() && std::ranges::count(steps, 0) == 0,
          "its starts, ends, axes and steps do not agree");
  Dims shape = call.shape(0), strides = strides_of(shape);
  Int offset = 0;
  for (std::size_t i = 0; i < starts.size(); ++i) {
    Int& extent = shape[axes[i]];
    if (extent == 0) continue;
    const Int step = steps[i];
    const auto bound = [&](Int index, Int min) {
      return std::clamp(index < 0 ? index + extent : index, min, step > 0 ? extent : extent - 1);
    };
    const Int start = bound(starts[i], 0), end = bound(ends[i], step > 0 ? 0 : -1);
    extent = std::max<Int>(ceil_div(step > 0 ? end - start : start - end, std::abs(step)), 0);
    offset += start * strides[axes[i]];
    if (extent > 1) strides[axes[i]] *= step;
  }
  return {call[0].strided(shape, strides, offset)};
}

Values split(const Call& call) {
  const Int axis = axis_index(call.integer("axis", 0), call[0].rank());
  Dims shape = call.shape(0);
  const Dims strides = strides_of(shape);
  const Int whole = shape[axis], parts = std::ssize(call.node.outputs);
  const Dims sizes = call.integers("split", 1).value_or(Dims());
  require(sizes.empty() || std::ssize(sizes) == parts, "it needs one size for each output");
  Values pieces;
  for (Int part = 0, start = 0; part < parts; ++part, start += shape[axis]) {
    shape[axis] = sizes.empty() ? std::min(ceil_div(whole, parts), whole - start) : sizes[part];
    require(shape[axis] <= whole - start, "its parts are longer than the axis");
    pieces.push_back(call[0].strided(shape, strides, start * strides[axis]));
  }
  return pieces;
}

Values concat(const Call& call) {
  const Int axis = axis_index(call.integer("axis", 1), call[0].rank());
  Values parts;
  for (std::size_t i = 0; i < call.inputs.size(); ++i) parts.push_back(call[i]);
  return {joined(parts, axis)};
}

Values move_blocks(const Call& call) {
  const Dims& in = call.shape(0, 4);
  const Int side = call.sizes("blocksize", 1, 1, {})[0], cells = side * side;
  const std::string mode = call.text("mode", "DCR");
  require(mode == "DCR" || mode == "CRD", "its mode must be DCR or CRD");
  const auto moved = [&](const Dims& split, const Dims& order, const Dims& shape) {
    return Values{transposed(call[0].reshaped(split), order).reshaped(shape)};
  };
  if (call.node.op == "SpaceToDepth") {
    return moved({in[0], in[1], in[2] / side, side, in[3] / side, side},
                 mode == "DCR" ? Dims{0, 3, 5, 1, 2, 4} : Dims{0, 1, 3, 5, 2, 4},
                 {in[0], times(in[1], cells), in[2] / side, in[3] / side});
  }
  const Dims shape{in[0], in[1] / cells, times(in[2], side), times(in[3], side)};
  return mode == "DCR"
             ? moved({in[0], side, side, shape[1], in[2], in[3]}, {0, 3, 4, 1, 5, 2}, shape)
             : moved({in[0], shape[1], side, side, in[2], in[3]}, {0, 1, 4, 2, 5, 3}, shape);
}

Values triangle(const Call& call) {
  const Int rows = call.shape(0, 2).end()[-2], columns = call.shape(0).back();
  const bool upper = call.integer("upper", 1) != 0;
  return {Value(call.shape(0), call[0].type(), {call[0], input_as(call, 1, {}, 0)},
                [=](std::vector<Numbers>& in) {
                  for (Int i = 0; i < std::ssize(in[0]); ++i) {
                    const Int diagonal = i % columns - i / columns % rows;
                    if (upper ? diagonal < in[1][0] : diagonal > in[1][0]) in[0][i] = 0;
                  }
                  return std::move(in[0]);
                })};
}

Values tile(const Call& call) {
  const Dims repeats = call[1].integers();
  require(std::ssize(repeats) == call[0].rank(), "it needs one count for each axis");
  const Dims input_strides = strides_of(call.shape(0));
  Dims shape, pairs, strides;
  for (std::size_t axis = 0; axis < repeats.size(); ++axis) {
    pairs.insert(pairs.end(), {repeats[axis], call.shape(0)[axis]});
    strides.insert(strides.end(), {0, input_strides[axis]});
    shape.push_back(checked_count(std::span(pairs).last(2)));
  }
  return {call[0].strided(pairs, strides, 0).reshaped(shape)};
}

}  // namespace

Rules indexing_rules() {
  return {
      {"ConstantOfShape", constant_of_shape},
      {"Range", range},
      {"Transpose", transpose},
      {"Slice", slice},
      {"Split", split},
      {"Concat", concat},
      {"DepthToSpace", move_blocks},
      {"SpaceToDepth", move_blocks},
      {"Trilu", triangle},
      {"Tile", tile},
      {"Expand", [](const Call& call) { return Values{call[0].expanded(call[1].integers())}; }},
  };
}

}  // namespace systole::onnx_import
