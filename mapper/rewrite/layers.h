#pragma once

#include "mapper/rewrite/builder.h"
#include "mapper/rewrite/rewrite.h"

// The rewrites that change a layer.
namespace systole {

// A Product that is yet to be added.
struct LayerDraft {
  Layer layer;
  std::vector<NodeId> arguments;
};

// The transposed convolution that a layer is with the nearest upsampling before it, if it is to be.
std::optional<LayerDraft> with_upsampling(GraphBuilder& graph, const LayerDraft& draft,
                                          const RewriteOptions& options);

// A constant of the size of a layer's output, or of one element, as one number for each channel.
// Nothing if it differs within a channel.
std::optional<NodeId> by_channel(GraphBuilder& graph, const Layer& layer, NodeId constant);

// Takes a sum, difference, product or quotient of the layer's output and such numbers into its
// weights and bias, which are constants.
void fold(GraphBuilder& graph, LayerDraft& draft, Function function, NodeId numbers);

// From a layer's output to its channel.
View channel_of_output(const Layer& layer);

}  // namespace systole
