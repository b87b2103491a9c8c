#include "sim/io/onnx/expand/expansion.h"
#include "sim/io/onnx/expand/formulas.h"

namespace systole::expand {
namespace {

Term inverse_root(const Use& use, const Term& square) {
  return 1 / sqrt(square + use.number("epsilon", 1e-5));
}

struct Moments {
  Moments(const Term& x, const Dims& axes)
      : middle(mean(x, axes)), centred(x - middle), variance(mean(centred * centred, axes)) {}

  Term middle, centred, variance;
};

// A scale or bias may not make the result larger than the input.
Term like_input(const Use& use, const Term& result) {
  require(result.shape() == use.shape(0), "its scale or bias does not suit its input");
  return result;
}

Results batch_norm(const Use& use) {
  if (use.flag("training_mode") || use.wants(1) || use.wants(2) || use.wants(3) || use.wants(4)) {
    throw Refusal("it is in training mode");
  }
  const auto given = [&](std::size_t input) {
    return with_axes_behind(use.term(input), use[0].rank() - 1);
  };
  const Term factor = given(1) * inverse_root(use, given(4));
  const Term offset = given(2) - given(3) * factor;
  return like_input(use, use.term(0) * factor + offset);
}

// Before opset 21, GroupNormalization had one scale and bias for each group.
Term group_norm(const Use& use, Int groups) {
  const Dims& shape = use.shape(0, 2);
  require(groups > 0 && shape[1] % groups == 0, "its groups do not divide its channels");
  Dims grouped = shape;
  grouped[1] /= groups;
  grouped.insert(grouped.begin() + 1, groups);
  const auto given = [&](std::size_t input) {
    const Dims each{groups, use[input].size() == groups ? 1 : grouped[2]};
    return with_axes_behind(use.term(input).reshaped(each), use[0].rank());
  };
  const Moments moments(use.term(0).reshaped(grouped), axes_between(2, std::ssize(grouped)));
  const Term factor = inverse_root(use, moments.variance) * given(1);
  return (moments.centred * factor + given(2)).reshaped(shape);
}

Results layer_norm(const Use& use) {
  const Moments moments(use.term(0), axes_between(use.axis(-1), use[0].rank()));
  const Term factor = inverse_root(use, moments.variance);
  const Term result = moments.centred * factor * use.term(1) + use.term_or(2, 0);
  return {{like_input(use, result)},
          {moments.middle, onnx_import::kFloat},
          {factor, onnx_import::kFloat}};
}

Results rms_norm(const Use& use) {
  const Term x = use.term(0);
  const Term factor = inverse_root(use, mean(x * x, axes_between(use.axis(-1), x.rank())));
  return like_input(use, x * factor * use.term(1));
}

Results local_response(const Use& use) {
  const Dims& shape = use.shape(0, 2);
  const Int size = use.sizes("size", 1, 1, {})[0];
  const Dims outputs(shape.begin() + 1, shape.end());
  std::vector<ConvAxis> axes;
  for (const Int extent : outputs) axes.push_back({.input = extent});
  axes[0] = {.input = shape[1], .kernel = size, .pad_before = (size - 1) / 2};
  Dims one_channel = shape;
  one_channel.insert(one_channel.begin() + 1, 1);
  const Term x = use.term(0);
  const Term squares = windows((x * x).reshaped(one_channel), axes, outputs, 0);
  const Term level =
      reduce_runs(Function::add, squares, shape) * (use.number("alpha", 1e-4) / size) +
      use.number("bias", 1);
  return x * power(level, -use.number("beta", 0.75));
}

Results lp_norm(const Use& use) {
  const Int p = use.integer("p", 2);
  require(p == 1 || p == 2, "its p must be 1 or 2");
  const Term x = use.term(0);
  const Dims axes{use.axis(-1)};
  const Term norm = p == 1 ? sum(absolute(x), axes) : sqrt(sum(x * x, axes));
  return x * select(norm, 1 / norm, 0);
}

Results standardized(const Use& use) {
  use.shape(0, use.find("axes") != nullptr ? 0 : 4);
  const Moments moments(use.term(0), use.find("axes") != nullptr
                                         ? use.axes("axes", 1, use[0].rank())
                                         : Dims{0, 2, 3});
  return moments.centred * (1 / (sqrt(moments.variance) + 1e-9));
}

}  // namespace

Expansions norm_expansions() {
  return {
      {"BatchNormalization",
       {"X scale B input_mean input_var", "epsilon:f momentum:f training_mode:i", batch_norm}},
      {"InstanceNormalization",
       {"input scale B", "epsilon:f",
        [](const Use& use) { return group_norm(use, use.shape(0, 2)[1]); }}},
      {"GroupNormalization",
       {"X scale bias", "epsilon:f num_groups:i stash_type:i",
        [](const Use& use) { return group_norm(use, use.integer("num_groups")); }}},
      {"LayerNormalization", {"X Scale B", "axis:i epsilon:f stash_type:i", layer_norm}},
      {"RMSNormalization", {"X scale", "axis:i epsilon:f stash_type:i", rms_norm}},
      {"LRN", {"X", "alpha:f beta:f bias:f size:i", local_response}},
      {"LpNormalization", {"input", "axis:i p:i", lp_norm}},
      {"MeanVarianceNormalization", {"X", "axes:is", standardized}},
  };
}

}  // namespace systole::expand
