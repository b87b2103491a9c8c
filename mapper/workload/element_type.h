#pragma once

#include <optional>

#include "mapper/workload/format.h"

namespace systole {

// How a file or a model holds a number.
struct ElementType {
  enum class Kind { boolean, signed_integer, unsigned_integer, floating, brain_floating };

  Kind kind = Kind::floating;
  Int bytes = 4;

  bool is_floating() const { return kind >= Kind::floating; }
  // If it is one of ours.
  std::optional<Format> format() const {
    if (kind == Kind::brain_floating) return Format::bf16;
    if (bytes > kSumBytes) return std::nullopt;
    if (kind == Kind::floating) return bytes == 2 ? Format::fp16 : Format::fp32;
    if (kind != Kind::signed_integer) return std::nullopt;
    return bytes == 1 ? Format::int8 : bytes == 2 ? Format::int16 : Format::int32;
  }
  bool operator==(const ElementType&) const = default;
};

}  // namespace systole
