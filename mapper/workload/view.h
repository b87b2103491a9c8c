#pragma once

#include <span>
#include <vector>

#include "mapper/workload/integer.h"

namespace systole {

using Dims = std::vector<Int>;
using Numbers = std::vector<double>;

Int volume(std::span<const Int> extents);
Dims strides_of(const Dims& shape);  // of a row-major tensor

// Some elements of a tensor: for each index within `extents`, in row-major order, the one at
// offset + the sum of index[i] * strides[i]. Strides may be 0 or negative, and may overlap.
struct View {
  Dims extents, strides;
  Int offset = 0;

  static View whole(const Dims& shape) { return {shape, strides_of(shape)}; }
  Int size() const { return volume(extents); }
  bool operator==(const View&) const = default;

  // Calls visit(first element, stride, count) for each run along the last axis, in order.
  template <typename Visit>
  void for_each_row(Visit visit) const {
    if (extents.empty()) return visit(offset, Int{1}, Int{1});
    Dims index(extents.size() - 1);
    Int first = offset;
    for (Int rows = size() / std::max<Int>(extents.back(), 1); rows > 0; --rows) {
      visit(first, strides.back(), extents.back());
      for (Int axis = std::ssize(index) - 1; axis >= 0; --axis) {
        first += strides[axis];
        if (++index[axis] < extents[axis]) break;
        first -= extents[axis] * strides[axis];
        index[axis] = 0;
      }
    }
  }

  Numbers gather(std::span<const double> tensor) const;
  void scatter(std::span<const double> numbers, std::span<double> tensor) const;
};

}  // namespace systole
