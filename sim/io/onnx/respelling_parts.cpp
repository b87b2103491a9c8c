// Standard operators under other names or in other layouts, and those that ONNX has dropped.

#include "sim/io/onnx/parts.h"

namespace systole::onnx_import {
namespace {

using Name = Parts::Name;

void respell(const std::string& op, const Call& call, Parts& parts) {
  parts.add(op, call.node.inputs, call.node.attributes);
}

void turn(const std::string& op, const Call& call, Parts& parts) {
  Parts::Names inputs = call.node.inputs;
  require(!inputs.empty(), "it has no input");
  inputs[0] = channels_in(call, parts, inputs[0]);
  channels_out(call, parts, parts.then(op, inputs, standard_attributes(call)));
}

void scale(const Call& call, Parts& parts) {
  parts.add("Mul", {parts.input(0), parts.number(call.number("scale", 1))});
}

void scale_image(const Call& call, Parts& parts) {
  const Name scaled = parts.then("Mul", {parts.input(0), parts.number(call.number("scale", 1))});
  if (const Attribute* bias = call.find("bias"); bias != nullptr && !bias->floats.empty()) {
    parts.plus(scaled, parts.constant({{std::ssize(bias->floats), 1, 1}, kFloat, bias->floats}));
  }
}

void affine(const Call& call, Parts& parts) {
  parts.add("Add", {parts.times(parts.input(0), call.number("alpha", 1)),
                    parts.number(call.number("beta", 0))});
}

void stretch(const std::string& op, const Call& call, Parts& parts) {
  parts.times(parts.then(op, {parts.times(parts.input(0), call.number("beta", 1))}),
              call.number("alpha", 1));
}

// Its border is left, top, right, bottom; its scale, if it has one, the height and width to keep.
void crop(const Call& call, Parts& parts) {
  const Dims& in = call.shape(0, 4);
  const Dims border = call.sizes("border", 4, 0, 0);
  Dims ends{in[2] - border[3], in[3] - border[2]};
  if (call.find("scale") != nullptr) {
    const Dims kept = call.sizes("scale", 2, 1, {});
    ends = {border[1] + kept[0], border[0] + kept[1]};
  }
  parts.slice(parts.slice(parts.input(0), 2, border[1], ends[0]), 3, border[0], ends[1]);
}

}  // namespace

Splitters respelling_splitters() {
  Splitters all{
      {"Affine", affine},
      {"Crop", crop},
      {"DynamicSlice", std::bind_front(respell, "Slice")},
      {"ImageScaler", scale_image},
      {"ParametricSoftplus", std::bind_front(stretch, "Softplus")},
      {"Scale", scale},
      {"ScaledTanh", std::bind_front(stretch, "Tanh")},
      {"com.microsoft.MatMulInteger16", std::bind_front(respell, "MatMulInteger")},
      {"com.microsoft.NhwcMaxPool", std::bind_front(turn, "MaxPool")},
      {"com.ms.internal.nhwc.Resize", std::bind_front(respell, "Resize")},
  };
  for (const std::string& op : words("DequantizeLinear GatherND QuantizeLinear Trilu")) {
    all["com.microsoft." + op] = std::bind_front(respell, op);
  }
  for (const std::string& op :
       words("AveragePool BatchNormalization DepthToSpace GlobalAveragePool GlobalMaxPool "
             "InstanceNormalization LRN MaxPool SpaceToDepth")) {
    all["com.ms.internal.nhwc." + op] = std::bind_front(turn, op);
  }
  for (const std::string& op : words("BatchNormalization MaxPool")) {
    all["qonnx.custom_op.channels_last." + op] = std::bind_front(turn, op);
  }
  for (const std::string& name : qonnx_names("MaxPoolNHWC"))
    all[name] = std::bind_front(turn, "MaxPool");
  for (const std::string& name : qonnx_names("DebugMarker")) {
    all[name] = [](const Call&, Parts& parts) { parts.add("Identity", {parts.input(0)}); };
  }
  return all;
}

}  // namespace systole::onnx_import
