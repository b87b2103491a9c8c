#include "mapper/isa/stream_use.h"

#include "mapper/workload/error.h"

namespace systole {
namespace {

using Turns = std::array<Int, kVectorLoops>;

constexpr Int kFar = Int{1} << 48;  // past any scratchpad, and clear of overflow

Range bytes_reached(const VectorCommand& command, const Stream& stream, bool in_body) {
  Range elements{0, stream.broadcast ? 1 : command.width};
  const auto add = [&](Int turns, Int stride) {
    (stride < 0 ? elements.begin : elements.end) += (turns - 1) * stride;
  };
  for (int loop = 0; loop < kVectorLoops; ++loop) {
    add(command.outer[loop], stream.outer[loop]);
    if (in_body) add(command.inner[loop], stream.inner[loop]);
  }
  const Int width = bytes_of(stream.format);
  return {stream.address + std::max(elements.begin, -kFar) * width,
          stream.address + std::min(elements.end, kFar) * width};
}

Int offset_of(Int turn, const Turns& counts, const Turns& strides) {
  Int offset = 0;
  for (int loop = kVectorLoops - 1; loop >= 0; turn /= counts[loop--]) {
    offset += turn % counts[loop] * strides[loop];
  }
  return offset;
}

}  // namespace

StreamUses stream_uses(const VectorCommand& command, const Kernel& kernel) {
  StreamUses uses;
  for (Int index = 0; index < command.instructions(); ++index) {
    const Instruction& instruction = kernel[index];
    if (instruction.access == Instruction::Access::none) continue;
    const int stream = instruction.stream;
    const bool writes = instruction.access == Instruction::Access::write;
    const bool in_body = command.in_body(index);
    if (std::ranges::none_of(uses, [&](const StreamUse& use) {
          return use.stream == stream && use.writes == writes && use.in_body == in_body;
        })) {
      uses.push_back(
          {stream, writes, in_body, bytes_reached(command, command.streams[stream], in_body)});
    }
  }
  return uses;
}

void for_each_run(const VectorCommand& command, const StreamUse& use, Int lanes,
                  const std::function<void(Int, Range)>& visit) {
  const Stream& stream = command.streams[use.stream];
  Turns inner{};
  for (int loop = 0; loop < kVectorLoops; ++loop) {
    inner[loop] = use.in_body && stream.inner[loop] != 0 ? command.inner[loop] : 1;
  }
  const Int block = command.across ? command.width : lanes, blocks = ceil_div(command.width, block);
  const Int pieces = count_product(all_turns(command.outer), blocks);
  if (count_product(pieces, all_turns(inner)) > kMaxCheckedRuns) {
    throw InputError("stream {} must be checked run by run, and has more than the limit of {} runs",
                     use.stream, kMaxCheckedRuns);
  }
  const Int width = bytes_of(stream.format);
  for (Int piece = 0; piece < pieces; ++piece) {
    const Int first = piece % blocks * block;
    const Int size = stream.broadcast ? 1 : std::min(block, command.width - first);
    const Int start =
        offset_of(piece / blocks, command.outer, stream.outer) + (stream.broadcast ? 0 : first);
    for (Int turn = 0; turn < all_turns(inner); ++turn) {
      const Int address = stream.address + (start + offset_of(turn, inner, stream.inner)) * width;
      visit(piece, {address, address + size * width});
    }
  }
}

}  // namespace systole
