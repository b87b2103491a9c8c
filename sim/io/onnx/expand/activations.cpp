#include <numbers>

#include "sim/io/onnx/expand/expansion.h"
#include "sim/io/onnx/expand/formulas.h"

namespace systole::expand {
namespace {

Term sigmoid(const Term& x) {
  constexpr double kLargestExponent = 80;  // whose exponential fp32 holds
  return 1 / (exp(minimum(-x, kLargestExponent)) + 1);
}

Term softplus(const Term& x) { return maximum(x, 0) + log(exp(minimum(x, -x)) + 1); }

Term elu(const Term& x, double alpha, double rate) {
  return maximum(x, 0) + (exp(minimum(x, 0) * rate) - 1) * alpha;
}

Term sloped(const Term& x, const Term& slope) { return select(less(x, 0), x * slope, x); }
Term leaky(const Term& x, double slope) {
  return slope > 0 && slope <= 1 ? maximum(x, x * slope) : sloped(x, slope);
}

Term hard_sigmoid(const Term& x, double alpha, double beta) {
  return clamped(x * alpha + beta, 0, 1);
}

Term shrink(const Term& x, double bias, double limit) {
  return select(less(x, -limit), x + bias, select(less(limit, x), x - bias, 0));
}

Results gelu(const Use& use) {
  const bool exact = use.choice("approximate", "none tanh") == "none";
  const Term x = use.term(0);
  const double slope = std::sqrt(2 / std::numbers::pi);
  const Term step =
      exact ? erf(x * std::sqrt(0.5)) : tanh((x * x * (0.044715 * slope) + slope) * x);
  return x * (step * 0.5 + 0.5);
}

// Before opset 7, a list of slopes lay along the channels.
Results prelu(const Use& use) {
  const Term x = use.term(0), slope = use.term(1);
  const bool by_channel = use.node.opset < 7 && slope.rank() == 1;
  return sloped(x, by_channel ? with_axes_behind(slope, x.rank() - 1) : slope);
}

Results clip(const Use& use) {
  return clamped(use.term(0), use.term_or(1, use.number("min", -HUGE_VAL)),
                 use.term_or(2, use.number("max", HUGE_VAL)));
}

}  // namespace

const std::map<std::string, Activation, std::less<>>& activations() {
  using X = const Term&;
  static const std::map<std::string, Activation, std::less<>> kAll{
      {"Relu", {{}, [](X x, double, double) { return maximum(x, 0); }}},
      {"Sigmoid", {{}, [](X x, double, double) { return sigmoid(x); }}},
      {"Tanh", {{}, [](X x, double, double) { return tanh(x); }}},
      {"Softplus", {{}, [](X x, double, double) { return softplus(x); }}},
      {"Softsign", {{}, [](X x, double, double) { return x / (absolute(x) + 1); }}},
      {"Mish", {{}, [](X x, double, double) { return x * tanh(softplus(x)); }}},
      {"HardSwish", {{}, [](X x, double, double) { return x * hard_sigmoid(x, 1.0 / 6, 0.5); }}},
      {"HardSigmoid", {{{"alpha", 0.2}, {"beta", 0.5}}, hard_sigmoid}},
      {"Swish", {{{"alpha", 1}}, [](X x, double a, double) { return x * sigmoid(x * a); }}},
      {"LeakyRelu", {{{"alpha", 0.01}}, [](X x, double a, double) { return leaky(x, a); }}},
      {"ThresholdedRelu",
       {{{"alpha", 1}}, [](X x, double a, double) { return select(less(a, x), x, 0); }}},
      {"Elu", {{{"alpha", 1}}, [](X x, double a, double) { return elu(x, a, 1); }}},
      {"Celu", {{{"alpha", 1}}, [](X x, double a, double) { return elu(x, a, 1 / a); }}},
      {"Selu",
       {{{"alpha", 1.6732632423543772}, {"gamma", 1.0507009873554805}},
        [](X x, double a, double gamma) { return elu(x, a, 1) * gamma; }}},
      {"Shrink", {{{"bias", 0}, {"lambd", 0.5}}, shrink}},
      {"Affine", {{{"alpha", 1}, {"beta", 0}}, [](X x, double a, double b) { return x * a + b; }}},
      {"ScaledTanh",
       {{{"alpha", 1}, {"beta", 1}}, [](X x, double a, double b) { return tanh(x * b) * a; }}},
  };
  return kAll;
}

Expansions activation_expansions() {
  Expansions all{
      {"Gelu", {"X", "approximate:s", gelu}},
      {"PRelu", {"X slope", "", prelu}},
      {"Clip", {"input min max", "min:f max:f", clip}},
  };
  for (const auto& entry : activations()) {
    const Activation& activation = entry.second;
    Expansion& made = all[entry.first] = {
        "X", "", [&activation](const Use& use) {
          std::array<double, 2> given{};
          for (int i = 0; const auto& [name, fallback] : activation.attributes) {
            given.at(i++) = use.number(name, fallback);
          }
          return activation.function(use.term(0), given[0], given[1]);
        }};
    for (const auto& attribute : activation.attributes) made.attributes += attribute.first + ":f ";
  }
  return all;
}

}  // namespace systole::expand
