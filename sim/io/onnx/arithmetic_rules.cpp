#include <cmath>
#include <numeric>

#include "sim/io/onnx/model.h"
#include "sim/io/onnx/value_ops.h"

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

Binary multiplied(Type type) {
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

Value without_axes(const Call& call, const Value& value, const Dims& axes) {
  if (call.integer("keepdims", 1) != 0) return value;
  Dims shape;
  for (Int axis = 0; axis < value.rank(); ++axis) {
    if (std::ranges::count(axes, axis) == 0) shape.push_back(value.shape()[axis]);
  }
  return value.reshaped(shape);
}

Rule reduction(double (*finish)(Run, Type)) {
  return [finish](const Call& call) {
    const bool idle = call.integer("noop_with_empty_axes", 0) != 0 &&
                      call.integers("axes", 1).value_or(Dims()).empty();
    const Dims axes = idle ? Dims() : call.axes("axes", 1, call[0].rank());
    const Type type = call[0].type();
    const Value all = reduced(call[0], axes, type, [=](Run run) { return finish(run, type); });
    return Values{without_axes(call, all, axes)};
  };
}

Values place_of_extreme(const Call& call) {
  const Dims axes{axis_index(call.integer("axis", 0), call[0].rank())};
  const double sign = call.node.op == "ArgMax" ? 1 : -1;
  const bool last = call.integer("select_last_index", 0) != 0;
  const auto find = [=](Run run) {
    std::size_t best = 0;
    for (std::size_t i = 1; i < run.size(); ++i) {
      if (sign * run[i] > sign * run[best] || (last && run[i] == run[best])) best = i;
    }
    return static_cast<double>(best);
  };
  return {without_axes(call, reduced(call[0], axes, kInt64, find), axes)};
}

Values running_sum(const Call& call) {
  if (!call[1].has_numbers()) return same_shape(call);
  const Int axis = axis_index(call[1].reshaped({}).integers()[0], call[0].rank());
  const bool exclusive = call.integer("exclusive", 0) != 0;
  const bool backwards = call.integer("reverse", 0) != 0;
  return {map_lines(call[0], {call.shape(0), axis, axis + 1}, call[0].type(),
                    [=, add = plus(call[0].type())](std::span<double> line) {
                      if (backwards) std::ranges::reverse(line);
                      std::partial_sum(line.begin(), line.end(), line.begin(), add);
                      if (exclusive)
                        std::fill(line.begin(), std::shift_right(line.begin(), line.end(), 1), 0);
                      if (backwards) std::ranges::reverse(line);
                    })};
}

double sum(Run run, Type type) { return std::accumulate(run.begin(), run.end(), 0.0, plus(type)); }
double product(Run run, Type type) {
  return std::accumulate(run.begin(), run.end(), 1.0, multiplied(type));
}
double mean(Run run, Type type) {
  double total = sum(run, type);
  if (is_integral(type) && !fit_to(*type, {&total, 1})) return NAN;
  return over(type)(total, run.size());
}
double squares(Run run, Type) {
  return std::inner_product(run.begin(), run.end(), run.begin(), 0.0);
}
double magnitudes(Run run, Type) {
  return std::accumulate(run.begin(), run.end(), 0.0,
                         [](double a, double b) { return a + std::abs(b); });
}
double most(Run run, Type type) {
  return std::accumulate(run.begin(), run.end(), type == kBoolean ? 0 : -HUGE_VAL, larger);
}
double least(Run run, Type) { return std::accumulate(run.begin(), run.end(), HUGE_VAL, smaller); }
double log_sum_exp(Run run, Type type) {
  const double peak = most(run, type);
  double total = 0;
  for (const double x : run) total += std::exp(x - peak);
  return std::isinf(peak) ? peak : peak + std::log(total);
}

Values mean_of_inputs(const Call& call) {
  return {elementwise({fold(call, std::plus(), kDouble)[0], scalar(call.inputs.size())},
                      call[0].type(),
                      [](double total, double count, double) { return total / count; })};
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
      {"Mul", arithmetic(multiplied)},
      {"Div", arithmetic(over)},
      {"Pow", arithmetic(power)},
      {"Min", selection(smaller)},
      {"Max", selection(larger)},
      {"Mean", mean_of_inputs},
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
      {"ReduceMean", reduction(mean)},
      {"ReduceMin", reduction(least)},
      {"ReduceMax", reduction(most)},
      {"ReduceL1", reduction(magnitudes)},
      {"ReduceL2", reduction([](Run run, Type type) { return std::sqrt(squares(run, type)); })},
      {"ReduceSumSquare", reduction(squares)},
      {"ReduceLogSum", reduction([](Run run, Type type) { return std::log(sum(run, type)); })},
      {"ReduceLogSumExp", reduction(log_sum_exp)},
      {"ArgMax", place_of_extreme},
      {"ArgMin", place_of_extreme},
      {"CumSum", running_sum},
  };
}

}  // namespace systole::onnx_import
