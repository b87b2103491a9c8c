#include "sim/model/vector/batch.h"

#include <bit>
#include <cstring>
#include <numeric>

namespace systole {
namespace {

constexpr Int kBatchLanes = 1024;  // so that the registers stay in the host's nearest cache

using Access = Instruction::Access;

// Counts through loops, and returns false when it is back at the start.
bool advance(std::array<Int, kVectorLoops>& turns, const std::array<Int, kVectorLoops>& counts) {
  for (int loop = kVectorLoops - 1; loop >= 0; --loop) {
    if (++turns[loop] < counts[loop]) return true;
    turns[loop] = 0;
  }
  return false;
}

Int offset_of(const std::array<Int, kVectorLoops>& turns,
              const std::array<Int, kVectorLoops>& strides) {
  return std::inner_product(turns.begin(), turns.end(), strides.begin(), Int{0});
}

}  // namespace

VectorBatch::VectorBatch(Int lanes, Scratchpad& scratchpad, Counters& counters)
    : lanes_(lanes),
      capacity_(std::max(lanes, kBatchLanes)),
      scratchpad_(scratchpad),
      counters_(counters),
      result_(capacity_),
      data_(capacity_),
      narrow_(capacity_) {
  registers_.fill(result_);
  row_offsets_.fill(std::vector<Int>(capacity_));
}

void VectorBatch::run(const VectorCommand& command, const Kernel& kernel) {
  command_ = &command;
  for (Int first = 0; first < (command.across ? 1 : command.width); first += capacity_) {
    pitch_ = command.across ? lanes_ : std::min(capacity_, command.width - first);
    run_rows(kernel, first);
  }
}

void VectorBatch::run_rows(std::span<const Instruction> kernel, Int first) {
  const VectorCommand& command = *command_;
  Turns outer{};
  for (bool more = true; more;) {
    for (rows_ = 0; more && (rows_ + 1) * pitch_ <= capacity_; ++rows_) {
      for (int i = 0; const Stream& stream : command.streams) {
        row_offsets_[i++][rows_] = offset_of(outer, stream.outer);
      }
      more = advance(outer, command.outer);
    }
    execute(kernel.first(command.opening), {}, {first, first + pitch_});
    if (command.body > 0) run_body(kernel.subspan(command.opening, command.body), first);
    execute(kernel.subspan(command.opening + command.body, command.closing), {},
            {first, first + pitch_});
  }
}

void VectorBatch::run_body(std::span<const Instruction> body, Int first) {
  const Int end = command_->across ? command_->width : first + pitch_;
  Turns inner{};
  do {
    for (Int at = first; at < end; at += pitch_)
      execute(body, inner, {at, std::min(at + pitch_, end)});
  } while (advance(inner, command_->inner));
}

void VectorBatch::execute(std::span<const Instruction> instructions, const Turns& inner,
                          Range along) {
  working_ = along.size();
  for (const Instruction& instruction : instructions) {
    const bool operates = instruction.op != Instruction::Op::none;
    if (operates) operate(instruction);
    if (instruction.access != Access::none) {
      const Stream& stream = command_->streams[instruction.stream];
      const Int width = bytes_of(stream.format);
      const Int element = offset_of(inner, stream.inner) + (stream.broadcast ? 0 : along.begin);
      std::byte* tile = scratchpad_.at(stream.address + element * width);
      const bool writes = instruction.access == Access::write;
      writes ? write(instruction, tile) : read(instruction, tile);
      (writes ? counters_.vector_write_bytes : counters_.vector_read_bytes) +=
          rows_ * (stream.broadcast ? ceil_div(working_, lanes_) : working_) * width;
    }
    if (operates) commit(result_, instruction.target);
  }
}

void VectorBatch::operate(const Instruction& instruction) {
  const std::array<Bits, 4> constants{instruction.constants[0], instruction.constants[1], 0,
                                      std::bit_cast<Bits>(1.0F)};
  std::array<std::array<Bits, lane::kChunk>, 3> repeated;
  lane::Operands operands;
  for (int i = 0; const auto [index, negated] : instruction.sources) {
    const Bits flip = negated ? std::bit_cast<Bits>(-0.0F) : 0;
    if (index < kRegisters) {
      operands[i] = {registers_[index].data(), lane::kChunk, flip};
    } else {
      repeated[i].fill(constants[index - kRegisters]);
      operands[i] = {repeated[i].data(), 0, flip};
    }
    ++i;
  }
  lane::operate(instruction.op, operands, used(result_));
  if (instruction.op == Instruction::Op::swap) exchange_lanes(Int{1} << instruction.bit);
  counters_.vector_operations += rows_ * working_;
}

void VectorBatch::exchange_lanes(Int distance) {
  if (distance >= lanes_) return;
  for (Int row = 0; row < rows_; ++row) {
    Bits* values = &result_[row * pitch_];
    for (Int upper = distance; upper < working_; upper = (upper + 1) | distance) {
      std::swap(values[upper - distance], values[upper]);
    }
  }
}

template <typename Element>
void VectorBatch::gather(const Instruction& instruction, const std::byte* tile, Element* to) const {
  const bool broadcast = command_->streams[instruction.stream].broadcast;
  for (const Int offset : std::span(row_offsets_[instruction.stream]).first(rows_)) {
    const std::byte* from = tile + offset * Int{sizeof(Element)};
    if (broadcast) {
      Element element = 0;
      std::memcpy(&element, from, sizeof element);
      std::fill_n(to, working_, element);
    } else {
      std::memcpy(to, from, working_ * sizeof(Element));
    }
    to += pitch_;
  }
}

void VectorBatch::read(const Instruction& instruction, std::byte* tile) {
  const Stream& stream = command_->streams[instruction.stream];
  const std::span<Bits> values = used(data_);
  if (const Int width = bytes_of(stream.format); width == kSumBytes) {
    gather(instruction, tile, values.data());
  } else {
    width == 1 ? gather(instruction, tile, reinterpret_cast<std::uint8_t*>(narrow_.data()))
               : gather(instruction, tile, narrow_.data());
    const auto widen = [&](auto* first) {
      decode(reinterpret_cast<const std::byte*>(narrow_.data()), stream.format,
             std::span(first, values.size()));
    };
    is_integer(stream.format) ? widen(reinterpret_cast<std::int32_t*>(values.data()))
                              : widen(reinterpret_cast<float*>(values.data()));
  }
  if (is_integer(stream.format)) {
    const bool adds = instruction.access == Access::read_plus;
    lane::to_floats(stream, adds ? registers_[instruction.addend].data() : nullptr, values);
  }
  commit(data_, instruction.data);
}

void VectorBatch::write(const Instruction& instruction, std::byte* tile) {
  const Stream& stream = command_->streams[instruction.stream];
  lane::to_elements(stream, instruction.constants, registers_[instruction.data].data(),
                    used(data_));
  for (Int row = 0; row < rows_; ++row) {
    std::memcpy(tile + row_offsets_[instruction.stream][row] * kSumBytes, &data_[row * pitch_],
                (stream.broadcast ? 1 : working_) * kSumBytes);
  }
}

// Lanes that do not work keep what they had.
void VectorBatch::commit(Register& values, int target) {
  if (working_ == pitch_) return values.swap(registers_[target]);
  for (Int row = 0; row < rows_; ++row) {
    std::copy_n(&values[row * pitch_], working_, &registers_[target][row * pitch_]);
  }
}

}  // namespace systole
