#include "sim/io/onnx/call.h"

namespace systole::onnx_import {
namespace {

Value list_of(const Dims& integers) {
  return {{std::ssize(integers)}, kInt64, Numbers(integers.begin(), integers.end())};
}

Values constant(const Call& call) {
  require(call.node.attributes.size() == 1, "it must have one value");
  const auto& [name, attribute] = *call.node.attributes.begin();
  if (attribute.tensor) return {*attribute.tensor};
  if (!name.starts_with("value_int") && !name.starts_with("value_float")) {
    throw InputError("its attribute '{}' is not read", name);
  }
  const Value list = name.starts_with("value_int")
                         ? list_of(attribute.ints)
                         : Value({std::ssize(attribute.floats)}, kFloat, attribute.floats);
  return {name == "value_ints" || name == "value_floats" ? list : list.reshaped({})};
}

Values shape(const Call& call) {
  const Dims& all = call.shape(0);
  const Int rank = std::ssize(all);
  const auto bound = [rank](Int axis) {
    return std::clamp<Int>(axis < 0 ? axis + rank : axis, 0, rank);
  };
  const Int start = bound(call.integer("start", 0));
  const Int end = std::max(start, bound(call.integer("end", rank)));
  return {list_of({all.begin() + start, all.begin() + end})};
}

Values reshape(const Call& call) {
  const auto wanted = call.integers("shape", 1);
  if (!wanted) throw InputError("it has no shape");
  Dims result = *wanted;
  for (Int axis = 0; axis < std::ssize(result); ++axis) {
    if (result[axis] == 0 && call.integer("allowzero", 0) == 0) {
      result[axis] = call.shape(0, axis + 1)[axis];
    }
  }
  if (const auto open = std::ranges::find(result, -1); open != result.end()) {
    *open = 1;
    *open = call[0].size() / std::max<Int>(checked_count(result), 1);
  }
  return {call[0].reshaped(result)};
}

Values flatten(const Call& call) {
  const std::span all(call.shape(0));
  const Int given = call.integer("axis", 1);
  const Int axis = given == std::ssize(all) ? given : axis_index(given, std::ssize(all));
  return {call[0].reshaped({checked_count(all.first(axis)), checked_count(all.subspan(axis))})};
}

Values squeeze(const Call& call) {
  const bool named = !call.integers("axes", 1).value_or(Dims()).empty();
  const Dims axes = call.axes("axes", 1, call[0].rank());
  Dims result;
  for (Int axis = 0; const Int extent : call.shape(0)) {
    const bool chosen = std::ranges::count(axes, axis++) != 0;
    if (!chosen || (!named && extent != 1)) result.push_back(extent);
  }
  return {call[0].reshaped(result)};
}

Values unsqueeze(const Call& call) {
  const Int added = std::ssize(call.integers("axes", 1).value_or(Dims()));
  require(added > 0, "it has no axes");
  Dims axes = call.axes("axes", 1, call[0].rank() + added);
  std::ranges::sort(axes);
  Dims result = call.shape(0);
  for (const Int axis : axes) result.insert(result.begin() + axis, 1);
  return {call[0].reshaped(result)};
}

Values dropout(const Call& call) {
  const bool training = call.has(2) && call[2].numbers() != Numbers{0};
  return {training ? same_shape(call)[0] : call[0], Value(call.shape(0), kBoolean)};
}

}  // namespace

Rules view_rules() {
  return {
      {"Constant", constant},
      {"Shape", shape},
      {"Size", [](const Call& call) { return Values{list_of({call[0].size()}).reshaped({})}; }},
      {"Identity", [](const Call& call) { return Values{call[0]}; }},
      {"Dropout", dropout},
      {"Reshape", reshape},
      {"Flatten", flatten},
      {"Squeeze", squeeze},
      {"Unsqueeze", unsqueeze},
  };
}

}  // namespace systole::onnx_import
