#include "sim/model/output_stage.h"

#include <cmath>
#include <limits>

namespace systole {
namespace {

std::int32_t add(std::int32_t a, std::int32_t b) { return static_cast<std::int32_t>(Int{a} + b); }
float add(float a, float b) { return a + b; }

Int shifted(Int value, int shift, Rounding rounding) {
  if (shift == 0) return value;
  const Int unit = Int{1} << shift;
  if (rounding == Rounding::toward_zero) return (value + (value < 0 ? unit - 1 : 0)) >> shift;
  return (value + unit / 2 - 1 + ((value >> shift) & 1)) >> shift;
}

}  // namespace

const std::byte* OutputStage::finish(Scratchpad& scratchpad, const Transfer& store) {
  outputs_.resize(store.elements() * bytes_of(finish_.format));
  if (is_integer(finish_.format)) {
    finish_as<std::int32_t>(scratchpad, store);
  } else {
    finish_as<float>(scratchpad, store);
  }
  return outputs_.data();
}

template <typename T>
void OutputStage::finish_as(Scratchpad& scratchpad, const Transfer& store) {
  const T* first = scratchpad.sums_at<T>(store.address);
  std::vector<T> sums(first, first + store.elements());
  if (store.bias) {
    const T* bias = scratchpad.sums_at<T>(store.bias->address);
    for (Int pixel = 0; pixel < std::ssize(sums); pixel += store.bias->count) {
      for (Int i = 0; i < store.bias->count; ++i) sums[pixel + i] = add(sums[pixel + i], bias[i]);
    }
  }
  if (finish_.relu) {
    for (T& sum : sums) sum = sum < 0 ? 0 : sum;
  }
  finish_values(sums);
}

void OutputStage::finish_values(std::span<std::int32_t> sums) {
  const Int max = max_integer(finish_.format);
  const Int clip = static_cast<Int>(finish_.clip > 0 ? std::min(finish_.clip, 0x1p32) : 0x1p32);
  Int saturated = 0;
  for (std::int32_t& sum : sums) {
    const Int value = std::min(shifted(sum, finish_.shift, finish_.rounding), clip);
    sum = static_cast<std::int32_t>(std::clamp(value, -max - 1, max));
    saturated += static_cast<Int>(sum != value);
  }
  saturated_ += saturated;
  encode<std::int32_t>(sums, finish_.format, outputs_.data());
}

void OutputStage::finish_values(std::span<float> sums) {
  if (const auto clip = static_cast<float>(finish_.clip); clip > 0) {
    for (float& sum : sums) sum = sum > clip ? clip : sum;
  }
  // Hosts and RTL differ in a NaN's sign and payload.
  for (float& sum : sums) sum = std::isnan(sum) ? std::numeric_limits<float>::quiet_NaN() : sum;
  encode<float>(sums, finish_.format, outputs_.data(), finish_.rounding);

  for (const float sum : sums) {
    if (std::abs(sum) < kLeastOverflow || !std::isfinite(sum)) continue;
    saturated_ += !std::isfinite(float_value(float_bits(sum, finish_.format), finish_.format));
  }
}

}  // namespace systole
