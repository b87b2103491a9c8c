#include "mapper/workload/layer.h"

#include <span>
#include <utility>

namespace systole {
namespace {

Layer validated_layer(std::string name, std::string op, const Convolution& conv) {
  conv.validate();
  Layer layer;
  layer.name = std::move(name);
  layer.op = std::move(op);
  layer.conv = conv;
  return layer;
}

Layout unmoved(const Shape& shape) { return {shape, {element_count(shape)}, {0}}; }

Layout channels_first(const Shape& shape) {
  const Int pixels = element_count(shape) / (shape[0] * shape[1]);
  return {shape, {shape[0], shape[1], pixels}, {0, 2, 1}};
}

Convolution product(Int m, Int k, Int n, bool bias) {
  Convolution conv;
  conv.channels = k;
  conv.filters = n;
  conv.axes[2].input = m;
  conv.bias = bias;
  return conv;
}

}  // namespace

Layer conv_layer(std::string name, const Convolution& conv, int rank) {
  Layer layer = validated_layer(std::move(name), conv.transposed ? "conv_transpose" : "conv", conv);
  const Int outer = conv.transposed ? conv.channels : conv.filters;
  const Int inner = conv.transposed ? conv.filters : conv.channels;
  Shape input{conv.batch, conv.groups * conv.channels};
  Shape weight{conv.groups * outer, inner};
  Shape output{conv.batch, conv.groups * conv.filters};
  for (const ConvAxis& axis : std::span(conv.axes).last(rank)) {
    input.push_back(axis.input);
    weight.push_back(axis.kernel);
    output.push_back(conv.output(axis));
  }
  layer.input_layout = channels_first(input);
  layer.weight_layout = {weight,
                         {conv.groups, outer, inner, conv.taps()},
                         conv.transposed ? Shape{0, 3, 1, 2} : Shape{0, 3, 2, 1}};
  layer.output_layout = channels_first(output);
  return layer;
}

Layer linear_layer(std::string name, Int batch, Int m, Int k, Int n, bool bias) {
  Convolution conv = product(m, k, n, bias);
  conv.batch = batch;
  Layer layer = validated_layer(std::move(name), "linear", conv);
  layer.input_layout = unmoved({batch, m, k});
  layer.weight_layout = {{n, k}, {n, k}, {1, 0}};
  layer.output_layout = unmoved({batch, m, n});
  return layer;
}

Layer matmul_layer(std::string name, Int batch, Int m, Int k, Int n, bool bias) {
  Convolution conv = product(m, k, n, bias);
  conv.groups = batch;
  conv.matmul = true;
  Layer layer = validated_layer(std::move(name), "matmul", conv);
  layer.input_layout = unmoved({batch, m, k});
  layer.weight_layout = unmoved({batch, k, n});
  layer.output_layout = unmoved({batch, m, n});
  return layer;
}

Layer vector_layer(std::string name, std::string op, const Shape& output) {
  Layer layer;
  layer.name = std::move(name);
  layer.op = std::move(op);
  layer.conv = {.channels = 0, .filters = 0};
  layer.output_layout = unmoved(output);
  return layer;
}

}  // namespace systole
