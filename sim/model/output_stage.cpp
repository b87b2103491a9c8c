#include "sim/model/output_stage.h"

#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "sim/model/shifted.h"

namespace systole {
namespace {

std::int32_t add(std::int32_t a, std::int32_t b) { return static_cast<std::int32_t>(Int{a} + b); }
float add(float a, float b) { return a + b; }

}  // namespace

void OutputStage::begin(const Move& store) {
  store_ = &store;
  next_bias_ = taken_ = 0;
}

void OutputStage::take(Int address, Int sums) {
  std::memcpy(&sums_[taken_ * kSumBytes], scratchpad_.at(address), sums * kSumBytes);
  taken_ += sums;
}

std::byte* OutputStage::finish() {
  if (is_integer(store_->rule.format)) {
    finish_as(std::span(reinterpret_cast<std::int32_t*>(sums_.data()), taken_));
  } else {
    finish_as(std::span(reinterpret_cast<float*>(sums_.data()), taken_));
  }
  taken_ = 0;
  return outputs_.data();
}

template <typename T>
void OutputStage::finish_as(std::span<T> sums) {
  for (std::span rest = sums; store_->bias_count > 0 && !rest.empty();) {
    const T* bias = scratchpad_.sums_at<T>(store_->bias_address) + next_bias_;
    const Int count = std::min(store_->bias_count - next_bias_, std::ssize(rest));
    for (Int i = 0; i < count; ++i) rest[i] = add(rest[i], bias[i]);
    rest = rest.subspan(count);
    next_bias_ = next_bias_ + count == store_->bias_count ? 0 : next_bias_ + count;
  }
  if (store_->rule.relu) {
    for (T& sum : sums) sum = sum < 0 ? 0 : sum;
  }
  finish_values(sums);
}

void OutputStage::finish_values(std::span<std::int32_t> sums) {
  const Move::OutputRule rule = store_->rule;
  const Int max = max_integer(rule.format);
  const Int clip = rule.clips ? static_cast<std::int32_t>(rule.clip) : kMaxCount;
  Int saturated = 0;
  for (std::int32_t& sum : sums) {
    const Int value =
        std::min<Int>(shifted(sum, static_cast<int>(rule.shift), rule.rounding), clip);
    sum = static_cast<std::int32_t>(std::clamp(value, -max - 1, max));
    saturated += static_cast<Int>(sum != value);
  }
  saturated_ += saturated;
  encode<std::int32_t>(sums, rule.format, outputs_.data());
}

void OutputStage::finish_values(std::span<float> sums) {
  const Move::OutputRule rule = store_->rule;
  if (rule.clips) {
    const auto clip = std::bit_cast<float>(static_cast<std::uint32_t>(rule.clip));
    for (float& sum : sums) sum = sum > clip ? clip : sum;
  }
  // Hosts and RTL differ in a NaN's sign and payload.
  for (float& sum : sums) sum = std::isnan(sum) ? std::numeric_limits<float>::quiet_NaN() : sum;
  encode<float>(sums, rule.format, outputs_.data(), rule.rounding);

  for (const float sum : sums) {
    if (std::abs(sum) < kLeastOverflow || !std::isfinite(sum)) continue;
    saturated_ += !std::isfinite(float_value(float_bits(sum, rule.format), rule.format));
  }
}

}  // namespace systole
