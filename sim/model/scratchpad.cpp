#include "sim/model/scratchpad.h"

#include <sys/mman.h>

#include <new>

namespace systole {
namespace {

constexpr Int kChunkBytes = 8192;

// Address space, which takes memory only where it is written.
std::byte* reserve(Int bytes) {
  void* first = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (first == MAP_FAILED) throw std::bad_alloc();
  return static_cast<std::byte*>(first);
}

}  // namespace

Scratchpad::Scratchpad(const Geometry& geometry)
    : geometry_(geometry),
      bytes_(reserve(geometry.bytes())),
      prepared_(ceil_div(geometry.bytes(), kChunkBytes)) {}

Scratchpad::~Scratchpad() { munmap(bytes_, geometry_.bytes()); }

void Scratchpad::begin_step(Sharing sharing) {
  sharing_ = sharing;
  claims_.clear();
}

Fault Scratchpad::claim(Port port, Range bytes) {
  if (bytes.empty()) return Fault::none;
  if (bytes.begin < 0 || bytes.end > geometry_.bytes()) return Fault::bad_address;
  const Range banks{bytes.begin / geometry_.bank_bytes(),
                    ceil_div(bytes.end, geometry_.bank_bytes())};
  const auto clashes = [&](const Claim& other) {
    return !(other.banks & banks).empty() && !may_share(port, other.port);
  };
  const bool lacks_port = port == Port::sums && banks.end > geometry_.two_port_banks;
  if (std::ranges::any_of(claims_, clashes) || (lacks_port && !sharing_.one_port)) {
    return Fault::bank_clash;
  }
  claims_.push_back({port, banks});
  prepare(bytes);
  return Fault::none;
}

std::span<const std::byte> Scratchpad::contents() {
  prepare({0, geometry_.bytes()});
  return {bytes_, bytes_ + geometry_.bytes()};
}

bool Scratchpad::may_share(Port first, Port second) const {
  if (first == second) return true;
  const Port later = std::max(first, second);
  if (later == Port::dma) return sharing_.dma;
  return later == Port::sums ? sharing_.sums : sharing_.operands;
}

void Scratchpad::prepare(Range bytes) {
  for (Int chunk = bytes.begin / kChunkBytes; chunk * kChunkBytes < bytes.end; ++chunk) {
    if (prepared_[chunk]) continue;
    prepared_[chunk] = true;
    const Int first = chunk * kChunkBytes;
    std::fill_n(at(first), std::min(kChunkBytes, geometry_.bytes() - first), kUnwritten);
  }
}

}  // namespace systole
