#pragma once

#include <random>
#include <string>

#include "mapper/hardware/hardware.h"
#include "mapper/lower/mapping.h"
#include "mapper/workload/layer.h"

namespace systole {

// Seeded layers, hardware and mappings that reach the corners: 1x1 arrays, kernels below their
// stride, padding beyond the kernel, ragged tiles.
class RandomCase {
 public:
  explicit RandomCase(std::uint64_t seed) : engine_(seed) {}

  Int between(Int low, Int high) { return low + static_cast<Int>(engine_() % (high - low + 1)); }
  bool one_in(Int count) { return between(1, count) == 1; }
  template <typename Choices>
  auto pick(const Choices& choices) {
    return choices[between(0, std::ssize(choices) - 1)];
  }

  // `size` scales the extents and channel counts.
  Layer layer(Int size = 6);
  // Its scratchpad holds a layer's smallest round or a few hundred of them.
  Hardware hardware();
  ArrayConfig array();
  // As large as users bring, and beyond: long kernels and strides, batches of volumes, and
  // machines from a few PEs to millions.
  Convolution large_layer();
  Hardware large_hardware();
  // Any that suits the layer, with no regard to capacity.
  Mapping mapping(const Convolution& conv);

 private:
  Int any_magnitude(Int low, Int high);
  ConvAxis large_axis(int rank, bool transposed);

  std::mt19937_64 engine_;
};

std::string describe(const Convolution& conv);
std::string describe(const Hardware& hardware);
std::string describe(const Mapping& mapping);

}  // namespace systole
