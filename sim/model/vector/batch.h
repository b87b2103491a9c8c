#pragma once

#include <boost/align/aligned_allocator.hpp>

#include "mapper/isa/counters.h"
#include "sim/model/scratchpad.h"
#include "sim/model/vector/arithmetic.h"

namespace systole {

// Finds the values of vector commands, and counts their operations and bytes. Since the order of
// pieces does not matter, each instruction runs on a batch of many. A batch has a row for each of
// some outer turns, with the lanes of one piece or of neighbouring ones.
class VectorBatch {
 public:
  VectorBatch(Int lanes, Scratchpad& scratchpad, Counters& counters);

  // The command has claimed its tiles.
  void run(const VectorCommand& command, const Kernel& kernel);

 private:
  using Bits = lane::Bits;
  using Register = std::vector<Bits, boost::alignment::aligned_allocator<Bits, 64>>;
  using Turns = std::array<Int, kVectorLoops>;

  void run_rows(std::span<const Instruction> kernel, Int first);
  void run_body(std::span<const Instruction> body, Int first);
  void execute(std::span<const Instruction> instructions, const Turns& inner, Range along);
  void operate(const Instruction& instruction);
  void exchange_lanes(Int distance);
  void read(const Instruction& instruction, std::byte* tile);
  void write(const Instruction& instruction, std::byte* tile);
  template <typename Element>
  void gather(const Instruction& instruction, const std::byte* tile, Element* to) const;
  void commit(Register& values, int target);
  std::span<Bits> used(Register& values) const { return std::span(values).first(rows_ * pitch_); }

  const Int lanes_, capacity_;
  Scratchpad& scratchpad_;
  Counters& counters_;
  std::array<Register, kRegisters> registers_;
  Register result_, data_;  // of the instruction in hand
  std::vector<std::uint16_t> narrow_;

  const VectorCommand* command_ = nullptr;
  std::array<std::vector<Int>, kStreams> row_offsets_;  // elements
  Int rows_ = 0, pitch_ = 0;
  Int working_ = 0;  // the first lanes of each row
};

}  // namespace systole
