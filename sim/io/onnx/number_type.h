#pragma once

#include <cmath>
#include <optional>
#include <span>

#include "sim/io/tensor/stored_tensor.h"

namespace systole::onnx_import {

// Nothing for a type that is unknown, or whose numbers we do not hold: strings, complex numbers,
// 8-bit floats and those narrower than a byte.
using Type = std::optional<ElementType>;

constexpr ElementType kBoolean{ElementType::Kind::boolean, 1};
constexpr ElementType kUint8{ElementType::Kind::unsigned_integer, 1};
constexpr ElementType kInt64{ElementType::Kind::signed_integer, 8};
constexpr ElementType kFloat{ElementType::Kind::floating, 4};
constexpr ElementType kDouble{ElementType::Kind::floating, 8};

inline bool is_integral(Type type) {
  using enum ElementType::Kind;
  return type && (type->kind == signed_integer || type->kind == unsigned_integer);
}

// Numbers are held as doubles. A larger integer, such as the end of an open slice, keeps its size
// but not its low bits, so it can be passed on but not computed with.
inline bool is_exact(double integer) { return std::abs(integer) < 0x1p53; }

// The product of two exact integers, wrapped to `type`.
double wrapped_product(double a, double b, ElementType type);

// Rounds floats, and truncates and wraps integers. False if an integer has no defined value.
bool fit_to(ElementType type, std::span<double> numbers);

}  // namespace systole::onnx_import
