// Convolutions and products that other tools have fused with more work, or laid out differently.

#include <cctype>
#include <numeric>

#include "sim/io/onnx/parts.h"

namespace systole::onnx_import {
namespace {

Attribute ints(Dims list) { return {.ints = std::move(list)}; }
Attribute floats(Numbers list) { return {.floats = std::move(list)}; }

Dims natural_order(Int rank) {
  Dims order(rank);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

std::string transposed(Parts& parts, const std::string& tensor, const Dims& order) {
  if (std::ranges::is_sorted(order)) return tensor;
  return parts.then("Transpose", {tensor}, {{"perm", ints(order)}});
}

std::string plus_input(Parts& parts, const std::string& sum, std::size_t input) {
  return parts.input(input).empty() ? sum : parts.then("Add", {sum, parts.input(input)});
}

// Its parameters come as one list, or each under its own name with a prefix.
void activate(const Call& call, Parts& parts, const std::string& tensor) {
  const std::string op = call.text("activation");
  if (op.empty()) return;
  require(std::ranges::all_of(op, [](unsigned char each) { return std::isalpha(each) != 0; }),
          "its activation is not the name of an operator");
  Attributes attributes;
  for (const std::string& name : words("alpha beta gamma axis")) {
    if (const Attribute* given = call.find("activation_" + name)) attributes[name] = *given;
  }
  if (const Attribute* listed = call.find("activation_params")) {
    const auto names = words(op == "Clip" ? "min max" : "alpha beta");
    for (std::size_t i = 0; i < std::min(names.size(), listed->floats.size()); ++i) {
      attributes[names[i]] = floats({listed->floats[i]});
    }
  }
  parts.add(op, {tensor}, attributes);
}

void convolve(const Call& call, Parts& parts, const std::string& input, const std::string& weight) {
  Attributes attributes = call.node.attributes;
  attributes["channels_last"] = ints({call.channels_last() ? 1 : 0});
  const char* op = call.node.op.ends_with("Transpose") ? "ConvTranspose" : "Conv";
  const std::string sum = parts.then(op, {input, weight, parts.input(2)}, attributes);
  activate(call, parts, plus_input(parts, sum, 3));
}

void convolution(const Call& call, Parts& parts) {
  convolve(call, parts, parts.input(0), parts.input(1));
}

// The weights have their channels last too.
void turned_convolution(const Call& call, Parts& parts) {
  const Dims order = to_channels_first(natural_order(std::ssize(call.shape(1, 3))));
  convolve(call, parts, parts.input(0), transposed(parts, parts.input(1), order));
}

// Channels are padded, and weights shuffled, in blocks whose size the file does not state.
void blocked_convolution(const Call& call, Parts& parts) {
  parts.notice =
      "ONNX Runtime has padded the channels for a CPU (NCHWc), which adds MACs; for the model's "
      "own figures, save it at the optimisation level 'extended' or below";
  Dims padded = call.shape(0, 3);
  padded[1] = checked_count(std::array{call.shape(1, 3)[1], call.integer("group", 1)});
  const std::string input =
      padded == call.shape(0) ? parts.input(0) : parts.opaque({parts.input(0)}, {padded}, "Pad")[0];
  convolve(call, parts, input, parts.opaque({parts.input(1)}, {call.shape(1)})[0]);
}

// An output_shape may ask for more cells past the last tap than a layer's output_padding can be.
void overlong_transpose(const Call& call, Parts& parts) {
  if (call.find("output_shape") == nullptr) return;
  const Dims& weight = call.shape(1, 3);
  Convolution spreading;
  spreading.transposed = true;
  Dims reached, wanted;
  for (ConvAxis axis : call.windows({weight.begin() + 2, weight.end()}, true)) {
    const Int limit = std::max(axis.stride, axis.dilation) - 1;
    wanted.push_back(spreading.output(axis));
    axis.output_padding = std::min(axis.output_padding, limit);
    reached.push_back(spreading.output(axis));
  }
  if (reached == wanted) return;
  Attributes attributes = call.node.attributes;
  attributes["output_shape"] = ints(reached);
  const Int filters = checked_count(std::array{weight[1], call.integer("group", 1)});
  wanted.insert(wanted.begin(), {call.shape(0)[0], filters});
  parts.opaque({parts.then(call.node.op, call.node.inputs, attributes)}, {wanted}, "Pad");
}

void gemm(const Call& call, Parts& parts) {
  activate(call, parts, parts.then("Gemm", call.node.inputs, call.node.attributes));
}

// `transBatch` moves the first axis behind the batch axes, before `trans` swaps the last two.
std::string matmul_operand(const Call& call, Parts& parts, std::size_t input, const char* letter) {
  Dims order = natural_order(call[input].rank());
  if (order.size() > 2 && call.integer(std::string("transBatch") + letter, 0) != 0) {
    std::rotate(order.begin(), order.begin() + 1, order.end() - 1);
  }
  if (order.size() > 1 && call.integer(std::string("trans") + letter, 0) != 0) {
    std::swap(order.end()[-1], order.end()[-2]);
  }
  return transposed(parts, parts.input(input), order);
}

void matmul(const Call& call, Parts& parts) {
  const auto scale = [&, alpha = call.number("alpha", 1)](const std::string& tensor) {
    if (alpha == 1) return tensor;
    const std::string factor = parts.then("Constant", {}, {{"value_float", floats({alpha})}});
    return parts.then("Mul", {tensor, factor});
  };
  const std::string a = matmul_operand(call, parts, 0, "A");
  const std::string b = matmul_operand(call, parts, 1, "B");
  const bool folds = call[1].has_numbers() || call[1].absence() != nullptr;
  const std::string product = parts.then("MatMul", {a, folds ? scale(b) : b});
  activate(call, parts, folds ? product : scale(product));
}

void matmul_gelu(const Call&, Parts& parts) {
  const std::string product = parts.then("MatMul", {parts.input(0), parts.input(1)});
  parts.add("com.microsoft.FastGelu", {product, parts.input(2)});
}

std::string integer_product(Parts& parts, Parts::Names operands, const std::string& a_scale,
                            const std::string& b_scale) {
  const std::string sums = parts.then("MatMulInteger", std::move(operands));
  const std::string real = parts.then("Cast", {sums}, {{"to", ints({1})}});
  return parts.then("Mul", {parts.then("Mul", {real, a_scale}), b_scale});
}

void matmul_to_float(const Call&, Parts& parts) {
  const Parts::Names operands{parts.input(0), parts.input(1), parts.input(4), parts.input(5)};
  plus_input(parts, integer_product(parts, operands, parts.input(2), parts.input(3)), 6);
}

void dynamic_matmul(const Call&, Parts& parts) {
  const Parts::Names a = parts.add("DynamicQuantizeLinear", {parts.input(0)}, {}, 3).outputs;
  const Parts::Names operands{a[0], parts.input(1), a[2], parts.input(3)};
  plus_input(parts, integer_product(parts, operands, a[1], parts.input(2)), 4);
}

// Its weights are a few bits each, in blocks with a scale.
void packed_matmul(const Call& call, Parts& parts) {
  Dims shape{call.integer("K"), call.integer("N")};
  if (call.integer("transB", 1) == 0) std::swap(shape[0], shape[1]);
  const std::string weight = parts.opaque({parts.input(1), parts.input(2)}, {shape})[0];
  plus_input(parts, parts.then("MatMul", {parts.input(0), weight}), 5);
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
      {"com.microsoft.MatMulIntegerToFloat", matmul_to_float},
      {"com.microsoft.DynamicQuantizeMatMul", dynamic_matmul},
      {"com.microsoft.MatMulNBits", packed_matmul},
      {"com.microsoft.MatMulBnb4", packed_matmul},
  };
}

}  // namespace systole::onnx_import
