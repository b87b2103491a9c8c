#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "mapper/workload/integer.h"
#include "mapper/workload/names.h"

namespace systole {

// An array computes in int8, int16, fp16, bf16 or fp32. int32 is for sums and outputs, and dlf16
// (IBM's DLFloat16) for zDNN's outputs.
enum class Format { int8, int16, int32, fp16, bf16, fp32, dlf16 };
constexpr auto names(Format) {
  return name_list("int8", "int16", "int32", "fp16", "bf16", "fp32", "dlf16");
}

enum class Rounding { nearest_even, toward_zero };
constexpr auto names(Rounding) { return name_list("nearest_even", "toward_zero"); }

constexpr Int kSumBytes = 4;
// No floating-point format overflows below this, which is fp16's limit.
constexpr float kLeastOverflow = 65520;

constexpr bool is_integer(Format format) { return format <= Format::int32; }
constexpr Format sum_format(Format format) {
  return is_integer(format) ? Format::int32 : Format::fp32;
}
constexpr Int bytes_of(Format format) {
  if (format == Format::int8) return 1;
  return format == sum_format(format) ? kSumBytes : 2;
}
// The largest value of an integer format. Its smallest is -1 minus this.
constexpr Int max_integer(Format format) { return (Int{1} << (8 * bytes_of(format) - 1)) - 1; }

// The bits of `value` in a floating-point format. NaN stays NaN. dlf16 always rounds ties away.
std::uint32_t float_bits(float value, Format format, Rounding rounding = Rounding::nearest_even);
float float_value(std::uint32_t bits, Format format);

// Reads values.size() elements of `format`. T is int16_t, int32_t, float or double, and must hold
// them.
template <typename T>
void decode(const std::byte* elements, Format format, std::span<T> values);

// Writes elements of `format`, rounding once. T is int32_t, float or double. Values for an integer
// format must fit it.
template <typename T>
void encode(std::span<const T> values, Format format, std::byte* elements,
            Rounding rounding = Rounding::nearest_even);

}  // namespace systole
