// The shapes of the operators outside today's standard that are not split into standard ones.

#include "sim/io/onnx/call.h"

namespace systole::onnx_import {
namespace {

// The channels are not padded here, because only the next convolution's weights tell by how many.
Values reorder_input(const Call& call) {
  return shaped(call, call.channels_last() ? to_channels_first(call.shape(0, 2)) : call.shape(0));
}

Values reorder_output(const Call& call) {
  Dims shape = call.shape(0, 2);
  shape[1] = call.integer("channels");
  return shaped(call, call.channels_last() ? to_channels_last(shape) : shape);
}

void add_onnx_runtime(Rules& rules, const Rules& standard) {
  const std::string domain = "com.microsoft.", blocked = domain + "nchwc.";
  for (const std::string& op : words("ReluGrad RotaryEmbedding")) rules[domain + op] = same_shape;
  for (const std::string& op : words("GridSample Range")) rules[domain + op] = standard.at(op);
  for (const std::string& op :
       words("AveragePool GlobalAveragePool GlobalMaxPool MaxPool Upsample")) {
    rules[blocked + op] = [rule = standard.at(op)](const Call& call) {
      return shaped(call, rule(call)[0].shape());
    };
  }
  rules[blocked + "ReorderInput"] = reorder_input;
  rules[blocked + "ReorderOutput"] = reorder_output;
}

// Of an image with its channels last, each window becomes one pixel.
Values image_to_columns(const Call& call) {
  Dims shape = call.shape(0, 4);
  const Dims kernel = call.sizes("kernel_size", 2, 1, {}), strides = call.sizes("stride", 2, 1, {});
  const Dims dilations = call.sizes("dilations", 2, 1, 1), pads = call.sizes("pad_amount", 4, 0, 0);
  for (std::size_t i = 0; i < 2; ++i) {
    shape[i + 1] = Convolution().output(
        {shape[i + 1], kernel[i], strides[i], dilations[i], pads[i], pads[i + 2]});
  }
  shape[3] = checked_count(std::array{shape[3], kernel[0], kernel[1]});
  return shaped(call, shape);
}

Values quantized_average(const Call& call) {
  Dims shape = call.shape(0, 4);
  const Int kernel = call.sizes("kernel", 1, 1, {})[0], stride = call.sizes("stride", 1, 1, {})[0];
  for (Int& extent : std::span(shape).subspan(call.text("data_layout") == "NHWC" ? 1 : 2, 2)) {
    extent = Convolution().output({extent, kernel, stride});
  }
  return shaped(call, shape);
}

void add_qonnx(Rules& rules) {
  Rules own{{"Im2Col", image_to_columns}, {"QuantAvgPool2d", quantized_average}};
  for (const std::string& op : words("FloatQuant IntQuant MultiThreshold Quant Trunc"))
    own[op] = same_shape;
  for (const auto& [op, rule] : own) {
    for (const std::string& name : qonnx_names(op)) rules[name] = rule;
  }
}

Values fill(const Call& call) {
  Dims shape = !call.has(0)                             ? call.integers("shape", 0).value_or(Dims())
               : call.integer("input_as_shape", 0) != 0 ? call[0].integers()
                                                        : call.shape(0);
  const Dims extra = call.integers("extra_shape", 1).value_or(Dims());
  shape.insert(shape.end(), extra.begin(), extra.end());
  return {Value(shape, std::nullopt)};
}

// PyTorch's way out for a function that ONNX lacked.
Values aten(const Call& call) {
  static const std::vector<std::string> kShapeKeepers = words(
      "cumsum flip gelu group_norm hardsigmoid hardswish index_put instance_norm layer_norm mish "
      "roll silu tril triu");
  const std::string function = call.text("operator");
  if (std::ranges::count(kShapeKeepers, function) > 0) return same_shape(call);
  if (function != "embedding") return {};
  Dims shape = call.shape(1);
  shape.push_back(call.shape(0, 2)[1]);
  return shaped(call, shape);
}

}  // namespace

Rules dialect_rules(const Rules& standard) {
  Rules rules{
      {"ConstantFill", fill},
      {"GivenTensorFill", fill},
      {"ATen", aten},
      {"org.pytorch.aten.ATen", aten},
  };
  add_onnx_runtime(rules, standard);
  add_qonnx(rules);
  return rules;
}

}  // namespace systole::onnx_import
