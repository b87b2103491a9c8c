#include "sim/model/block.h"

#include "mapper/workload/convolution.h"
#include "sim/model/address_generator/tile_walk.h"

namespace systole {
namespace {

// The model lists a product's rows and columns. A side that is longer than this, and than the
// scratchpad, would be nearly all padding.
constexpr Int kLongSide = Int{1} << 22;

bool is_good(const Move& move, Format format) {
  const Int width = bytes_of(move.is_store() ? move.rule.format : format);
  const Int tile_width = move.is_store() ? kSumBytes : width;
  const auto is_aligned = [&](Int dram, Int scratchpad) {
    return dram % width == 0 && scratchpad % tile_width == 0;
  };
  return (!move.is_store() || is_integer(move.rule.format) == is_integer(format)) &&
         is_aligned(move.dram_address, move.address) &&
         is_aligned(move.run_bytes, move.bias_address) &&
         std::ranges::all_of(move.loops, [&](const Move::Loop& loop) {
           return is_aligned(loop.dram_stride, loop.stride);
         });
}

bool is_good(const VectorCommand& command, Format format) {
  return std::ranges::all_of(command.streams, [&](const Stream& stream) {
    const Int width = bytes_of(stream.format);
    return (width == kSumBytes || stream.format == format) && stream.address % width == 0;
  });
}

bool is_good(const KernelWord& /*word*/, Format /*format*/) { return true; }

bool is_good(const Compute& command, const Geometry& geometry) {
  for (const ComputeAxis& axis : command.axes) {
    if (axis.input.divisor > 1 && axis.input.per_position != 1) return false;
  }
  const TileWalks tiles(command, geometry.operand_bytes);
  for (const TileWalk* tile : {&tiles.inputs, &tiles.weights, &tiles.sums}) {
    if (tile->address % tile->width != 0 || !tile->is_within_limits()) return false;
  }
  Int macs = command.repeats;
  for (const Int side :
       {tiles.inputs.rows.size(), tiles.inputs.cols.size(), tiles.sums.cols.size()}) {
    if (side > std::max(kLongSide, geometry.bytes())) return false;
    macs = count_product(macs, side);
  }
  return macs <= kMaxMacs;
}

}  // namespace

bool is_block(Int address, Int bytes) {
  return address % kHeaderBytes == 0 && bytes % kHeaderBytes == 0 && bytes > 0;
}

std::optional<Block> decode_block(std::span<const std::byte> bytes, Format format,
                                  const Geometry& geometry) {
  Block block;
  Header& header = block.header;
  if (!decode(bytes, header) || block_bytes(header.moves, header.computes) != std::ssize(bytes) ||
      (header.next_bytes == 0 && header.computes > 0)) {
    return std::nullopt;
  }
  const auto is_good_item = [&](const QueueItem& item) {
    return std::visit([&](const auto& each) { return is_good(each, format); }, item);
  };
  if (!decode(bytes.subspan(kHeaderBytes, header.moves * kMoveBytes), block.queue) ||
      !std::ranges::all_of(block.queue, is_good_item)) {
    return std::nullopt;
  }
  block.computes.resize(header.computes);
  for (Int i = 0; Compute & command : block.computes) {
    if (!decode(bytes.subspan(block_bytes(header.moves, i++)), command) ||
        !is_good(command, geometry)) {
      return std::nullopt;
    }
    if (format != Format::int8) command.input_zero = command.weight_zero = 0;
  }
  return block;
}

}  // namespace systole
