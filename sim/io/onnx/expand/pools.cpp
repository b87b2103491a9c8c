#include "sim/io/onnx/expand/expansion.h"
#include "sim/io/onnx/expand/formulas.h"
#include "sim/io/onnx/expand/runs.h"

namespace systole::expand {
namespace {

class Pool {
 public:
  explicit Pool(const Use& use)
      : axes_(
            use.windows(use.sizes("kernel_shape", std::ssize(use.shape(0, 3)) - 2, 1, {}), false)) {
    for (const ConvAxis& axis : axes_) {
      const Int room =
          axis.pad_before + axis.input + axis.pad_after - ((axis.kernel - 1) * axis.dilation + 1);
      Int last = floor_div(room, axis.stride);
      if (use.flag("ceil_mode") && room % axis.stride != 0 &&
          (last + 1) * axis.stride < axis.pad_before + axis.input) {
        ++last;
      }
      require(last >= 0, "its window is larger than its padded input");
      outputs_.push_back(last + 1);
    }
  }

  Term over(Function function, const Term& x, const Term& fill) const {
    return over_last_axis(function, windows(x, axes_, outputs_, fill));
  }

  // The number of cells in each window. What `ceil_mode` adds to the padding never counts.
  Term counts(bool with_padding) const {
    Term all = 1;
    for (Int i = 0; const ConvAxis& axis : axes_) {
      const Range counted = with_padding ? Range{-axis.pad_before, axis.input + axis.pad_after}
                                         : Range{0, axis.input};
      const auto count = [&](Int output) {
        const Range taps = preimage(counted, output * axis.stride - axis.pad_before, axis.dilation);
        return (taps & Range{0, axis.kernel}).size();
      };
      const Int outputs = outputs_[i];
      const bool even = count(0) == axis.kernel && count(outputs - 1) == axis.kernel;
      const Int listed = even ? 1 : outputs;
      require_listable(listed);
      Numbers numbers(listed);
      for (Int output = 0; output < listed; ++output) numbers[output] = count(output);
      all = all * with_axes_behind(Term({listed}, numbers), std::ssize(axes_) - i++);
    }
    return all;
  }

 private:
  std::vector<ConvAxis> axes_;
  Dims outputs_;
};

Results max_pool(const Use& use) {
  if (use.wants(1)) throw Refusal("its Indices are read");
  const Term x = use.term(0);
  return Pool(use).over(Function::maximum, x, x.whole() ? x.whole()->least : -HUGE_VAL);
}

Results average_pool(const Use& use) {
  const Pool pool(use);
  const Term share = 1 / maximum(pool.counts(use.flag("count_include_pad")), 1);
  return pool.over(Function::add, use.term(0), 0) * share;
}

Term norm(const Use& use, const std::function<Term(const Term&)>& add_up) {
  const double p = use.sizes("p", 1, 1, 2)[0];
  return power(add_up(power(p == 2 ? use.term(0) : absolute(use.term(0)), p)), 1 / p);
}

Dims spatial_axes(const Use& use) { return axes_between(2, std::ssize(use.shape(0, 2))); }

Results lp_pool(const Use& use) {
  return norm(use, [&](const Term& x) { return Pool(use).over(Function::add, x, 0); });
}

Results global_lp_pool(const Use& use) {
  return norm(use, [&](const Term& x) { return sum(x, spatial_axes(use)); });
}

}  // namespace

Expansions pool_expansions() {
  const std::string window =
      "auto_pad:s ceil_mode:i dilations:is kernel_shape:is pads:is strides:is";
  return {
      {"MaxPool", {"X", window + " storage_order:i", max_pool, always}},
      {"AveragePool", {"X", window + " count_include_pad:i", average_pool}},
      {"LpPool", {"X", window + " p:i", lp_pool}},
      {"GlobalMaxPool",
       {"X", "", [](const Use& use) { return largest(use.term(0), spatial_axes(use)); }, always}},
      {"GlobalAveragePool",
       {"X", "", [](const Use& use) { return mean(use.term(0), spatial_axes(use)); }}},
      {"GlobalLpPool", {"X", "p:i", global_lp_pool}},
  };
}

}  // namespace systole::expand
