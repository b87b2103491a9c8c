#include "sim/io/onnx/expand/product.h"

namespace systole::expand {
namespace {

std::optional<Term> aligned(const ProductForm::Side& side, const Term& parameter) {
  return parameter.size() == 1 ? parameter.reshaped({}) : side.aligned(parameter);
}

}  // namespace

bool is_fixed(const Term& x) {
  return x.is_constant() ||
         x.workload()->graph[x.node_in(*x.workload())].as<node::Constant>() != nullptr;
}

Term product(Workload& workload, const ProductForm& form, const Term& input, const Term& weight,
             const std::optional<Term>& bias) {
  Layer layer = form.layer;
  layer.conv.bias = bias.has_value();
  Terms operands{expanded(input, form.input_shape), weight};
  const Whole term = range_of(Function::multiply, {input.whole(), weight.whole()});
  Whole whole = range_of_sum(range_of_either(term, WholeRange{0, 0}), layer.conv.longest_sum());
  if (bias) {
    operands.push_back(expanded(bias->reshaped({bias->size()}), {layer.conv.bias_elements()}));
    whole = range_of(Function::add, {whole, bias->whole()});
  }
  const node::Product kind{workload.layers.size()};
  workload.layers.push_back(std::move(layer));
  return add_node(workload, {.kind = kind, .whole = whole}, operands, form.shape);
}

// (x - a)(w - b) = xw - aw - b(x - a), where a and b are the zero points that are left.
Term centred_product(Workload& workload, const ProductForm& form, const Quantized& input,
                     const Quantized& weight, const std::optional<Term>& bias) {
  const auto outside = [&](const ProductForm::Side& side, const Quantized& operand) {
    return operand.zero && side.sums ? aligned(side, *operand.zero) : std::nullopt;
  };
  const auto centred = [](const Quantized& operand) {
    return operand.integers - operand.zero.value_or(0);
  };
  const std::optional<Term> a = outside(form.input, input), b = outside(form.weight, weight);
  const Term x = a ? input.integers : centred(input), w = b ? weight.integers : centred(weight);
  Term result = product(workload, form, x, w, bias);
  if (a) result = result - *a * form.weight.sums(w);
  if (b) result = result - *b * form.input.sums(a ? centred(input) : x);
  return result;
}

std::optional<Term> product_scale(const ProductForm& form, const Quantized& input,
                                  const Quantized& weight) {
  const std::optional<Term> a = aligned(form.input, input.scale);
  const std::optional<Term> b = aligned(form.weight, weight.scale);
  return a && b ? std::optional(*a * *b) : std::nullopt;
}

Term matmul(Workload& workload, std::string name, const Term& a, const Term& b) {
  return product(workload, matmul_form(std::move(name), a.shape(), b.shape(), is_fixed(b)), a, b);
}

}  // namespace systole::expand
