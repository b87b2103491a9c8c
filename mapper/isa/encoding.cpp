#include "mapper/isa/encoding.h"

#include <cstring>

#include "mapper/isa/fields.h"
#include "mapper/workload/error.h"

namespace systole {
namespace {

// The values that a field's bits and its own limits allow.
Range allowed(const Field& field) {
  const Int half = Int{1} << (field.bits - 1);
  if (field.least < 0) return {-half, half};
  return {field.least, std::min(field.most, 2 * half - 1) + 1};
}

// A command's bits, with room behind them so that each field is reached as one word.
class Bits {
 public:
  std::byte* data() { return bytes_.data(); }

  template <typename Items, typename VisitItem>
  static void each(std::string_view /*name*/, Items& items, VisitItem visit_item) {
    for (int index = 0; auto& item : items) visit_item(item, index++);
  }

 protected:
  std::uint64_t word() const {
    std::uint64_t value = 0;
    std::memcpy(&value, &bytes_[at_ / 8], sizeof value);
    return value;
  }

  std::array<std::byte, kComputeBytes + sizeof(std::uint64_t)> bytes_{};
  int at_ = 0;
};

struct Writer : Bits {
  template <typename T>
  void operator()(const Field& field, T& given) {
    const auto value = static_cast<Int>(given);
    if (const Range range = allowed(field); value < range.begin || value >= range.end) {
      throw InputError("a command's {} is {}, and its field holds {} to {}", field.name, value,
                       range.begin, range.end - 1);
    }
    const std::uint64_t joined = word() | (value & ((std::uint64_t{1} << field.bits) - 1))
                                              << at_ % 8;
    std::memcpy(&bytes_[at_ / 8], &joined, sizeof joined);
    at_ += field.bits;
  }
};

struct Reader : Bits {
  template <typename T>
  void operator()(const Field& field, T& result) {
    const int unused = 64 - field.bits;
    const std::uint64_t top = word() >> at_ % 8 << unused;
    const Int value =
        field.least < 0 ? static_cast<Int>(top) >> unused : static_cast<Int>(top >> unused);
    const Range range = allowed(field);
    good &= value >= range.begin && value < range.end;
    result = static_cast<T>(value);
    at_ += field.bits;
  }

  bool good = true;
};

template <typename Command>
void write(Command command, std::span<std::byte> bytes) {
  Writer writer;
  visit_fields(command, writer);
  std::memcpy(bytes.data(), writer.data(), bytes.size());
}

template <typename Command>
bool read(std::span<const std::byte> bytes, Command& command) {
  Reader reader;
  std::memcpy(reader.data(), bytes.data(), bytes.size());
  command = {};
  visit_fields(command, reader);
  return reader.good;
}

// Takes a vector command off the front of the bytes.
bool take_vector(std::span<const std::byte>& bytes, VectorCommand& command) {
  StreamsWord more;
  const bool has_more = static_cast<Int>(bytes[0]) == kStreamsTag;
  if (has_more) {
    if (bytes.size() == kMoveBytes || !read(bytes.first(kMoveBytes), more)) return false;
    bytes = bytes.subspan(kMoveBytes);
  }
  VectorWord word;
  if (!read(bytes.first(kMoveBytes), word) || has_more != (word.streams > kFirstStreams))
    return false;
  command = word.counts;
  for (Int i = 0; i < word.streams; ++i) {
    command.streams.push_back(i < kFirstStreams ? word.first[i] : more.rest[i - kFirstStreams]);
  }
  return true;
}

}  // namespace

void KernelWord::load_into(Kernel& kernel) const {
  kernel.resize(index * kWordInstructions);
  kernel.insert(kernel.end(), instructions.begin(), instructions.begin() + count);
}

std::vector<KernelWord> words_of(const Kernel& kernel) {
  std::vector<KernelWord> words;
  for (const Instruction& instruction : kernel) {
    if (words.empty() || words.back().count == kWordInstructions) {
      words.push_back({.index = std::ssize(words)});
    }
    words.back().instructions[words.back().count++] = instruction;
  }
  return words;
}

Int queue_places(const QueueItem& item) {
  const auto* command = std::get_if<VectorCommand>(&item);
  return command ? queue_places(*command) : 1;
}

void encode(const Header& header, std::span<std::byte> bytes) {
  write(header, bytes.first(kHeaderBytes));
}
void encode(const Move& move, std::span<std::byte> bytes) { write(move, bytes.first(kMoveBytes)); }
void encode(const Compute& compute, std::span<std::byte> bytes) {
  write(compute, bytes.first(kComputeBytes));
}
void encode(const VectorCommand& command, std::span<std::byte> bytes) {
  VectorWord word{command, std::ssize(command.streams)};
  StreamsWord more;
  for (Int i = 0; i < word.streams; ++i) {
    (i < kFirstStreams ? word.first[i] : more.rest[i - kFirstStreams]) = command.streams[i];
  }
  const bool has_more = word.streams > kFirstStreams;
  if (has_more) write(more, bytes.first(kMoveBytes));
  write(word, bytes.subspan(has_more ? kMoveBytes : 0, kMoveBytes));
}
void encode(const KernelWord& word, std::span<std::byte> bytes) {
  write(word, bytes.first(kMoveBytes));
}

bool decode(std::span<const std::byte> bytes, Header& header) {
  return read(bytes.first(kHeaderBytes), header);
}
bool decode(std::span<const std::byte> bytes, Move& move) {
  return read(bytes.first(kMoveBytes), move);
}
bool decode(std::span<const std::byte> bytes, Compute& compute) {
  return read(bytes.first(kComputeBytes), compute);
}

bool decode(std::span<const std::byte> bytes, std::vector<QueueItem>& queue) {
  queue.clear();
  for (; !bytes.empty(); bytes = bytes.subspan(kMoveBytes)) {
    const auto tag = static_cast<Int>(bytes[0]);
    QueueItem& item = queue.emplace_back();
    const bool good = tag == kMoveTag ? decode(bytes, item.emplace<Move>())
                      : tag == kKernelTag
                          ? read(bytes.first(kMoveBytes), item.emplace<KernelWord>())
                          : take_vector(bytes, item.emplace<VectorCommand>());
    if (!good) return false;
  }
  return true;
}

}  // namespace systole
