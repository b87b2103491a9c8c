#include "mapper/workload/view_algebra.h"

#include <numeric>
#include <set>

namespace systole {
namespace {

// A number's digits in the mixed radix of `extents`, each with the number's sign.
Dims digits_of(Int number, const Dims& extents) {
  Dims digits(extents.size());
  for (std::size_t axis = extents.size(); axis-- > 0;) {
    digits[axis] = axis == 0 ? number : number % extents[axis];
    number /= extents[axis];
  }
  return digits;
}

// Cuts each axis of `inner` where it would carry from one of the digits of `extents` into the next.
View cut_at_carries(const View& inner, const Dims& extents) {
  View cut{{}, {}, inner.offset};
  for (std::size_t axis = 0; axis < inner.extents.size(); ++axis) {
    const auto first = std::ssize(cut.extents);
    const auto add = [&](Int extent, Int stride) {
      cut.extents.insert(cut.extents.begin() + first, extent);
      cut.strides.insert(cut.strides.begin() + first, stride);
    };
    Int extent = inner.extents[axis], stride = inner.strides[axis], place = 1;
    for (std::size_t digit = extents.size(); digit-- > 1 && stride != 0;) {
      place *= extents[digit];
      const Int turns = place / std::abs(stride);
      if (turns < 2 || place % stride != 0 || extent <= turns || extent % turns != 0) continue;
      add(turns, stride);
      extent /= turns;
      stride *= turns;
    }
    add(extent, stride);
  }
  return cut;
}

std::vector<std::size_t> by_rising_stride(const View& view) {
  std::vector<std::size_t> axes(view.extents.size());
  std::iota(axes.begin(), axes.end(), 0);
  std::ranges::sort(axes, {}, [&](std::size_t axis) { return view.strides[axis]; });
  return axes;
}

}  // namespace

View simplified(const View& view) {
  View fewer{{}, {}, view.offset};
  for (std::size_t axis = 0; axis < view.extents.size(); ++axis) {
    const Int extent = view.extents[axis], stride = view.strides[axis];
    if (extent == 1) continue;
    if (!fewer.extents.empty() && fewer.strides.back() == extent * stride) {
      fewer.extents.back() *= extent;
      fewer.strides.back() = stride;
    } else {
      fewer.extents.push_back(extent);
      fewer.strides.push_back(stride);
    }
  }
  return fewer;
}

std::optional<View> compose(const View& outer, const View& inner) {
  const auto [extents, strides, offset] = simplified(outer);
  View result = cut_at_carries(simplified(inner), extents);
  const Dims first = digits_of(result.offset, extents);
  Dims least = first, most = first;
  result.offset = std::inner_product(first.begin(), first.end(), strides.begin(), offset);
  for (std::size_t axis = 0; axis < result.extents.size(); ++axis) {
    const Dims step = digits_of(result.strides[axis], extents);
    result.strides[axis] = std::inner_product(step.begin(), step.end(), strides.begin(), Int{0});
    for (std::size_t i = 0; i < step.size(); ++i) {
      (step[i] < 0 ? least : most)[i] += step[i] * (result.extents[axis] - 1);
    }
  }
  for (std::size_t i = 0; i < extents.size(); ++i) {
    if (least[i] < 0 || most[i] >= extents[i]) return std::nullopt;
  }
  return simplified(result);
}

std::optional<View> inverse(const View& view) {
  const View plain = simplified(view);
  const Dims places = strides_of(plain.extents);
  View back;
  for (const std::size_t axis : by_rising_stride(plain)) {
    if (plain.strides[axis] != back.size()) return std::nullopt;
    back.extents.insert(back.extents.begin(), plain.extents[axis]);
    back.strides.insert(back.strides.begin(), places[axis]);
  }
  return plain.offset == 0 ? std::optional(back) : std::nullopt;
}

std::optional<View> reshaped(const View& view, const Dims& extents) {
  View left = simplified(view), result{extents, Dims(extents.size()), view.offset};
  for (std::size_t axis = extents.size(); axis-- > 0;) {
    if (extents[axis] == 1) continue;
    if (left.extents.empty() || left.extents.back() % extents[axis] != 0) return std::nullopt;
    result.strides[axis] = left.strides.back();
    left.strides.back() *= extents[axis];
    if ((left.extents.back() /= extents[axis]) > 1) continue;
    left.extents.pop_back();
    left.strides.pop_back();
  }
  return result;
}

std::optional<Dims> common_extents(std::span<const View> views) {
  std::set<Int, std::greater<>> places{views.front().size(), 1};
  for (const View& view : views) {
    for (const Int place : strides_of(simplified(view).extents)) places.insert(place);
  }
  Dims extents;
  for (auto outer = places.begin(), inner = std::next(outer); inner != places.end(); ++inner) {
    if (*outer % *inner != 0) return std::nullopt;
    extents.push_back(*outer++ / *inner);
  }
  return extents;
}

Range reach(const View& view) {
  Range places{view.offset, view.offset + 1};
  for (std::size_t axis = 0; axis < view.extents.size(); ++axis) {
    const Int span = (view.extents[axis] - 1) * view.strides[axis];
    (span < 0 ? places.begin : places.end) += span;
  }
  return places;
}

bool is_orderly(const View& view) {
  const View plain = simplified(view);
  Int span = 1;
  for (const std::size_t axis : by_rising_stride(plain)) {
    if (plain.strides[axis] < span) return false;
    span += (plain.extents[axis] - 1) * plain.strides[axis];
  }
  return true;
}

Int place_of(const View& view, Int index) {
  Int place = view.offset;
  for (std::size_t axis = view.extents.size(); axis-- > 0; index /= view.extents[axis]) {
    place += index % view.extents[axis] * view.strides[axis];
  }
  return place;
}

}  // namespace systole
