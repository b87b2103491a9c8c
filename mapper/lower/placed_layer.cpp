#include "mapper/lower/placed_layer.h"

#include <numeric>

namespace systole {

LayerDims dims_of(const Convolution& conv, Region region) {
  const auto& [d, h, w] = conv.axes;
  if (region == Region::weight) {
    return {conv.groups, d.kernel, h.kernel, w.kernel, conv.channels, conv.filters};
  }
  LayerDims dims{conv.batch, d.input, h.input, w.input, conv.groups, conv.channels};
  if (region == Region::output) {
    dims = {conv.batch, conv.output(d), conv.output(h), conv.output(w), conv.groups, conv.filters};
  }
  if (conv.matmul) std::rotate(dims.begin(), dims.begin() + kAxes, dims.end() - 1);
  return dims;
}

Storage Storage::dense(const LayerDims& dims) {
  Storage storage{.elements = volume(dims)};
  std::exclusive_scan(dims.rbegin(), dims.rend(), storage.strides.rbegin(), Int{1},
                      std::multiplies());
  return storage;
}

PlacedLayer::PlacedLayer(const Convolution& alone)
    : conv(alone),
      input(Storage::dense(dims_of(conv, Region::input))),
      weight(Storage::dense(dims_of(conv, Region::weight))),
      output(Storage::dense(dims_of(conv, Region::output))),
      packed_weights(!conv.matmul) {}

}  // namespace systole
