// The nodes that can join the layer before them.

#include <cmath>
#include <limits>

#include "sim/io/onnx/node_layer.h"

namespace systole::onnx_import {
namespace {

bool fold_normalization(NodeLayer& made, const Call& call) {
  const Int filters = checked_count(made.filter_axes);
  const auto known = [&](std::size_t i) {
    return call.has(i) && call.shape(i) == Dims{filters} &&
           (call[i].has_numbers() || call[i].absence() != nullptr);
  };
  if (made.layer.relu || made.filter_axes.empty() || !made.weight || call.node.outputs.size() > 1 ||
      call.integer("training_mode", 0) != 0 || call.channels_last() != made.channels_last ||
      !std::ranges::all_of(std::array{1, 2, 3, 4}, known)) {
    return false;
  }
  const double epsilon = call.number("epsilon", 1e-5);
  const Value factor = elementwise(
      {call[1], call[4]}, kDouble,
      [=](double scale, double variance, double) { return scale / std::sqrt(variance + epsilon); });
  const Value bias = made.bias ? made.bias->reshaped({filters}) : Value({}, kDouble, Numbers{0});
  const Value centred =
      elementwise({bias, call[3], factor}, kDouble,
                  [](double b, double mean, double by) { return (b - mean) * by; });
  made.bias =
      elementwise({centred, call[2]}, kDouble, [](double a, double b, double) { return a + b; });
  made.weight = scaled(made.weight->reshaped(dims_of(made.layer.weight_layout.split)),
                       factor.reshaped(made.filter_axes));
  made.layer.conv.bias = true;
  return true;
}

// The output stage clips from 0 up, and nowhere else.
bool join_clip(Layer& layer, const Call& call) {
  const auto limit = [&](std::size_t input, std::string_view name, double none) -> double {
    if (!call.has(input)) return call.number(name, none);
    return call[input].has_numbers() && call[input].size() == 1 ? call[input].numbers()[0] : NAN;
  };
  const double min = limit(1, "min", -HUGE_VAL), max = limit(2, "max", HUGE_VAL);
  const bool fits = (min == 0 || (layer.relu && min < 0)) && max > 0;
  if (!fits) return false;
  layer.relu = true;
  const bool bounded = max < std::numeric_limits<float>::max();
  if (bounded) layer.clip = layer.clip == 0 ? max : std::min(layer.clip, max);
  return true;
}

}  // namespace

bool NodeLayer::absorb(const Call& call) {
  const std::string& op = call.node.op;
  if (leaves_sum) return false;
  if (op == "Relu") layer.relu = true;
  const bool normalizes =
      op == "BatchNormalization" || op == "qonnx.custom_op.channels_last.BatchNormalization";
  return op == "Relu" || op == "Identity" || (op == "Clip" && join_clip(layer, call)) ||
         (normalizes && fold_normalization(*this, call));
}

}  // namespace systole::onnx_import
