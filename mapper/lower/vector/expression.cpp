#include "mapper/lower/vector/expression.h"

#include <cmath>

namespace systole {

Clamped clamped_result(const Expression& expression) {
  using Kind = Expression::Term::Kind;
  const bool rounds = is_integer(expression.result.format) && !expression.result.scaled;
  Clamped result{static_cast<int>(expression.terms.size()) - 1};
  for (auto& [index, least, most] = result;;) {
    const Expression::Term& term = expression.terms[index];
    if (term.kind != Kind::apply) return result;
    if (term.function == Function::round && rounds && least == std::floor(least) &&
        most == std::floor(most)) {
      index = term.arguments[0];
      continue;
    }
    if (term.function != Function::maximum && term.function != Function::minimum) return result;
    const int side = expression.terms[term.arguments[0]].kind == Kind::constant ? 0 : 1;
    const Expression::Term& limit = expression.terms[term.arguments[side]];
    if (limit.kind != Kind::constant || std::isnan(limit.number())) return result;
    (term.function == Function::maximum ? least : most) = std::clamp(limit.number(), least, most);
    index = term.arguments[1 - side];
  }
}

}  // namespace systole
