#include <numeric>

#include "sim/io/onnx/model.h"
#include "sim/io/onnx/value_ops.h"

namespace systole::onnx_import {
namespace {

// A scale or a zero point, which holds for the tensor, along one axis, or for blocks along it.
Value parameter(const Call& call, std::size_t input) {
  if (!call.has(input)) return scalar(0);
  const Value& given = call[input];
  if (given.size() == 1) return given.reshaped({});
  const Int axis = axis_index(call.integer("axis", 1), call[0].rank());
  const Int length = call.shape(0)[axis], block = call.sizes("block_size", 1, 0, 0)[0];
  Dims shape = block > 0 ? call.shape(0) : Dims(call[0].rank(), 1);
  shape[axis] = block > 0 ? ceil_div(length, block) : length;
  if (block == 0) return input_as(call, input, shape);
  return resampled(input_as(call, input, shape),
                   {{axis, length, [block](Int at) { return Sampling::Taps{{at / block}}; }}});
}

Type output_type(const Call& call, Type fallback) {
  const Int given = call.integer("output_dtype", 0);
  return given != 0 ? element_type(given) : fallback;
}

Values dequantize(const Call& call) {
  return {elementwise({call[0], parameter(call, 1), parameter(call, 2)},
                      output_type(call, call[1].type()),
                      [](double x, double scale, double zero) { return (x - zero) * scale; })};
}

Values quantize(const Call& call) {
  const Type type = call.has(2) ? call[2].type() : output_type(call, kUint8);
  return {quantized(call[0], parameter(call, 1), parameter(call, 2), type)};
}

// The range of the numbers, widened to hold 0, is spread over that of a uint8.
Values quantize_dynamically(const Call& call) {
  const Type real = call[0].type() == kDouble ? kDouble : kFloat;
  const auto extreme = [&](double (*choose)(double, double)) {
    return reduced(call[0].reshaped({call[0].size()}), {0}, real,
                   [=](Run run) { return std::accumulate(run.begin(), run.end(), 0.0, choose); })
        .reshaped({});
  };
  const Value depth =
      elementwise({extreme(smaller)}, real, [](double x, double, double) { return -x; });
  const Value range =
      elementwise({depth, extreme(larger)}, real, [](double a, double b, double) { return a + b; });
  const Value scale =
      elementwise({range}, real, [](double x, double, double) { return x == 0 ? 1 : x / 255; });
  const Value zero = quantized(depth, scale, scalar(0), kUint8);
  return {quantized(call[0], scale, zero, kUint8), scale, zero};
}

}  // namespace

Rules quantization_rules() {
  return {
      {"QuantizeLinear", quantize},
      {"DequantizeLinear", dequantize},
      {"DynamicQuantizeLinear", quantize_dynamically},
  };
}

}  // namespace systole::onnx_import
