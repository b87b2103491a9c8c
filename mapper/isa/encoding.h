#pragma once

#include <span>

#include "mapper/isa/compute.h"
#include "mapper/isa/move.h"
#include "mapper/isa/sharing.h"

// Commands in bits. fields.h has their layouts, and docs/isa.md their meaning.
namespace systole {

constexpr Int kHeaderBytes = 32, kMoveBytes = 128, kComputeBytes = 320;
constexpr Int kQueueDepth = 16;  // the most moves in a step, and the most computes
constexpr Int kHeaderTag = 0xB1, kMoveTag = 0xD2, kComputeTag = 0xC3;

// A step starts by fetching a block: this header, the step's moves, and the next step's computes.
struct Header {
  Int moves = 0;
  Int computes = 0;
  Sharing sharing{};  // while those computes run
  Int next_address = 0;
  Int next_bytes = 0;  // 0: this step is the last

  bool operator==(const Header&) const = default;
};

constexpr Int block_bytes(Int moves, Int computes) {
  return kHeaderBytes + moves * kMoveBytes + computes * kComputeBytes;
}

// These throw InputError for a value that its field cannot hold.
void encode(const Header& header, std::span<std::byte> bytes);
void encode(const Move& move, std::span<std::byte> bytes);
void encode(const Compute& compute, std::span<std::byte> bytes);

// These return false for a command that the machine would stop at as a bad one.
[[nodiscard]] bool decode(std::span<const std::byte> bytes, Header& header);
[[nodiscard]] bool decode(std::span<const std::byte> bytes, Move& move);
[[nodiscard]] bool decode(std::span<const std::byte> bytes, Compute& compute);

}  // namespace systole
