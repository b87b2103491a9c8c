#include <cmath>

#include "sim/io/workload/ops.h"
#include "sim/io/workload/shapes.h"

namespace systole {
namespace {

constexpr Int kMaxStride = 13;
constexpr Int kMaxKernelSide = 64;
constexpr Int kMaxKernelSideWithoutStrides = 448;

// A call of zdnn_conv2d. A stride may be 0 here.
class Call {
 public:
  explicit Call(const LayerEntry& entry)
      : entry_(entry),
        same_(has("padding_type", "SAME_PADDING")),
        valid_(has("padding_type", "VALID_PADDING") || entry.keys.find("padding_type") == nullptr),
        relu_(has("act_func", "CONV2D_ACT_RELU")) {
    height().stride = entry.keys.integer_at("stride_height", 1, 0, kMaxExtent);
    width().stride = entry.keys.integer_at("stride_width", 1, 0, kMaxExtent);
    const Yaml* clip = entry.keys.find("clipping_value");
    if (relu_ && clip != nullptr) clip_ = clip->any_number();
  }

  // Checks in zDNN's order, so that a call with several faults names the same status.
  Layer layer() {
    if (ranks_are_right()) check_shapes();
    require((height().stride == 0) == (width().stride == 0), "ZDNN_INVALID_STRIDES",
            "one stride is 0 and the other is not");
    check_types();
    require(ranks_are_right(), "ZDNN_INVALID_FORMAT",
            "the input and the kernel must have 4 axes, and the bias 1");
    const double clip = Tensor(Format::dlf16, {1}, std::array{clip_}).values()[0];
    require(clip_ >= 0 && std::isfinite(clip), "ZDNN_INVALID_CLIPPING_VALUE",
            "clipping_value must be finite in DLFloat16, and not negative");
    check_parameters();

    for (ConvAxis& axis : axes()) axis = padded(axis);
    conv_.bias = true;
    Layer layer = entry_.here([&] { return conv_layer(entry_.name, conv_, 2); });
    layer.relu = relu_;
    layer.clip = clip;
    const auto unmoved = [](const Shape& shape) { return Layout{shape, shape, {0, 1, 2, 3}}; };
    layer.input_layout = unmoved(input_shape());
    layer.weight_layout = unmoved(kernel_shape());
    layer.output_layout = unmoved(output_shape());
    return layer;
  }

 private:
  std::span<ConvAxis> axes() { return std::span(conv_.axes).last(2); }
  ConvAxis& height() { return conv_.axes[1]; }
  ConvAxis& width() { return conv_.axes[2]; }
  bool no_strides() { return height().stride == 0 && width().stride == 0; }

  bool has(std::string_view key, std::string_view word) const {
    const Yaml* value = entry_.keys.find(key);
    return value != nullptr && value->is(word);
  }

  void require(bool holds, std::string_view status, std::string_view cause) const {
    if (!holds) entry_.fail(fmt::format("{}: {}", status, cause));
  }

  ConvAxis padded(ConvAxis axis) const {
    axis.stride = std::max<Int>(axis.stride, 1);
    if (same_) pad_to_same(axis, false, OddCell::at_end);
    return axis;
  }

  Shape input_shape() { return {conv_.batch, height().input, width().input, conv_.channels}; }
  Shape kernel_shape() { return {height().kernel, width().kernel, conv_.channels, conv_.filters}; }
  Shape output_shape() {
    return {conv_.batch, conv_.output(padded(height())), conv_.output(padded(width())),
            conv_.filters};
  }

  bool ranks_are_right() const {
    const bool has_input = entry_.input || !entry_.input_shape().empty();
    return (!has_input || entry_.input_shape().size() == 4) &&
           (!entry_.weight || entry_.weight->shape.size() == 4) &&
           (!entry_.bias || entry_.bias->shape.size() == 1);
  }

  void read_sizes(const Shape& input, const Shape& kernel) {
    conv_.channels = entry_.size("in_channels", input.empty() ? axis_of(kernel, 2) : input[3]);
    conv_.filters = entry_.size("out_channels", axis_of(kernel, 3));
    entry_.read_per_axis("input", axes(), &ConvAxis::input,
                         input.empty() ? input : Shape{input[1], input[2]});
    entry_.read_per_axis("kernel", axes(), &ConvAxis::kernel, leading(kernel, 2));
    conv_.batch = entry_.batch_of(conv_, axis_of(input, 0).value_or(1));
  }

  void require_shape(std::string_view what, const Shape& given, const Shape& needed) const {
    require(given.empty() || given == needed, "ZDNN_INVALID_SHAPE",
            fmt::format("{} is {}, and must be {}", what, to_string(given), to_string(needed)));
  }

  void check_shapes() {
    read_sizes(entry_.input_shape(), entry_.weight_shape());
    require_shape("the input", entry_.input_shape(), input_shape());
    require_shape("the kernel", entry_.weight_shape(), kernel_shape());
    if (entry_.bias) require_shape("the bias", entry_.bias->shape, {conv_.filters});
    if (const Yaml* list = entry_.keys.find("output_shape")) {
      Shape given;
      if (list->items().size() == 4) {
        for (const Yaml& extent : list->items()) given.push_back(extent.integer());
      }
      require(!given.empty(), "ZDNN_INVALID_SHAPE", "output_shape must be [N, H, W, C]");
      // Strides or a padding that give no output size have their own statuses below.
      const bool sized =
          no_strides() ? valid_ : (same_ || valid_) && height().stride * width().stride > 0;
      const Shape unsized{conv_.batch, given[1], given[2], conv_.filters};
      require_shape("output_shape", given, sized ? output_shape() : unsized);
    }
    for (const ConvAxis& axis : axes()) {
      require(!no_strides() || axis.input == axis.kernel, "ZDNN_INVALID_SHAPE",
              "with strides of 0 the kernel must be as large as the input");
    }
    require(!no_strides() || valid_, "ZDNN_INVALID_STRIDE_PADDING",
            "strides of 0 need VALID_PADDING");
    for (const ConvAxis& axis : axes()) {
      require(!valid_ || axis.input >= axis.kernel, "ZDNN_INVALID_SHAPE",
              "with VALID_PADDING the kernel must fit in the input");
    }
  }

  void check_types() const {
    const StoredTensor* first = nullptr;
    for (const auto* tensor : {&entry_.input, &entry_.weight, &entry_.bias}) {
      if (!*tensor || !(*tensor)->read) continue;
      if (first == nullptr) first = &**tensor;
      require(
          first->type == (*tensor)->type, "ZDNN_INVALID_TYPE",
          fmt::format("{} and {} have different element types", first->place, (*tensor)->place));
    }
  }

  void check_parameters() {
    require(same_ || valid_, "ZDNN_FUNC_RC_F000",
            "padding_type must be SAME_PADDING or VALID_PADDING");
    require(relu_ || has("act_func", "CONV2D_ACT_NONE") || entry_.keys.find("act_func") == nullptr,
            "ZDNN_FUNC_RC_F001", "act_func must be CONV2D_ACT_NONE or CONV2D_ACT_RELU");
    const Int max_side = no_strides() ? kMaxKernelSideWithoutStrides : kMaxKernelSide;
    require(std::max(height().kernel, width().kernel) <= max_side,
            no_strides() ? "ZDNN_FUNC_RC_F002" : "ZDNN_FUNC_RC_F003",
            fmt::format("a side of the kernel is above {}", max_side));
    require(std::max(height().stride, width().stride) <= kMaxStride, "ZDNN_FUNC_RC_F004",
            fmt::format("a stride is above {}", kMaxStride));
  }

  const LayerEntry& entry_;
  bool same_, valid_, relu_;
  double clip_ = 0;
  Convolution conv_;
};

}  // namespace

Layer read_zdnn_conv2d(const LayerEntry& entry) {
  entry.allow_keys({"padding_type", "stride_height", "stride_width", "act_func", "clipping_value",
                    "output_shape", "batch", "in_channels", "out_channels", "input", "kernel",
                    "from", "tensors"});
  Layer layer = Call(entry).layer();
  layer.array_format = Format::fp32;  // which holds every DLFloat16
  layer.output_format = Format::dlf16;
  entry.attach(layer);
  for (TensorSource* source : {&layer.input, &layer.weight, &layer.bias}) {
    if (!*source) continue;
    *source = [stored = *source](Format format) {
      std::optional<Tensor> tensor = stored(Format::dlf16);
      if (tensor) tensor = tensor->converted(format);
      return tensor;
    };
  }
  return layer;
}

}  // namespace systole
