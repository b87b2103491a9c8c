#include "sim/io/workload/ops.h"
#include "sim/io/workload/shapes.h"

namespace systole {
namespace {

constexpr std::size_t kAxes = 4;

// A ggml tensor always has four axes; files may leave out the outer ones of size 1.
Shape four_axes(const Shape& shape, const LayerEntry& entry) {
  if (shape.size() > kAxes) {
    entry.fail(fmt::format("ggml's tensors have at most 4 axes, not {}", to_string(shape)));
  }
  return shape.empty() ? shape : with_rank(shape, kAxes);
}

// A view into a stored tensor, as ggml describes one: `ne` sizes and `nb` byte strides, innermost
// first, from a byte `offset`.
StoredTensor view_of(const StoredTensor& whole, const Yaml& view) {
  view.allow_keys({"ne", "nb", "offset"});
  const Int width = whole.type.bytes;
  const Int count = element_count(whole.shape);
  const auto elements = [&](const Yaml& value) {
    const Int bytes = value.integer(0, count * width);
    if (bytes % width != 0) value.fail("{} is no multiple of an element's {} bytes", bytes, width);
    return bytes / width;
  };
  const auto ne = view.at("ne").items();
  const auto nb = view.at("nb").items();
  if (ne.empty() || ne.size() > kAxes || nb.size() != ne.size()) {
    view.fail("`ne` and `nb` must have the same length, from 1 to 4");
  }
  const Int offset = view.find("offset") != nullptr ? elements(view.at("offset")) : 0;
  std::vector<Int> extents, strides;
  double last = offset;
  for (std::size_t i = ne.size(); i-- > 0;) {
    extents.push_back(ne[i].integer(1, kMaxExtent));
    strides.push_back(elements(nb[i]));
    last += (extents.back() - 1.0) * strides.back();
  }
  if (last >= count) view.fail("reaches past the {} bytes of {}", count * width, whole.place);
  const Shape shape = at_place(view.place(), [&] { return checked_shape(extents); });
  return {whole.place, shape, whole.type, [=](Format format) {
            return Tensor(format, shape,
                          strided(whole.read(format).values(), extents, strides, offset));
          }};
}

LayerEntry with_views(LayerEntry entry) {
  const Yaml* views = entry.keys.find("views");
  if (views == nullptr) return entry;
  views->allow_keys({"input", "weight"});
  for (const Yaml& view : views->entries()) {
    std::optional<StoredTensor>& tensor =
        same_word(view.key(), "input") ? entry.input : entry.weight;
    if (!tensor || !tensor->read) view.fail("a view needs that tensor under `tensors`");
    tensor = view_of(*tensor, view);
  }
  return entry;
}

// F16 weights make ggml round the input to F16 too, as loading it into an fp16 array does.
Layer finished(Layer layer, const LayerEntry& entry) {
  const auto is_f16 = [](const std::optional<StoredTensor>& tensor) {
    return tensor && tensor->type.format() == Format::fp16;
  };
  const Yaml* type = entry.keys.find("weight_type");
  const bool f16 = type != nullptr ? type->one_of(name_list("f16", "f32")) == 0
                                   : !entry.weight || is_f16(entry.weight);
  if (!f16 && is_f16(entry.input)) {
    entry.fail("ggml has no f32_f16: its type pairs are f16_f16, f16_f32 and f32_f32");
  }
  layer.array_format = f16 ? Format::fp16 : Format::fp32;
  layer.output_format = Format::fp32;

  const auto keep_rank = [&](Layout& layout, const Shape& given) {
    if (four_axes(given, entry) == layout.shape) layout.shape = given;
  };
  keep_rank(layer.input_layout, entry.input_shape());
  keep_rank(layer.weight_layout, entry.weight_shape());
  Shape& output = layer.output_layout.shape;
  while (output.size() > layer.input_layout.shape.size() && output[0] == 1) {
    output.erase(output.begin());
  }
  entry.attach(layer);
  return layer;
}

}  // namespace

Layer read_ggml_conv_transpose_2d(const LayerEntry& entry) {
  entry.allow_keys({"stride", "batch", "in_channels", "out_channels", "input", "kernel",
                    "weight_type", "from", "tensors"});
  const Shape input = four_axes(entry.input_shape(), entry);
  const Shape weight = four_axes(entry.weight_shape(), entry);
  const auto plane = [](const Shape& shape) {
    return shape.empty() ? shape : Shape{shape[2], shape[3]};
  };
  Convolution conv;
  conv.transposed = true;
  conv.channels = entry.size("in_channels", input.empty() ? axis_of(weight, 0) : input[1]);
  conv.filters = entry.size("out_channels", axis_of(weight, 1));
  const auto axes = std::span(conv.axes).last(2);
  entry.read_per_axis("input", axes, &ConvAxis::input, plane(input));
  entry.read_per_axis("kernel", axes, &ConvAxis::kernel, plane(weight));
  conv.batch = entry.batch_of(conv, axis_of(input, 0).value_or(1));
  axes[0].stride = axes[1].stride = entry.size("stride", 1);
  return finished(entry.here([&] { return conv_layer(entry.name, conv, 2); }), entry);
}

Layer read_ggml_mul_mat(const LayerEntry& given) {
  given.allow_keys({"a_batch", "a_channel", "b_batch", "b_channel", "m", "n", "k", "weight_type",
                    "views", "from", "tensors"});
  const LayerEntry entry = with_views(given);
  const Shape a = four_axes(entry.weight_shape(), entry);
  const Shape b = four_axes(entry.input_shape(), entry);
  const Int a_batch = entry.size("a_batch", axis_of(a, 0).value_or(1));
  const Int a_channel = entry.size("a_channel", axis_of(a, 1).value_or(1));
  const Int b_batch = entry.size("b_batch", axis_of(b, 0).value_or(a_batch));
  const Int m = entry.size("m", axis_of(a, 2));
  const Int n = entry.size("n", axis_of(b, 2));
  const Int k = entry.size("k", axis_of(a.empty() ? b : a, 3));
  const Int b_channel =
      entry.outer_size("b_channel", axis_of(b, 1).value_or(a_channel), {b_batch, n, k});
  if (b_batch % a_batch != 0 || b_channel % a_channel != 0) {
    entry.fail(
        fmt::format("the input's batch and channel ({}, {}) must be multiples of the "
                    "weight's ({}, {})",
                    b_batch, b_channel, a_batch, a_channel));
  }

  Layer layer = entry.here([&] {
    checked_count(std::array{b_batch, b_channel, n, k});
    return broadcast_layer(entry.name,
                           {a_batch, b_batch / a_batch, a_channel, b_channel / a_channel},
                           {a_batch, 1, a_channel, 1}, n, k, m);
  });
  layer.input_layout.shape = {b_batch, b_channel, n, k};
  layer.weight_layout = {{a_batch, a_channel, m, k}, {a_batch * a_channel, m, k}, {0, 2, 1}};
  layer.output_layout.shape = {b_batch, b_channel, n, m};
  return finished(std::move(layer), entry);
}

}  // namespace systole
