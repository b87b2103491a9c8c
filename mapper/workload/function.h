#pragma once

#include <cmath>

#include "mapper/workload/graph.h"

namespace systole {

// Calls `use` with the definition of a function, which takes three doubles.
template <typename Use>
auto with_definition(Function function, Use use) {
  using enum Function;
  using X = double;
  switch (function) {
    case add:
      return use([](X a, X b, X) { return a + b; });
    case subtract:
      return use([](X a, X b, X) { return a - b; });
    case multiply:
      return use([](X a, X b, X) { return a * b; });
    case divide:
      return use([](X a, X b, X) { return a / b; });
    case maximum:
      return use([](X a, X b, X) { return a < b || std::isnan(b) ? b : a; });
    case minimum:
      return use([](X a, X b, X) { return a > b || std::isnan(b) ? b : a; });
    case less:
      return use([](X a, X b, X) { return a < b ? 1.0 : 0.0; });
    case equal:
      return use([](X a, X b, X) { return a == b ? 1.0 : 0.0; });
    case select:
      return use([](X a, X b, X c) { return a != 0 ? b : c; });
    case round:
      return use([](X a, X, X) { return std::nearbyint(a); });
    case floor:
      return use([](X a, X, X) { return std::floor(a); });
    case exp:
      return use([](X a, X, X) { return std::exp(a); });
    case log:
      return use([](X a, X, X) { return std::log(a); });
    case sqrt:
      return use([](X a, X, X) { return std::sqrt(a); });
    case sin:
      return use([](X a, X, X) { return std::sin(a); });
    case cos:
      return use([](X a, X, X) { return std::cos(a); });
    case tanh:
      return use([](X a, X, X) { return std::tanh(a); });
    default:
      return use([](X a, X, X) { return std::erf(a); });
  }
}

inline double apply(Function function, double a, double b = 0, double c = 0) {
  return with_definition(function, [=](auto each) { return each(a, b, c); });
}

}  // namespace systole
