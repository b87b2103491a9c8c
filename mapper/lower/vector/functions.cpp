// The coefficients are our own minimax fits, with the highest power first.

#include "mapper/lower/vector/functions.h"

#include <cmath>
#include <numbers>

namespace systole {
namespace {

using Value = LaneCode::Value;
using Op = LaneCode::Op;
using Coefficients = std::initializer_list<double>;

class Functions {
 public:
  explicit Functions(LaneCode& code) : code_(code) {}

  Value reciprocal(Value x) {
    if (code_.is_constant(x)) return k(1.0 / code_.number(x));
    const Value m = op(Op::mantissa, x);
    const bool positive = code_.is_nonnegative(x);
    Value y =
        polynomial(positive ? m : op(Op::maximum, m, -m), {0.323227044, -1.45452938, 2.12120053});
    if (!positive) y = code_.operation(Op::select, op(Op::less, m, k(0)), -y, y);
    for (int step = 0; step < 2; ++step) y = fma(y, fma(-m, y, k(1)), y);
    y = times(y, op(Op::power, -op(Op::exponent, x)));
    return positive ? code_.nonnegative(y) : y;
  }

  Value exp(Value x) {
    x = clamp(x, -105, 89);
    const Value n = op(Op::floor, times(x, k(std::numbers::log2e)));
    const Value rest = fma(n, k(-std::numbers::ln2), x);
    const Value y =
        polynomial(rest, {0.0116693688, 0.0390626436, 0.167554906, 0.499870836, 1.00000596, 1});
    return code_.nonnegative(times(y, op(Op::power, n)));
  }

  Value log(Value x) {
    const Value m = op(Op::mantissa, x), high = op(Op::less, k(std::numbers::sqrt2), m);
    const Value f = fma(m, fma(high, k(-0.5), k(1)), k(-1));
    const Value y =
        times(f, polynomial(f, {0.0873475061, -0.143074831, 0.149179888, -0.165705141, 0.199620713,
                                -0.25001755, 0.333339502, -0.499999916, 1}));
    return unless_negative(x, fma(code_.add(op(Op::exponent, x), high), k(std::numbers::ln2), y));
  }

  Value sqrt(Value x) {
    const Value half = times(op(Op::exponent, x), k(0.5)), finite = clamp(half, -128, 128);
    const Value odd = op(Op::less, op(Op::floor, finite), finite);
    Value m = op(Op::mantissa, x);
    m = fma(m, odd, m);
    Value y = polynomial(m, {0.0512028381, -0.410657433, 1.33540507});  // 1 / sqrt(m)
    for (int step = 0; step < 2; ++step) {
      y = times(y, fma(times(times(m, y), y), k(-0.5), k(1.5)));
    }
    const Value root = times(m, y);
    y = fma(fma(-root, root, m), times(y, k(0.5)), root);
    return code_.nonnegative(unless_negative(x, times(y, op(Op::power, half))));
  }

  // Takes off the nearest multiple of pi, which for the cosine lies half a turn on.
  Value sine(Value x, bool cosine) {
    const Value turns = op(cosine ? Op::floor : Op::round, times(x, k(std::numbers::inv_pi)));
    const Value taken = cosine ? code_.add(turns, k(0.5)) : turns;
    const double leading = std::numbers::pi_v<float>;
    const Value r = fma(taken, k(leading - std::numbers::pi), fma(taken, k(-leading), x));
    const Value odd = fma(op(Op::floor, times(turns, k(0.5))), k(-2), turns);
    const Value y = times(
        times(r, fma(odd, k(-2), k(1))),
        polynomial(times(r, r), {2.59974119e-06, -0.000198069677, 0.00833303191, -0.166666583, 1}));
    return cosine ? -y : y;
  }

  Value tanh(Value x) {
    return odd_rational(clamp(x, -9, 9),
                        {1.3354513e-08, 2.06089687e-05, 0.00349558095, 0.133810195, 0.999999979},
                        {7.77649558e-07, 0.000328562327, 0.0258769546, 0.467143351, 1});
  }

  Value erf(Value x) {
    return odd_rational(
        clamp(x, -4, 4),
        {1.98678453e-06, 0.000284566496, 0.00388335537, 0.053101778, 0.193545284, 1.12837914},
        {3.74202298e-05, 0.00118557462, 0.0152072721, 0.115350095, 0.504857597, 1});
  }

 private:
  Value k(double number) { return code_.constant(number); }
  Value op(Op op, Value a) { return code_.operation(op, a); }
  Value op(Op op, Value a, Value b) { return code_.operation(op, a, b); }
  Value fma(Value a, Value b, Value c) { return code_.multiply_add(a, b, c); }
  Value times(Value a, Value b) { return code_.multiply(a, b); }
  Value clamp(Value x, double least, double most) {
    return op(Op::minimum, op(Op::maximum, x, k(least)), k(most));
  }

  Value polynomial(Value x, Coefficients coefficients) {
    Value y = k(*coefficients.begin());
    for (const double each : std::span(coefficients).subspan(1)) y = fma(x, y, k(each));
    return y;
  }

  Value odd_rational(Value x, Coefficients above, Coefficients below) {
    const Value square = times(x, x), top = times(x, polynomial(square, above));
    return times(top, reciprocal(code_.nonnegative(polynomial(square, below))));
  }

  Value unless_negative(Value x, Value result) {
    if (code_.is_nonnegative(x)) return result;
    return code_.operation(Op::select, op(Op::less, x, k(0)), k(NAN), result);
  }

  LaneCode& code_;
};

}  // namespace

Value expand(LaneCode& code, Function function, Value a, Value b, Value c) {
  Functions functions(code);
  switch (function) {
    case Function::add:
      return code.add(a, b);
    case Function::subtract:
      return code.add(a, -b);
    case Function::multiply:
      return code.multiply(a, b);
    case Function::divide:
      return code.multiply(a, functions.reciprocal(b));
    case Function::maximum:
      return code.operation(Op::maximum, a, b);
    case Function::minimum:
      return code.operation(Op::minimum, a, b);
    case Function::less:
      return code.operation(Op::less, a, b);
    case Function::equal:
      return code.operation(Op::equal, a, b);
    case Function::select:
      return code.operation(Op::select, a, b, c);
    case Function::round:
      return code.operation(Op::round, a);
    case Function::floor:
      return code.operation(Op::floor, a);
    case Function::exp:
      return functions.exp(a);
    case Function::log:
      return functions.log(a);
    case Function::sqrt:
      return functions.sqrt(a);
    case Function::sin:
    case Function::cos:
      return functions.sine(a, function == Function::cos);
    case Function::tanh:
      return functions.tanh(a);
    default:
      return functions.erf(a);
  }
}

// The remainder is NaN where the first quotient is infinite or the divisor is, and needs no
// mending.
Value exact_quotient(LaneCode& code, Value a, Value b) {
  const Value inverse = Functions(code).reciprocal(b);
  const Value first = code.multiply_add(a, inverse, -code.constant(0));
  const Value better = code.multiply_add(code.multiply_add(-first, b, a), inverse, first);
  return code.operation(Op::select, code.operation(Op::equal, better, better), better, first);
}

}  // namespace systole
