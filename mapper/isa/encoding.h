#pragma once

#include <span>
#include <variant>

#include "mapper/isa/compute.h"
#include "mapper/isa/move.h"
#include "mapper/isa/sharing.h"

// Commands in bits. fields.h has their layouts, and docs/isa.md their meaning.
namespace systole {

constexpr Int kHeaderBytes = 32, kMoveBytes = 128, kComputeBytes = 320;
constexpr Int kQueueDepth = 16;  // the most places of a step's queue, and the most computes
constexpr Int kHeaderTag = 0xB1, kMoveTag = 0xD2, kComputeTag = 0xC3;
constexpr Int kVectorTag = 0xE4, kStreamsTag = 0xF5, kKernelTag = 0xA6;
constexpr int kFirstStreams = 3, kWordInstructions = 8;

// A step starts by fetching a block: this header, the step's queue, and the next step's computes.
struct Header {
  Int moves = 0;  // the places of the queue
  Int computes = 0;
  Sharing sharing{};  // while those computes run
  Int next_address = 0;
  Int next_bytes = 0;  // 0: this step is the last

  bool operator==(const Header&) const = default;
};

// Each of these takes a place of the queue, as a move does. A vector command is a VectorWord, which
// follows a StreamsWord if it has more streams than it holds.
struct VectorWord {
  VectorCommand counts;  // with no streams
  Int streams = 0;
  std::array<Stream, kFirstStreams> first{};
};
struct StreamsWord {
  std::array<Stream, kStreams - kFirstStreams> rest{};
};
// The kernel then ends with this word's instructions.
struct KernelWord {
  Int index = 0;
  Int count = 0;
  std::array<Instruction, kWordInstructions> instructions{};

  void load_into(Kernel& kernel) const;
  bool operator==(const KernelWord&) const = default;
};

using QueueItem = std::variant<Move, VectorCommand, KernelWord>;

std::vector<KernelWord> words_of(const Kernel& kernel);
inline Int queue_places(const VectorCommand& command) {
  return command.streams.size() > kFirstStreams ? 2 : 1;
}
Int queue_places(const QueueItem& item);

constexpr Int block_bytes(Int moves, Int computes) {
  return kHeaderBytes + moves * kMoveBytes + computes * kComputeBytes;
}

// These throw InputError for a value that its field cannot hold.
void encode(const Header& header, std::span<std::byte> bytes);
void encode(const Move& move, std::span<std::byte> bytes);
void encode(const Compute& compute, std::span<std::byte> bytes);
void encode(const VectorCommand& command, std::span<std::byte> bytes);
void encode(const KernelWord& word, std::span<std::byte> bytes);

// These return false for a command that the machine would stop at as a bad one.
[[nodiscard]] bool decode(std::span<const std::byte> bytes, Header& header);
[[nodiscard]] bool decode(std::span<const std::byte> bytes, Move& move);
[[nodiscard]] bool decode(std::span<const std::byte> bytes, Compute& compute);
// Of all places of a block's queue. A StreamsWord must have its command behind it.
[[nodiscard]] bool decode(std::span<const std::byte> bytes, std::vector<QueueItem>& queue);

}  // namespace systole
