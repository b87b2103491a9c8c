#pragma once

#include "mapper/isa/program.h"
#include "mapper/lower/vector/kernel.h"
#include "mapper/workload/convolution.h"

namespace systole {

// A layer's tensor has six dimensions, in the order that Convolution gives.
using LayerDims = std::array<Int, 6>;
LayerDims dims_of(const Convolution& conv, Region region);

// Where such a tensor's elements lie in its region of DRAM.
struct Storage {
  LayerDims strides{};
  Int offset = 0;
  Int elements = 0;  // of the region

  static Storage dense(const LayerDims& dims);
  auto operator<=>(const Storage&) const = default;
};

// What the vector unit makes of a tile of finished sums, in its place, before it is stored.
struct Epilogue {
  // A leaf of the kernel. It has the output's dimensions, and a stride of 0 where it repeats.
  struct Operand {
    Storage storage;
    Format format = Format::fp32;
    bool packed = false;  // a constant that differs only from channel to channel
    auto operator<=>(const Operand&) const = default;
  };
  static constexpr int kMaxUnpacked = 3;

  VectorKernel kernel;
  std::vector<Operand> operands;

  auto operator<=>(const Epilogue&) const = default;
};

// A layer in its network: all that its mapping and program depend on, besides the hardware.
struct PlacedLayer {
  PlacedLayer(const Convolution& alone);  // with dense tensors

  Convolution conv;  // with an epilogue, any bias is among its operands instead
  // The input and the weights have positive strides. So has the output, with its filters side by
  // side.
  Storage input, weight, output;
  bool packed_weights;
  Int input_zero = 0, weight_zero = 0;
  std::optional<Epilogue> epilogue{};

  // Where batch, D, H and W, and the groups, are among the dimensions of the input and output.
  int dim_of_axis(int axis) const { return conv.matmul ? axis + 1 : axis; }
  int group_dim() const { return conv.matmul ? 0 : kAxes; }
  template <typename T>
  std::array<T, 6> output_dims(const PerAxis<T>& pixels, T groups, T filters) const {
    const auto [n, d, h, w] = pixels;
    return conv.matmul ? std::array{groups, n, d, h, w, filters}
                       : std::array{n, d, h, w, groups, filters};
  }

  auto operator<=>(const PlacedLayer&) const = default;
};

}  // namespace systole
