#include <cmath>

#include "sim/io/onnx/call.h"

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
  const Dims input_strides = strides_of(input);
  Dims shape, strides;
  for (const Int axis : order) {
    shape.push_back(input[axis]);
    strides.push_back(input_strides[axis]);
  }
  return {call[0].strided(shape, strides, 0)};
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
  Dims shape = call.shape(0);
  Int total = 0;
  Values parts;
  for (std::size_t i = 0; i < call.inputs.size(); ++i) {
    parts.push_back(call[i]);
    shape[axis] = call.shape(i, axis + 1)[axis];
    require(call.shape(i) == shape, "its inputs differ on another axis than the joined one");
    total = checked_count(std::array{total + shape[axis]});
  }
  shape[axis] = total;
  const Int blocks = checked_count(std::span(shape).first(axis));
  return {Value(shape, call[0].type(), parts, [blocks](std::vector<Numbers>& in) {
    Numbers joined;
    for (Int block = 0; block < blocks; ++block) {
      for (const Numbers& part : in) {
        const Int length = std::ssize(part) / blocks;
        joined.insert(joined.end(), part.begin() + block * length,
                      part.begin() + (block + 1) * length);
      }
    }
    return joined;
  })};
}

Values gather(const Call& call) {
  const Int axis = axis_index(call.integer("axis", 0), call[0].rank());
  Dims shape = call.shape(0);
  const Int extent = shape[axis], inner = strides_of(shape)[axis];
  require(extent > 0 || call[1].size() == 0, "it gathers from an empty axis");
  shape.insert(shape.erase(shape.begin() + axis), call.shape(1).begin(), call.shape(1).end());
  return {Value(shape, call[0].type(), {call[0], call[1]}, [=](std::vector<Numbers>& in) {
    Numbers chosen;
    for (auto block = in[0].begin(); block != in[0].end(); block += extent * inner) {
      for (const double index : in[1]) {
        const Int row = to_extent(index < 0 ? index + extent : index);
        require(row >= 0 && row < extent, "a Gather's index is out of range");
        chosen.insert(chosen.end(), block + row * inner, block + (row + 1) * inner);
      }
    }
    return chosen;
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
      {"DynamicSlice", slice},
      {"Split", split},
      {"Concat", concat},
      {"Gather", gather},
      {"Tile", tile},
      {"Expand", [](const Call& call) { return Values{call[0].expanded(call[1].integers())}; }},
  };
}

}  // namespace systole::onnx_import
