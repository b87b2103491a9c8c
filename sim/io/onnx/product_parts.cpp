// Convolutions and products that other tools have fused with more work, or laid out differently.

#include <cctype>

#include "sim/io/onnx/parts.h"

namespace systole::onnx_import {
namespace {

using Name = Parts::Name;

// Its parameters come as one list, or each under its own name with a prefix.
Name activated(const Call& call, Parts& parts, const Name& tensor) {
  const std::string op = call.text("activation");
  if (op.empty()) return tensor;
  require(std::ranges::all_of(op, [](unsigned char each) { return std::isalpha(each) != 0; }),
          "its activation is not the name of an operator");
  Attributes attributes;
  for (const std::string& name : words("alpha beta gamma axis")) {
    if (const Attribute* given = call.find("activation_" + name)) attributes[name] = *given;
  }
  Parts::Names inputs{tensor};
  const Attribute* listed = call.find("activation_params");
  for (std::size_t i = 0; listed != nullptr && i < listed->floats.size() && i < 2; ++i) {
    if (op == "Clip") {
      inputs.push_back(parts.number(listed->floats[i]));
    } else {
      attributes[i == 0 ? "alpha" : "beta"] = floats({listed->floats[i]});
    }
  }
  return parts.then(op, inputs, attributes);
}

void convolve(const Call& call, Parts& parts, const Name& input, const Name& weight) {
  const Name sums = parts.then(
      call.node.op.ends_with("Transpose") ? "ConvTranspose" : "Conv",
      {channels_in(call, parts, input), weight, parts.input(2)},
      attributes_of(
          call, "auto_pad dilations group kernel_shape output_padding output_shape pads strides"));
  activated(call, parts, parts.plus(channels_out(call, parts, sums), parts.input(3)));
}

void convolution(const Call& call, Parts& parts) {
  convolve(call, parts, parts.input(0), parts.input(1));
}

// The weights have their channels last too.
void turned_convolution(const Call& call, Parts& parts) {
  convolve(call, parts, parts.input(0), channels_in(call, parts, parts.input(1)));
}

// Channels are padded, and weights shuffled, in blocks whose size the file does not state.
void blocked_convolution(const Call& call, Parts& parts) {
  parts.notice =
      "ONNX Runtime has padded the channels for a CPU (NCHWc), which adds MACs; for the model's "
      "own figures, save it at the optimisation level 'extended' or below";
  Dims padded = call.shape(0, 3);
  padded[1] = checked_count(std::array{call.shape(1, 3)[1], call.integer("group", 1)});
  const Name input =
      padded == call.shape(0) ? parts.input(0) : parts.opaque({parts.input(0)}, {padded}, "Pad")[0];
  convolve(call, parts, input, parts.opaque({parts.input(1)}, {call.shape(1)})[0]);
}

// An output_shape may ask for more cells past the last tap than a layer's output_padding can be.
// They hold only the bias.
void overlong_transpose(const Call& call, Parts& parts) {
  if (call.find("output_shape") == nullptr) return;
  const Dims& weight = call.shape(1, 3);
  Convolution spreading;
  spreading.transposed = true;
  Dims reached, pads(weight.size() + 2);
  for (ConvAxis axis : call.windows({weight.begin() + 2, weight.end()}, true)) {
    const Int wanted = spreading.output(axis);
    axis.output_padding = std::min(axis.output_padding, std::max(axis.stride, axis.dilation) - 1);
    reached.push_back(spreading.output(axis));
    pads.push_back(wanted - reached.back());
  }
  if (std::ranges::max(pads) == 0) return;
  Attributes attributes = call.node.attributes;
  attributes["output_shape"] = ints(reached);
  const Name sums = parts.then("ConvTranspose", {parts.input(0), parts.input(1)}, attributes);
  const Name padded = parts.then("Pad", {sums, parts.list(pads)});
  Dims by_channel(weight.size() - 1, 1);
  by_channel[0] = -1;
  if (call.has(2)) parts.plus(padded, parts.reshape(parts.input(2), by_channel));
}

void gemm(const Call& call, Parts& parts) {
  activated(call, parts,
            parts.then("Gemm", call.node.inputs, attributes_of(call, "alpha beta transA transB")));
}

// `transBatch` moves the first axis behind the batch axes, before `trans` swaps the last two.
Name matmul_operand(const Call& call, Parts& parts, std::size_t input, const char* letter) {
  Dims order = natural_order(call[input].rank());
  if (order.size() > 2 && call.integer(std::string("transBatch") + letter, 0) != 0) {
    std::rotate(order.begin(), order.begin() + 1, order.end() - 1);
  }
  if (order.size() > 1 && call.integer(std::string("trans") + letter, 0) != 0) {
    std::swap(order.end()[-1], order.end()[-2]);
  }
  return parts.transpose(parts.input(input), order);
}

void matmul(const Call& call, Parts& parts) {
  const Name product = parts.then(
      "MatMul", {matmul_operand(call, parts, 0, "A"), matmul_operand(call, parts, 1, "B")});
  activated(call, parts, parts.times(product, call.number("alpha", 1)));
}

void matmul_gelu(const Call&, Parts& parts) {
  const Name product = parts.then("MatMul", {parts.input(0), parts.input(1)});
  parts.add("com.microsoft.FastGelu", {product, parts.input(2)});
}

// The first `count` numbers of each row, which are packed into bytes from the low bits up.
Name unpacked(const Call& call, Parts& parts, std::size_t input, Int bits, Int count) {
  const Int rows = call.integer("N");
  Name numbers = parts.reshape(parts.input(input), {rows, -1, 1});
  if (bits < 8) {
    Numbers units;
    for (Int shift = 0; shift < 8; shift += bits) units.push_back(1 << shift);
    numbers = parts.then("Div", {numbers, parts.constant({{8 / bits}, kUint8, units})});
    numbers = parts.then("Mod", {numbers, parts.number(1 << bits, kUint8)});
  }
  numbers = parts.slice(parts.reshape(numbers, {rows, -1}), 1, 0, count);
  return parts.then("CastLike", {numbers, parts.input(2)});
}

// Its weights are a few bits each, in blocks with a scale. Here their numbers stay unknown.
void packed_matmul(const Call& call, Parts& parts) {
  Dims shape{call.integer("K"), call.integer("N")};
  if (call.integer("transB", 1) == 0) std::swap(shape[0], shape[1]);
  const Name weight = parts.opaque({parts.input(1), parts.input(2)}, {shape})[0];
  parts.plus(parts.then("MatMul", {parts.input(0), weight}), parts.input(5));
}

void blockwise_matmul(const Call& call, Parts& parts) {
  const Int bits = call.integer("bits", 4), depth = call.integer("K"), rows = call.integer("N");
  if ((bits != 2 && bits != 4 && bits != 8) || call.has(4)) return packed_matmul(call, parts);
  const Int block = call.sizes("block_size", 1, 1, {})[0], blocks = ceil_div(depth, block);
  const auto by_block = [&](const Name& tensor) {
    return parts.reshape(tensor, {rows, blocks, -1});
  };
  const Name zero = !call.has(3)               ? parts.number(1 << (bits - 1))
                    : call[3].type() == kUint8 ? by_block(unpacked(call, parts, 3, bits, blocks))
                                               : by_block(parts.input(3));
  const Name levels = by_block(unpacked(call, parts, 1, bits, blocks * block));
  const Name real =
      parts.then("Mul", {parts.then("Sub", {levels, zero}), by_block(parts.input(2))});
  const Name weight =
      parts.transpose(parts.slice(parts.reshape(real, {rows, -1}), 1, 0, depth), {1, 0});
  parts.plus(parts.then("MatMul", {parts.input(0), weight}), parts.input(5));
}

}  // namespace

Splitters product_splitters() {
  return {
      {"ConvTranspose", overlong_transpose},
      {"com.microsoft.FusedConv", convolution},
      {"com.microsoft.NhwcFusedConv", convolution},
      {"com.ms.internal.nhwc.Conv", convolution},
      {"com.ms.internal.nhwc.ConvTranspose", convolution},
      {"com.microsoft.NhwcConv", turned_convolution},
      {"qonnx.custom_op.channels_last.Conv", turned_convolution},
      {"com.microsoft.nchwc.Conv", blocked_convolution},
      {"com.microsoft.FusedGemm", gemm},
      {"com.microsoft.FusedMatMul", matmul},
      {"com.microsoft.FusedMatMulActivation", matmul},
      {"com.microsoft.TransposeMatMul", matmul},
      {"com.microsoft.GemmFastGelu", matmul_gelu},
      {"com.microsoft.MatMulNBits", blockwise_matmul},
      {"com.microsoft.MatMulBnb4", packed_matmul},
  };
}

}  // namespace systole::onnx_import
