#pragma once

#include <cstddef>
#include <vector>

#include "mapper/isa/compute.h"

namespace systole {

// The on-chip memory. Each unit has its own ports, so an access takes no time of its own.
class Scratchpad {
 public:
  explicit Scratchpad(Int bytes) : bytes_(bytes, kUnwritten) {}

  std::byte* at(Int address) { return bytes_.data() + address; }

  // Sums lie at multiples of their size. T is float, or uint32_t for integers, whose sums wrap.
  template <typename T>
  T* sums_at(Int address) {
    return reinterpret_cast<T*>(at(address));
  }

  // Makes the sums of a command's output tile read as zero.
  void empty_sums(const Compute& command) {
    const Int pixels = command.output_pixels();
    for (Int pixel = 0; pixel < pixels; ++pixel) {
      for (Int group = 0; group < command.groups; ++group) {
        const Int first = pixel * command.output.pixel_stride + group * command.output.group_stride;
        std::fill_n(at(command.output.address + first * kSumBytes), command.filters * kSumBytes,
                    std::byte{0});
      }
    }
  }

 private:
  // Not zero, so that reading what was never written gives a wrong value.
  static constexpr std::byte kUnwritten{0x5A};

  std::vector<std::byte> bytes_;
};

}  // namespace systole
