#include "sim/io/workload/layer_entry.h"

#include "sim/io/workload/entry_tensors.h"

namespace systole {
namespace {

constexpr auto kRoles = names(Operand{});
constexpr std::array kTensors{&LayerEntry::input, &LayerEntry::weight, &LayerEntry::bias};

bool is_product(std::string_view op) { return op == "linear" || op == "matmul"; }

}  // namespace

LayerEntry::LayerEntry(const Entry& entry, std::vector<std::string>& notices) : Entry(entry) {
  if (from.size() > kRoles.size()) fail("its `from` is at most [input, weight, bias]");
  require_only_layers();
  const RoleTensors tensors(keys.find("tensors"), kRoles);
  for (std::size_t role = 0; role < kRoles.size(); ++role) {
    this->*kTensors[role] = tensors.by_role[role];
    if (role >= from.size()) continue;
    if (tensors.by_role[role]) {
      fail(fmt::format("has both `from` and a tensor for its {}", kRoles[role]));
    }
    if (role == 0) continue;
    this->*kTensors[role] = {fmt::format("the output of '{}'", from[role]->name), shape_from(role),
                             onnx_import::kFloat, nullptr};
  }
  const Yaml* wanted = keys.find("bias");
  const bool has_bias = wanted != nullptr ? wanted->boolean() : op == "zdnn_conv2d";
  tensors.check_unused((input || !from.empty()) && weight && (bias || !has_bias), notices);
}

Shape LayerEntry::shape_from(std::size_t operand) const {
  return here([&] { return checked_shape(from[operand]->tensor.value.shape()); });
}

bool LayerEntry::may_reshape() const {
  return !from.empty() && (is_product(from[0]->op) || is_product(op));
}

Shape LayerEntry::input_shape() const {
  if (input) return input->shape;
  if (from.empty()) return {};
  const bool own_shape = keys.find("input") != nullptr && (keys.find("in_channels") || weight);
  return own_shape && may_reshape() ? Shape() : shape_from(0);
}

Int LayerEntry::outer_size(std::string_view key, Int fallback,
                           std::initializer_list<Int> item) const {
  Int items = may_reshape() ? from[0]->tensor.value.size() : 0;
  for (const Int each : item) items = items % each == 0 ? items / each : 0;
  return size(key, items > 0 ? items : fallback);
}

Int LayerEntry::batch_of(const Convolution& conv, Int fallback) const {
  const auto& [d, h, w] = conv.axes;
  return outer_size("batch", fallback, {conv.groups, conv.channels, d.input, h.input, w.input});
}

void LayerEntry::attach(Layer& layer) const {
  const auto source = [&](const std::optional<StoredTensor>& tensor, std::string_view role,
                          const Shape& shape) -> TensorSource {
    if (!tensor) return {};
    if (tensor->shape != shape) {
      fail(fmt::format("{} has the shape {}, and the layer's {} is {}", tensor->place,
                       to_string(tensor->shape), role, to_string(shape)));
    }
    return tensor->read;
  };
  if (bias && !layer.conv.bias) fail("has a bias tensor, but no bias");
  layer.op = op;
  layer.input = source(input, "input", layer.input_layout.shape);
  layer.weight = source(weight, "weight", layer.weight_layout.shape);
  layer.bias = source(bias, "bias", {layer.conv.bias_elements()});

  if (from.empty()) return;
  const Shape given = shape_from(0);
  const Shape& needed = layer.input_layout.shape;
  if (may_reshape() ? element_count(given) != element_count(needed) : given != needed) {
    fail(fmt::format("its input is {}, and the output of '{}' is {}", to_string(needed),
                     from[0]->name, to_string(given)));
  }
}

}  // namespace systole
