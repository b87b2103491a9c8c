#include "sim/io/onnx/expand/formulas.h"

#include "sim/io/onnx/expand/shaping.h"

namespace systole::expand {
namespace {

Term whole_power(const Term& base, Int exponent) {
  if (exponent < 0) return 1 / whole_power(base, -exponent);
  if (exponent <= 1) return exponent == 0 ? expanded(1, base.shape()) : base;
  const Term root = whole_power(base, exponent / 2), square = root * root;
  return exponent % 2 == 0 ? square : square * base;
}

// Looks back from a softmax's input for a mask, and marks the nodes on the way to it. A mask is a
// constant with huge numbers, or a model's input that is added.
bool mark_masked(Graph& graph, NodeId id, int steps_left, bool is_added) {
  constexpr double kHuge = 9000;
  constexpr Int kMostRead = Int{1} << 22;
  Node& part = graph.nodes[id];
  if (part.wide) return true;
  if (part.as<node::Input>()) return part.wide = is_added && !part.whole;
  if (const auto* constant = part.as<node::Constant>()) {
    const auto is_huge = [](double number) { return std::abs(number) > kHuge; };
    return part.wide = constant->numbers && part.size <= kMostRead &&
                       std::ranges::any_of(constant->numbers(), is_huge);
  }
  const auto* pointwise = part.as<node::Pointwise>();
  using enum Function;
  const bool passes =
      pointwise != nullptr
          ? std::ranges::count(std::array{add, subtract, multiply, divide, maximum, select},
                               pointwise->function) > 0
          : part.as<node::Rearrange>() != nullptr ||
                (part.as<node::Assemble>() != nullptr && part.arguments.size() <= 3);
  if (!passes || steps_left == 0) return false;
  if (pointwise != nullptr) is_added = pointwise->function == add;
  for (const NodeId argument : part.arguments) {
    if (mark_masked(graph, argument, steps_left - 1, is_added)) part.wide = true;
  }
  return part.wide;
}

// At most 0, so that no exponential overflows.
Term below_peak(const Term& x, const Dims& axes) {
  constexpr int kMostSteps = 10;
  if (x.is_constant()) return x - largest(x, axes);
  Graph& graph = x.workload()->graph;
  const bool masked = mark_masked(graph, x.node_in(*x.workload()), kMostSteps, false);
  const std::size_t first = graph.nodes.size();
  Term result = x - largest(x, axes);
  for (Node& part : std::span(graph.nodes).subspan(first)) part.wide = masked;
  return result;
}

}  // namespace

Term truncated(const Term& x) { return x.whole() ? x : select(less(x, 0), -floor(-x), floor(x)); }

Term power(const Term& base, const Term& exponent) {
  constexpr double kMostMultiplied = 64;
  if (const auto number = exponent.only()) {
    const Term x = with_axes_in_front(base, exponent.rank());
    if (std::abs(*number) == 0.5) return *number > 0 ? sqrt(x) : 1 / sqrt(x);
    if (!exponent.whole()) return exp(log(x) * *number);
    if (std::abs(*number) <= kMostMultiplied) return whole_power(x, static_cast<Int>(*number));
  }
  if (base.only() > 0) return exp(exponent * log(base));
  // A negative base has a power only for a whole exponent, and keeps its sign for an odd one.
  const Term is_whole = exponent.whole() ? 1 : equal(floor(exponent), exponent);
  const Term size = exp(exponent * log(select(is_whole, absolute(base), base)));
  const Term is_odd = exponent - floor(exponent * 0.5) * 2;
  return select(equal(exponent, 0), 1, select(less(base, 0) * is_odd, -size, size));
}

Term fitted(const Term& x, onnx_import::Type type) {
  if (!onnx_import::is_integral(type)) return x;
  Term whole = truncated(x);
  const WholeRange allowed = *range_of(type);
  if (type->bytes > 2 || range_of_either(whole.whole(), allowed) == allowed) return whole;
  const double count = allowed.most - allowed.least + 1;
  // The clamp changes no number, but gives the range.
  return clamped(whole - floor((whole - allowed.least) * (1 / count)) * count, allowed.least,
                 allowed.most);
}

Term softmax(const Term& x, const Dims& axes) {
  const Term weights = exp(below_peak(x, axes));
  return weights * (1 / sum(weights, axes));
}

Term log_softmax(const Term& x, const Dims& axes) {
  const Term shifted = below_peak(x, axes);
  return shifted - log(sum(exp(shifted), axes));
}

}  // namespace systole::expand
