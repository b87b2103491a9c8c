#include <numeric>

#include "sim/io/onnx/value_ops.h"

namespace systole::onnx_import {
namespace {

using Line = std::span<double>;

double mean_of(Run run) { return std::accumulate(run.begin(), run.end(), 0.0) / run.size(); }

double inverse_deviation(Run run, double centre, double epsilon) {
  double squares = 0;
  for (const double x : run) squares += (x - centre) * (x - centre);
  return 1 / std::sqrt(squares / run.size() + epsilon);
}

double epsilon_of(const Call& call) { return call.number("epsilon", 1e-5F); }

Value standardized(const Call& call, Lines lines, bool centred) {
  return map_lines(call[0], lines, kDouble, [centred, epsilon = epsilon_of(call)](Line line) {
    const double centre = centred ? mean_of(line) : 0;
    const double factor = inverse_deviation(line, centre, epsilon);
    for (double& x : line) x = (x - centre) * factor;
  });
}

Value affine(const Value& value, const Value& scale, const Value& bias, Type type) {
  return elementwise({value, spread(scale, value.shape()), spread(bias, value.shape())}, type,
                     [](double x, double by, double plus) { return x * by + plus; });
}

// Before opset 13, all axes from the given one on count as one.
Rule over_classes(void (*change)(Line)) {
  return [change](const Call& call) {
    const bool flattens = call.node.opset < 13;
    const Int axis = axis_index(call.integer("axis", flattens ? 1 : -1), call[0].rank());
    const Lines lines(call.shape(0), axis, flattens ? call[0].rank() : axis + 1);
    return Values{map_lines(call[0], lines, call[0].type(), change)};
  };
}

void log_softmax(Line line) {
  const double peak = std::ranges::max(line);
  double total = 0;
  for (double& x : line) total += std::exp(x -= peak);
  for (const double shift = std::log(total); double& x : line) x -= shift;
}

void hardmax(Line line) {
  const auto peak = std::ranges::max_element(line);
  std::ranges::fill(line, 0);
  *peak = 1;
}

// With `spatial` off, as opsets before 9 allow, each cell of a channel has its own parameters.
Values batch_normalization(const Call& call) {
  if (call.integer("training_mode", 0) != 0) return same_shape(call);
  const Dims& input = call.shape(0, 1);
  Dims shape(input.begin() + 1, input.end());
  if (call.integer("spatial", 1) != 0 && !shape.empty())
    std::fill(shape.begin() + 1, shape.end(), 1);
  const Value factor =
      elementwise({input_as(call, 1, shape), input_as(call, 4, shape)}, kDouble,
                  [epsilon = epsilon_of(call)](double scale, double variance, double) {
                    return scale / std::sqrt(variance + epsilon);
                  });
  const Value shift =
      elementwise({input_as(call, 2, shape), input_as(call, 3, shape), factor}, kDouble,
                  [](double bias, double mean, double by) { return bias - mean * by; });
  return {affine(call[0], factor, shift, call[0].type())};
}

// Its parameters are for each channel or, as in opset 18, for each group.
Values normalize_groups(const Call& call, Int groups) {
  const Lines channels(call.shape(0, 2), 1, 2);
  require(groups > 0 && channels.length % groups == 0, "its groups do not divide its channels");
  const Dims shape{channels.outer, groups, channels.length / groups, channels.inner};
  const Dims each{groups, call[1].size() == groups ? 1 : shape[2], 1};
  return {affine(standardized(call, {shape, 2, 4}, true).reshaped(shape), input_as(call, 1, each),
                 input_as(call, 2, each), call[0].type())
              .reshaped(call.shape(0))};
}

Values normalize_layer(const Call& call, bool centred) {
  const Int rank = call[0].rank(), first = axis_index(call.integer("axis", -1), rank);
  const Value result = affine(standardized(call, {call.shape(0), first, rank}, centred), call[1],
                              call.has(2) ? call[2] : scalar(0), call[0].type());
  if (!centred) return {result};
  Dims axes(rank - first);
  std::iota(axes.begin(), axes.end(), first);
  const Type stashed = call[0].type() == kDouble ? kDouble : kFloat;
  return {result, reduced(call[0], axes, stashed, mean_of),
          reduced(call[0], axes, stashed, [epsilon = epsilon_of(call)](Run run) {
            return inverse_deviation(run, mean_of(run), epsilon);
          })};
}

Values local_response(const Call& call) {
  const Int size = call.sizes("size", 1, 1, {})[0];
  const double alpha = call.number("alpha", 1e-4F), beta = call.number("beta", 0.75);
  const double bias = call.number("bias", 1);
  return {map_lines(call[0], {call.shape(0, 2), 1, 2}, call[0].type(), [=](Line line) {
    const Numbers given(line.begin(), line.end());
    for (Int c = 0; c < std::ssize(line); ++c) {
      const auto first = given.begin() + std::max<Int>(c - (size - 1) / 2, 0);
      const auto end = given.begin() + std::min(c + size / 2 + 1, std::ssize(line));
      line[c] /= std::pow(bias + alpha / size * std::inner_product(first, end, first, 0.0), beta);
    }
  })};
}

Values unit_norm(const Call& call) {
  const Int axis = axis_index(call.integer("axis", -1), call[0].rank()), p = call.integer("p", 2);
  require(p == 1 || p == 2, "its p must be 1 or 2");
  return {map_lines(call[0], {call.shape(0), axis, axis + 1}, call[0].type(), [p](Line line) {
    double norm = 0;
    for (const double x : line) norm += p == 1 ? std::abs(x) : x * x;
    if (p == 2) norm = std::sqrt(norm);
    for (double& x : line) x = norm == 0 ? 0 : x / norm;
  })};
}

Values mean_variance(const Call& call) {
  constexpr double kEpsilon = 1e-9;
  Dims axes = call.integers("axes", 1).value_or(Dims{0, 2, 3});
  for (Int& axis : axes) axis = axis_index(axis, call[0].rank());
  require(std::set(axes.begin(), axes.end()).size() == axes.size(), "it names an axis twice");
  const Value deviation = reduced(
      call[0], axes, kDouble, [](Run run) { return 1 / inverse_deviation(run, mean_of(run), 0); });
  return {
      elementwise({call[0], reduced(call[0], axes, kDouble, mean_of), deviation}, call[0].type(),
                  [](double x, double mean, double by) { return (x - mean) / (by + kEpsilon); })};
}

}  // namespace

Rules normalization_rules() {
  return {
      {"Softmax", over_classes(softmax)},
      {"LogSoftmax", over_classes(log_softmax)},
      {"Hardmax", over_classes(hardmax)},
      {"BatchNormalization", batch_normalization},
      {"InstanceNormalization",
       [](const Call& call) { return normalize_groups(call, call.shape(0, 2)[1]); }},
      {"GroupNormalization",
       [](const Call& call) { return normalize_groups(call, call.integer("num_groups")); }},
      {"LayerNormalization", [](const Call& call) { return normalize_layer(call, true); }},
      {"RMSNormalization", [](const Call& call) { return normalize_layer(call, false); }},
      {"LRN", local_response},
      {"LpNormalization", unit_norm},
      {"MeanVarianceNormalization", mean_variance},
  };
}

}  // namespace systole::onnx_import
