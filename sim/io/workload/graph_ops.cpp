#include <fmt/format.h>

#include <cfloat>

#include "sim/io/onnx/expand/term.h"
#include "sim/io/workload/entry_tensors.h"
#include "sim/io/workload/ops.h"

namespace systole {
namespace {

using onnx_import::Value;

ElementType type_of(const Entry& entry) {
  const Yaml* name = entry.keys.find("type");
  return name != nullptr ? read_type(*name).type : onnx_import::kFloat;
}

// All the numbers of a tensor, whose shape the entry may repeat.
Value with_checked_shape(const Entry& entry, Value value) {
  if (value.size() == 0) entry.fail("has no elements");
  if (entry.keys.find("shape") == nullptr || entry.shape("shape") == value.shape()) return value;
  entry.fail(fmt::format("its shape is [{}], and that of its numbers is [{}]",
                         fmt::join(entry.shape("shape"), ", "), fmt::join(value.shape(), ", ")));
}

std::optional<Value> read_file(const Entry& entry) {
  const Yaml* file = entry.keys.find("file");
  if (file == nullptr) return std::nullopt;
  return with_checked_shape(entry, stored_value(open_tensor(*file, entry.name), type_of(entry)));
}

// Element i is first + i * step.
Value progression(const Dims& shape, ElementType type, double first, double step) {
  return {shape, type, [=]() -> Value::Reader {
            return [=](Int index, std::span<double> numbers) {
              for (double& each : numbers) each = first + static_cast<double>(index++) * step;
              onnx_import::fit_to(type, numbers);
            };
          }};
}

Value constant_value(const Entry& entry) {
  const Yaml* numbers = entry.keys.find("value");
  const Yaml* step = entry.keys.find("step");
  const ElementType type = type_of(entry);
  if (numbers != nullptr && entry.keys.find("file") != nullptr) {
    entry.fail("has both `value` and `file`");
  }
  if (step != nullptr && (numbers == nullptr || numbers->is_list())) {
    step->fail("needs one number as `value`");
  }
  if (std::optional<Value> stored = read_file(entry)) return *stored;
  if (numbers == nullptr) return Value::absent(entry.shape("shape"), type, entry.name);
  const Value given = literal_value(*numbers, type);
  if (numbers->is_list() || (step == nullptr && entry.keys.find("shape") == nullptr)) {
    return with_checked_shape(entry, given);
  }
  return progression(entry.shape("shape"), type, numbers->any_number(),
                     step != nullptr ? step->number(-DBL_MAX) : 0);
}

}  // namespace

Outputs add_input(const Entry& entry, Workload& workload) {
  entry.allow_keys({"shape", "type", "file"});
  const std::optional<Value> stored = read_file(entry);
  return add_lone_node(
      workload, entry,
      {.kind = node::Input{entry.name, stored ? expand::source_of(*stored) : nullptr},
       .whole = expand::range_of(type_of(entry))},
      {stored ? stored->shape() : entry.shape("shape"), type_of(entry)});
}

Outputs add_constant(const Entry& entry, Workload& workload) {
  entry.allow_keys({"shape", "type", "file", "value", "step"});
  const expand::Argument constant = expand::constant_argument(constant_value(entry), entry.name);
  const NodeId id = expand::plain_node(workload, constant);
  workload.graph.operators.push_back(
      {entry.name, std::string(entry.op), {}, {id}, {}, {constant.value.shape()}});
  return {constant};
}

Outputs add_as_strided(const Entry& entry, Workload& workload) {
  entry.allow_keys({"from", "shape", "strides", "offset"});
  entry.require_only_layers();
  if (entry.from.size() != 1) entry.fail("its `from` must be one layer");
  const expand::Argument& whole = entry.from[0]->tensor;
  View view{entry.shape("shape"), {}, entry.keys.integer_at("offset", 0, 0, kMaxElements)};
  const auto strides = one_or_more(entry.keys.at("strides"));
  if (strides.size() != view.extents.size())
    entry.fail("needs a stride for each axis of its shape");
  double least = static_cast<double>(view.offset), most = least;
  for (std::size_t axis = 0; axis < strides.size(); ++axis) {
    const Int stride =
        view.strides.emplace_back(strides[axis].integer(-kMaxElements, kMaxElements));
    (stride < 0 ? least : most) += (view.extents[axis] - 1.0) * stride;
  }
  if (least < 0 || most >= whole.value.size()) {
    entry.fail(fmt::format("it takes elements from {} to {}, and the output of '{}' has {}", least,
                           most, entry.from[0]->name, whole.value.size()));
  }
  const Node& source = workload.graph[expand::plain_node(workload, whole)];
  return add_lone_node(workload, entry,
                       {.kind = node::Rearrange{view}, .whole = source.whole, .wide = source.wide},
                       {view.extents, whole.value.type()});
}

Outputs add_unmodelled(const Entry& entry, Workload& workload) {
  entry.allow_keys({"from", "what", "shape"});
  entry.require_only_layers();
  const bool keeps_shape = !entry.from.empty() && entry.keys.find("shape") == nullptr;
  const Value value(keeps_shape ? entry.from[0]->tensor.value.shape() : entry.shape("shape"),
                    onnx_import::kFloat);
  const Yaml* what = entry.keys.find("what");
  Unmodelled work{entry.name, what != nullptr ? what->text() : "unmodelled", value.size()};
  for (const auto& source : entry.from) add_count(work.elements, source->tensor.value.size());
  workload.unmodelled.push_back(std::move(work));
  return add_lone_node(workload, entry, {node::Unknown{}}, value);
}

}  // namespace systole
