#include "sim/io/workload/ops.h"
#include "sim/io/workload/shapes.h"

namespace systole {
namespace {

constexpr Int kMaxShift = 31;

Shape spatial(const Shape& shape) {
  return shape.size() > 2 ? Shape(shape.begin() + 2, shape.end()) : Shape();
}

bool read_bias(const LayerEntry& entry) {
  const Yaml* value = entry.keys.find("bias");
  return value != nullptr ? value->boolean() : entry.bias.has_value();
}

Layer finished(Layer layer, const LayerEntry& entry) {
  const Yaml* activation = entry.keys.find("activation");
  layer.relu = activation != nullptr && activation->is("relu");
  if (const Yaml* value = entry.keys.find("clip")) {
    layer.clip = value->number();
    if (layer.clip != 0 && !layer.relu) value->fail("needs `activation: relu`");
  }
  if (activation != nullptr && activation->is("relu6")) {
    layer.relu = true;
    layer.clip = 6;
  }
  if (const Yaml* value = entry.keys.find("shift")) layer.shift = value->integer(0, kMaxShift);
  entry.attach(layer);
  return layer;
}

std::size_t spatial_rank(const LayerEntry& entry) {
  const bool by_key = entry.keys.find("input") != nullptr || entry.input_shape().empty();
  const std::size_t rank =
      by_key ? entry.keys.at("input").items().size() : spatial(entry.input_shape()).size();
  if (rank < 1 || rank > 3) {
    entry.fail(by_key ? "`input` must be [W], [H, W] or [D, H, W]"
                      : fmt::format("its input {} is not a batch, channels and 1 to 3 spatial axes",
                                    to_string(entry.input_shape())));
  }
  if (entry.weight && entry.weight->shape.size() != rank + 2) {
    entry.fail(fmt::format("{} has the shape {}, and the layer's weight has {} axes{}",
                           entry.weight->place, to_string(entry.weight->shape), rank + 2,
                           by_key ? ""
                                  : fmt::format(", as its input {} has with a batch and channels",
                                                to_string(entry.input_shape()))));
  }
  return rank;
}

// Without sizes of its own, a product of two layers' outputs regroups no elements.
void require_matching_operands(const LayerEntry& entry, Int k, bool matmul) {
  const auto has = [&](const char* key) { return entry.keys.find(key) != nullptr; };
  if (entry.from.size() < 2 || has("m") || has("k")) return;
  const Shape input = entry.input_shape(), weight = entry.weight_shape();
  const auto batch = [](const Shape& shape) {
    return with_rank(leading(shape, 2), Shape::static_capacity);
  };
  const bool shared = !matmul || element_count(batch(weight)) == 1;
  if (input.empty() || input.back() != k || (!shared && batch(input) != batch(weight))) {
    entry.fail(
        fmt::format("the outputs of '{}' and '{}' are {} and {}, and must be {}",
                    entry.from[0]->name, entry.from[1]->name, to_string(input), to_string(weight),
                    matmul ? "(batch..., m, k) and (batch..., k, n)" : "(..., k) and (n, k)"));
  }
}

Layer read_convolution(const LayerEntry& entry, bool transposed) {
  entry.allow_keys({"batch", "in_channels", "out_channels", "input", "kernel", "stride", "padding",
                    "output_padding", "dilation", "groups", "bias", "activation", "clip", "shift",
                    "from", "tensors"});
  const std::size_t rank = spatial_rank(entry);
  const Shape input = entry.input_shape().size() == rank + 2 ? entry.input_shape() : Shape();
  const Shape weight = entry.weight_shape();

  Convolution conv;
  conv.transposed = transposed;
  conv.groups = entry.size("groups", 1);
  conv.bias = read_bias(entry);
  std::optional<Int> weight_in, weight_out;
  if (!weight.empty()) {
    weight_out = weight[0];
    weight_in = std::min(weight[1], kMaxExtent + 1) * conv.groups;
    if (transposed) std::swap(weight_in, weight_out);
  }
  const Int in_channels = entry.size("in_channels", input.empty() ? weight_in : input[1]);
  const Int out_channels = entry.size("out_channels", weight_out);
  if (weight_in.value_or(in_channels) != in_channels) {
    entry.fail(
        fmt::format("has {} input channels, and {} has the shape {}, which is for {}; an input is "
                    "(batch, channels, ...) and a weight ({} / groups, kernel)",
                    in_channels, entry.weight->place, to_string(weight), *weight_in,
                    transposed ? "in, out" : "out, in"));
  }

  const auto axes = std::span(conv.axes).last(rank);
  entry.read_per_axis("input", axes, &ConvAxis::input, spatial(input));
  entry.read_per_axis("kernel", axes, &ConvAxis::kernel, spatial(weight));
  entry.read_per_axis("stride", axes, &ConvAxis::stride, Shape(rank, 1));
  entry.read_per_axis("dilation", axes, &ConvAxis::dilation, Shape(rank, 1));
  entry.read_per_axis("output_padding", axes, &ConvAxis::output_padding, Shape(rank, 0));
  entry.read_padding(axes, transposed);
  entry.here([&] { set_channels(conv, in_channels, out_channels); });
  conv.batch = entry.batch_of(conv, axis_of(input, 0).value_or(1));
  return finished(entry.here([&] { return conv_layer(entry.name, conv, static_cast<int>(rank)); }),
                  entry);
}

Layer read_product(const LayerEntry& entry, bool matmul) {
  entry.allow_keys(
      {"batch", "m", "k", "n", "bias", "activation", "clip", "shift", "from", "tensors"});
  const Shape input = entry.input_shape();
  const Shape weight = entry.weight ? with_rank(entry.weight->shape, 2) : Shape();
  // Counted from the end. Linear weights are (n, k), and matmul's (..., k, n).
  const auto last = [](const Shape& shape, std::size_t back) {
    return axis_of(shape, shape.size() - back);
  };
  const Int k = entry.size("k", weight.empty() ? last(input, 1) : last(weight, matmul ? 2 : 1));
  const Int n = entry.size("n", last(weight, matmul ? 1 : 2));
  require_matching_operands(entry, k, matmul);

  // An input whose last axis is not k, such as a convolution's output, is flattened.
  const bool has_rows = last(input, 1) == k;
  const Int batch = [&] {
    if (matmul && !weight.empty()) return entry.size("batch", element_count(leading(weight, 2)));
    const Int items = has_rows ? element_count(leading(input, 2)) : 1;
    if (entry.keys.find("m") == nullptr) return entry.size("batch", items);
    return entry.outer_size("batch", items, {entry.size("m", std::nullopt), k});
  }();
  std::optional<Int> rows;
  if (!input.empty()) rows = std::max<Int>(element_count(input) / k / batch, 1);
  const Int m = entry.size("m", rows);
  const bool bias = read_bias(entry);
  Layer layer = entry.here(
      [&] { return (matmul ? matmul_layer : linear_layer)(entry.name, batch, m, k, n, bias); });

  // As in PyTorch, tensors may have any number of batch axes, and the output keeps the input's.
  if (has_rows && element_count(input) == batch * m * k) {
    layer.input_layout.shape = layer.output_layout.shape = input;
    layer.output_layout.shape.back() = n;
  }
  if (matmul && element_count(weight) == batch * k * n && last(weight, 1) == n &&
      last(weight, 2) == k) {
    layer.weight_layout.shape = weight;
  }
  return finished(std::move(layer), entry);
}

}  // namespace

Layer read_conv(const LayerEntry& entry) { return read_convolution(entry, false); }
Layer read_conv_transpose(const LayerEntry& entry) { return read_convolution(entry, true); }
Layer read_linear(const LayerEntry& entry) { return read_product(entry, false); }
Layer read_matmul(const LayerEntry& entry) { return read_product(entry, true); }

}  // namespace systole
