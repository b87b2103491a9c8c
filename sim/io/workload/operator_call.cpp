#include "sim/io/workload/operator_call.h"

#include <fmt/format.h>

#include "sim/io/workload/entry_tensors.h"
#include "sim/io/workload/op_table.h"
#include "sim/io/workload/ops.h"

namespace systole {
namespace {

using onnx_import::Value;

constexpr Int kMaxOutputs = 1024;
constexpr auto kOfAnyNumber = name_list("Concat", "Einsum", "Max", "Mean", "Min", "Sum");
constexpr auto kLogical = name_list("And", "Not", "Or", "Xor");
// Those that only select and move elements.
constexpr auto kTypeKeepers =
    name_list("Concat", "DepthToSpace", "Dropout", "Expand", "Flatten", "Gather", "GatherElements",
              "GatherND", "GlobalMaxPool", "Identity", "MaxPool", "Pad", "Reshape", "Slice",
              "SpaceToDepth", "Split", "Squeeze", "Tile", "Transpose", "Trilu", "Unsqueeze");
// A pool's keys as `conv` has them, and ONNX's attributes for the same.
constexpr auto kWindowKeys = name_list("kernel", "stride", "dilation", "padding");
constexpr auto kWindowAttributes =
    name_list("kernel_shape", "strides", "dilations", "pads", "auto_pad");

Int read_integer(const Yaml& value) {
  if (same_word(value.key(), "to") || value.key().ends_with("dtype")) return read_type(value).code;
  if (value.is("true") || value.is("false")) return value.boolean() ? 1 : 0;
  return value.integer(std::numeric_limits<Int>::min());
}

onnx_import::Attribute read_attribute(const Yaml& value, expand::AttributeKind kind) {
  using enum expand::AttributeKind;
  const bool is_list = kind == integers || kind == numbers || kind == texts;
  onnx_import::Attribute attribute;
  for (const Yaml& each : is_list ? one_or_more(value) : std::span(&value, 1)) {
    if (kind == integer || kind == integers) attribute.ints.push_back(read_integer(each));
    if (kind == number || kind == numbers) attribute.floats.push_back(each.any_number());
    if (kind == texts) attribute.texts.push_back(each.text());
    if (kind == text) attribute.text = each.text();
  }
  return attribute;
}

bool is_zero_point(std::string_view key) { return key.ends_with("zero_point"); }

std::string operand_key(const expand::Signature::Input& input, std::string_view op) {
  return input.name == "B" && op.ends_with("Normalization") ? "bias" : snake_case(input.name);
}

// The graph holds a quantised tensor without its zero point, but an entry gives its own numbers.
void add_zero_point(Workload& workload, std::size_t index, expand::Argument& output) {
  if (output.zero == 0) return;
  Operator& made = workload.graph.operators.back();
  made.outputs[index] = expand::plain_node(workload, output);
  if (made.definition) {
    made.definition = [centred = made.definition, index,
                       zero = output.zero](std::vector<Numbers> inputs) {
      std::vector<Numbers> outputs = centred(std::move(inputs));
      for (double& number : outputs[index]) number += zero;
      return outputs;
    };
  }
  output = {output.value, made.outputs[index]};
}

}  // namespace

OperatorCall::OperatorCall(const Entry& entry)
    : entry_(entry),
      node_{entry.name, std::string(find_op(entry.op)->onnx), {}, {entry.name}},
      signature_(expand::signatures().at(node_.op)) {
  for (const expand::Signature::Input& input : signature_.inputs) {
    operand_keys_.push_back(operand_keys_.empty() ? "input" : operand_key(input, node_.op));
  }
  for (const auto& [name, kind] : signature_.attributes) {
    std::string key = snake_case(name);
    if (std::ranges::count(operand_keys_, key) == 0) attributes_[std::move(key)] = {name, kind};
  }
  if (node_.op == "Add" && entry.from.size() > 2) node_.op = "Sum";
  if (entry.from.size() > operand_keys_.size() && std::ranges::count(kOfAnyNumber, node_.op) == 0) {
    entry.fail(fmt::format("its `from` has {} operands, and {} takes {}", entry.from.size(),
                           entry.op, operand_keys_.size()));
  }
  node_.inputs = operand_keys_;
  node_.inputs.resize(std::max(entry.from.size(), operand_keys_.size()));
  operands_.resize(node_.inputs.size());
  for (std::size_t i = 0; i < entry.from.size(); ++i) {
    if (!entry.from[i]) continue;
    operands_[i] = entry.from[i]->tensor;
    node_.inputs[i] = entry.from[i]->name;
  }
}

bool OperatorCall::is_pool() const {
  return node_.op.ends_with("Pool") && attributes_.contains("kernel_shape");
}

std::vector<std::string_view> OperatorCall::allowed_keys() const {
  std::vector<std::string_view> keys{"from", "activation", "tensors", "outputs"};
  if (is_pool()) keys.insert(keys.end(), kWindowKeys.begin(), kWindowKeys.end());
  if (entry_.from.empty()) keys.insert(keys.end(), {"batch", "in_channels"});
  keys.insert(keys.end(), operand_keys_.begin(), operand_keys_.end());
  for (const auto& each : attributes_) keys.push_back(each.first);
  return keys;
}

std::vector<std::string> OperatorCall::attribute_keys() const {
  const std::vector<std::string_view> keys = keys_of(attributes_);
  return {keys.begin(), keys.end()};
}

void OperatorCall::read_attributes() {
  for (const auto& [key, attribute] : attributes_) {
    const Yaml* value = entry_.keys.find(key);
    if (value == nullptr) continue;
    node_.attributes[std::string(attribute.name)] = read_attribute(*value, attribute.kind);
  }
}

void OperatorCall::read_all(std::vector<std::string>& notices) {
  entry_.allow_keys(allowed_keys());
  const std::vector<std::string_view> roles(operand_keys_.begin(), operand_keys_.end());
  const RoleTensors files(entry_.keys.find("tensors"), roles);
  for (std::size_t i = 0; i < roles.size(); ++i) {
    if (i == 0 && entry_.from.empty()) {
      read_own_input(files.by_role[i]);
    } else {
      read_operand(i, files.by_role[i]);
    }
  }
  const auto is_given = [](const auto& operand) { return operand.has_value(); };
  files.check_unused(
      std::ranges::all_of(operands_, is_given) && (!entry_.from.empty() || files.by_role[0]),
      notices);
  read_attributes();
  if (is_pool()) read_window();
  name_outputs();
}

void OperatorCall::read_operand(std::size_t index, const std::optional<StoredTensor>& file) {
  const std::string& key = operand_keys_[index];
  const Yaml* numbers = entry_.keys.find(key);
  if (numbers == nullptr && !file) return;
  if (operands_[index] || (numbers != nullptr && file)) {
    entry_.fail(fmt::format("its {} is given more than once", key));
  }
  // A zero point's type is that of the quantised tensor.
  constexpr ElementType kInt8{ElementType::Kind::signed_integer, 1};
  const ElementType type = !is_zero_point(key) ? onnx_import::kFloat : file ? file->type : kInt8;
  operands_[index] = {file ? stored_value(*file, type) : literal_value(*numbers, type)};
}

// `input` is the whole shape, or with `in_channels` the spatial axes, as `conv` has it.
void OperatorCall::read_own_input(const std::optional<StoredTensor>& file) {
  const auto has = [&](const char* key) { return entry_.keys.find(key) != nullptr; };
  if (!file && !has("input")) entry_.fail("needs `from`, or the shape of its own `input`");
  Dims shape = has("input") ? entry_.shape("input") : onnx_import::dims_of(file->shape);
  if (has("in_channels") || has("batch")) {
    shape.insert(shape.begin(),
                 {entry_.size("batch", 1), entry_.size("in_channels", std::nullopt)});
  }
  if (file && onnx_import::dims_of(file->shape) != shape) {
    entry_.fail(fmt::format("{} has the shape {}, and the layer's input is [{}]", file->place,
                            to_string(file->shape), fmt::join(shape, ", ")));
  }
  operands_[0] = {entry_.here([&] { return Value(shape, onnx_import::kFloat); })};
  own_input_ = {.kind = node::Input{entry_.name, file ? file->numbers : nullptr},
                .size = operands_[0]->value.size()};
}

void OperatorCall::read_window() {
  const auto has = [&](std::string_view key) { return entry_.keys.find(key) != nullptr; };
  if (std::ranges::none_of(kWindowKeys, has) && has("kernel_shape")) return;
  if (std::ranges::any_of(kWindowAttributes, has)) {
    entry_.fail(fmt::format("give its window as {}, or else as {}", fmt::join(kWindowKeys, ", "),
                            fmt::join(kWindowAttributes, ", ")));
  }
  const Dims input = operands_[0] ? operands_[0]->value.shape() : Dims();
  if (input.size() < 3) entry_.fail("its input is not a batch, channels and spatial axes");
  const Shape extents = entry_.here([&] { return checked_shape(std::span(input).subspan(2)); });
  std::vector<ConvAxis> axes(extents.size());
  entry_.read_per_axis("kernel", axes, &ConvAxis::kernel, {});
  Shape kernel;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    axes[i].input = extents[i];
    kernel.push_back(axes[i].kernel);
  }
  entry_.read_per_axis("stride", axes, &ConvAxis::stride, kernel);
  entry_.read_per_axis("dilation", axes, &ConvAxis::dilation, Shape(axes.size(), 1));
  entry_.read_padding(axes, false);

  const auto append = [&](const char* name, Int ConvAxis::*field) {
    for (const ConvAxis& axis : axes) node_.attributes[name].ints.push_back(axis.*field);
  };
  append("kernel_shape", &ConvAxis::kernel);
  append("strides", &ConvAxis::stride);
  append("dilations", &ConvAxis::dilation);
  append("pads", &ConvAxis::pad_before);
  append("pads", &ConvAxis::pad_after);
  // As in PyTorch; the frameworks that have `same` leave their padding out.
  if (attributes_.contains("count_include_pad") && has("padding") &&
      !entry_.keys.at("padding").is("same")) {
    node_.attributes.emplace("count_include_pad", onnx_import::Attribute{.ints = {1}});
  }
}

void OperatorCall::name_outputs() {
  Int count = 1;
  if (node_.op == "Split") {
    count = operands_[1] ? operands_[1]->value.size() : entry_.size("num_outputs", 1);
  }
  count = entry_.keys.integer_at("outputs", count, 1, kMaxOutputs);
  if (count > kMaxOutputs) entry_.fail(fmt::format("is past the limit of {} outputs", kMaxOutputs));
  for (Int i = 1; i < count; ++i) node_.outputs.push_back(output_name(entry_.name, i));
}

// ONNX gives a result the type of an operand, but in a list arithmetic is on real numbers.
void OperatorCall::settle_types() {
  const auto all_are = [&](onnx_import::Type type) {
    return std::ranges::all_of(
        operands_, [&](const auto& each) { return !each || each->value.type() == type; });
  };
  if (find_word(node_.op, kLogical) && !all_are(onnx_import::kBoolean)) {
    entry_.fail("its inputs must be comparisons, or have the type bool");
  }
  std::optional<expand::Argument>& typed = operands_[node_.op == "Where" ? 1 : 0];
  if (!typed || !typed->value.type() || typed->value.type()->is_floating()) return;
  const bool keeps_type =
      find_word(node_.op, kLogical) || std::ranges::any_of(operand_keys_, is_zero_point) ||
      (find_word(node_.op, kTypeKeepers) && (node_.op != "Concat" || all_are(typed->value.type())));
  if (!keeps_type) typed->value = Value(typed->value.shape(), onnx_import::kFloat);
}

Outputs OperatorCall::add_to(Workload& workload) {
  settle_types();
  if (own_input_) operands_[0]->node = workload.graph.add(*own_input_);
  Outputs outputs = entry_.here([&] {
    add_defaults(entry_.op, node_, operands_);
    while (!operands_.empty() && !operands_.back()) operands_.pop_back();
    node_.inputs.resize(operands_.size());
    for (std::size_t i = 0; i < operands_.size(); ++i) {
      if (!operands_[i]) node_.inputs[i].clear();
    }
    return expand::add_operator(workload, node_, operands_);
  });
  if (workload.graph.operators.back().outputs.size() < outputs.size()) {
    entry_.fail("its output has no elements");
  }
  for (std::size_t i = 0; i < outputs.size(); ++i) add_zero_point(workload, i, outputs[i]);
  workload.graph.operators.back().op = entry_.op;
  return outputs;
}

Outputs add_onnx_operator(const Entry& entry, Workload& workload) {
  OperatorCall call(entry);
  call.read_all(workload.notices);
  return call.add_to(workload);
}

}  // namespace systole
