#include "sim/io/onnx/expand/quantization.h"

#include "sim/io/onnx/expand/formulas.h"
#include "sim/io/onnx/expand/runs.h"
#include "sim/io/onnx/model.h"

namespace systole::expand {
namespace {

using onnx_import::kFloat;
using onnx_import::kUint8;

Term aligned(const Term& parameter, const Align& align) {
  return parameter.size() == 1 ? parameter.reshaped({}) : align(parameter);
}

// QuantizeLinear's and DequantizeLinear's lie along `axis`, one for each cell or each block.
Align by_attributes(const Use& use) {
  return [&use](const Term& parameter) {
    const Int axis = use.axis(1), block = use.sizes("block_size", 1, 0, 0)[0];
    const Int extent = use.shape(0)[axis];
    if (block == 0) {
      require(parameter.size() == extent,
              "it needs one scale and zero point, or one for each cell of its axis");
      return along_axis(axis, use[0].rank())(parameter.reshaped({extent}));
    }
    Dims blocks = use.shape(0);
    blocks[axis] = ceil_div(extent, block);
    require(parameter.shape() == blocks, "it needs one scale and zero point for each block");
    require_listable(extent);
    Dims cells = axes_between(0, extent);
    for (Int& cell : cells) cell /= block;
    return taken(parameter, axis, cells);
  };
}

Results quantize_linear(const Use& use) {
  const Type type = quantized_type(use, 2);
  const Align align = by_attributes(use);
  const Term scale = aligned(use.term(1), align);
  return quantize(use.term(0), scale, aligned(simplified(use.term_or(2, 0)), align), type);
}

Results dequantize_linear(const Use& use) {
  const Quantized source = quantized_input(use, 0, 2, 1, by_attributes(use));
  const Int wanted = use.integer("output_dtype", 0);
  const Type type = wanted != 0 ? onnx_import::element_type(wanted) : use[1].type();
  return Result{source.real(), type.value_or(kFloat), 0,
                source.integers.whole() ? std::make_shared<Quantized>(source) : nullptr};
}

// The range always holds 0. A tensor of zeros gets the scale 1.
Results quantize_dynamically(const Use& use) {
  const Term x = use.term(0);
  const Term above = maximum(reduce_runs(Function::maximum, x, {}), 0);
  const Term below = maximum(reduce_runs(Function::maximum, -x, {}), 0);
  const Term range = above + below, scale = select(range, range / 255, 1);
  const Term zero = clamped(round(below / scale), 0, 255);
  return {quantize(x, scale, zero, kUint8), {scale, kFloat}, {zero, kUint8}};
}

}  // namespace

Align along_axis(Int axis, Int rank) {
  return [=](const Term& list) {
    return with_axes_in_front(list.rank() == 1 ? with_axes_behind(list, rank - axis) : list, rank);
  };
}

Quantized quantized_input(const Use& use, std::size_t input, std::size_t zero,
                          std::optional<std::size_t> scale, const Align& align) {
  const Term factor = scale ? aligned(use.term(*scale), align) : 1;
  Term point = aligned(simplified(use.term_or(zero, 0)), align);
  for (const Term& each : {factor, point}) {
    require(onnx_import::broadcast(each.shape(), use.shape(input)) == use.shape(input),
            "a scale or zero point does not suit its tensor");
  }
  if (point.only()) {
    return {use.stored(input) - (*point.only() - use.argument(input).zero), std::nullopt, factor};
  }
  const Term integers = use.term(input);
  if (!integers.is_constant() || !point.is_constant()) return {integers, point, factor};
  if (const Whole range = point.whole(); range && !point.value().has_numbers()) {
    // Zero points that the model comes without are taken to lie in the middle, as most do.
    const double middle = std::ceil((range->least + range->most) / 2);
    point = {point.value(), point.name(), WholeRange{middle, middle}};
  }
  return {integers - point, std::nullopt, factor};
}

Type quantized_type(const Use& use, std::size_t zero) {
  const Int wanted = use.integer("output_dtype", 0);
  const Type type = use.has(zero) ? use[zero].type()
                    : wanted != 0 ? onnx_import::element_type(wanted)
                                  : kUint8;
  if (!onnx_import::is_integral(type))
    throw Refusal("it quantises to no integer of 8 bits or more");
  return type;
}

Result quantize(const Term& x, const Term& scale, const Term& zero, Type type) {
  const auto [least, most] = *range_of(type);
  const double taken_off = zero.only().value_or(0);
  const Term steps = round(x / scale) + (zero - taken_off);
  return {clamped(steps, least - taken_off, most - taken_off), type, taken_off};
}

Expansions quantization_expansions() {
  const std::string attributes = "axis:i block_size:i output_dtype:i";
  return {
      {"QuantizeLinear",
       {"x y_scale y_zero_point", attributes + " precision:i saturate:i", quantize_linear}},
      {"DequantizeLinear", {"x x_scale x_zero_point", attributes, dequantize_linear}},
      {"DynamicQuantizeLinear", {"x", "", quantize_dynamically}},
  };
}

}  // namespace systole::expand
