#pragma once

#include "mapper/workload/graph.h"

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

// How an array's format holds all those numbers exactly, if it can. Only int8 has zero points.
inline std::optional<Coding> exact_coding(WholeRange range, Format format) {
  const double most = is_integer(format)       ? max_integer(format)
                      : format == Format::bf16 ? 0x1p8
                      : format == Format::fp16 ? 0x1p11
                                               : 0x1p24;
  if (range.most <= most && range.least >= -most - is_integer(format)) return Coding{format};
  const double least = std::min(range.least, 0.0);
  if (format != Format::int8 || std::max(range.most, 0.0) - least > 2 * most + 1)
    return std::nullopt;
  return Coding{.format = format, .zero = static_cast<Int>(-most - 1 - least)};
}

}  // namespace systole
