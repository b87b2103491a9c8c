#pragma once

#include <optional>
#include <vector>

#include "mapper/hardware/geometry.h"
#include "mapper/isa/encoding.h"

namespace systole {

// What the sequencer fetches at the start of a step.
struct Block {
  Header header;
  std::vector<QueueItem> queue;
  std::vector<Compute> computes;  // of the next step
};

// Whether the DMA can fetch a block of this place and size.
bool is_block(Int address, Int bytes);

// Nothing, if the block has a bad command.
std::optional<Block> decode_block(std::span<const std::byte> bytes, Format format,
                                  const Geometry& geometry);

}  // namespace systole
