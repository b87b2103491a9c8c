#include "sim/io/onnx/node_layer.h"

#include "sim/io/workload/shapes.h"

namespace systole::onnx_import {
namespace {

enum class Kind { conv, conv_transpose, gemm, matmul };

// Where an operator has its operands. The input is always first.
struct Form {
  Kind kind;
  std::size_t weight;
  std::optional<std::size_t> bias;
  bool quantized;
};

const Form* form_of(const Node& node) {
  using enum Kind;
  static const std::map<std::string, Form> kForms{
      {"Conv", {conv, 1, 2, false}},
      {"ConvTranspose", {conv_transpose, 1, 2, false}},
      {"Gemm", {gemm, 1, 2, false}},
      {"MatMul", {matmul, 1, {}, false}},
      {"ConvInteger", {conv, 1, {}, true}},
      {"QLinearConv", {conv, 3, 8, true}},
      {"MatMulInteger", {matmul, 1, {}, true}},
      {"QLinearMatMul", {matmul, 3, {}, true}},
      {"com.microsoft.QLinearConv", {conv, 3, 8, true}},
      {"com.microsoft.QGemm", {gemm, 3, 6, true}},
      {"com.microsoft.MatMulInteger16", {matmul, 1, {}, true}},
      {"com.ms.internal.nhwc.QLinearConv", {conv, 3, 8, true}},
      {"com.ms.internal.nhwc.QLinearConvTranspose", {conv_transpose, 3, 8, true}},
      {"qonnx.custom_op.general.XnorPopcountMatMul", {matmul, 1, {}, true}},
      {"finn.custom_op.general.XnorPopcountMatMul", {matmul, 1, {}, true}},
  };
  const auto found = kForms.find(node.op);
  return found != kForms.end() ? &found->second : nullptr;
}

// The machine has its channels last, so nothing moves.
Layout with_channels_last(const Layout& layout) {
  return {
      checked_shape(to_channels_last(dims_of(layout.shape))), {element_count(layout.shape)}, {0}};
}

Value times(const Value& value, double factor) {
  return factor == 1 ? value : scaled(value, Value({}, kDouble, Numbers{factor}));
}

// One that is absent is generated anyway, so the size that an exporter left on it does not count.
Value channel_bias(const Value& bias, Int channels) {
  if (bias.absence() != nullptr) return Value::absent({channels}, bias.type(), *bias.absence());
  require(bias.size() == channels, "its bias does not have one value for each output channel");
  return bias;
}

NodeLayer convolution(std::string name, const Call& call, const Form& form) {
  const Dims input = call.channels_last() ? to_channels_first(call.shape(0, 3)) : call.shape(0, 3);
  const Dims& weight = call.shape(form.weight, 3);
  const Dims kernel(weight.begin() + 2, weight.end());
  const Int rank = std::ssize(kernel);
  require(rank <= 3, "convolutions with over 3 spatial axes are not modelled");
  require(call.find("kernel_shape") == nullptr || call.sizes("kernel_shape", rank, 1, {}) == kernel,
          "its kernel_shape is not that of its weights");

  Convolution conv;
  conv.transposed = form.kind == Kind::conv_transpose;
  conv.batch = input[0];
  conv.groups = call.sizes("group", 1, 1, 1)[0];
  conv.bias = form.bias && call.has(*form.bias);
  std::ranges::copy(call.windows(kernel, conv.transposed), conv.axes.end() - rank);
  set_channels(conv, input[1],
               conv.transposed ? checked_count(std::array{weight[1], conv.groups}) : weight[0]);
  NodeLayer made{conv_layer(std::move(name), conv, static_cast<int>(rank))};
  if (dims_of(made.layer.weight_layout.shape) != weight) {
    throw InputError("its weights {} do not suit {} input channels in {} groups",
                     to_string(checked_shape(weight)), input[1], conv.groups);
  }
  made.filter_axes = {conv.groups, conv.transposed ? 1 : conv.filters,
                      conv.transposed ? conv.filters : 1, 1};
  made.channels_last = call.channels_last();
  if (made.channels_last) {
    made.layer.input_layout = with_channels_last(made.layer.input_layout);
    made.layer.output_layout = with_channels_last(made.layer.output_layout);
  }
  made.input = call[0];
  made.weight = call[form.weight];
  if (conv.bias) made.bias = channel_bias(call[*form.bias], conv.bias_elements());
  return made;
}

Layout matrix(Int rows, Int cols, bool transposed) {
  const Shape shape = transposed ? Shape{cols, rows} : Shape{rows, cols};
  return {shape, shape, transposed ? Shape{1, 0} : Shape{0, 1}};
}

void require_same_depth(Int k, Int weight_k) {
  if (k != weight_k) throw InputError("it multiplies {} columns by {} rows", k, weight_k);
}

// The machine has one bias for each filter, so each row of the product becomes a group.
void give_each_row_a_bias(NodeLayer& made, Int m, Int k, Int n) {
  Layer& layer = made.layer;
  layer.conv = {.groups = m, .channels = k, .filters = n, .axes = {}, .bias = true};
  layer.conv.validate();
  Layout& weights = layer.weight_layout;
  weights.shape.insert(weights.shape.begin(), m);
  weights = {weights.shape, weights.shape, {0, weights.order[0] + 1, weights.order[1] + 1}};
  if (made.weight) made.weight = made.weight->expanded(dims_of(weights.shape));
  made.filter_axes.clear();
  made.notice =
      "its bias differs between rows, so each row is timed with its own copy of the weights";
}

NodeLayer gemm(std::string name, const Call& call, const Form& form, bool constant_weight) {
  const Value& weight = call[form.weight];
  require(call[0].rank() == 2 && weight.rank() == 2, "its operands must be matrices");
  const bool turn_a = call.integer("transA", 0) != 0, turn_b = call.integer("transB", 0) != 0;
  const Int m = call.shape(0)[turn_a ? 1 : 0], k = call.shape(0)[turn_a ? 0 : 1];
  const Int n = weight.shape()[turn_b ? 0 : 1];
  require_same_depth(k, weight.shape()[turn_b ? 1 : 0]);

  const double beta = call.number("beta", 1);
  const bool adds = call.has(*form.bias) && beta != 0;
  require(!adds || broadcast(call.shape(*form.bias), {m, n}) == Dims{m, n},
          "its third operand is too large");
  const bool by_row = adds && call[*form.bias].rank() == 2 && call.shape(*form.bias)[0] > 1;
  const bool bias = adds && (!by_row || call[*form.bias].has_numbers());

  NodeLayer made{
      (constant_weight ? linear_layer : matmul_layer)(std::move(name), 1, m, k, n, bias)};
  made.layer.input_layout = matrix(m, k, turn_a);
  made.layer.weight_layout = matrix(k, n, turn_b);
  made.layer.output_layout = matrix(m, n, false);
  made.filter_axes = turn_b ? Dims{n, 1} : Dims{1, n};
  made.input = call[0];
  made.weight = times(weight, call.number("alpha", 1));
  made.leaves_sum = adds && !bias;
  if (bias) made.bias = times(call[*form.bias], beta).expanded({by_row ? m : 1, n});
  if (bias && by_row) give_each_row_a_bias(made, m, k, n);
  return made;
}

NodeLayer matmul(std::string name, const Call& call, const Form& form, bool constant_weight) {
  // A vector is a matrix whose added axis leaves the result again.
  const bool row = call.shape(0, 1).size() == 1, column = call.shape(form.weight, 1).size() == 1;
  const Shape a = with_rank(checked_shape(call.shape(0)), 2);
  Shape b = checked_shape(call.shape(form.weight));
  if (column) b.push_back(1);
  const Int m = a[a.size() - 2], k = a.back(), n = b.back();
  require_same_depth(k, b[b.size() - 2]);
  require(call[0].size() > 0 && call[form.weight].size() > 0, "an operand is empty");

  const Shape batch = checked_shape(broadcast(dims_of(leading(a, 2)), dims_of(leading(b, 2))));
  Dims input = dims_of(batch), output = input;
  input.insert(input.end(), {m, k});
  if (!row) output.push_back(m);
  if (!column) output.push_back(n);
  const Shape input_shape = checked_shape(input), output_shape = checked_shape(output);

  const Shape weight_batch = with_rank(leading(b, 2), batch.size());
  const bool linear = constant_weight && element_count(weight_batch) == 1;
  NodeLayer made{linear ? linear_layer(std::move(name), element_count(batch), m, k, n)
                        : broadcast_layer(std::move(name), batch, weight_batch, m, k, n)};
  if (linear) made.layer.weight_layout = matrix(k, n, false);
  if (linear && output.size() == 2 && batch.empty()) made.filter_axes = {1, n};
  made.layer.input_layout.shape = input_shape;
  made.layer.weight_layout.shape = b;
  made.layer.output_layout.shape = output_shape;
  made.input = call[0].expanded(input);
  made.weight = call[form.weight];
  return made;
}

}  // namespace

bool makes_layer(const Node& node) { return form_of(node) != nullptr; }

std::size_t weight_input(const Node& node) { return form_of(node)->weight; }

NodeLayer make_layer(std::string name, const Call& call, bool constant_weight) {
  const Form& form = *form_of(call.node);
  NodeLayer made = form.kind == Kind::gemm ? gemm(std::move(name), call, form, constant_weight)
                   : form.kind == Kind::matmul
                       ? matmul(std::move(name), call, form, constant_weight)
                       : convolution(std::move(name), call, form);
  if (form.quantized) made.input = made.weight = made.bias = std::nullopt;
  return made;
}

}  // namespace systole::onnx_import
