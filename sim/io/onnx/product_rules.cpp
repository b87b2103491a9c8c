// Convolutions and matrix products, and their integer and QLinear forms.

#include <utility>

#include "sim/io/onnx/value_ops.h"

namespace systole::onnx_import {
namespace {

// Adds an m x k matrix times a k x n one to `sums`. Four terms at a time is twice as fast.
void add_product(double* sums, const double* left, const double* right, Int m, Int k, Int n) {
  for (Int row = 0; row < m; ++row, sums += n, left += k) {
    Int i = 0;
    for (; i + 4 <= k; i += 4) {
      const double a = left[i], b = left[i + 1], c = left[i + 2], d = left[i + 3];
      const double* from = right + i * n;
      for (Int j = 0; j < n; ++j) {
        sums[j] += (a * from[j] + b * from[n + j]) + (c * from[2 * n + j] + d * from[3 * n + j]);
      }
    }
    for (; i < k; ++i) {
      for (Int j = 0; j < n; ++j) sums[j] += left[i] * right[i * n + j];
    }
  }
}

struct Sweep {
  bool spreads;  // whether the convolution is transposed
  Int items, groups, channels, filters;
  Dims kernel, input, output{};
  std::vector<ConvAxis> axes{};

  // The cells of the input and of the output that one tap joins.
  std::vector<std::pair<Int, Int>> joined_by(Int tap) const {
    const Dims steps = strides_of(kernel);
    std::vector<std::pair<Int, Int>> cells(1);
    for (std::size_t i = 0; i < axes.size(); ++i) {
      const Int shift = tap / steps[i] % kernel[i] * axes[i].dilation - axes[i].pad_before;
      for (const auto& [from, into] : std::exchange(cells, {})) {
        for (Int at = 0; at < (spreads ? input : output)[i]; ++at) {
          const Int far = at * axes[i].stride + shift;
          if (far < 0 || far >= (spreads ? output : input)[i]) continue;
          cells.emplace_back(from * input[i] + (spreads ? at : far),
                             into * output[i] + (spreads ? far : at));
        }
      }
    }
    return cells;
  }

  // From the input, and weights of [tap][group][filter][channel].
  Numbers operator()(const std::vector<Numbers>& in) const {
    const Int inputs = volume(input), outputs = volume(output);
    Numbers sums(items * groups * filters * outputs);
    for (Int tap = 0; tap < volume(kernel); ++tap) {
      const auto cells = joined_by(tap);
      for (Int block = 0; block < items * groups; ++block) {
        Numbers columns, terms(filters * cells.size());
        for (Int c = block * channels; c < (block + 1) * channels; ++c) {
          for (const auto& cell : cells) columns.push_back(in[0][c * inputs + cell.first]);
        }
        const double* weights = in[1].data() + (tap * groups + block % groups) * filters * channels;
        add_product(terms.data(), weights, columns.data(), filters, channels, std::ssize(cells));
        auto term = terms.begin();
        for (Int f = block * filters; f < (block + 1) * filters; ++f) {
          for (const auto& cell : cells) sums[f * outputs + cell.second] += *term++;
        }
      }
    }
    return sums;
  }
};

Value convolved(const Call& call, const Value& input, const Value& weight, Type type) {
  const bool spreads = call.node.op == "ConvTranspose";
  const Dims &x = input.shape(), &w = weight.shape();
  require(x.size() > 2 && w.size() == x.size(), "its input and its kernel differ in their axes");
  const Int groups = call.sizes("group", 1, 1, 1)[0], channels = x[1] / groups;
  const Int filters = spreads ? w[1] : w[0] / groups;
  require(x[1] % groups == 0 && w[0] % groups == 0 && channels == (spreads ? w[0] / groups : w[1]),
          "its weights do not suit its input channels");
  Sweep sweep{
      spreads, x[0], groups, channels, filters, {w.begin() + 2, w.end()}, {x.begin() + 2, x.end()}};
  sweep.axes = call.windows(sweep.kernel, spreads);
  for (const ConvAxis& axis : sweep.axes) {
    sweep.output.push_back(Convolution{.transposed = spreads}.output(axis));
  }
  Dims shape{x[0], times(groups, filters)};
  shape.insert(shape.end(), sweep.output.begin(), sweep.output.end());
  const Value grouped = weight.reshaped({groups, w[0] / groups, w[1], checked_count(sweep.kernel)});
  const Value by_tap = transposed(grouped, spreads ? Dims{3, 0, 2, 1} : Dims{3, 0, 1, 2});
  return {shape, type, {input, by_tap}, sweep};
}

// With NumPy's broadcasting. A vector is a matrix whose added axis leaves the result again.
Value multiplied(const Value& left, const Value& right, Type type) {
  require(left.rank() > 0 && right.rank() > 0, "it multiplies a single number");
  Dims a = left.shape(), b = right.shape();
  if (right.rank() == 1) b.push_back(1);
  if (left.rank() == 1) a.insert(a.begin(), 1);
  const Int m = a.end()[-2], k = a.back(), n = b.back();
  if (k != b.end()[-2]) throw InputError("it multiplies {} columns by {} rows", k, b.end()[-2]);
  Dims shape = broadcast({a.begin(), a.end() - 2}, {b.begin(), b.end() - 2});
  const Int items = checked_count(shape);
  const auto in_batch = [&](const Value& value, const Dims& own) {
    Dims whole = shape;
    whole.insert(whole.end(), own.end() - 2, own.end());
    return value.reshaped(own).expanded(whole);
  };
  const Values operands{in_batch(left, a), in_batch(right, b)};
  if (left.rank() > 1) shape.push_back(m);
  if (right.rank() > 1) shape.push_back(n);
  return {shape, type, operands, [=](std::vector<Numbers>& in) {
            Numbers sums(items * m * n);
            for (Int i = 0; i < items; ++i) {
              add_product(&sums[i * m * n], in[0].data() + i * m * k, in[1].data() + i * k * n, m,
                          k, n);
            }
            return sums;
          }};
}

// A list, made to lie along one axis of a tensor.
Value along(const Value& list, Int axis, Int rank) {
  if (list.size() == 1) return list.reshaped({});
  if (list.rank() != 1) return list;
  Dims shape(std::max<Int>(rank - axis, 1), 1);
  shape[0] = list.size();
  return list.reshaped(shape);
}

Value input_or_zero(const Call& call, std::size_t input) {
  return call.has(input) ? call[input] : scalar(0);
}

Value plus_bias(const Call& call, const Value& sums, std::size_t bias, Type type) {
  return elementwise({sums, spread(along(input_or_zero(call, bias), 1, sums.rank()), sums.shape())},
                     type, [](double sum, double plus, double) { return sum + plus; });
}

Values convolution(const Call& call) {
  return {plus_bias(call, convolved(call, call[0], call[1], kDouble), 2, call[0].type())};
}

Values matrix_product(const Call& call) { return {multiplied(call[0], call[1], call[0].type())}; }

Values gemm(const Call& call) {
  const auto operand = [&](std::size_t input, const char* turned) {
    require(call[input].rank() == 2, "its operands must be matrices");
    return call.integer(turned, 0) != 0 ? transposed(call[input], {1, 0}) : call[input];
  };
  const Value sums = multiplied(operand(0, "transA"), operand(1, "transB"), kDouble);
  const double alpha = call.number("alpha", 1), beta = call.number("beta", 1);
  return {elementwise({sums, spread(beta == 0 ? scalar(0) : input_or_zero(call, 2), sums.shape())},
                      call[0].type(),
                      [=](double sum, double plus, double) { return alpha * sum + beta * plus; })};
}

bool convolves(const Call& call) { return call.node.op.find("Conv") != std::string::npos; }

// The weights' zero points are for each filter or column, and the input's for each row.
Value centred_sums(const Call& call, std::size_t weight, std::size_t input_zero,
                   std::size_t weight_zero, Type type) {
  const auto centred = [&](const Value& value, std::size_t zero, Int axis) {
    return elementwise(
        {value, spread(along(input_or_zero(call, zero), axis, value.rank()), value.shape())},
        kDouble, [](double x, double point, double) { return x - point; });
  };
  const Value x = centred(call[0], input_zero, convolves(call) ? 1 : call[0].rank() - 2);
  const Value w = centred(call[weight], weight_zero, convolves(call) ? 0 : call[weight].rank() - 1);
  return convolves(call) ? convolved(call, x, w, type) : multiplied(x, w, type);
}

Values integer_product(const Call& call) {
  return {centred_sums(call, 1, 2, 3, ElementType{ElementType::Kind::signed_integer, 4})};
}

Values qlinear_product(const Call& call) {
  const Value sums = plus_bias(call, centred_sums(call, 3, 2, 5, kDouble), 8, kDouble);
  const Int rank = sums.rank();
  const Value scale =
      scaled(along(call[1], rank - 2, rank), along(call[4], convolves(call) ? 1 : rank - 1, rank));
  return {quantized(scaled(sums, spread(scale, sums.shape())), call[6].reshaped({}),
                    input_or_zero(call, 7).reshaped({}), call.has(7) ? call[7].type() : kUint8)};
}

}  // namespace

Rules product_rules() {
  return {
      {"Conv", convolution},
      {"ConvTranspose", convolution},
      {"Gemm", gemm},
      {"MatMul", matrix_product},
      {"ConvInteger", integer_product},
      {"MatMulInteger", integer_product},
      {"QLinearConv", qlinear_product},
      {"QLinearMatMul", qlinear_product},
  };
}

}  // namespace systole::onnx_import
