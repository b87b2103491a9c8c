#include "mapper/workload/view.h"

#include <functional>
#include <numeric>

namespace systole {

Int volume(std::span<const Int> extents) {
  return std::accumulate(extents.begin(), extents.end(), Int{1}, std::multiplies());
}

Dims strides_of(const Dims& shape) {
  Dims strides(shape.size());
  std::exclusive_scan(shape.rbegin(), shape.rend(), strides.rbegin(), Int{1}, std::multiplies());
  return strides;
}

Numbers View::gather(std::span<const double> tensor) const {
  Numbers numbers(size());
  for_each_row([&, next = numbers.begin()](Int first, Int stride, Int count) mutable {
    for (Int i = 0; i < count; ++i) *next++ = tensor[first + i * stride];
  });
  return numbers;
}

void View::scatter(std::span<const double> numbers, std::span<double> tensor) const {
  for_each_row([&, next = numbers.begin()](Int first, Int stride, Int count) mutable {
    for (Int i = 0; i < count; ++i) tensor[first + i * stride] = *next++;
  });
}

}  // namespace systole
