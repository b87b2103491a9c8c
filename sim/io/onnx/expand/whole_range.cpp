#include "sim/io/onnx/expand/whole_range.h"

#include "mapper/workload/function.h"

namespace systole::expand {

Whole range_of(onnx_import::Type type) {
  if (type == onnx_import::kBoolean) return WholeRange{0, 1};
  if (!onnx_import::is_integral(type)) return std::nullopt;
  const double count = std::exp2(8.0 * type->bytes);
  const double least = type->kind == ElementType::Kind::signed_integer ? -count / 2 : 0;
  return WholeRange{least, least + count - 1};
}

Whole range_of(std::span<const double> numbers) {
  const auto is_whole = [](double x) { return onnx_import::is_exact(x) && x == std::floor(x); };
  if (numbers.empty() || !std::ranges::all_of(numbers, is_whole)) return std::nullopt;
  const auto [least, most] = std::ranges::minmax(numbers);
  return WholeRange{least, most};
}

Whole range_of(Function function, const std::vector<Whole>& arguments) {
  using enum Function;
  if (function == less || function == equal) return WholeRange{0, 1};
  if (function == select) return range_of_either(arguments[1], arguments[2]);
  if (function == round || function == floor) {
    return arguments[0].value_or(WholeRange{-HUGE_VAL, HUGE_VAL});
  }
  if (arguments.size() != 2 || function == divide || !arguments[0] || !arguments[1]) {
    return std::nullopt;
  }
  // The others take their extremes at the corners, of which 0 * infinity is none.
  WholeRange range{HUGE_VAL, -HUGE_VAL};
  for (const double a : {arguments[0]->least, arguments[0]->most}) {
    for (const double b : {arguments[1]->least, arguments[1]->most}) {
      const double corner = apply(function, a, b), known = std::isnan(corner) ? 0 : corner;
      range = {std::min(range.least, known), std::max(range.most, known)};
    }
  }
  return range;
}

Whole range_of_either(Whole a, Whole b) {
  if (!a || !b) return std::nullopt;
  return WholeRange{std::min(a->least, b->least), std::max(a->most, b->most)};
}

Whole range_of_sum(Whole term, Int terms) {
  if (!term) return std::nullopt;
  return WholeRange{term->least * terms, term->most * terms};
}

}  // namespace systole::expand
