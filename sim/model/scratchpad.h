#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "mapper/hardware/geometry.h"
#include "mapper/isa/registers.h"
#include "mapper/isa/sharing.h"

namespace systole {

// The on-chip memory. The host pays only for the parts that commands claim.
class Scratchpad {
 public:
  enum class Port { inputs, weights, sums, dma };

  // Not zero, so that reading what was never written gives a wrong value.
  static constexpr std::byte kUnwritten{0x5A};

  explicit Scratchpad(const Geometry& geometry);
  ~Scratchpad();
  Scratchpad(const Scratchpad&) = delete;
  Scratchpad& operator=(const Scratchpad&) = delete;

  void begin_step(Sharing sharing);
  // Gives a port a range of bytes, and so their banks, for the rest of the step. It may use them
  // only if there is no fault.
  [[nodiscard]] Fault claim(Port port, Range bytes);

  std::byte* at(Int address) { return bytes_ + address; }
  // Sums lie at multiples of their size. T is float, or uint32_t for integers, whose sums wrap.
  template <typename T>
  T* sums_at(Int address) {
    return reinterpret_cast<T*>(at(address));
  }

  std::span<const std::byte> contents();

 private:
  struct Claim {
    Port port;
    Range banks;
  };

  bool may_share(Port first, Port second) const;
  void prepare(Range bytes);

  Geometry geometry_;
  std::byte* bytes_;
  std::vector<bool> prepared_;  // the chunks that have been filled with kUnwritten
  Sharing sharing_;
  std::vector<Claim> claims_;
};

}  // namespace systole
