#include "sim/io/onnx/number_type.h"

#include <algorithm>
#include <cstdint>

namespace systole::onnx_import {
namespace {

bool is_signed(ElementType type) { return type.kind == ElementType::Kind::signed_integer; }

std::uint64_t bits_of(double exact) { return static_cast<std::int64_t>(exact); }

double wrapped(std::uint64_t bits, ElementType type) {
  const Int unused = 64 - 8 * type.bytes;
  bits <<= unused;
  return is_signed(type) ? static_cast<double>(static_cast<std::int64_t>(bits) >> unused)
                         : static_cast<double>(bits >> unused);
}

bool fit_integer(ElementType type, double& number) {
  if (is_exact(number)) {
    number = wrapped(bits_of(number), type);
    return true;
  }
  return type.bytes == 8 &&
         (is_signed(type) ? std::abs(number) <= 0x1p63 : number > 0 && number <= 0x1p64);
}

}  // namespace

double wrapped_product(double a, double b, ElementType type) {
  return wrapped(bits_of(a) * bits_of(b), type);
}

bool fit_to(ElementType type, std::span<double> numbers) {
  if (is_integral(type)) {
    return std::ranges::all_of(numbers, [type](double& each) { return fit_integer(type, each); });
  }
  if (type == kBoolean) {
    for (double& number : numbers) number = number != 0 ? 1 : 0;
  } else if (const auto format = type.format()) {
    std::vector<std::byte> stored(numbers.size() * type.bytes);
    encode<double>(numbers, *format, stored.data());
    decode(stored.data(), *format, numbers);
  }
  return true;
}

}  // namespace systole::onnx_import
