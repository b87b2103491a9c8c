#include "sim/io/onnx/expand/expansion.h"
#include "sim/io/onnx/expand/formulas.h"

namespace systole::expand {
namespace {

using X = const Term&;
using Axes = const Dims&;
using Reducer = Term (*)(X, Axes);

// The least of no numbers is the type's largest.
Term bounded(const Term& x, Type type) {
  const Whole range = range_of(type);
  return range ? clamped(x, range->least, range->most) : x;
}

Expansion reduction(Reducer reducer) {
  return {"data #axes", "axes:is keepdims:i noop_with_empty_axes:i", [reducer](const Use& use) {
            const bool idle = use.flag("noop_with_empty_axes") &&
                              use.integers("axes", 1).value_or(Dims()).empty();
            const Dims axes = idle ? Dims() : use.axes("axes", 1, use[0].rank());
            Term result = reducer(use.term(0), axes);
            if (use[0].size() == 0) result = bounded(result, use[0].type());
            if (use.flag("keepdims", true)) return result;
            Dims shape;
            for (Int axis = 0; const Int extent : result.shape()) {
              if (std::ranges::count(axes, axis++) == 0) shape.push_back(extent);
            }
            return result.reshaped(shape);
          }};
}

// The vector unit reduces only by sums and maxima, so halves are multiplied.
Term product(X x, Axes axes) {
  Term result = x;
  for (const Int axis : axes) {
    for (Int count = 0; (count = result.shape()[axis]) != 1;) {
      Dims before(x.rank()), after(x.rank());
      after[axis] = count == 0 ? 1 : count % 2;
      result = padded(result, before, after, 1);
      const Int half = (count + 1) / 2;
      if (half > 0) result = sliced(result, axis, 0, half) * sliced(result, axis, half, half);
    }
  }
  return result;
}

Term log_sum_exp(X x, Axes axes) {
  constexpr double kFinite = std::numeric_limits<float>::max();
  const Term peak = clamped(largest(x, axes), -kFinite, kFinite);
  return log(sum(exp(x - peak), axes)) + peak;
}

// Before opset 13, it went over all axes from the given one.
Expansion normalized_exponential(Reducer function) {
  return {"input", "axis:i", [function](const Use& use) {
            const bool old = use.node.opset < 13;
            const Int axis = use.axis(old ? 1 : -1);
            return function(use.term(0), axes_between(axis, old ? use[0].rank() : axis + 1));
          }};
}

}  // namespace

Expansions reduction_expansions() {
  return {
      {"ReduceSum", reduction(sum)},
      {"ReduceMean", reduction(mean)},
      {"ReduceMax", reduction(largest)},
      {"ReduceMin", reduction([](X x, Axes axes) { return -largest(-x, axes); })},
      {"ReduceProd", reduction(product)},
      {"ReduceL1", reduction([](X x, Axes axes) { return sum(absolute(x), axes); })},
      {"ReduceL2", reduction([](X x, Axes axes) { return sqrt(sum(x * x, axes)); })},
      {"ReduceSumSquare", reduction([](X x, Axes axes) { return sum(x * x, axes); })},
      {"ReduceLogSum", reduction([](X x, Axes axes) { return log(sum(x, axes)); })},
      {"ReduceLogSumExp", reduction(log_sum_exp)},
      {"Softmax", normalized_exponential(softmax)},
      {"LogSoftmax", normalized_exponential(log_softmax)},
  };
}

}  // namespace systole::expand
