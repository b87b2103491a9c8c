// Arithmetic, comparisons and functions, number by number.

#include "sim/io/onnx/expand/expansion.h"
#include "sim/io/onnx/expand/formulas.h"
#include "sim/io/onnx/model.h"

namespace systole::expand {
namespace {

using onnx_import::kBoolean;
using X = const Term&;
using Unary = Term (*)(X);
using Binary = Term (*)(X, X);

Expansion unary(Unary function, Type type = {}) {
  return {"X", "", [=](const Use& use) { return Result{function(use.term(0)), type}; }};
}

// Before opset 7, attributes aligned the second operand.
Term second(const Use& use) {
  if (!use.flag("broadcast") || use.find("axis") == nullptr) return use.term(1);
  return with_axes_behind(use.term(1), use[0].rank() - use.axis(0));
}

Expansion binary(Binary function, Type type = {}) {
  return {"A B", "", [=](const Use& use) {
            const Term first = use.term(0);
            return Result{function(first, second(use)), type};
          }};
}

Term combined(const Use& use, Binary function) {
  Term result = use.term(0);
  for (std::size_t i = 1; i < use.inputs.size(); ++i) result = function(result, use.term(i));
  return result;
}

Expansion variadic(Binary function) {
  return {"data_0", "", [=](const Use& use) { return combined(use, function); }};
}

Term plus(X a, X b) { return a + b; }
Term at_most(X a, X b) { return maximum(less(a, b), equal(a, b)); }
Term sign(X x) { return less(0, x) - less(x, 0); }

// Half of the exponential, which overflows no sooner than the result.
Term half_exp(X x) { return exp(x - std::log(2.0)); }

Results average(const Use& use) { return combined(use, plus) * (1.0 / use.inputs.size()); }

Results modulo(const Use& use) {
  const Term a = use.term(0), b = use.term(1), ratio = a / b;
  return a - (use.flag("fmod") ? truncated(ratio) : floor(ratio)) * b;
}

// A whole power that went through a logarithm may lie just below its number.
Results raise(const Use& use) {
  const Term exponent = second(use), result = power(use.term(0), exponent);
  if (!onnx_import::is_integral(use[0].type()) || result.whole()) return result;
  return select(equal(maximum(floor(exponent), 0), exponent), round(result), result);
}

Results where(const Use& use) {
  const Term choice = use.term(0), chosen = use.term(1);
  return Result{select(choice, chosen, use.term(2)), use[1].type().value_or(onnx_import::kFloat)};
}

Results is_infinite(const Use& use) {
  Term found = expanded(0, use.shape(0));
  if (use.flag("detect_negative", true)) found = equal(use.term(0), -HUGE_VAL);
  if (use.flag("detect_positive", true)) found = maximum(found, equal(use.term(0), HUGE_VAL));
  return Result{found, kBoolean};
}

// Integers are fitted like any result. Floats keep their precision.
Results cast(const Use& use, Type type) {
  if (!type) throw Refusal("it casts to a type that is not read");
  const Term x = use.term(0);
  return Result{type == kBoolean && use[0].type() != kBoolean ? 1 - equal(x, 0) : x, type};
}

}  // namespace

Expansions elementwise_expansions() {
  using onnx_import::element_type;
  return {
      {"Add", binary(plus)},
      {"Sub", binary([](X a, X b) { return a - b; })},
      {"Mul", binary([](X a, X b) { return a * b; })},
      {"Div", binary([](X a, X b) { return a / b; })},
      {"Pow", {"X Y", "", raise}},
      {"Mod", {"A B", "fmod:i", modulo}},
      {"Sum", variadic(plus)},
      {"Max", variadic(maximum)},
      {"Min", variadic(minimum)},
      {"Mean", {"data_0", "", average}},
      {"Equal", binary(equal, kBoolean)},
      {"Less", binary(less, kBoolean)},
      {"LessOrEqual", binary(at_most, kBoolean)},
      {"Greater", binary([](X a, X b) { return less(b, a); }, kBoolean)},
      {"GreaterOrEqual", binary([](X a, X b) { return at_most(b, a); }, kBoolean)},
      {"And", binary(minimum, kBoolean)},
      {"Or", binary(maximum, kBoolean)},
      {"Xor", binary([](X a, X b) { return 1 - equal(a, b); }, kBoolean)},
      {"Not", unary([](X x) { return 1 - x; }, kBoolean)},
      {"IsNaN", unary([](X x) { return 1 - equal(x, x); }, kBoolean)},
      {"IsInf", {"X", "detect_negative:i detect_positive:i", is_infinite}},
      {"Where", {"condition X Y", "", where}},
      {"Neg", unary([](X x) { return -x; })},
      {"Abs", unary(absolute)},
      {"Sign", unary(sign)},
      {"Reciprocal", unary([](X x) { return 1 / x; })},
      {"Floor", unary(floor)},
      {"Ceil", unary([](X x) { return -floor(-x); })},
      {"Round", unary(round)},
      {"Sqrt", unary(sqrt)},
      {"Exp", unary(exp)},
      {"Log", unary(log)},
      {"Erf", unary(erf)},
      {"Sin", unary(sin)},
      {"Cos", unary(cos)},
      {"Tan", unary([](X x) { return sin(x) / cos(x); })},
      {"Sinh", unary([](X x) { return half_exp(x) - half_exp(-x); })},
      {"Cosh", unary([](X x) { return half_exp(x) + half_exp(-x); })},
      {"Asinh", unary([](X x) { return sign(x) * log(absolute(x) + sqrt(x * x + 1)); })},
      {"Acosh", unary([](X x) { return log(x + sqrt(x - 1) * sqrt(x + 1)); })},
      {"Atanh", unary([](X x) { return log((1 + x) / (1 - x)) * 0.5; })},
      {"Cast",
       {"input", "to:i saturate:i round_mode:s",
        [](const Use& use) { return cast(use, element_type(use.integer("to"))); }}},
      {"CastLike",
       {"input target_type", "saturate:i round_mode:s",
        [](const Use& use) { return cast(use, use[1].type()); }}},
  };
}

}  // namespace systole::expand
