#pragma once

#include <span>

#include "mapper/isa/vector.h"

// What the vector unit's lanes compute, on the bits of many lanes at once.
namespace systole::lane {

using Bits = std::uint32_t;

// Arrays of lanes are padded to whole chunks.
constexpr Int kChunk = 32;

struct Operand {
  const Bits* values;
  Int step;   // from one chunk to the next: kChunk, or 0 for a constant
  Bits flip;  // the sign bit, or none
};
using Operands = std::array<Operand, 3>;

// A `swap` only copies: its lanes have yet to be exchanged.
void operate(Instruction::Op op, const Operands& operands, std::span<Bits> results);

// Turns integers that were read from a stream into fp32. There may be no addends.
void to_floats(const Stream& stream, const Bits* addends, std::span<Bits> values);

// What a write puts into a stream.
void to_elements(const Stream& stream, std::array<Bits, 2> limits, const Bits* values,
                 std::span<Bits> elements);

}  // namespace systole::lane
