#include <cmath>
#include <numeric>

#include "sim/io/onnx/call.h"
#include "sim/io/onnx/model.h"

namespace systole::onnx_import {
namespace {

using Unary = double (*)(double);
using Binary = std::function<double(double, double)>;

Rule unary(Unary function) {
  return [function](const Call& call) {
    return Values{elementwise({call[0]}, call[0].type(),
                              [=](double x, double, double) { return function(x); })};
  };
}

// Before opset 7, attributes aligned the second operand.
Value aligned(const Call& call, const Value& operand) {
  if (call.integer("broadcast", 0) == 0 || call.find("axis") == nullptr) return operand;
  Dims shape = operand.shape();
  shape.resize(call[0].rank() - axis_index(call.integer("axis"), call[0].rank()), 1);
  return operand.reshaped(shape);
}

// Two operands, or any number of them.
Values fold(const Call& call, const Binary& function, Type type) {
  Value result = call[0];
  for (std::size_t i = 1; i < call.inputs.size(); ++i) {
    result = elementwise({result, aligned(call, call[i])}, type,
                         [=](double a, double b, double) { return function(a, b); });
  }
  return {result};
}

Rule selection(const Binary& function) {
  return [=](const Call& call) { return fold(call, function, call[0].type()); };
}

// On integers, the result is undefined unless the operands are exact.
Binary typed(Type type, const Binary& function) {
  if (!is_integral(type)) return function;
  return [=](double a, double b) { return is_exact(a) && is_exact(b) ? function(a, b) : NAN; };
}

Binary plus(Type type) { return typed(type, std::plus()); }
Binary minus(Type type) { return typed(type, std::minus()); }
Binary over(Type type) { return typed(type, std::divides()); }

Binary times(Type type) {
  if (!is_integral(type)) return std::multiplies();
  return typed(type, [type](double a, double b) { return wrapped_product(a, b, *type); });
}

// Runtimes disagree on a power that overflows its integer type.
Binary power(Type type) {
  return typed(type, [type](double a, double b) {
    const double result = std::pow(a, b);
    double fitted = result;
    if (!is_integral(type)) return result;
    return fit_to(*type, {&fitted, 1}) && fitted == std::trunc(result) ? result : NAN;
  });
}

Rule arithmetic(Binary (*function)(Type)) {
  return [=](const Call& call) { return fold(call, function(call[0].type()), call[0].type()); };
}

// Goes through a small integer, which can be undefined: two inexact operands may look equal.
Rule comparison(const Binary& holds) {
  return [=](const Call& call) {
    const auto decide = [holds, integral = is_integral(call[0].type())](double a, double b) {
      return integral && a == b && !is_exact(a) ? NAN : holds(a, b);
    };
    return Values{elementwise(fold(call, decide, kUint8), kBoolean,
                              [](double x, double, double) { return x; })};
  };
}

Values modulo(const Call& call) {
  const auto rest_of = [truncated = call.integer("fmod", 0) != 0](double a, double b) {
    const double rest = std::fmod(a, b);
    return truncated || rest == 0 || (rest < 0) == (b < 0) ? rest : rest + b;
  };
  return fold(call, typed(call[0].type(), rest_of), call[0].type());
}

Values where(const Call& call) {
  return {elementwise({call[0], call[1], call[2]}, call[1].type(),
                      [](double choice, double a, double b) { return choice != 0 ? a : b; })};
}

Values clip(const Call& call) {
  const auto limit = [&](std::size_t input, std::string_view name, double none) {
    return call.has(input) ? call[input] : Value({}, kDouble, Numbers{call.number(name, none)});
  };
  return {elementwise(
      {call[0], limit(1, "min", -HUGE_VAL), limit(2, "max", HUGE_VAL)}, call[0].type(),
      [](double x, double min, double max) { return std::min(std::max(x, min), max); })};
}

// An integer wraps. ONNX leaves a float that is out of range undefined, but runtimes agree on one
// that passes through an int32 to a narrower type.
Values cast(const Value& value, Type type) {
  if (value.type() == type) return {value};
  double min = -HUGE_VAL, max = HUGE_VAL;
  if (is_integral(type) && !is_integral(value.type())) {
    const double count = type->bytes == 8 ? 0x1p64 : 0x1p32;
    min = type->kind == ElementType::Kind::signed_integer || type->bytes < 4 ? -count / 2 : 0;
    max = std::nextafter(min + count, 0);
  } else if (type == kInt64) {
    max = std::nextafter(0x1p63, 0);  // a larger uint64 has lost the bits that it would keep
  }
  return {elementwise({value}, type, [=](double x, double, double) {
    return std::trunc(x) < min || x > max ? NAN : x;
  })};
}

using Run = std::span<const double>;

// Without `finish`, the rule gives the shape alone.
Rule reduction(const std::function<double(Run, Type)>& finish = {}) {
  return [finish](const Call& call) {
    const Dims& input = call.shape(0);
    const bool idle = call.integer("noop_with_empty_axes", 0) != 0 &&
                      call.integers("axes", 1).value_or(Dims()).empty();
    const Dims axes = idle ? Dims() : call.axes("axes", 1, call[0].rank());
    // With the reduced axes moved to the end, each result comes from one run of numbers.
    Dims shape, order, moved, strides;
    for (Int axis = 0; axis < call[0].rank(); ++axis) {
      const bool kept = std::ranges::count(axes, axis) == 0;
      if (kept) order.push_back(axis);
      if (kept || call.integer("keepdims", 1) != 0) shape.push_back(kept ? input[axis] : 1);
    }
    if (!finish || call[0].size() == 0) return shaped(call, shape);
    order.insert(order.end(), axes.begin(), axes.end());
    for (const Int axis : order) {
      moved.push_back(input[axis]);
      strides.push_back(strides_of(input)[axis]);
    }
    const Int run = call[0].size() / checked_count(shape);
    return Values{Value(shape, call[0].type(), {call[0].strided(moved, strides, 0)},
                        [=, type = call[0].type()](std::vector<Numbers>& in) {
                          Numbers results;
                          for (Int first = 0; first < std::ssize(in[0]); first += run) {
                            results.push_back(finish(std::span(in[0]).subspan(first, run), type));
                          }
                          return results;
                        })};
  };
}

double sum(Run run, Type type) { return std::accumulate(run.begin(), run.end(), 0.0, plus(type)); }
double product(Run run, Type type) {
  return std::accumulate(run.begin(), run.end(), 1.0, times(type));
}
double mean(Run run, Type type) {
  double total = sum(run, type);
  if (is_integral(type) && !fit_to(*type, {&total, 1})) return NAN;
  return over(type)(total, run.size());
}
double norm(Run run, Type) {
  return std::sqrt(std::inner_product(run.begin(), run.end(), run.begin(), 0.0));
}

}  // namespace

Rules arithmetic_rules() {
  return {
      {"Neg", unary([](double x) { return -x; })},
      {"Not", unary([](double x) { return 1 - x; })},
      {"Reciprocal", unary([](double x) { return 1 / x; })},
      {"Abs", unary(std::fabs)},
      {"Floor", unary(std::floor)},
      {"Ceil", unary(std::ceil)},
      {"Round", unary(std::nearbyint)},
      {"Sqrt", unary(std::sqrt)},
      {"Add", arithmetic(plus)},
      {"Sum", arithmetic(plus)},
      {"Sub", arithmetic(minus)},
      {"Mul", arithmetic(times)},
      {"Div", arithmetic(over)},
      {"Pow", arithmetic(power)},
      {"Min", selection([](double a, double b) { return std::isnan(b) ? b : std::min(a, b); })},
      {"Max", selection([](double a, double b) { return std::isnan(b) ? b : std::max(a, b); })},
      {"Mod", modulo},
      {"Equal", comparison(std::equal_to())},
      {"Less", comparison(std::less())},
      {"LessOrEqual", comparison(std::less_equal())},
      {"Greater", comparison(std::greater())},
      {"GreaterOrEqual", comparison(std::greater_equal())},
      {"And", comparison(std::logical_and())},
      {"Or", comparison(std::logical_or())},
      {"Xor", comparison(std::not_equal_to())},
      {"Where", where},
      {"Clip", clip},
      {"Cast", [](const Call& call) { return cast(call[0], element_type(call.integer("to"))); }},
      {"CastLike", [](const Call& call) { return cast(call[0], call[1].type()); }},
      {"ReduceSum", reduction(sum)},
      {"ReduceProd", reduction(product)},
      {"ReduceL2", reduction(norm)},
      {"ReduceMean", reduction(mean)},
      {"ReduceMin", reduction([](Run run, Type) { return std::ranges::min(run); })},
      {"ReduceMax", reduction([](Run run, Type) { return std::ranges::max(run); })},
      {"ReduceL1", reduction()},
      {"ReduceLogSum", reduction()},
      {"ReduceLogSumExp", reduction()},
      {"ReduceSumSquare", reduction()},
  };
}

}  // namespace systole::onnx_import
