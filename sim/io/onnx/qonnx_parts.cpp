// QONNX's quantisers, whose results are real numbers again.

#include <numbers>

#include "sim/io/onnx/parts.h"

namespace systole::onnx_import {
namespace {

using Name = Parts::Name;

struct Rounding {
  std::string_view name;
  const char* op;
  bool of_magnitude = false;
  double nudge = 0;
};

// Null for a mode that we do not know.
const Rounding* rounding_of(const Call& call, const std::string& fallback) {
  static constexpr std::array<Rounding, 8> kModes{{{"round", "Round"},
                                                   {"half_even", "Round"},
                                                   {"ceil", "Ceil"},
                                                   {"floor", "Floor"},
                                                   {"down", "Floor", true},
                                                   {"up", "Ceil", true},
                                                   {"half_up", "Floor", true, 0.5},
                                                   {"half_down", "Ceil", true, -0.5}}};
  for (const Rounding& mode : kModes) {
    if (same_word(mode.name, call.text("rounding_mode", fallback))) return &mode;
  }
  return nullptr;
}

Name with_sign_of(Parts& parts, const Name& x, const Name& magnitude) {
  return parts.then("Where", {parts.then("Less", {x, parts.number(0)}),
                              parts.then("Neg", {magnitude}), magnitude});
}

Name rounded(Parts& parts, const Name& x, const Rounding& mode) {
  if (!mode.of_magnitude) return parts.then(mode.op, {x});
  const Name nudged =
      parts.plus(parts.then("Abs", {x}), mode.nudge == 0 ? "" : parts.number(mode.nudge));
  return with_sign_of(parts, x, parts.then(mode.op, {nudged}));
}

std::optional<double> known_number(const Value& value) {
  if (value.size() != 1 || !value.has_numbers()) return std::nullopt;
  return value.numbers()[0];
}

Name clipped(const Call& call, Parts& parts, const Name& x, double bits, bool narrow, Type type) {
  const double count = std::exp2(bits), spare = narrow ? 1 : 0;
  const bool is_signed = call.integer("signed", 1) != 0;
  return parts.then("Clip", {x, parts.number(is_signed ? spare - count / 2 : 0, type),
                             parts.number(is_signed ? count / 2 - 1 : count - 1 - spare, type)});
}

// The input in units of the scale, from the zero point.
Name steps_of(Parts& parts) {
  return parts.then("Add", {parts.then("Div", {parts.input(0), parts.input(1)}), parts.input(2)});
}

void give_real(Parts& parts, const Name& level, const Name& zero, const Name& scale) {
  parts.add("Mul", {parts.then("Sub", {level, zero}), scale});
}

// The one axis of the input along which the scale may vary.
std::optional<Int> scale_axis(const Call& call) {
  if (call[1].size() == 1) return 0;
  const Dims& shape = call.shape(1);
  const auto longest = std::ranges::find(shape, call[1].size());
  const Int axis = call[0].rank() - (shape.end() - longest);
  if (longest == shape.end() || axis < 0 || call.shape(0)[axis] != *longest) return std::nullopt;
  return axis;
}

// QuantizeLinear adds its zero point after it rounds, so only one of 0 gives the same ties.
bool is_linear(const Call& call, const Rounding& mode, double bits) {
  const auto is_zero = [](double x) { return x == 0; };
  return mode.op == std::string_view("Round") && bits <= 8 && bits == std::floor(bits) &&
         scale_axis(call) && call[2].size() <= call[1].size() && call[2].has_numbers() &&
         std::ranges::all_of(call[2].numbers(), is_zero);
}

// Its operands are the input, the scale, the zero point and the bits. Where it can be written as
// ONNX's own quantisation, the layers around it run on its integers.
void quantize(const Call& call, Parts& parts) {
  const Rounding* mode = rounding_of(call, "round");
  const std::optional<double> bits = known_number(call[3]);
  if (mode == nullptr || !bits) return;
  const bool is_signed = call.integer("signed", 1) != 0, narrow = call.integer("narrow", 1) != 0;
  if (is_signed && *bits == 1) {
    const Name level = with_sign_of(parts, steps_of(parts), parts.number(1));
    give_real(parts, level, parts.input(2), parts.input(1));
  } else if (is_linear(call, *mode, *bits)) {
    const Type type = is_signed ? ElementType{ElementType::Kind::signed_integer, 1} : kUint8;
    const Dims shape = call[1].size() == 1 ? Dims() : Dims{call[1].size()};
    const Name scale = parts.reshape(parts.input(1), shape);
    const Name zero = parts.constant(Value({}, type, Numbers{0}).expanded(shape));
    const Attributes axis{{"axis", ints({scale_axis(call).value_or(0)})}};
    Name level = parts.then("QuantizeLinear", {parts.input(0), scale, zero}, axis);
    if (*bits < 8 || narrow) level = clipped(call, parts, level, *bits, narrow, type);
    parts.add("DequantizeLinear", {level, scale, zero}, axis);
  } else {
    const Name level = clipped(call, parts, steps_of(parts), *bits, narrow, kFloat);
    give_real(parts, rounded(parts, level, *mode), parts.input(2), parts.input(1));
  }
}

void binarize(const Call&, Parts& parts) { with_sign_of(parts, parts.input(0), parts.input(1)); }

// After the input, its scale, zero point and bits come the output's bits or, in the second version,
// its scale and bits.
void drop_bits(const Call& call, Parts& parts) {
  const Rounding* mode = rounding_of(call, "floor");
  if (mode == nullptr || !call.has(4)) return;
  const bool rescales = call.has(5);
  const std::optional<double> bits = known_number(call[call.inputs.size() - 1]);
  if (rescales && !bits) return;
  const Name level = parts.then("Round", {steps_of(parts)});
  if (!rescales) {
    const Name dropped = parts.then("Sub", {parts.input(3), parts.input(4)});
    const Name unit = parts.then("Pow", {parts.number(2), dropped});
    return give_real(parts, rounded(parts, parts.then("Div", {level, unit}), *mode), parts.input(2),
                     parts.input(1));
  }
  const Name ratio = parts.then("Div", {parts.input(4), parts.input(1)});
  const Name dropped =
      parts.then("Round", {parts.times(parts.then("Log", {ratio}), std::numbers::log2e)});
  const Name unit = parts.then("Pow", {parts.number(2), dropped});
  const Name kept = clipped(call, parts, parts.then("Div", {level, unit}), bits.value_or(0),
                            call.integer("narrow", 0) != 0, kFloat);
  const Name zero = parts.then("Div", {parts.input(2), unit});
  give_real(parts, rounded(parts, kept, *mode), zero, parts.input(4));
}

// Counts the places where two lists of 0s and 1s agree.
void xnor_matmul(const Call& call, Parts& parts) {
  const auto signs = [&](std::size_t input) {
    return parts.then("Sub", {parts.times(parts.input(input), 2), parts.number(1)});
  };
  const Name balance = parts.then("MatMul", {signs(0), signs(1)});
  parts.times(parts.plus(balance, parts.number(call.shape(0, 1).back())), 0.5);
}

}  // namespace

Splitters qonnx_splitters() {
  Splitters all;
  for (const auto& [op, splitter] : Splitters{{"Quant", quantize},
                                              {"IntQuant", quantize},
                                              {"BipolarQuant", binarize},
                                              {"Trunc", drop_bits},
                                              {"XnorPopcountMatMul", xnor_matmul}}) {
    for (const std::string& name : qonnx_names(op)) all[name] = splitter;
  }
  return all;
}

}  // namespace systole::onnx_import
