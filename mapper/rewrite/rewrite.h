#pragma once

#include "mapper/workload/layer.h"

namespace systole {

struct RewriteOptions {
  Format format = Format::fp32;  // the array's
  // Whether a layer should take in the upsampling before it, as that transposed convolution.
  std::function<bool(const Layer&, const Convolution& transposed)> prefers_transposed{};
};

// The workload in the form that runs best, with the same outputs:
// - A scale and an offset for each channel, as a batch norm has, go into the layer before them.
// - Nearest upsampling and a convolution become one transposed convolution.
// - Quantised numbers get their scale only where a node computes with them.
// - A function of a concatenation is applied to its parts.
// - A divisor that is broadcast becomes a factor.
// - A sum over a few channels and their pixels first goes over the pixels.
//
// Only what the outputs need is to run. So work that only an unmodelled node reads, or none, gets
// an output without a name. A layer that was replaced stays, with an Operator that holds its
// replacement to it. Layers without a graph become one.
Workload rewritten(const Workload& workload, const RewriteOptions& options);

}  // namespace systole
