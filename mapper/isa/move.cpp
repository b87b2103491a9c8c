#include "mapper/isa/move.h"

#include <bit>

namespace systole {

Move::OutputRule Move::OutputRule::of(const Finish& finish) {
  OutputRule rule{finish.relu, finish.shift, finish.clip > 0, 0, finish.format, finish.rounding};
  if (!rule.clips) return rule;
  rule.clip = is_integer(finish.format)
                  ? static_cast<Int>(std::min<double>(finish.clip, max_integer(Format::int32)))
                  : std::bit_cast<std::uint32_t>(static_cast<float>(finish.clip));
  rule.clips = is_integer(finish.format) || rule.clip > 0;
  return rule;
}

// An integer's clip is rounded down, and the half keeps a clip of 0 from meaning none.
Finish Move::OutputRule::finish() const {
  const double limit =
      is_integer(format) ? clip + 0.5 : std::bit_cast<float>(static_cast<std::uint32_t>(clip));
  return {relu, static_cast<int>(shift), clips ? limit : 0, format, rounding};
}

Int Move::runs() const {
  Int count = 1;
  for (const Loop& loop : loops) count *= loop.count;
  return count;
}

Move move_of(const Transfer& transfer, Format format, Int base) {
  if (transfer.zeros) {
    Transfer sums = transfer;
    sums.zeros = false;
    sums.packed = true;
    Move move = move_of(sums, Format::int32);
    move.cargo = Cargo::zeros;
    move.rule = {};
    for (Move::Loop& loop : move.loops) loop.dram_stride = 0;
    return move;
  }
  const Int width = bytes_of(format), tile_width = transfer.is_store() ? kSumBytes : width;
  Move move{.cargo = transfer.region == Region::operand ? Cargo::operand
                                                        : static_cast<Cargo>(transfer.region),
            .dram_address = base + (transfer.packed ? 0 : transfer.offset * width),
            .address = transfer.address};
  if (transfer.bias) {
    move.bias_address = transfer.bias->address;
    move.bias_count = transfer.bias->count;
  }
  if (transfer.is_store()) move.rule.format = format;

  // From the inside out, a dimension lengthens the run, or else the last loop, or else is a loop.
  Int run = 1, inner = 1, inner_pitch = 1;
  auto* last = move.loops.end();
  for (auto dim = transfer.dims.rbegin(); dim != transfer.dims.rend(); ++dim) {
    const Int stride = transfer.packed ? inner : dim->stride;
    const Int pitch = dim->pitch == 0 ? inner_pitch : dim->pitch;
    inner *= dim->extent;
    inner_pitch = dim->extent * pitch;
    if (dim->extent == 1) continue;
    const Move::Loop loop{dim->extent, stride * width, pitch * tile_width};
    if (last == move.loops.end() && stride == run && pitch == run) {
      run *= dim->extent;
    } else if (last != move.loops.end() && loop.dram_stride == last->count * last->dram_stride &&
               loop.stride == last->count * last->stride) {
      last->count *= loop.count;
    } else {
      *--last = loop;
    }
  }
  move.run_bytes = run * width;
  return move;
}

}  // namespace systole
