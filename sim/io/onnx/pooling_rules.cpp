// A window is a box, so a pool can take one axis after another.

#include "sim/io/onnx/value_ops.h"

namespace systole::onnx_import {
namespace {

// Rounding up adds a window for the cells that are left, unless it would start in the padding.
Int window_count(const ConvAxis& axis, bool rounds_up) {
  const Int whole = Convolution().output(axis);
  const Int end = (whole - 1) * axis.stride + (axis.kernel - 1) * axis.dilation + 1;
  const Int padded = axis.input + axis.pad_before;
  return whole + (rounds_up && end < padded + axis.pad_after && whole * axis.stride < padded);
}

enum class Divisor { none, cells, cells_and_padding };

Sampling::Taps window(const ConvAxis& axis, Divisor divisor, Int position) {
  const Int start = position * axis.stride - axis.pad_before;
  const auto taps_before = [&](Int cell) {
    return std::min(ceil_div(std::max<Int>(cell - start, 0), axis.dilation), axis.kernel);
  };
  const Int first = taps_before(0), end = taps_before(axis.input);
  const Int count = divisor == Divisor::none    ? 1
                    : divisor == Divisor::cells ? end - first
                                                : taps_before(axis.input + axis.pad_after);
  Sampling::Taps taps;
  for (Int tap = first; tap < end; ++tap)
    taps.push_back({start + tap * axis.dilation, 1.0 / count});
  return taps;
}

std::vector<Sampling> windows(const Call& call, Divisor divisor) {
  const Dims& shape = call.shape(0, 2);
  std::vector<ConvAxis> axes;
  if (call.node.op.find("Global") == std::string::npos) {
    axes = call.windows(call.sizes("kernel_shape", std::ssize(call.shape(0, 3)) - 2, 1, {}), false);
  } else {
    for (const Int extent : std::span(shape).subspan(2)) axes.push_back({extent, extent});
  }
  std::vector<Sampling> result;
  result.reserve(axes.size());
  for (const ConvAxis& axis : axes) {
    result.push_back({2 + std::ssize(result), window_count(axis, call.integer("ceil_mode", 0) != 0),
                      std::bind_front(window, axis, divisor)});
  }
  return result;
}

// Of the places of the maxima, only the shape is given.
Values max_pool(const Call& call) {
  const Value maxima =
      resampled(call[0], windows(call, Divisor::none), scalar(-HUGE_VAL), Blend::maximum);
  return {maxima, Value(maxima.shape(), kInt64)};
}

Values average_pool(const Call& call) {
  const bool with_padding = call.integer("count_include_pad", 0) != 0;
  return {resampled(call[0],
                    windows(call, with_padding ? Divisor::cells_and_padding : Divisor::cells))};
}

Values power_pool(const Call& call) {
  const double p = call.node.opset < 2 ? call.number("p", 2) : call.integer("p", 2);
  const auto raised = [](const Value& value, Type type, double power) {
    return elementwise({value}, type,
                       [=](double x, double, double) { return std::pow(std::abs(x), power); });
  };
  const Value sums = resampled(raised(call[0], kDouble, p), windows(call, Divisor::none));
  return {raised(sums, call[0].type(), 1 / p)};
}

}  // namespace

Rules pooling_rules() {
  return {
      {"MaxPool", max_pool},         {"GlobalMaxPool", max_pool},
      {"AveragePool", average_pool}, {"GlobalAveragePool", average_pool},
      {"LpPool", power_pool},        {"GlobalLpPool", power_pool},
  };
}

}  // namespace systole::onnx_import
