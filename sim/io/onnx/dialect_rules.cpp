// The shapes of operators outside today's standard. Those that hold a product are split into parts.

#include "sim/io/onnx/call.h"

namespace systole::onnx_import {
namespace {

// A standard rule on some of the inputs. It gives only shapes, because the others change the
// numbers.
Values shapes_by(const Rule& rule, const Call& call, std::size_t first, std::size_t step) {
  Node node = call.node;
  node.inputs.clear();
  Call chosen{node, {}};
  for (std::size_t i = first; i < call.inputs.size(); i += step) {
    node.inputs.push_back(call.node.inputs[i]);
    chosen.inputs.push_back(call.inputs[i]);
  }
  return {Value(rule(chosen)[0].shape(), std::nullopt)};
}

Values broadcast_of(const Call& call, const Dims& inputs) {
  Dims shape;
  for (const Int input : inputs) shape = broadcast(shape, call.shape(input));
  return {Value(shape, std::nullopt)};
}

// With the mean, the inverse deviation, and the sum before it is normalised.
Values skip_normalization(const Call& call) {
  Dims rows = call.shape(0, 1);
  rows.back() = 1;
  const Value whole = same_shape(call)[0];
  return {whole, Value(rows, kFloat), Value(rows, kFloat), whole};
}

Values twice_same_shape(const Call& call) { return Values(2, same_shape(call)[0]); }

// With the length of each sequence, and the sum before it is normalised.
Values embed(const Call& call) {
  const Dims& ids = call.shape(0, 2);
  const Value embedded({ids[0], ids[1], call.shape(2, 2)[1]}, std::nullopt);
  return {embedded, Value({ids[0]}, std::nullopt), embedded};
}

Values split_gelu(const Call& call) {
  Dims shape = call.shape(0, 1);
  shape.back() /= 2;
  return shaped(call, shape);
}

// Its weights are turned, so the hidden size is their second axis.
Values quantized_lstm(const Rule& lstm, const Call& call) {
  const Dims& stored = call.shape(2, 3);
  const Value turned({stored[0], stored[2], stored[1]}, std::nullopt);
  Call plain = call;
  plain.inputs[2] = &turned;
  return lstm(plain);
}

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
  for (const std::string& op :
       words("BiasAdd BiasGelu BiasSoftmax FastGelu Gelu GroupNorm QLinearLeakyRelu QLinearSigmoid "
             "QLinearSoftmax QuickGelu ReluGrad RotaryEmbedding Trilu")) {
    rules[domain + op] = same_shape;
  }
  for (const std::string& op : words("DequantizeLinear GatherND GridSample QuantizeLinear Range")) {
    rules[domain + op] = standard.at(op);
  }
  for (const std::string& op : words("AveragePool GlobalAveragePool GlobalMaxPool MaxPool")) {
    for (const std::string& form : {blocked, domain + "Nhwc", domain + "QLinear"}) {
      rules[form + op] = standard.at(op);
    }
  }
  for (const std::string& op : words("AveragePool BatchNormalization GlobalAveragePool "
                                     "GlobalMaxPool InstanceNormalization LRN MaxPool Resize")) {
    rules["com.ms.internal.nhwc." + op] = standard.at(op);
  }
  const auto pair = [](const Call& call) { return broadcast_of(call, {0, 3}); };
  const Rules own{
      {"QLinearAdd", pair},
      {"QLinearMul", pair},
      {"QLinearWhere",
       [](const Call& call) {
         return broadcast_of(call, {0, 1, 4});
       }},
      {"QLinearConcat",
       [rule = standard.at("Concat")](const Call& call) { return shapes_by(rule, call, 2, 3); }},
      {"QLinearReduceMean", [rule = standard.at("ReduceMean")](
                                const Call& call) { return shapes_by(rule, call, 0, 5); }},
      {"DynamicQuantizeLSTM", std::bind_front(quantized_lstm, standard.at("LSTM"))},
      {"SkipLayerNormalization", skip_normalization},
      {"SkipSimplifiedLayerNormalization", skip_normalization},
      {"SkipGroupNorm", twice_same_shape},
      {"EmbedLayerNormalization", embed},
      {"QEmbedLayerNormalization", embed},
      {"BiasSplitGelu", split_gelu},
      {"nchwc.ReorderInput", reorder_input},
      {"nchwc.ReorderOutput", reorder_output},
      {"nchwc.Upsample", standard.at("Upsample")},
  };
  for (const auto& [op, rule] : own) rules[domain + op] = rule;
  rules["SimplifiedLayerNormalization"] = standard.at("LayerNormalization");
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

void add_qonnx(Rules& rules, const Rules& standard) {
  for (const std::string& op : words("DebugMarker FloatQuant MultiThreshold Trunc")) {
    add_qonnx_rule(rules, op, same_shape);
  }
  add_qonnx_rule(rules, "Im2Col", image_to_columns);
  add_qonnx_rule(rules, "QuantAvgPool2d", quantized_average);
  add_qonnx_rule(rules, "MaxPoolNHWC", standard.at("MaxPool"));
  for (const std::string& op : words("BatchNormalization MaxPool")) {
    rules["qonnx.custom_op.channels_last." + op] = standard.at(op);
  }
}

// Its border is left, top, right, bottom; its scale, if it has one, the height and width to keep.
Values crop(const Call& call) {
  const Dims& in = call.shape(0, 4);
  const Dims border = call.sizes("border", 4, 0, 0);
  const Dims kept = call.find("scale") != nullptr
                        ? call.sizes("scale", 2, 1, {})
                        : Dims{in[2] - border[1] - border[3], in[3] - border[0] - border[2]};
  return shaped(call, {in[0], in[1], kept[0], kept[1]});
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
      {"Crop", crop}, {"ConstantFill", fill},          {"GivenTensorFill", fill},
      {"ATen", aten}, {"org.pytorch.aten.ATen", aten},
  };
  for (const std::string& op : words("Affine ImageScaler ParametricSoftplus Scale ScaledTanh")) {
    rules[op] = same_shape;
  }
  add_onnx_runtime(rules, standard);
  add_qonnx(rules, standard);
  return rules;
}

}  // namespace systole::onnx_import
