// The layers of convolutions and matrix products.

#include "sim/io/onnx/expand/product.h"
#include "sim/io/workload/shapes.h"

namespace systole::expand {
namespace {

using onnx_import::dims_of;

// Sums of a plain convolution with ones, whose padding is still zeros.
struct WindowSums {
  Convolution conv;
  std::vector<ConvAxis> axes;
  Dims shape;  // of the result

  Dims outputs() const { return {shape.begin() + 2, shape.end()}; }

  Term of_input(const Term& x) const {
    Dims split = x.shape(), filters = shape;
    split[1] = conv.groups;
    Dims grouped = split;
    grouped.insert(grouped.begin() + 2, conv.channels);
    const Term taps = windows(sum(x.reshaped(grouped), {2}).reshaped(split), axes, outputs(), 0);
    filters[1] = conv.groups;
    filters.insert(filters.begin() + 2, 1);
    const Term each_group = reduce_runs(Function::add, taps, filters);
    filters[2] = conv.filters;
    return expanded(each_group, filters).reshaped(shape);
  }

  Term of_weight(const Term& w) const {
    Dims each_tap(shape.size() + 1, 1), cells(2, 1);
    each_tap[1] = shape[1];
    each_tap.back() = conv.taps();
    Term taps = sum(w, {1}).reshaped(each_tap);
    if (std::ranges::any_of(axes, [](auto axis) { return axis.pad_before + axis.pad_after > 0; })) {
      for (const ConvAxis& axis : axes) cells.push_back(axis.input);
      taps = taps * windows(expanded(1, cells), axes, outputs(), 0);
    }
    return over_last_axis(Function::add, taps);
  }
};

// A transposed convolution's groups share the scales of its second axis.
std::optional<Term> filter_scales(const Convolution& conv, const Term& scales, const Dims& shape) {
  if (scales.shape()[conv.transposed ? 1 : 0] != scales.size()) return std::nullopt;
  const Term rows = scales.reshaped({scales.size() / conv.filters, conv.filters});
  return expanded(rows, {conv.groups, conv.filters}).reshaped(shape);
}

Layout matrix(Int rows, Int cols, bool transposed) {
  const Shape shape = transposed ? Shape{cols, rows} : Shape{rows, cols};
  return {shape, shape, transposed ? Shape{1, 0} : Shape{0, 1}};
}

// An operand that is summed along its last axis or the one before. `turned` swaps the two.
ProductForm::Side matrix_side(bool sums_last, bool turned) {
  const auto summed = [sums_last](const Term& x) {
    return sums_last || x.rank() == 1 ? x.rank() - 1 : x.rank() - 2;
  };
  const auto upright = [turned](const Term& x) { return turned ? permuted(x, {1, 0}) : x; };
  return {[=](const Term& x) {
            return x.shape()[summed(x)] == 1 ? std::optional(upright(x)) : std::nullopt;
          },
          [=](const Term& x) { return upright(sum(x, {summed(x)})); }};
}

void require_same_depth(Int k, Int weight_k) {
  if (k != weight_k) throw InputError("it multiplies {} columns by {} rows", k, weight_k);
}

}  // namespace

ProductForm convolution_form(const Use& use, const Dims& weight, bool transposed) {
  const Dims& input = use.shape(0, 3);
  const Dims kernel(weight.begin() + 2, weight.end());
  const Int rank = std::ssize(kernel);
  require(rank <= 3, "convolutions with over 3 spatial axes are not modelled");
  require(use.find("kernel_shape") == nullptr || use.sizes("kernel_shape", rank, 1, {}) == kernel,
          "its kernel_shape is not that of its weights");

  Convolution conv;
  conv.transposed = transposed;
  conv.batch = input[0];
  conv.groups = use.sizes("group", 1, 1, 1)[0];
  const std::vector<ConvAxis> axes = use.windows(kernel, transposed);
  std::ranges::copy(axes, conv.axes.end() - rank);
  set_channels(conv, input[1],
               transposed ? checked_count(std::array{weight[1], conv.groups}) : weight[0]);
  Layer layer = conv_layer(use.node.name, conv, static_cast<int>(rank));
  if (dims_of(layer.weight_layout.shape) != weight) {
    throw InputError("its weights {} do not suit {} input channels in {} groups",
                     to_string(checked_shape(weight)), input[1], conv.groups);
  }
  const WindowSums sums{conv, axes, dims_of(layer.output_layout.shape)};
  Dims filters(rank + 2, 1);
  filters[1] = conv.groups * conv.filters;
  ProductForm form{layer, input, sums.shape, filters};
  form.input.aligned = [](const Term&) { return std::nullopt; };
  form.weight.aligned = [=](const Term& scales) { return filter_scales(conv, scales, filters); };
  if (!transposed) {
    form.input.sums = [sums](const Term& x) { return sums.of_input(x); };
    form.weight.sums = [sums](const Term& w) { return sums.of_weight(w); };
  }
  return form;
}

ProductForm gemm_form(std::string name, const Dims& a, const Dims& b, bool turn_a, bool turn_b,
                      bool fixed) {
  require(a.size() == 2 && b.size() == 2, "its operands must be matrices");
  const Int m = a[turn_a ? 1 : 0], k = a[turn_a ? 0 : 1], n = b[turn_b ? 0 : 1];
  require_same_depth(k, b[turn_b ? 1 : 0]);
  Layer layer = (fixed ? linear_layer : matmul_layer)(std::move(name), 1, m, k, n, false);
  layer.input_layout = matrix(m, k, turn_a);
  layer.weight_layout = matrix(k, n, turn_b);
  layer.output_layout = matrix(m, n, false);
  return {layer, a, {m, n}, {n}, matrix_side(!turn_a, turn_a), matrix_side(turn_b, turn_b)};
}

ProductForm matmul_form(std::string name, const Dims& first, const Dims& second, bool fixed) {
  require(!first.empty() && !second.empty(), "an operand has no axes");
  const bool row = first.size() == 1, column = second.size() == 1;
  const Shape a = with_rank(checked_shape(first), 2);
  Shape b = checked_shape(second);
  if (column) b.push_back(1);
  const Int m = a[a.size() - 2], k = a.back(), n = b.back();
  require_same_depth(k, b[b.size() - 2]);
  require(checked_count(first) > 0 && checked_count(second) > 0, "an operand is empty");

  const Dims items = onnx_import::broadcast(dims_of(leading(a, 2)), dims_of(leading(b, 2)));
  Dims input = items, shape = items, output = items;
  input.insert(input.end(), {m, k});
  shape.insert(shape.end(), {m, n});
  if (!row) output.push_back(m);
  if (!column) output.push_back(n);
  const Shape batch = checked_shape(items);
  const Shape input_shape = checked_shape(input), output_shape = checked_shape(output);

  const Shape weight_batch = with_rank(leading(b, 2), batch.size());
  const bool linear = fixed && element_count(weight_batch) == 1;
  Layer layer = linear ? linear_layer(std::move(name), element_count(batch), m, k, n)
                       : broadcast_layer(std::move(name), batch, weight_batch, m, k, n);
  if (linear) layer.weight_layout = matrix(k, n, false);
  layer.input_layout.shape = input_shape;
  layer.weight_layout.shape = b;
  layer.output_layout.shape = output_shape;
  return {layer, input, shape, {n}, matrix_side(true, false), matrix_side(false, false)};
}

}  // namespace systole::expand
