// ONNX Runtime's operators on quantised tensors. A QLinear one is the float operator between
// DequantizeLinear and QuantizeLinear.

#include "sim/io/onnx/parts.h"

namespace systole::onnx_import {
namespace {

using Name = Parts::Name;

// An input whose scale and zero point follow it.
Name real_input(Parts& parts, std::size_t input, Int axis = 1) {
  return parts.then("DequantizeLinear",
                    {parts.input(input), parts.input(input + 1), parts.input(input + 2)},
                    {{"axis", ints({axis})}});
}

// Without a zero point, the result has the type of the input `like`.
void quantize(const Call& call, Parts& parts, const Name& real, std::size_t scale,
              std::size_t like = 0) {
  const Name zero = call.has(scale + 1) ? parts.input(scale + 1)
                                        : parts.number(0, call[like].type().value_or(kUint8));
  parts.add("QuantizeLinear", {real, parts.input(scale), zero});
}

void unary(const std::string& op, const Call& call, Parts& parts) {
  const Name input = channels_in(call, parts, real_input(parts, 0));
  Attributes attributes = standard_attributes(call);
  attributes.erase("opset");
  if (op == "Softmax") attributes.emplace("axis", ints({-1}));
  Node& node = parts.add(op, {input}, attributes);
  node.opset = call.integer("opset", op == "ReduceMean" ? 13 : kNewestOpset);
  quantize(call, parts, channels_out(call, parts, Name(node.outputs[0])), 3);
}

void binary(const std::string& op, const Call& call, Parts& parts) {
  quantize(call, parts, parts.then(op, {real_input(parts, 0), real_input(parts, 3)}), 6);
}

void where(const Call& call, Parts& parts) {
  quantize(call, parts,
           parts.then("Where", {parts.input(0), real_input(parts, 1), real_input(parts, 4)}), 7, 1);
}

void concat(const Call& call, Parts& parts) {
  Parts::Names reals;
  for (std::size_t i = 2; i < call.inputs.size(); i += 3) reals.push_back(real_input(parts, i));
  quantize(call, parts, parts.then("Concat", reals, call.node.attributes), 0, 2);
}

// It counts in the units of the product's sums.
Name real_bias(const Call& call, Parts& parts, std::size_t input) {
  if (!call.has(input)) return "";
  const Name scale = parts.then("Mul", {parts.input(1), parts.input(4)});
  return parts.then("DequantizeLinear", {parts.input(input), scale}, {{"axis", ints({-1})}});
}

void gemm(const Call& call, Parts& parts) {
  const Int columns = call.integer("transB", 0) != 0 ? 0 : 1;
  const Name sums = parts.then(
      "Gemm", {real_input(parts, 0), real_input(parts, 3, columns), real_bias(call, parts, 6)},
      attributes_of(call, "transA transB"));
  const Name real = parts.times(sums, call.number("alpha", 1));
  if (call.has(7)) quantize(call, parts, real, 7);
}

void convolution(const Call& call, Parts& parts) {
  Parts::Names inputs = call.node.inputs;
  inputs.resize(9);
  inputs[0] = channels_in(call, parts, inputs[0]);
  channels_out(call, parts, parts.then("QLinearConv", inputs, standard_attributes(call)));
}

void transposed_convolution(const Call& call, Parts& parts) {
  const Name input = parts.then("DequantizeLinear", {channels_in(call, parts, parts.input(0)),
                                                     parts.input(1), parts.input(2)});
  const Name sums =
      parts.then("ConvTranspose", {input, real_input(parts, 3), real_bias(call, parts, 8)},
                 standard_attributes(call));
  quantize(call, parts, channels_out(call, parts, sums), 6);
}

void matmul_to_float(const Call&, Parts& parts) {
  const Name sums =
      parts.then("MatMulInteger", {parts.input(0), parts.input(1), parts.input(4), parts.input(5)});
  const Name real = parts.then("CastLike", {sums, parts.input(3)});
  parts.plus(parts.then("Mul", {parts.then("Mul", {real, parts.input(2)}), parts.input(3)}),
             parts.input(6));
}

void dynamic_matmul(const Call&, Parts& parts) {
  const Parts::Names a = parts.add("DynamicQuantizeLinear", {parts.input(0)}, {}, 3).outputs;
  parts.add("com.microsoft.MatMulIntegerToFloat",
            {a[0], parts.input(1), a[1], parts.input(2), a[2], parts.input(3), parts.input(4)});
}

}  // namespace

Splitters quantized_splitters() {
  const std::string qlinear = "com.microsoft.QLinear", turned = "com.ms.internal.nhwc.QLinear";
  Splitters all{
      {qlinear + "Add", std::bind_front(binary, "Add")},
      {qlinear + "Mul", std::bind_front(binary, "Mul")},
      {qlinear + "Where", where},
      {qlinear + "Concat", concat},
      {qlinear + "Conv", convolution},
      {qlinear + "ConvTranspose", transposed_convolution},
      {turned + "Conv", convolution},
      {turned + "ConvTranspose", transposed_convolution},
      {turned + "AveragePool", std::bind_front(unary, "AveragePool")},
      {"com.microsoft.QGemm", gemm},
      {"com.microsoft.MatMulIntegerToFloat", matmul_to_float},
      {"com.microsoft.DynamicQuantizeMatMul", dynamic_matmul},
  };
  for (const std::string& op :
       words("AveragePool GlobalAveragePool LeakyRelu ReduceMean Sigmoid Softmax")) {
    all[qlinear + op] = std::bind_front(unary, op);
  }
  return all;
}

}  // namespace systole::onnx_import
