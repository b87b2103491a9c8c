#pragma once

#include "sim/io/onnx/call.h"
#include "sim/io/onnx/expand/operators.h"
#include "sim/io/onnx/expand/shaping.h"

namespace systole::expand {

using onnx_import::axis_index;
using onnx_import::require;
using onnx_import::Type;

// The numbers (integers - zero) * scale. A zero point that is one constant, or that of constant
// integers, has been taken off already. Both have as many axes as the integers, or one element.
struct Quantized {
  Term integers;
  std::optional<Term> zero{};
  Term scale = 1;

  Term real() const { return (integers - zero.value_or(0)) * scale; }
};

// A node, with the tensors that it reads.
class Use : public onnx_import::Call {
 public:
  Use(Workload& into, const onnx_import::Node& source,
      const std::vector<std::optional<Argument>>& given);

  const Argument& argument(std::size_t input) const;
  Term stored(std::size_t input) const;  // without the argument's zero
  Term term(std::size_t input) const;
  Term term_or(std::size_t input, const Term& absent) const {
    return has(input) ? term(input) : absent;
  }
  // The numbers of an input that decides shapes or addresses. Throws Refusal if they are unknown.
  Numbers parameter(std::size_t input) const;

  Int axis(Int fallback) const { return axis_index(integer("axis", fallback), (*this)[0].rank()); }
  bool flag(std::string_view name, bool fallback = false) const {
    return integer(name, fallback ? 1 : 0) != 0;
  }
  // A text attribute that must be one of `known`, of which the first is the default.
  std::string choice(std::string_view name, std::string_view known) const;
  bool wants(std::size_t output) const {
    return output < node.outputs.size() && !node.outputs[output].empty();
  }

  Workload& workload;
  std::optional<Term> stand_in;  // for the first input

 private:
  const std::vector<std::optional<Argument>>& arguments_;
};

struct Result {
  Term term;
  Type type{};  // if it is not that of the first input
  double zero = 0;
  std::shared_ptr<const Quantized> quantized{};
};

struct Results : std::vector<Result> {
  using std::vector<Result>::vector;
  Results(const Term& only) { push_back({only}); }
  Results(const Result& only) { push_back(only); }
};

struct Expansion {
  using Expand = std::function<Results(const Use&)>;

  // Names that spaces separate. A parameter starts with #. An attribute ends in :i, :f or :s for an
  // integer, a float or a string, and a list in one more s.
  std::string inputs, attributes;
  Expand expand;
  // Whether each element of the results is one of the first input. Quantised tensors then stay so.
  std::function<bool(const Use&)> selects{};
};

inline bool always(const Use&) { return true; }

using Expansions = std::map<std::string, Expansion, std::less<>>;

Expansions activation_expansions();
Expansions attention_expansions();
Expansions einsum_expansions();
Expansions elementwise_expansions();
Expansions indexing_expansions();
Expansions movement_expansions();
Expansions norm_expansions();
Expansions pool_expansions();
Expansions product_expansions();
Expansions quantization_expansions();
Expansions recurrent_expansions();
Expansions reduction_expansions();
Expansions resize_expansions();

}  // namespace systole::expand
