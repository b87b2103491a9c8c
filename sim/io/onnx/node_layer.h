#pragma once

#include "mapper/workload/layer.h"
#include "sim/io/onnx/call.h"

namespace systole::onnx_import {

// The layer of a convolution's or a product's node, while later nodes may still join it.
struct NodeLayer {
  Layer layer;
  // In the layer's layouts. The integer and QLinear forms, which give shapes only, have none.
  std::optional<Value> input = {}, weight = {}, bias = {};
  // The weights' shape with 1 for each axis that does not tell filters apart, once they are
  // reshaped to `weight_layout.split`. Empty if filters are not the output's channels.
  Dims filter_axes = {};
  bool channels_last = false;
  bool leaves_sum = false;  // a Gemm's third operand is an activation, which no layer adds
  std::string notice = {};

  // Takes over a node that reads the output and no other activation, if the layer can.
  bool absorb(const Call& call);
};

bool makes_layer(const Node& node);

// `constant_weight`: whether the node's second operand is the same in every run.
NodeLayer make_layer(std::string name, const Call& call, bool constant_weight);
std::size_t weight_input(const Node& node);

}  // namespace systole::onnx_import
