#pragma once

#include <cfloat>
#include <cmath>
#include <functional>
#include <optional>
#include <string>

#include "mapper/workload/coding.h"
#include "mapper/workload/tensor.h"

namespace systole {

// What a number may be when fp32 lanes compute it, in any order of sums and products. A NaN allows
// anything.
struct Interval32 {
  float low, high;

  // No narrower than from `low` less `slack` to `high` plus it.
  static Interval32 around(double low, double high, double slack = 0) {
    return {below(low - slack), -below(-high - slack)};
  }

 private:
  static float below(double exact) {
    const auto near = static_cast<float>(exact), finite = std::min(near, FLT_MAX);
    return near > exact ? finite - (std::abs(finite) * FLT_EPSILON + FLT_MIN) : near;
  }
};
using Bounds = std::vector<Interval32>;

Bounds picked(const Bounds& all, const View& view);

// Numbers that are exact, times a scale that fp32 rounds.
Bounds bounds_of(std::span<const double> numbers, double scale = 1);

// The bounds of a node that need not be computed, or with a view, of those elements of it.
struct KnownBounds {
  std::function<bool(NodeId)> has;
  std::function<Bounds(NodeId, const View*)> get;
};

// A node's bounds by the definition of it and of all before it that are not known. It is no
// Assemble.
Bounds bounds_of(const Graph& graph, NodeId top, const KnownBounds& known);

// What is wrong with a tensor's elements, less their zero point, or nothing.
std::optional<std::string> check_elements(const Bounds& bounds, std::span<const double> elements,
                                          const Coding& coding, Rounding rounding);

}  // namespace systole
