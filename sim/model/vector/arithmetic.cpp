#include "sim/model/vector/arithmetic.h"

#include <bit>
#include <cmath>

#include "sim/model/shifted.h"

// These are plain loops, which the compiler vectorises for each of Highway's targets.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/model/vector/arithmetic.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace systole::lane::HWY_NAMESPACE {

constexpr int kFractionBits = 23, kBias = 127, kLeastExponent = -149;
constexpr Bits kSign = 0x8000'0000, kInfinity = 0x7F80'0000, kQuietNan = 0x7FC0'0000;
constexpr Bits kLeastNormal = Bits{1} << kFractionBits;

HWY_INLINE float number(Bits bits) { return std::bit_cast<float>(bits); }
HWY_INLINE Bits bits_of(float value) { return std::bit_cast<Bits>(value); }
HWY_INLINE Bits result(float value) { return std::isnan(value) ? kQuietNan : bits_of(value); }

HWY_INLINE float maximum(float a, float b) { return std::isnan(b) ? b : a < b ? b : a; }
HWY_INLINE float minimum(float a, float b) { return std::isnan(b) ? b : a > b ? b : a; }

HWY_INLINE float power(float a) {
  const float above = a > kLeastExponent - 1 ? a : kLeastExponent - 1;
  const int field = static_cast<int>(std::floor(above < kBias + 1 ? above : kBias + 1)) + kBias;
  const Bits bits = field > 0 ? field << kFractionBits : kLeastNormal >> ((1 - field) & 31);
  return std::isnan(a) ? a : number(bits);
}

// The bits of |a|, or if that is subnormal, of |a| / 2 ^ kLeastExponent.
HWY_INLINE Bits normalized(Bits size) {
  return size < kLeastNormal ? bits_of(static_cast<float>(static_cast<int>(size))) : size;
}

HWY_INLINE float exponent(float a) {
  const Bits size = bits_of(a) & ~kSign;
  const int whole = static_cast<int>(normalized(size) >> kFractionBits) - kBias +
                    (size < kLeastNormal ? kLeastExponent : 0);
  return size >= kInfinity ? number(size)
         : size == 0       ? number(kSign | kInfinity)
                           : static_cast<float>(whole);
}

HWY_INLINE float mantissa(float a) {
  const Bits fraction = normalized(bits_of(a) & ~kSign) % kLeastNormal;
  return std::isnan(a) ? a : number((bits_of(a) & kSign) | bits_of(1) | fraction);
}

HWY_INLINE Bits saturated_integer(float value) {
  constexpr float kEnd = 0x1p31F;
  const Bits within = static_cast<std::int32_t>(std::abs(value) < kEnd ? std::rint(value) : 0);
  return value >= kEnd ? ~kSign : value <= -kEnd ? kSign : within;
}

template <typename Function>
HWY_INLINE void each(const Operands& operands, std::span<Bits> results, Function function) {
  auto [a, b, c] = operands;
  for (Int first = 0; first < std::ssize(results); first += kChunk) {
    Bits* out = &results[first];
    for (Int i = 0; i < kChunk; ++i) {
      out[i] = result(function(number(a.values[i] ^ a.flip), number(b.values[i] ^ b.flip),
                               number(c.values[i] ^ c.flip)));
    }
    a.values += a.step;
    b.values += b.step;
    c.values += c.step;
  }
}

void operate(Instruction::Op op, const Operands& in, std::span<Bits> out) {
  using Op = Instruction::Op;
  using X = float;
  switch (op) {
    case Op::multiply_add:
      return each(in, out, [](X a, X b, X c) HWY_ATTR { return std::fma(a, b, c); });
    case Op::maximum:
      return each(in, out, [](X a, X b, X) HWY_ATTR { return maximum(a, b); });
    case Op::minimum:
      return each(in, out, [](X a, X b, X) HWY_ATTR { return minimum(a, b); });
    case Op::less:
      return each(in, out, [](X a, X b, X) HWY_ATTR { return a < b ? 1.0F : 0.0F; });
    case Op::equal:
      return each(in, out, [](X a, X b, X) HWY_ATTR { return a == b ? 1.0F : 0.0F; });
    case Op::select:
      return each(in, out, [](X a, X b, X c) HWY_ATTR { return a != 0 ? b : c; });
    case Op::round:
      return each(in, out, [](X a, X, X) HWY_ATTR { return std::rint(a); });
    case Op::floor:
      return each(in, out, [](X a, X, X) HWY_ATTR { return std::floor(a); });
    case Op::power:
      return each(in, out, [](X a, X, X) HWY_ATTR { return power(a); });
    case Op::exponent:
      return each(in, out, [](X a, X, X) HWY_ATTR { return exponent(a); });
    case Op::mantissa:
      return each(in, out, [](X a, X, X) HWY_ATTR { return mantissa(a); });
    default:
      return each(in, out, [](X a, X, X) HWY_ATTR { return a; });
  }
}

void to_floats(const Stream& stream, const Bits* addends, std::span<Bits> values) {
  if (addends) {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] += addends[i];
  }
  const auto zero = static_cast<Bits>(stream.zero_point);
  const auto shift = static_cast<int>(stream.shift);
  const Rounding rounding = stream.rounding;
  for (Bits& value : values) {
    value = bits_of(
        static_cast<float>(shifted(static_cast<std::int32_t>(value - zero), shift, rounding)));
  }
}

void to_elements(const Stream& stream, std::array<Bits, 2> limits, const Bits* values,
                 std::span<Bits> elements) {
  const float low = number(limits[0]), high = number(limits[1]);
  for (std::size_t i = 0; i < elements.size(); ++i) {
    elements[i] = result(minimum(maximum(number(values[i]), low), high));
  }
  if (stream.format != Format::int32) return;
  const auto zero = static_cast<Bits>(stream.zero_point);
  for (Bits& element : elements) element = saturated_integer(number(element)) + zero;
}

}  // namespace systole::lane::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "sim/model/dispatch.h"

namespace systole::lane {

void operate(Instruction::Op op, const Operands& operands, std::span<Bits> results) {
  SYSTOLE_DISPATCH(operate)(op, operands, results);
}

void to_floats(const Stream& stream, const Bits* addends, std::span<Bits> values) {
  SYSTOLE_DISPATCH(to_floats)(stream, addends, values);
}

void to_elements(const Stream& stream, std::array<Bits, 2> limits, const Bits* values,
                 std::span<Bits> elements) {
  SYSTOLE_DISPATCH(to_elements)(stream, limits, values, elements);
}

}  // namespace systole::lane
#endif
