#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

namespace systole {

// Every size, count and offset. Signed, because offsets go negative under padding.
using Int = std::int64_t;

// Divisions by a positive divisor that round the same way on both sides of zero.
constexpr Int floor_div(Int value, Int divisor) {
  return value / divisor - static_cast<Int>(value % divisor < 0);
}
constexpr Int ceil_div(Int value, Int divisor) { return -floor_div(-value, divisor); }
constexpr Int floor_mod(Int value, Int divisor) {
  return value - floor_div(value, divisor) * divisor;
}
constexpr Int round_up(Int value, Int multiple) { return ceil_div(value, multiple) * multiple; }

// Counts of events stop at this instead of wrapping, and one that has reached it is refused.
constexpr Int kMaxCount = std::numeric_limits<Int>::max();

// Adds `times` x `each` to a count. None of the three is negative.
constexpr void add_count(Int& count, Int each, Int times = 1) {
  Int product = 0;
  if (__builtin_mul_overflow(each, times, &product) ||
      __builtin_add_overflow(count, product, &count)) {
    count = kMaxCount;
  }
}
constexpr Int count_sum(Int count, Int each, Int times = 1) {
  add_count(count, each, times);
  return count;
}
constexpr Int count_product(Int each, Int times) { return count_sum(0, each, times); }

// The integers from `begin` up to, but not including, `end`.
struct Range {
  Int begin = 0;
  Int end = 0;

  constexpr Int size() const { return std::max<Int>(end - begin, 0); }
  constexpr bool empty() const { return end <= begin; }
  constexpr Range operator&(Range other) const {
    return {std::max(begin, other.begin), std::min(end, other.end)};
  }
  bool operator==(const Range&) const = default;
};

// The x for which origin + step * x lies in `target`. The step is not zero.
constexpr Range preimage(Range target, Int origin, Int step) {
  if (step == 1) return {target.begin - origin, target.end - origin};
  if (step > 0) return {ceil_div(target.begin - origin, step), ceil_div(target.end - origin, step)};
  return {floor_div(origin - target.end, -step) + 1, floor_div(origin - target.begin, -step) + 1};
}

}  // namespace systole
