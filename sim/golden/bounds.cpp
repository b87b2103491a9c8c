#include "sim/golden/bounds.h"

#include <fmt/core.h>

#include <map>
#include <memory>

#include "mapper/workload/function.h"

namespace systole {
namespace {

// Shares of a result: a few roundings, and the error of a function's polynomial.
constexpr double kRounding = 0x1p-22, kApproximation = 0x1p-19;
constexpr double kTiny = 0x1p-125;  // subnormal results have fewer bits
constexpr double kLargestWhole = 0x1p24, kLargestAngle = 0x1p21;
constexpr Interval32 kAnything{NAN, NAN};

double peak(Interval32 x) { return std::max(std::abs(x.low), std::abs(x.high)); }
bool is_anything(Interval32 x) { return std::isnan(x.low) || std::isnan(x.high); }
bool holds_zero(Interval32 x) { return x.low <= 0 && x.high >= 0; }

Interval32 within_share(double low, double high, double share) {
  const auto slack = [=](double x) {
    return std::isfinite(x) ? share * std::abs(x) + (share > 0 ? kTiny : 0) : 0;
  };
  return Interval32::around(low - slack(low), high + slack(high));
}

template <typename Operation>
Interval32 over_corners(Interval32 a, Interval32 b, Operation operation, double share, bool whole) {
  const std::array all{operation(a.low, b.low), operation(a.low, b.high), operation(a.high, b.low),
                       operation(a.high, b.high)};
  if (std::ranges::any_of(all, [](double each) { return std::isnan(each); })) return kAnything;
  const auto [low, high] = std::ranges::minmax(all);
  return within_share(low, high, whole && std::max(-low, high) <= kLargestWhole ? 0 : share);
}

Interval32 sum(double low, double high, double magnitude, double share, bool whole) {
  const bool exact = (whole && magnitude <= kLargestWhole) || !std::isfinite(magnitude);
  return Interval32::around(low, high, exact ? 0 : share * magnitude + kTiny);
}

Interval32 truth(bool surely, bool maybe) { return {surely ? 1.0F : 0.0F, maybe ? 1.0F : 0.0F}; }

template <Function function>
Interval32 pointwise(Interval32 a, Interval32 b, Interval32 c, bool whole) {
  using enum Function;
  if (function == select && !is_anything(a) && (!holds_zero(a) || a.low == a.high))
    return holds_zero(a) ? c : b;
  if (is_anything(a) || is_anything(b) || is_anything(c)) return kAnything;
  switch (function) {
    case add:
      return sum(1.0 * a.low + b.low, 1.0 * a.high + b.high, peak(a) + peak(b), kRounding, whole);
    case subtract:
      return sum(1.0 * a.low - b.high, 1.0 * a.high - b.low, peak(a) + peak(b), kRounding, whole);
    case multiply:
      return over_corners(a, b, std::multiplies<double>(), kRounding, whole);
    case divide:
      if (b.low < FLT_MIN && b.high > -FLT_MIN) return kAnything;
      return over_corners(a, b, std::divides<double>(), 2 * kRounding, false);
    case less:
      return truth(a.high < b.low, a.low < b.high);
    case equal:
      return truth(a.low == b.high && a.high == b.low, a.low <= b.high && b.low <= a.high);
    case select:
      return {std::min(b.low, c.low), std::max(b.high, c.high)};
    case sin:
    case cos: {
      if (peak(a) > kLargestAngle) return kAnything;
      const double value = apply(function, a.low);
      return Interval32::around(value, value,
                                a.high - a.low + kApproximation + 2 * kRounding * peak(a));
    }
    case log:
      return sum(std::log(1.0 * a.low), std::log(1.0 * a.high),
                 1 + std::abs(std::log(1.0 * a.high)), kApproximation, false);
    default:  // the others rise with each argument
      return within_share(apply(function, a.low, b.low), apply(function, a.high, b.high),
                          function > floor ? kApproximation : 0);
  }
}

using Argument = std::span<const Interval32>;

template <Function function>
void pointwise_loop(Argument a, Argument b, Argument c, bool whole, Bounds& result) {
  const auto at = [](Argument all, std::size_t index) { return all[all.size() == 1 ? 0 : index]; };
  for (std::size_t i = 0; i < result.size(); ++i)
    result[i] = pointwise<function>(at(a, i), at(b, i), at(c, i), whole);
}
constexpr auto kLoops = []<int... each>(std::integer_sequence<int, each...>) {
  return std::array{pointwise_loop<static_cast<Function>(each)>...};
}
(std::make_integer_sequence<int, static_cast<int>(Function::erf) + 1>());

Interval32 reduce(Function function, std::span<const Interval32> run, bool whole) {
  if (std::ranges::any_of(run, is_anything)) return kAnything;
  if (function == Function::maximum) {
    return {std::ranges::max(run, {}, &Interval32::low).low,
            std::ranges::max(run, {}, &Interval32::high).high};
  }
  double low = 0, high = 0, magnitude = 0;
  for (const Interval32 each : run) {
    low += each.low;
    high += each.high;
    magnitude += peak(each);
  }
  return sum(low, high, magnitude, std::expm1((run.size() + 4.0) * 0x1p-24), whole);
}

class Evaluator {
 public:
  Evaluator(const Graph& graph, NodeId top, const KnownBounds& known)
      : graph_(graph), known_(known) {
    count_readers(top);
  }

  // Each call is one of the node's readers, and the last frees its bounds.
  std::shared_ptr<const Bounds> take(NodeId id) {
    auto& [readers, kept] = nodes_.at(id);
    if (!kept) {
      kept = std::make_shared<const Bounds>(known_.has(id) ? known_.get(id, nullptr)
                                                           : computed(graph_[id]));
    }
    return --readers == 0 ? std::move(kept) : kept;
  }

 private:
  void count_readers(NodeId id) {
    if (nodes_[id].first++ > 0 || known_.has(id)) return;
    for (const NodeId argument : graph_[id].arguments) {
      if (!graph_[id].as<node::Rearrange>() || !known_.has(argument)) count_readers(argument);
    }
  }

  Bounds computed(const Node& node) {
    const auto* moved = node.as<node::Rearrange>();
    if (moved && known_.has(node.arguments[0])) return known_.get(node.arguments[0], &moved->view);
    std::vector<std::shared_ptr<const Bounds>> arguments;
    for (const NodeId argument : node.arguments) arguments.push_back(take(argument));
    const Bounds& first = *arguments[0];
    const bool whole = node.whole.has_value();
    if (moved) return picked(first, moved->view);
    Bounds result(node.size);
    if (const auto* each = node.as<node::Reduce>()) {
      const std::size_t run = first.size() / node.size;
      for (Int i = 0; i < node.size; ++i)
        result[i] = reduce(each->function, {&first[i * run], run}, whole);
    } else {
      const auto at = [&](std::size_t index) {
        return std::span(*arguments[std::min(index, arguments.size() - 1)]);
      };
      kLoops[static_cast<int>(std::get<node::Pointwise>(node.kind).function)](at(0), at(1), at(2),
                                                                              whole, result);
    }
    return result;
  }

  const Graph& graph_;
  const KnownBounds& known_;
  std::map<NodeId, std::pair<Int, std::shared_ptr<const Bounds>>> nodes_;
};

}  // namespace

Bounds picked(const Bounds& all, const View& view) {
  Bounds some(view.size());
  view.for_each_row([&, next = some.begin()](Int first, Int stride, Int count) mutable {
    for (Int i = 0; i < count; ++i) *next++ = all[first + i * stride];
  });
  return some;
}

Bounds bounds_of(std::span<const double> numbers, double scale) {
  Bounds bounds;
  bounds.reserve(numbers.size());
  for (const double number : numbers)
    bounds.push_back(within_share(number * scale, number * scale, scale == 1 ? 0 : kRounding));
  return bounds;
}

Bounds bounds_of(const Graph& graph, NodeId top, const KnownBounds& known) {
  return *Evaluator(graph, top, known).take(top);
}

std::optional<std::string> check_elements(const Bounds& bounds, std::span<const double> elements,
                                          const Coding& coding, Rounding rounding) {
  // A scale is spread over the terms of a sum, and a clip is rounded to a step.
  const double slack = coding.scaled ? 1.0 / 64 : 0;
  const auto stored = [&](float number, double side) -> double {
    if (!is_integer(coding.format))
      return float_value(float_bits(number, coding.format, rounding), coding.format);
    const double steps = number / coding.scale, most = max_integer(coding.format);
    const double margin =
        coding.scaled && std::isfinite(steps) ? slack + kRounding * std::abs(steps) : 0;
    return std::clamp(std::rint(steps + side * margin), -1 - most - coding.zero,
                      most - coding.zero);
  };
  Int wrong = 0;
  std::string first;
  for (std::size_t i = 0; i < bounds.size(); ++i) {
    if (is_anything(bounds[i])) continue;
    const double low = stored(bounds[i].low, -1), high = stored(bounds[i].high, 1);
    if ((elements[i] >= low && elements[i] <= high) || wrong++ > 0) continue;
    first = fmt::format("element {}: expected {}{}, got {}", i, low * coding.scale,
                        low < high ? fmt::format(" to {}", high * coding.scale) : "",
                        elements[i] * coding.scale);
  }
  if (wrong == 0) return std::nullopt;
  return fmt::format("{} of {} outputs differ from the golden reference, such as {}", wrong,
                     bounds.size(), first);
}

}  // namespace systole
