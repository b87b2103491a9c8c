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

}  // namespace

void encode(const Header& header, std::span<std::byte> bytes) {
  write(header, bytes.first(kHeaderBytes));
}
void encode(const Move& move, std::span<std::byte> bytes) { write(move, bytes.first(kMoveBytes)); }
void encode(const Compute& compute, std::span<std::byte> bytes) {
  write(compute, bytes.first(kComputeBytes));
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

}  // namespace systole
