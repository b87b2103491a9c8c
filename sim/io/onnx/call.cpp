#include "sim/io/onnx/call.h"

#include <iterator>
#include <numeric>
#include <set>
#include <sstream>

#include "sim/io/workload/shapes.h"

namespace systole::onnx_import {

const Value& Call::operator[](std::size_t input) const {
  if (!has(input)) throw InputError("its input number {} is missing", input + 1);
  return *inputs[input];
}

const Dims& Call::shape(std::size_t input, Int min_rank) const {
  const Value& value = (*this)[input];
  if (value.rank() < min_rank) {
    throw InputError("its input '{}' has {} axes, and needs at least {}", node.inputs[input],
                     value.rank(), min_rank);
  }
  return value.shape();
}

const Attribute* Call::find(std::string_view name) const {
  const auto found = node.attributes.find(name);
  return found != node.attributes.end() ? &found->second : nullptr;
}

Int Call::integer(std::string_view name, std::optional<Int> fallback) const {
  const Attribute* attribute = find(name);
  if (attribute == nullptr && fallback) return *fallback;
  if (attribute == nullptr || attribute->ints.size() != 1) {
    throw InputError("its attribute '{}' must be one integer", name);
  }
  return to_extent(static_cast<double>(attribute->ints[0]));
}

double Call::number(std::string_view name, double fallback) const {
  const Attribute* attribute = find(name);
  if (attribute == nullptr) return fallback;
  if (attribute->floats.size() != 1) throw InputError("its attribute '{}' must be one float", name);
  return attribute->floats[0];
}

std::string Call::text(std::string_view name, const std::string& fallback) const {
  const Attribute* attribute = find(name);
  return attribute != nullptr && !attribute->text.empty() ? attribute->text : fallback;
}

Dims Call::sizes(std::string_view name, Int count, Int min, std::optional<Int> fallback) const {
  const Attribute* attribute = find(name);
  Dims list = attribute != nullptr ? attribute->ints : Dims();
  if (list.empty() && fallback) list.assign(count, *fallback);
  const auto in_range = [min](Int size) { return size >= min && size <= kMaxExtent; };
  if (std::ssize(list) != count || !std::ranges::all_of(list, in_range)) {
    throw InputError("its attribute '{}' must have {} values, from {} to {}", name, count, min,
                     kMaxExtent);
  }
  return list;
}

std::optional<Dims> Call::integers(std::string_view name, std::size_t input) const {
  if (const Attribute* attribute = find(name)) {
    Dims list = attribute->ints;
    for (Int& each : list) each = to_extent(static_cast<double>(each));
    return list;
  }
  return has(input) ? std::optional(inputs[input]->integers()) : std::nullopt;
}

Dims Call::axes(std::string_view name, std::size_t input, Int rank) const {
  Dims list = integers(name, input).value_or(Dims());
  for (Int& axis : list) axis = axis_index(axis, rank);
  require(std::set(list.begin(), list.end()).size() == list.size(), "it names an axis twice");
  if (list.empty()) {
    list.resize(rank);
    std::iota(list.begin(), list.end(), 0);
  }
  return list;
}

bool Call::channels_last() const {
  const auto is_in_name = [this](const char* mark) {
    return node.op.find(mark) != std::string::npos;
  };
  return integer("channels_last", 0) != 0 ||
         std::ranges::any_of(std::array{".channels_last.", ".nhwc.", ".Nhwc", "NHWC"}, is_in_name);
}

std::vector<ConvAxis> Call::windows(const Dims& kernel, bool transposed) const {
  const Int rank = std::ssize(kernel);
  const Dims& input = shape(0);
  require(std::ssize(input) == rank + 2, "its input and its kernel differ in their number of axes");
  const Dims strides = sizes("strides", rank, 1, 1);
  const Dims dilations = sizes("dilations", rank, 1, 1);
  const Dims output_padding = sizes("output_padding", rank, 0, 0);
  const std::string auto_pad = text("auto_pad", "NOTSET");
  const bool same = auto_pad == "SAME_UPPER" || auto_pad == "SAME_LOWER";
  require(same || auto_pad == "NOTSET" || auto_pad == "VALID", "its auto_pad is unknown");
  const Dims pads = auto_pad == "NOTSET" ? sizes("pads", 2 * rank, 0, 0) : Dims(2 * rank);
  const OddCell odd = auto_pad == "SAME_UPPER" ? OddCell::at_end : OddCell::at_start;

  // Some exporters put the batch and channels in front of the output shape.
  const Attribute* wanted = transposed ? find("output_shape") : nullptr;
  const Int listed = wanted != nullptr ? std::ssize(wanted->ints) : 0;
  const Dims output =
      listed > 0 ? sizes("output_shape", listed == rank + 2 ? listed : rank, 1, {}) : Dims();

  std::vector<ConvAxis> result;
  for (Int i = 0; i < rank; ++i) {
    require(input[i + 2] <= kMaxExtent && kernel[i] <= kMaxExtent, "an axis is too long");
    ConvAxis axis{input[i + 2], kernel[i],      strides[i],       dilations[i],
                  pads[i],      pads[rank + i], output_padding[i]};
    if (!output.empty()) {
      crop_to_output(axis, output[output.size() - rank + i], odd);
    } else if (same) {
      pad_to_same(axis, transposed, odd);
    }
    result.push_back(axis);
  }
  return result;
}

Int axis_index(Int axis, Int rank) {
  if (axis < -rank || axis >= rank)
    throw InputError("a tensor of {} axes has no axis {}", rank, axis);
  return axis < 0 ? axis + rank : axis;
}

Rules all_rules() {
  Rules rules = view_rules();
  for (const auto some : {activation_rules, arithmetic_rules, attention_rules, einsum_rules,
                          indexing_rules, lookup_rules, normalization_rules, pooling_rules,
                          quantization_rules, recurrent_rules, resizing_rules, sizing_rules}) {
    rules.merge(some());
  }
  rules.merge(dialect_rules(rules));
  return rules;
}

Rules all_definitions() {
  Rules rules = all_rules();
  rules.merge(product_rules());
  return rules;
}

Values shaped(const Call& call, Dims shape) {
  const bool keeps_type = call.has(0) && call.find("dtype") == nullptr;
  return {Value(std::move(shape), keeps_type ? call[0].type() : std::nullopt)};
}

std::vector<std::string> words(std::string_view list) {
  std::istringstream stream{std::string(list)};
  return {std::istream_iterator<std::string>(stream), {}};
}

std::vector<std::string> qonnx_names(std::string_view op) {
  std::vector<std::string> names{"qonnx.custom_op.general.",
                                 "finn.custom_op.general.",
                                 "onnx.brevitas.",
                                 "qonnx.",
                                 "finn.",
                                 ""};
  for (std::string& name : names) name += op;
  return names;
}

Dims to_channels_first(Dims shape) {
  std::rotate(shape.begin() + 1, shape.end() - 1, shape.end());
  return shape;
}

Dims to_channels_last(Dims shape) {
  std::rotate(shape.begin() + 1, shape.begin() + 2, shape.end());
  return shape;
}

}  // namespace systole::onnx_import
