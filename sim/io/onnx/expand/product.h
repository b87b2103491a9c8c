#pragma once

#include "sim/io/onnx/expand/expansion.h"

namespace systole::expand {

// A layer without a bias, and how its operands line up with its result.
struct ProductForm {
  // What it gives broadcasts with the result.
  struct Side {
    // Of a scale or zero point of several elements. Nothing if they differ within a sum.
    std::function<std::optional<Term>(const Term&)> aligned;
    // The product of this operand with ones. Empty if that is not worked out.
    std::function<Term(const Term&)> sums{};
  };

  Layer layer;
  Dims input_shape, shape;  // to which the input is broadcast, and of the result
  Dims bias_shape{};        // that broadcasts with the result
  Side input{}, weight{};
};

// The node's attributes, on its first input and these weights.
ProductForm convolution_form(const Use& use, const Dims& weight, bool transposed);
// Of matrices, which may be stored turned. With `fixed` weights, the layer is `linear`.
ProductForm gemm_form(std::string name, const Dims& a, const Dims& b, bool turn_a, bool turn_b,
                      bool fixed);
// As in NumPy, but the result keeps the axis that a vector gains.
ProductForm matmul_form(std::string name, const Dims& a, const Dims& b, bool fixed);

// Whether it is the same in every run.
bool is_fixed(const Term& x);

// Adds the layer and its node. `bias` has one number for each filter.
Term product(Workload& workload, const ProductForm& form, const Term& input, const Term& weight,
             const std::optional<Term>& bias = {});

// The same on quantised operands without their scales. The array multiplies their integers.
Term centred_product(Workload& workload, const ProductForm& form, const Quantized& input,
                     const Quantized& weight, const std::optional<Term>& bias = {});
// What that must be multiplied by. Nothing if a scale differs within a sum.
std::optional<Term> product_scale(const ProductForm& form, const Quantized& input,
                                  const Quantized& weight);

Term matmul(Workload& workload, std::string name, const Term& a, const Term& b);

}  // namespace systole::expand
