#include "mapper/isa/stream_use.h"

namespace systole {
namespace {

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
  return {stream.address + elements.begin * width, stream.address + elements.end * width};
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

}  // namespace systole
