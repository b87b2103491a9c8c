// Conv, ConvTranspose, Gemm and MatMul, and their integer and QLinear forms.

#include "sim/io/onnx/expand/product.h"
#include "sim/io/onnx/expand/quantization.h"

namespace systole::expand {
namespace {

constexpr ElementType kInt32{ElementType::Kind::signed_integer, 4};

// Whether a bias with this scale counts in the steps of the sums. Scales that the model comes
// without are taken to be as quantisers write them.
bool is_same_scale(const Term& bias, const Term& sums, const ProductForm& form) {
  if (!bias.is_constant() || !sums.is_constant()) return false;
  const Term each = bias.size() == 1 ? bias.reshaped({}) : bias.reshaped(form.bias_shape);
  const NumberSource ratios = source_of((each / sums).value());
  return !ratios ||
         std::ranges::all_of(ratios(), [](double ratio) { return std::abs(ratio - 1) < 1e-6; });
}

// alpha * input 0 * input 1 + beta * `bias`, which has one number, or one for each filter. Where
// both operands are dequantised, the product is of their integers.
Term real_product(const Use& use, const ProductForm& form, const std::optional<Quantized>& bias,
                  double alpha = 1) {
  const auto &input = use.argument(0).quantized, &weight = use.argument(1).quantized;
  const auto real_bias = [&]() -> std::optional<Term> {
    if (!bias) return std::nullopt;
    const Term real = use.term(2) * use.number("beta", 1);
    return real.size() == 1 ? real.reshaped({}) : real.reshaped(form.bias_shape);
  };
  if (const auto steps = input && weight ? product_scale(form, *input, *weight) : std::nullopt) {
    const Term scale = *steps * alpha;
    if (bias && bias->integers.whole() && !bias->zero && is_same_scale(bias->scale, scale, form)) {
      return centred_product(use.workload, form, *input, *weight, bias->integers) * scale;
    }
    const Term sums = centred_product(use.workload, form, *input, *weight) * scale;
    return sums + real_bias().value_or(0);
  }
  const Term x = use.term(0), w = use.term(1);
  if (alpha == 1 || w.is_constant()) return product(use.workload, form, x, w * alpha, real_bias());
  const Term sums = product(use.workload, form, x, w) * alpha;
  return sums + real_bias().value_or(0);
}

Quantized bias_of(const Use& use) {
  const auto& source = use.argument(2).quantized;
  Quantized bias = source ? *source : Quantized{use.term(2)};
  bias.scale = bias.scale * use.number("beta", 1);
  return bias;
}

void require_channel_bias(const Value& bias, const ProductForm& form) {
  require(bias.size() == volume(form.bias_shape),
          "its bias does not have one value for each output channel");
}

Results convolution(const Use& use) {
  const ProductForm form = convolution_form(use, use.shape(1, 3), use.node.op == "ConvTranspose");
  if (!use.has(2)) return real_product(use, form, std::nullopt);
  if (const Value& bias = use[2]; bias.absence() && bias.size() != volume(form.bias_shape)) {
    // It is generated anyway, so the size that an exporter left on it does not count.
    const Value resized = Value::absent(form.bias_shape, bias.type(), *bias.absence());
    return product(use.workload, form, use.term(0), use.term(1), Term(resized, use.term(2).name()));
  }
  require_channel_bias(use[2], form);
  return real_product(use, form, bias_of(use));
}

// The machine has one bias for each filter, so one that differs between rows is added afterwards.
Results gemm(const Use& use) {
  const ProductForm form = gemm_form(use.node.name, use.shape(0), use.shape(1), use.flag("transA"),
                                     use.flag("transB"), is_fixed(use.stored(1)));
  const double alpha = use.number("alpha", 1), beta = use.number("beta", 1);
  if (!use.has(2) || beta == 0) return real_product(use, form, std::nullopt, alpha);
  require(onnx_import::broadcast(use.shape(2), form.shape) == form.shape,
          "its third operand is too large");
  if (use[2].rank() < 2 || use.shape(2)[0] == 1)
    return real_product(use, form, bias_of(use), alpha);
  const Term sums = real_product(use, form, std::nullopt, alpha);
  return sums + use.term(2) * beta;
}

ProductForm matmul_of(const Use& use, std::size_t weight) {
  return matmul_form(use.node.name, use.shape(0), use.shape(weight), is_fixed(use.stored(weight)));
}

// Without the axes that a vector gained.
Term as_output(const Term& result, const ProductForm& form) {
  return result.reshaped(onnx_import::dims_of(form.layer.output_layout.shape));
}

Results matrix_product(const Use& use) {
  const ProductForm form = matmul_of(use, 1);
  return as_output(real_product(use, form, std::nullopt), form);
}

// A product of integers, and the axes along which its operands' zero points and scales may lie.
struct IntegerForm {
  IntegerForm(const Use& use, std::size_t at)
      : form(use.node.op.find("Conv") != std::string::npos
                 ? convolution_form(use, use.shape(at, 3), false)
                 : matmul_of(use, at)) {
    const bool convolves = form.layer.op == "conv";
    input = along_axis(convolves ? 1 : use[0].rank() - 2, use[0].rank());
    weight = along_axis(convolves ? 0 : use[at].rank() - 1, use[at].rank());
  }

  ProductForm form;
  Align input, weight;
};

Results integer_product(const Use& use) {
  const IntegerForm made(use, 1);
  const Quantized input = quantized_input(use, 0, 2, std::nullopt, made.input);
  const Quantized weight = quantized_input(use, 1, 3, std::nullopt, made.weight);
  return Result{as_output(centred_product(use.workload, made.form, input, weight), made.form),
                kInt32};
}

Results qlinear_product(const Use& use) {
  const Type type = quantized_type(use, 7);
  const IntegerForm made(use, 3);
  const Quantized input = quantized_input(use, 0, 2, 1, made.input);
  const Quantized weight = quantized_input(use, 3, 5, 4, made.weight);
  const std::optional<Term> scale = product_scale(made.form, input, weight);
  if (!scale || use[6].size() != 1 || (use.has(7) && use[7].size() != 1)) {
    throw Refusal("its input or output has more than one scale");
  }
  if (use.has(8)) require_channel_bias(use[8], made.form);
  const Term sums = centred_product(use.workload, made.form, input, weight,
                                    use.has(8) ? std::optional(use.term(8)) : std::nullopt);
  const Term real = as_output(sums * *scale, made.form);
  return quantize(real, use.term(6).reshaped({}), use.term_or(7, 0).reshaped({}), type);
}

}  // namespace

Expansions product_expansions() {
  const std::string window = "auto_pad:s dilations:is group:i kernel_shape:is pads:is strides:is";
  return {
      {"Conv", {"X W B", window, convolution}},
      {"ConvTranspose", {"X W B", window + " output_padding:is output_shape:is", convolution}},
      {"Gemm", {"A B C", "alpha:f beta:f transA:i transB:i", gemm}},
      {"MatMul", {"A B", "", matrix_product}},
      {"ConvInteger", {"x w x_zero_point w_zero_point", window, integer_product}},
      {"MatMulInteger", {"A B a_zero_point b_zero_point", "", integer_product}},
      {"QLinearConv",
       {"x x_scale x_zero_point w w_scale w_zero_point y_scale y_zero_point B", window,
        qlinear_product}},
      {"QLinearMatMul",
       {"a a_scale a_zero_point b b_scale b_zero_point y_scale y_zero_point", "", qlinear_product}},
  };
}

}  // namespace systole::expand
