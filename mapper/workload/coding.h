#pragma once

#include "mapper/workload/format.h"

namespace systole {

// How a tensor's elements stand for its numbers: number = (element - zero) * scale.
struct Coding {
  Format format = Format::fp32;
  // Only then may the scale be other than 1. Programs have the same commands whatever it is, so a
  // run without values counts the same cycles.
  bool scaled = false;
  double scale = 1;
  Int zero = 0;

  auto operator<=>(const Coding&) const = default;
};

}  // namespace systole
