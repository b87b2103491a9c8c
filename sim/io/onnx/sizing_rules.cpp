#include <cmath>
#include <utility>

#include "sim/io/onnx/call.h"

namespace systole::onnx_import {
namespace {

// Their first output is shaped like their first input.
constexpr std::string_view kShapeKeepers =
    "Acos Acosh Asin Asinh Atan Atanh BatchNormalization Bernoulli BitwiseNot Celu Cos Cosh CumSum "
    "Elu Erf Exp EyeLike Gelu GroupNormalization HardSigmoid HardSwish Hardmax "
    "InstanceNormalization LRN LeakyRelu Log LogSoftmax LpNormalization MeanVarianceNormalization "
    "Mish PRelu RMSNormalization RandomNormalLike RandomUniformLike Relu ReverseSequence "
    "RotaryEmbedding Scatter ScatterElements ScatterND Selu Shrink Sigmoid Sign Sin Sinh Softmax "
    "Softplus Softsign Swish Tan Tanh ThresholdedRelu Trilu";

Int times(Int a, Int b) { return checked_count(std::array{a, b}); }

Int first_spatial_axis(const Call& call) { return call.channels_last() ? 1 : 2; }

Values broadcast_shape(const Call& call) {
  Dims shape;
  for (std::size_t i = 0; i < call.inputs.size(); ++i) shape = broadcast(shape, call.shape(i));
  return shaped(call, shape);
}

Values pool(const Call& call) {
  Dims shape = call.shape(0, 3);
  const Dims kernel = call.sizes("kernel_shape", std::ssize(shape) - 2, 1, {});
  for (Int i = first_spatial_axis(call); const ConvAxis& axis : call.windows(kernel, false)) {
    Int output = Convolution().output(axis);
    // Rounding up adds a window for the cells that are left, unless it would start in the padding.
    const Int end = (output - 1) * axis.stride + (axis.kernel - 1) * axis.dilation + 1;
    const Int padded = axis.input + axis.pad_before;
    if (call.integer("ceil_mode", 0) != 0 && end < padded + axis.pad_after &&
        output * axis.stride < padded) {
      ++output;
    }
    shape[i++] = output;
  }
  return {Value(shape, call[0].type()), Value(shape, kInt64)};
}

Values unpool(const Call& call) {
  if (call.has(2)) return shaped(call, call[2].integers());
  Dims shape = call.shape(0, 3);
  const Dims kernel = call.sizes("kernel_shape", std::ssize(shape) - 2, 1, {});
  Convolution spreading;
  spreading.transposed = true;
  for (Int i = 2; const ConvAxis& axis : call.windows(kernel, true))
    shape[i++] = spreading.output(axis);
  return shaped(call, shape);
}

Values global_pool(const Call& call) {
  Dims shape = call.shape(0, 2);
  std::fill_n(shape.begin() + first_spatial_axis(call), shape.size() - 2, 1);
  return shaped(call, shape);
}

Values pad(const Call& call) {
  Dims shape = call.shape(0);
  const Dims pads =
      call.integers(call.find("paddings") != nullptr ? "paddings" : "pads", 1).value_or(Dims());
  const Dims axes = call.axes("axes", 3, call[0].rank());
  require(pads.size() == 2 * axes.size(), "it needs two pads for each axis");
  for (std::size_t i = 0; i < axes.size(); ++i) shape[axes[i]] += pads[i] + pads[axes.size() + i];
  return shaped(call, shape);
}

// Each generation of Upsample and Resize has them in another place.
Numbers resize_scales(const Call& call) {
  if (call.find("height_scale") != nullptr) {
    return {1, 1, call.number("height_scale", 1), call.number("width_scale", 1)};
  }
  const Attribute* listed = call.find("scales");
  if (listed == nullptr) return call[call.inputs.size() == 2 ? 1 : 2].numbers();
  return listed->ints.empty() ? listed->floats : Numbers(listed->ints.begin(), listed->ints.end());
}

Values resize(const Call& call) {
  Dims shape = call.shape(0);
  const Dims axes = call.axes("axes", call.inputs.size(), call[0].rank());
  const bool sized = call.has(3) && call[3].size() > 0;
  const Numbers given = sized ? call[3].numbers() : resize_scales(call);
  require(given.size() == axes.size(), "it needs one scale or size for each axis");
  require(sized || call.text("coordinate_transformation_mode") != "tf_crop_and_resize",
          "runtimes disagree on the size of a crop that is scaled");

  const std::string policy = call.text("keep_aspect_ratio_policy", "stretch");
  Numbers ratios;
  for (std::size_t i = 0; i < axes.size(); ++i) ratios.push_back(given[i] / shape[axes[i]]);
  for (std::size_t i = 0; i < axes.size(); ++i) {
    Int& extent = shape[axes[i]];
    if (!sized) {
      extent = to_extent(static_cast<float>(given[i]) * static_cast<float>(extent));
    } else if (policy == "stretch") {
      extent = to_extent(given[i]);
    } else {
      const auto [least, most] = std::ranges::minmax(ratios);
      extent = to_extent(std::round((policy == "not_larger" ? least : most) * extent));
    }
  }
  return shaped(call, shape);
}

Values move_blocks(const Call& call) {
  const Dims& in = call.shape(0, 4);
  const Int side = call.sizes("blocksize", 1, 1, {})[0];
  const Dims shape =
      call.node.op == "DepthToSpace"
          ? Dims{in[0], in[1] / (side * side), times(in[2], side), times(in[3], side)}
          : Dims{in[0], times(in[1], side * side), in[2] / side, in[3] / side};
  return {same_shape(call)[0].reshaped(shape)};
}

Values grid_sample(const Call& call) {
  Dims shape = call.shape(1, 3);
  shape.pop_back();
  shape.insert(shape.begin() + 1, call.shape(0, 2)[1]);
  return shaped(call, shape);
}

Values gather_nd(const Call& call) {
  Dims shape = call.shape(1, 1);
  const Int used = shape.back() + call.sizes("batch_dims", 1, 0, 0)[0];
  const Dims& data = call.shape(0, used);
  shape.insert(shape.erase(shape.end() - 1), data.begin() + used, data.end());
  return shaped(call, shape);
}

Values arg_extreme(const Call& call) {
  Dims shape = call.shape(0);
  const Int axis = axis_index(call.integer("axis", 0), call[0].rank());
  shape[axis] = 1;
  if (call.integer("keepdims", 1) == 0) shape.erase(shape.begin() + axis);
  return {Value(shape, kInt64)};
}

Values top_k(const Call& call) {
  Dims shape = call.shape(0);
  const Dims k = call.integers("k", 1).value_or(Dims());
  require(k.size() == 1, "it needs one k");
  shape[axis_index(call.integer("axis", -1), call[0].rank())] = k[0];
  return {Value(shape, call[0].type()), Value(shape, kInt64)};
}

Values recurrent(const Call& call) {
  const bool batch_first = call.integer("layout", 0) != 0;
  const Dims& input = call.shape(0, 3);
  const Int steps = input[batch_first ? 1 : 0], batch = input[batch_first ? 0 : 1];
  const Int directions = call.shape(2, 3)[0], hidden = call.shape(2, 3)[2];
  const Value state(batch_first ? Dims{batch, directions, hidden} : Dims{directions, batch, hidden},
                    call[0].type());
  return {Value(batch_first ? Dims{batch, steps, directions, hidden}
                            : Dims{steps, directions, batch, hidden},
                call[0].type()),
          state, state};
}

Values attention(const Call& call) {
  Dims shape = call.shape(0, 3);
  shape.back() = call.shape(2, 3).back();
  if (shape.size() == 3) {
    shape.back() =
        times(shape.back() / call.sizes("kv_num_heads", 1, 1, {})[0], call.integer("q_num_heads"));
  }
  return shaped(call, shape);
}

Values einsum(const Call& call) {
  std::string equation = call.text("equation");
  std::erase(equation, ' ');
  for (std::size_t at = 0; (at = equation.find("...", at)) != std::string::npos;)
    equation.erase(++at, 2);
  const std::size_t arrow = equation.find("->");
  const std::string terms = equation.substr(0, arrow);

  // The axes of each letter: one, or any number for the ellipsis, now a single dot.
  std::map<char, Dims> axes;
  for (std::size_t input = 0, start = 0; start <= terms.size(); ++input) {
    const std::string term = terms.substr(start, terms.find(',', start) - start);
    start += term.size() + 1;
    const Int dots = std::ranges::count(term, '.');
    const Int dotted = call[input].rank() - (std::ssize(term) - dots);
    require(dots == 1 ? dotted >= 0 : dots == 0 && dotted == 0,
            "its equation does not fit its inputs");
    for (auto next = call.shape(input).begin(); const char letter : term) {
      const auto first = std::exchange(next, next + (letter == '.' ? dotted : 1));
      axes[letter] = broadcast(axes[letter], {first, next});
    }
  }
  std::string output = arrow != std::string::npos ? equation.substr(arrow + 2) : "";
  for (const auto& each : axes) {
    const bool free = each.first == '.' || std::ranges::count(terms, each.first) == 1;
    if (arrow == std::string::npos && free) output += each.first;
  }
  Dims shape;
  for (const char letter : output)
    shape.insert(shape.end(), axes[letter].begin(), axes[letter].end());
  return shaped(call, shape);
}

// With the mean and the inverse deviation.
Values layer_normalization(const Call& call) {
  Dims shape = call.shape(0);
  std::fill(shape.begin() + axis_index(call.integer("axis", -1), call[0].rank()), shape.end(), 1);
  return {same_shape(call)[0], Value(shape, std::nullopt), Value(shape, std::nullopt)};
}

Values one_hot(const Call& call) {
  Dims shape = call.shape(0);
  const Int axis = axis_index(call.integer("axis", -1), call[0].rank() + 1);
  shape.insert(shape.begin() + axis, call[1].reshaped({}).integers()[0]);
  return {Value(shape, call[2].type())};
}

Values roi_align(const Call& call) {
  return shaped(call, {call.shape(1, 1)[0], call.shape(0, 2)[1], call.integer("output_height", 1),
                       call.integer("output_width", 1)});
}

Values classify(const Call& call) { return {Value(call.shape(0), kBoolean)}; }

Values random(const Call& call) { return shaped(call, call.integers("shape", 0).value_or(Dims())); }

}  // namespace

Rules sizing_rules() {
  Rules rules{
      {"Mean", broadcast_shape},
      {"BitShift", broadcast_shape},
      {"BitwiseAnd", broadcast_shape},
      {"BitwiseOr", broadcast_shape},
      {"BitwiseXor", broadcast_shape},
      {"MaxPool", pool},
      {"AveragePool", pool},
      {"LpPool", pool},
      {"MaxUnpool", unpool},
      {"GlobalMaxPool", global_pool},
      {"GlobalAveragePool", global_pool},
      {"GlobalLpPool", global_pool},
      {"Pad", pad},
      {"Resize", resize},
      {"Upsample", resize},
      {"DepthToSpace", move_blocks},
      {"SpaceToDepth", move_blocks},
      {"GridSample", grid_sample},
      {"GatherND", gather_nd},
      {"ArgMax", arg_extreme},
      {"ArgMin", arg_extreme},
      {"TopK", top_k},
      {"RNN", recurrent},
      {"GRU", recurrent},
      {"LSTM", recurrent},
      {"Attention", attention},
      {"Einsum", einsum},
      {"LayerNormalization", layer_normalization},
      {"OneHot", one_hot},
      {"RoiAlign", roi_align},
      {"IsInf", classify},
      {"IsNaN", classify},
      {"RandomNormal", random},
      {"RandomUniform", random},
  };
  rules["GatherElements"] = [](const Call& call) { return shaped(call, call.shape(1)); };
  for (const std::string& op : words(kShapeKeepers)) rules[op] = same_shape;
  return rules;
}

}  // namespace systole::onnx_import
