#include "sim/io/onnx/activation_rules.h"

#include <numbers>

#include "sim/io/onnx/value_ops.h"

namespace systole::onnx_import {
namespace {

using X = double;

X sigmoid(X x) { return 1 / (1 + std::exp(-x)); }
X softplus(X x) { return std::max(x, 0.0) + std::log1p(std::exp(-std::abs(x))); }
X hard_sigmoid(X x, X alpha, X beta) { return std::clamp(alpha * x + beta, 0.0, 1.0); }
X selu(X x, X alpha, X gamma) { return gamma * (x > 0 ? x : alpha * std::expm1(x)); }
X leaky(X x, X slope, X) { return x < 0 ? slope * x : x; }
X shrink(X x, X limit, X bias) { return x < -limit ? x + bias : x > limit ? x - bias : 0; }

X exact_gelu(X x, X, X) { return x * std::erfc(-x / std::numbers::sqrt2) / 2; }
X tanh_gelu(X x, X, X) {
  return x * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x))) / 2;
}

template <X (*kFunction)(X)>
X plain(X x, X, X) {
  return kFunction(x);
}

Values activate(const Activation& activation, const Call& call) {
  std::array<double, 2> given{};
  for (auto next = given.begin(); const auto& [name, fallback] : activation.parameters) {
    *next++ = call.number(name, fallback);
  }
  return {elementwise({call[0]}, call[0].type(), [given, f = activation.function](X x, X, X) {
    return f(x, given[0], given[1]);
  })};
}

Values gelu(const Call& call) {
  const std::string form = call.text("approximate", "none");
  require(form == "none" || form == "tanh", "its attribute 'approximate' must be none or tanh");
  return activate({form == "tanh" ? tanh_gelu : exact_gelu}, call);
}

// Before opset 7, a list of slopes was one for each channel.
Values parametric_relu(const Call& call) {
  Dims shape = call.shape(1);
  if (call.node.opset < 7 && shape.size() == 1 && call[0].rank() > 2) {
    shape.resize(call[0].rank() - 1, 1);
  }
  return {elementwise({call[0], spread(call[1].reshaped(shape), call.shape(0))}, call[0].type(),
                      leaky)};
}

Values is_infinite(const Call& call) {
  const bool above = call.integer("detect_positive", 1) != 0;
  const bool below = call.integer("detect_negative", 1) != 0;
  return {elementwise({call[0]}, kBoolean,
                      [=](X x, X, X) { return std::isinf(x) && (x > 0 ? above : below); })};
}

Values is_nan(const Call& call) {
  return {elementwise({call[0]}, kBoolean, [](X x, X, X) { return std::isnan(x); })};
}

}  // namespace

const std::map<std::string, Activation, std::less<>>& activations() {
  static const std::map<std::string, Activation, std::less<>> kAll{
      {"Exp", {plain<std::exp>}},
      {"Log", {plain<std::log>}},
      {"Erf", {plain<std::erf>}},
      {"Sin", {plain<std::sin>}},
      {"Cos", {plain<std::cos>}},
      {"Tan", {plain<std::tan>}},
      {"Asin", {plain<std::asin>}},
      {"Acos", {plain<std::acos>}},
      {"Atan", {plain<std::atan>}},
      {"Sinh", {plain<std::sinh>}},
      {"Cosh", {plain<std::cosh>}},
      {"Tanh", {plain<std::tanh>}},
      {"Asinh", {plain<std::asinh>}},
      {"Acosh", {plain<std::acosh>}},
      {"Atanh", {plain<std::atanh>}},
      {"Sigmoid", {plain<sigmoid>}},
      {"Softplus", {plain<softplus>}},
      {"Sign", {[](X x, X, X) { return x > 0   ? 1
                                       : x < 0 ? -1
                                               : x; }}},
      {"Relu", {[](X x, X, X) { return x < 0 ? 0 : x; }}},
      {"Softsign", {[](X x, X, X) { return x / (1 + std::abs(x)); }}},
      {"Mish", {[](X x, X, X) { return x * std::tanh(softplus(x)); }}},
      {"HardSwish", {[](X x, X, X) { return x * hard_sigmoid(x, 1.0 / 6, 0.5); }}},
      {"HardSigmoid", {hard_sigmoid, {{"alpha", 0.2F}, {"beta", 0.5}}}},
      {"LeakyRelu", {leaky, {{"alpha", 0.01F}}}},
      {"ThresholdedRelu", {[](X x, X a, X) { return x > a ? x : 0; }, {{"alpha", 1}}}},
      {"Elu", {[](X x, X a, X) { return selu(x, a, 1); }, {{"alpha", 1}}}},
      {"Celu", {[](X x, X a, X) { return x > 0 ? x : a * std::expm1(x / a); }, {{"alpha", 1}}}},
      {"Selu", {selu, {{"alpha", 1.67326319F}, {"gamma", 1.05070102F}}}},
      {"Swish", {[](X x, X a, X) { return x * sigmoid(a * x); }, {{"alpha", 1}}}},
      {"Shrink", {shrink, {{"lambd", 0.5}, {"bias", 0}}}},
      {"Affine", {[](X x, X a, X b) { return a * x + b; }, {{"alpha", 1}, {"beta", 0}}}},
      {"ScaledTanh",
       {[](X x, X a, X b) { return a * std::tanh(b * x); }, {{"alpha", 1}, {"beta", 1}}}},
  };
  return kAll;
}

Rules activation_rules() {
  Rules rules{
      {"Gelu", gelu}, {"PRelu", parametric_relu}, {"IsInf", is_infinite}, {"IsNaN", is_nan}};
  for (const auto& [op, activation] : activations()) {
    rules[op] = std::bind_front(activate, activation);
  }
  return rules;
}

}  // namespace systole::onnx_import
