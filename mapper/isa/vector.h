#pragma once

#include <array>
#include <boost/container/static_vector.hpp>
#include <vector>

#include "mapper/workload/format.h"

// The commands of the vector unit; docs/isa.md gives their meaning. Its lanes compute in fp32 on
// every machine.
namespace systole {

constexpr int kRegisters = 8;  // of a lane, for each piece in flight
constexpr int kPiecesInFlight = 4;
constexpr int kStreams = 7;
constexpr int kVectorLoops = 3;  // outer ones, and as many inner ones
constexpr int kMaxInstructions = 128;

// What an instruction reads: a register, one of its own two constants, or 0 or 1.
struct Source {
  enum Index { first_constant = kRegisters, second_constant, zero, one };

  int index = zero;
  bool negated = false;  // the sign bit is flipped

  auto operator<=>(const Source&) const = default;
};

// One operation and one access of the scratchpad, on each lane. Both read the registers as the
// instruction before left them, and they do not write the same one.
struct Instruction {
  // Of the sources a, b and c. A result that is NaN is the one quiet NaN.
  enum class Op {
    none,
    multiply_add,  // a * b + c, rounded once
    maximum,       // of a and b; NaN if either is; a if they are equal
    minimum,       // likewise
    less,          // a < b, as 0 or 1
    equal,         // likewise
    select,        // a != 0 ? b : c
    round,         // a to the nearest whole number, ties to even
    floor,
    power,     // 2 ^ floor(a): infinite from 128, and 0 below -149
    exponent,  // floor(log2 |a|): -infinity for 0, and infinity for infinity
    mantissa,  // a / 2 ^ exponent, from 1 to below 2 with a's sign; 1 with it for 0 and infinity
    swap       // a of the lane whose number differs in bit `bit`; its own if no such lane works
  };
  enum class Access {
    none,
    // data = the stream's element. An integer first loses the stream's zero point, wrapping at 32
    // bits, and is shifted right with the stream's rounding; it then rounds to the nearest fp32.
    read,
    // The same, but an integer also gains the bits of register `addend`, as an int32, before the
    // shift. Reading an fp32 stream keeps all bits, so that is how an int32 gets there.
    read_plus,
    // The stream's element = minimum(maximum(data, first constant), second constant). For an int32
    // stream that is rounded to nearest even and saturated, with NaN as 0, and then gains the zero
    // point, wrapping.
    write
  };

  Op op = Op::none;
  int target = 0;
  std::array<Source, 3> sources{};
  int bit = 0;
  Access access = Access::none;
  int stream = 0;
  int data = 0;
  int addend = 0;
  std::array<std::uint32_t, 2> constants{};  // the bits of fp32 numbers

  auto operator<=>(const Instruction&) const = default;
};

constexpr auto names(Instruction::Op) {
  return name_list("none", "multiply_add", "maximum", "minimum", "less", "equal", "select", "round",
                   "floor", "power", "exponent", "mantissa", "swap");
}
constexpr auto names(Instruction::Access) {
  return name_list("none", "read", "read_plus", "write");
}

// The unit's instruction memory. It keeps them until a step loads others.
using Kernel = std::vector<Instruction>;

// A tile in the scratchpad, as a vector command goes over it.
struct Stream {
  Int address = 0;               // bytes
  Format format = Format::fp32;  // fp32, int32, or to read only, the array's
  bool broadcast = false;  // it has no width: all lanes read one element, and the first writes
  std::array<Int, kVectorLoops> outer{}, inner{};  // elements between turns; may be negative
  Int zero_point = 0;                              // -128 to 127
  Int shift = 0;
  Rounding rounding = Rounding::nearest_even;

  bool operator==(const Stream&) const = default;
};

// Runs the kernel over some tiles. `width` consecutive elements lie along the lanes, in blocks of
// as many as there are lanes. Those blocks are the last outer loop, or if `across` the last inner.
//
//   for each turn of the outer loops (a piece):
//     run the first `opening` instructions
//     for each turn of the inner loops: run the next `body`
//     run the next `closing`
//
// A stream's element is at its address + the turns times its strides + the place along `width`.
// Outside the body, the inner turns are 0, and if `across` only broadcast streams may be accessed.
// A lane past the width accesses nothing and keeps its registers; but if `across`, all lanes work
// outside the body. A register holds nothing until its piece writes it. No piece may read what
// another writes, so their order does not matter.
struct VectorCommand {
  std::array<Int, kVectorLoops> outer{1, 1, 1}, inner{1, 1, 1};  // counts, outermost first
  Int width = 1;
  bool across = false;
  Int opening = 0, body = 0, closing = 0;
  boost::container::static_vector<Stream, kStreams> streams;
  Int after = 0;  // the transfers of its step that come before it

  Int instructions() const { return opening + body + closing; }
  bool in_body(Int instruction) const {
    return instruction >= opening && instruction < opening + body;
  }

  bool operator==(const VectorCommand&) const = default;
};

}  // namespace systole
