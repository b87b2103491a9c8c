#include <cmath>

#include "sim/io/onnx/call.h"
#include "sim/io/onnx/model.h"
#include "sim/io/spelling.h"

namespace systole::onnx_import {
namespace {

// The input, the scale and the zero point, which hold for the tensor or along one axis.
Values quantization_operands(const Call& call) {
  Values operands{call[0], call[1], call.has(2) ? call[2] : Value({}, kFloat, Numbers{0})};
  for (Value& operand : std::span(operands).subspan(1)) {
    Dims shape;
    if (operand.size() != 1) {
      shape.assign(call[0].rank(), 1);
      shape[axis_index(call.integer("axis", 1), call[0].rank())] = operand.size();
    }
    operand = operand.reshaped(shape);
  }
  return operands;
}

Type output_type(const Call& call, Type fallback) {
  const Int given = call.integer("output_dtype", 0);
  return given != 0 ? element_type(given) : fallback;
}

Values dequantize(const Call& call) {
  const Type type = output_type(call, call[1].type());
  if (call.integer("block_size", 0) != 0) return {Value(call.shape(0), type)};
  return {elementwise(quantization_operands(call), type,
                      [](double x, double scale, double zero) { return (x - zero) * scale; })};
}

Values quantize(const Call& call) {
  const Type type = call.has(2) ? call[2].type() : output_type(call, kUint8);
  if (call.integer("block_size", 0) != 0 || !type) return {Value(call.shape(0), type)};
  const double count = std::exp2(8.0 * type->bytes);
  const double min = type->kind == ElementType::Kind::signed_integer ? -count / 2 : 0;
  return {elementwise(quantization_operands(call), type, [=](double x, double scale, double zero) {
    return std::clamp(std::nearbyint(static_cast<float>(x / scale)) + zero, min, min + count - 1);
  })};
}

Values quantize_dynamically(const Call& call) {
  return {Value(call.shape(0), kUint8), Value({}, kFloat), Value({}, kUint8)};
}

using Rounder = double (*)(double);

// Null for a mode that we do not know.
Rounder qonnx_rounder(const std::string& mode) {
  static const std::map<std::string_view, Rounder> kModes{
      {"round", std::nearbyint},
      {"half_even", std::nearbyint},
      {"ceil", std::ceil},
      {"floor", std::floor},
      {"down", std::trunc},
      {"half_up", std::round},
      {"up", [](double x) { return std::copysign(std::ceil(std::abs(x)), x); }},
      {"half_down", [](double x) { return std::copysign(std::ceil(std::abs(x) - 0.5), x); }}};
  for (const auto& [name, rounder] : kModes) {
    if (same_word(name, mode)) return rounder;
  }
  return nullptr;
}

double bipolar(double x) { return x >= 0 ? 1 : -1; }

// Quantizes to a number of bits and dequantizes again. Its operands are the input, the scale, the
// zero point and the bits.
Values qonnx_quantize(const Call& call) {
  const Rounder round = qonnx_rounder(call.text("rounding_mode", "ROUND"));
  if (round == nullptr) return same_shape(call);
  const bool is_signed = call.integer("signed", 1) != 0;
  const double narrow = call.integer("narrow", 1) != 0 ? 1 : 0;
  const Type type = call[0].type();
  const Value steps = elementwise(
      {call[0], call[1], call[2]}, type,
      [](double x, double scale, double zero) { return static_cast<float>(x / scale) + zero; });
  const Value level = elementwise({steps, call[3]}, type, [=](double x, double bits, double) {
    if (is_signed && bits == 1) return bipolar(x);
    const double count = std::exp2(bits);
    const double min = is_signed ? narrow - count / 2 : 0;
    const double max = is_signed ? count / 2 - 1 : count - 1 - narrow;
    return round(std::max(std::min(x, max), min));
  });
  return {elementwise({level, call[1], call[2]}, type,
                      [](double x, double scale, double zero) { return (x - zero) * scale; })};
}

Values qonnx_binarize(const Call& call) {
  return {elementwise({call[0], call[1]}, call[0].type(),
                      [](double x, double scale, double) { return bipolar(x) * scale; })};
}

}  // namespace

Rules quantization_rules() {
  Rules rules{
      {"QuantizeLinear", quantize},
      {"DequantizeLinear", dequantize},
      {"DynamicQuantizeLinear", quantize_dynamically},
  };
  add_qonnx_rule(rules, "Quant", qonnx_quantize);
  add_qonnx_rule(rules, "IntQuant", qonnx_quantize);
  add_qonnx_rule(rules, "BipolarQuant", qonnx_binarize);
  return rules;
}

}  // namespace systole::onnx_import
