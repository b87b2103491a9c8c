// The activations, normalisations and embeddings that ONNX Runtime has fused with more work.

#include "sim/io/onnx/parts.h"

namespace systole::onnx_import {
namespace {

using Name = Parts::Name;

constexpr double kTransformerEpsilon = 1e-12F;

Attributes epsilon_of(const Call& call, double fallback) {
  return {{"epsilon", floats({call.number("epsilon", fallback)})}};
}

Name with_bias(Parts& parts) { return parts.plus(parts.input(0), parts.input(1)); }

void gelu(const char* form, const Call&, Parts& parts) {
  parts.add("Gelu", {with_bias(parts)}, {{"approximate", {.text = form}}});
}

Name swish(Parts& parts, const Name& x, double alpha) {
  return parts.then("Mul", {x, parts.then("Sigmoid", {parts.times(x, alpha)})});
}

void quick_gelu(const Call& call, Parts& parts) {
  swish(parts, parts.input(0), call.number("alpha", 1.702F));
}

void split_gelu(const Call& call, Parts& parts) {
  const Int half = call.shape(0, 1).back() / 2;
  const Name sum = with_bias(parts);
  parts.add("Mul", {parts.slice(sum, -1, 0, half),
                    parts.then("Gelu", {parts.slice(sum, -1, half, 2 * half)})});
}

void bias_add(const Call&, Parts& parts) { parts.add("Add", {with_bias(parts), parts.input(2)}); }

// A row of the bias serves consecutive rows of the input, or the rows of the bias repeat.
void bias_softmax(const Call& call, Parts& parts) {
  const Int axis = axis_index(call.integer("axis", 1), call[0].rank());
  const Int classes = checked_count(std::span(call.shape(0)).subspan(axis));
  const Int rows = call[1].size() / std::max<Int>(classes, 1);
  const auto grouped = [&](std::size_t input) {
    const bool inner = call.integer("is_inner_broadcast", 0) != 0;
    return parts.reshape(parts.input(input), {inner ? rows : -1, inner ? -1 : rows, classes});
  };
  parts.reshape(parts.then("Softmax", {parts.then("Add", {grouped(0), grouped(1)})}),
                call.shape(0));
}

// Gives the normalised tensor and, as the output `inverse`, one over the root of the mean square.
void normalize_squares(Parts& parts, const Name& x, const Name& scale, const Attributes& attributes,
                       const Dims& axes, std::size_t inverse) {
  parts.give(0, parts.then("RMSNormalization", {x, scale}, attributes));
  if (!parts.wants(inverse)) return;
  const Name mean = parts.then("ReduceMean", {parts.then("Mul", {x, x}), parts.list(axes)});
  const Name square = parts.plus(mean, parts.number(attributes.at("epsilon").floats[0]));
  parts.give(inverse, parts.then("Reciprocal", {parts.then("Sqrt", {square})}));
}

void simplified_normalization(const Call& call, Parts& parts) {
  Dims axes = natural_order(call[0].rank());
  axes.erase(axes.begin(), axes.begin() + axis_index(call.integer("axis", -1), call[0].rank()));
  Attributes attributes = epsilon_of(call, 1e-5F);
  attributes["axis"] = ints({axes[0]});
  normalize_squares(parts, parts.input(0), parts.input(1), attributes, axes, 1);
}

// The outputs after the first are the mean, the inverse deviation, and the sum that is normalised.
void skip_normalization(const Call& call, Parts& parts) {
  const bool simplified = call.node.op.find("Simplified") != std::string::npos;
  const Name sum =
      parts.plus(parts.plus(parts.input(0), parts.input(simplified ? 3 : 4)), parts.input(1));
  const Attributes epsilon = epsilon_of(call, kTransformerEpsilon);
  if (simplified) {
    normalize_squares(parts, sum, parts.input(2), epsilon, {-1}, 2);
    Dims rows = call.shape(0, 1);
    rows.back() = 1;
    if (parts.wants(1)) parts.give(1, parts.then("ConstantOfShape", {parts.list(rows)}));
  } else {
    const Parts::Names results =
        parts
            .add("LayerNormalization", {sum, parts.input(2), parts.input(3)}, epsilon,
                 parts.wants(1) || parts.wants(2) ? 3 : 1)
            .outputs;
    for (std::size_t i = 0; i < results.size(); ++i) parts.give(i, results[i]);
  }
  parts.give(3, sum);
}

// With or without a second tensor and a bias to add first. The channels are last by default.
void group_normalization(const Call& call, Parts& parts) {
  const bool last = call.integer("channels_last", 1) != 0;
  const Dims &shape = call.shape(0, 4), order = natural_order(call[0].rank());
  const Int channels = last ? shape.back() : shape[1];
  Name sum = parts.input(0);
  for (const std::size_t input : {4, 3}) {
    if (!call.has(input)) continue;
    const Dims by_channel = last ? Dims{-1, 1, 1, channels} : Dims{-1, channels, 1, 1};
    sum = parts.plus(sum, call[input].rank() == 4 ? parts.input(input)
                                                  : parts.reshape(parts.input(input), by_channel));
  }
  Attributes attributes = epsilon_of(call, 1e-5F);
  attributes["num_groups"] = ints({call.integer("groups")});
  const Name turned = parts.transpose(sum, last ? to_channels_first(order) : order);
  Name result =
      parts.then("GroupNormalization", {turned, parts.input(1), parts.input(2)}, attributes);
  if (call.integer("activation", 0) != 0) result = swish(parts, result, 1);
  parts.give(0, parts.transpose(result, last ? to_channels_last(order) : order));
  parts.give(1, sum);
}

// Sums the embeddings of words, positions and segments. The outputs after the first are the length
// of each sequence, and the sum that is normalised.
void embed(const Call& call, Parts& parts) {
  const bool quantized = call.node.op.ends_with(".QEmbedLayerNormalization");
  const auto real = [&](std::size_t input) {
    if (!quantized) return parts.input(input);
    return parts.then("DequantizeLinear",
                      {parts.input(input), parts.input(input + 6), parts.input(input + 11)});
  };
  const auto looked_up = [&](std::size_t table, std::size_t ids) {
    return parts.then("Gather", {real(table), parts.input(ids)});
  };
  const Dims& ids = call.shape(0, 2);
  Name sum = looked_up(2, 0);
  sum = parts.plus(
      sum, !quantized && call.has(8) ? looked_up(3, 8) : parts.slice(real(3), 0, 0, ids[1]));
  if (call.has(1)) sum = parts.plus(sum, looked_up(4, 1));
  parts.give(0, parts.then("LayerNormalization", {sum, real(5), real(6)},
                           epsilon_of(call, kTransformerEpsilon)));
  if (parts.wants(1)) {
    parts.give(1, call.has(7)
                      ? parts.then("ReduceSum", {parts.input(7), parts.list({1})},
                                   {{"keepdims", ints({0})}})
                      : parts.constant(Value({}, call[0].type(), Numbers{0}).expanded({ids[0]})));
  }
  parts.give(2, sum);
}

}  // namespace

Splitters fused_splitters() {
  return {
      {"com.microsoft.Gelu", std::bind_front(gelu, "none")},
      {"com.microsoft.BiasGelu", std::bind_front(gelu, "none")},
      {"com.microsoft.FastGelu", std::bind_front(gelu, "tanh")},
      {"com.microsoft.QuickGelu", quick_gelu},
      {"com.microsoft.BiasSplitGelu", split_gelu},
      {"com.microsoft.BiasAdd", bias_add},
      {"com.microsoft.BiasSoftmax", bias_softmax},
      {"SimplifiedLayerNormalization", simplified_normalization},
      {"com.microsoft.SkipLayerNormalization", skip_normalization},
      {"com.microsoft.SkipSimplifiedLayerNormalization", skip_normalization},
      {"com.microsoft.GroupNorm", group_normalization},
      {"com.microsoft.SkipGroupNorm", group_normalization},
      {"com.microsoft.EmbedLayerNormalization", embed},
      {"com.microsoft.QEmbedLayerNormalization", embed},
  };
}

}  // namespace systole::onnx_import
