#include "sim/model/systolic_array/mac.h"

#include <bit>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/model/systolic_array/mac.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace systole::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Words = hn::CappedTag<Word, kMacLanes>;

template <typename Mac>
HWY_INLINE void each_vector(const MacGrid grid, Mac mac) {
  const Words d;
  // From the bottom up: the top rows read what was stored last, a word at a time.
  for (Int r = grid.rows - 1; r >= 0; --r) {
    const Word *a = grid.a[r], *b = grid.b[r];
    Word* sums = grid.sums[r];
    for (Int c = 0; c < grid.cols; c += hn::Lanes(d)) {
      hn::StoreU(mac(hn::LoadU(d, a + c), hn::LoadU(d, b + c), hn::LoadU(d, sums + c)), d,
                 sums + c);
    }
  }
}

void integer_rows(const MacGrid& grid) {
  each_vector(grid, [](auto a, auto b, auto sum) HWY_ATTR { return hn::Add(hn::Mul(a, b), sum); });
}

void float_rows(const MacGrid& grid) {
#if HWY_NATIVE_FMA && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
  each_vector(grid, [](auto a, auto b, auto sum) HWY_ATTR {
    const Words d;
    const hn::Rebind<float, Words> f;
    const auto next = hn::MulAdd(hn::BitCast(f, a), hn::BitCast(f, b), hn::BitCast(f, sum));
    return hn::IfThenElse(hn::Eq(hn::Max(a, b), hn::Set(d, kNoFloat)), sum, hn::BitCast(d, next));
  });
#else
  // Highway's MulAdd would round twice on this target.
  for (Int r = 0; r < grid.rows; ++r) {
    const Word *a = grid.a[r], *b = grid.b[r];
    Word* sums = grid.sums[r];
    for (Int c = 0; c < grid.cols; ++c) {
      if (a[c] == kNoFloat || b[c] == kNoFloat) continue;
      sums[c] = std::bit_cast<Word>(std::fma(std::bit_cast<float>(a[c]), std::bit_cast<float>(b[c]),
                                             std::bit_cast<float>(sums[c])));
    }
  }
#endif
}

}  // namespace systole::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "sim/model/dispatch.h"

namespace systole {

void integer_macs(const MacGrid& grid) { SYSTOLE_DISPATCH(integer_rows)(grid); }

void float_macs(const MacGrid& grid) { SYSTOLE_DISPATCH(float_rows)(grid); }

}  // namespace systole
#endif
