#pragma once

#include "sim/io/onnx/call.h"

// What the rules share to work out an operator's numbers by its definition.
namespace systole::onnx_import {

inline Int times(Int a, Int b) { return checked_count(std::array{a, b}); }
inline Value scalar(double number) { return {{}, kDouble, Numbers{number}}; }

// Broadcasts a value to exactly this shape.
Value spread(const Value& value, const Dims& shape);
// An input in this shape, which keeps its size. One that is left out is filled with `fallback`.
Value input_as(const Call& call, std::size_t input, const Dims& shape,
               std::optional<double> fallback = std::nullopt);

Value transposed(const Value& value, const Dims& order);
Value joined(const Values& parts, Int axis);
Value gathered(const Value& value, const Value& indices, Int axis);
// For an index that may count from the end. Throws InputError if it is out of range.
Int place_of(double index, Int extent);

// Unless `real` is in float64 it divides in fp32, where runtimes decide the ties.
Value quantized(const Value& real, const Value& scale, const Value& zero, Type type);

// The axes from `first` up to `end` as one, with those before and after it.
struct Lines {
  Int outer, length, inner;

  Lines(const Dims& shape, Int first, Int end);
};

// Changes each line in place.
Value map_lines(const Value& value, Lines lines, Type type,
                const std::function<void(std::span<double>)>& change);
void softmax(std::span<double> line);

// Each result comes from the numbers that differ only on `axes`, which are left with length 1.
using Run = std::span<const double>;
Value reduced(const Value& value, const Dims& axes, Type type,
              const std::function<double(Run)>& finish);

// These pass a NaN on.
inline double larger(double a, double b) { return a < b || std::isnan(b) ? b : a; }
inline double smaller(double a, double b) { return -larger(-a, -b); }

// How each position on one axis of a result follows from the same axis of a source.
struct Sampling {
  struct Tap {
    Int index;
    double weight = 1;
  };
  using Taps = std::vector<Tap>;

  Int axis, length;
  std::function<Taps(Int position)> taps;
};

enum class Blend { weighted_sum, maximum };

// Samples one axis after another. A position without taps gets the one number of `fill`.
Value resampled(const Value& value, std::vector<Sampling> axes, const Value& fill = scalar(0),
                Blend blend = Blend::weighted_sum);

}  // namespace systole::onnx_import
