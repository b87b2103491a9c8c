#include "mapper/lower/vector/lane_code.h"

#include <cmath>

namespace systole {

using Value = LaneCode::Value;

Value LaneCode::add(const Step& step) {
  steps_.push_back(step);
  return {static_cast<int>(steps_.size()) - 1};
}

bool LaneCode::is(Value value, float literal) const {
  return is_constant(value) && (*this)[value].literal && number(value) == literal;
}

bool LaneCode::is_product(Value value) const {
  const Step& step = (*this)[value];
  return step.kind == Step::Kind::operation && step.op == Op::multiply_add && is(step.inputs[2], 0);
}

bool LaneCode::is_nonnegative(Value value) const {
  return is_constant(value) ? number(value) >= 0 : (*this)[value].nonnegative && !value.negated;
}

Value LaneCode::nonnegative(Value value) {
  steps_[value.id].nonnegative |= !value.negated;
  return value;
}

Value LaneCode::constant(double number) { return add({.number = static_cast<float>(number)}); }

Value LaneCode::scale(double number) {
  return add({.number = static_cast<float>(number), .literal = false});
}

Value LaneCode::read(int stream, Section section, Value addend) {
  return add({.kind = Step::Kind::read, .section = section, .inputs = {addend}, .index = stream});
}

Value LaneCode::operation(Op op, Value a, Value b, Value c, int bit) {
  if (op == Op::select && is_constant(a)) return number(a) != 0 ? b : c;
  if (op == Op::multiply_add && is_constant(a) && is_constant(b) && is_constant(c)) {
    return add({.number = std::fma(number(a), number(b), number(c)),
                .literal = (*this)[a].literal && (*this)[b].literal && (*this)[c].literal});
  }
  if (op == Op::less && is(b, 0) && is_product(a) && !a.negated) {
    const auto [varying, factor, zero] = (*this)[a].inputs;
    if (is_constant(factor) && number(factor) > 0) a = varying;
  }
  const Section section = std::max({(*this)[a].section, (*this)[b].section, (*this)[c].section});
  Step step{Step::Kind::operation, section, op, {a, b, c}, bit};
  if (op == Op::multiply_add) {
    step.nonnegative = (a == b || (is_nonnegative(a) && is_nonnegative(b))) && is_nonnegative(c);
  }
  return add(step);
}

Value LaneCode::multiply(Value a, Value b) {
  if (is_fixed(a) && !is_constant(b) && (is_constant(a) || !is_fixed(b))) std::swap(a, b);
  if (is(b, 1) || is(b, -1)) return is(b, 1) ? a : -a;
  if (is_fixed(b) && is_product(a)) {
    const Value varying = (*this)[a].inputs[0], factor = (*this)[a].inputs[1];
    const auto overflows = [&] {
      return is_constant(b) && is_constant(factor) && (*this)[b].literal &&
             (*this)[factor].literal && !std::isnormal(number(b) * number(factor));
    };
    if (!is_fixed(varying) && is_fixed(factor) && !overflows()) {
      return multiply(a.negated ? -varying : varying, multiply(factor, b));
    }
  }
  return multiply_add(a, b, -constant(0));
}

Value LaneCode::add(Value a, Value b) {
  const auto merges = [&](Value product, Value other) {
    return is_product(product) && (*this)[product].section >= (*this)[other].section;
  };
  if (merges(b, a) && (!merges(a, b) || b.id > a.id)) std::swap(a, b);
  if (!merges(a, b)) return multiply_add(a, constant(1), b);
  const auto [x, y, zero] = (*this)[a].inputs;
  return multiply_add(a.negated ? -x : x, y, b);
}

Value LaneCode::combine(Op op, Value a, Value b) {
  return op == Op::maximum ? operation(op, a, b) : add(a, b);
}

Value LaneCode::total(Op op, Value each, int lane_bits) {
  if (is_product(each) && !each.negated) {
    const auto [varying, factor, zero] = (*this)[each].inputs;
    if (is_constant(factor) && number(factor) > 0) {
      return multiply(total(op, varying, lane_bits), factor);
    }
  }
  const bool positive = is_nonnegative(each);
  if (each.negated || (*this)[each].section != Section::body) {
    each = add({Step::Kind::operation, Section::body, Op::maximum, {each, each, constant(0)}});
  }
  Value all = add({Step::Kind::total, Section::closing, op, {each}});
  for (int bit = 0; bit < lane_bits; ++bit) {
    all = combine(op, all, operation(Op::swap, all, constant(0), constant(0), bit));
  }
  return positive ? nonnegative(all) : all;
}

bool LaneCode::absorbs(Value value) const {
  if (is_fixed(value)) return true;
  const Step& step = (*this)[value];
  const auto [a, b, c] = step.inputs;
  if (step.kind != Step::Kind::operation) return false;
  if (step.op == Op::multiply_add) return is_fixed(b) && absorbs(c);
  if (step.op == Op::select) return absorbs(b) && absorbs(c);
  return (step.op == Op::maximum || step.op == Op::minimum) && absorbs(a) && absorbs(b);
}

Value LaneCode::spread(Value value, Value factor) {
  if (is(value, 0)) return value;
  if (is_fixed(value) || !absorbs(value)) return multiply(value, factor);
  const Op op = (*this)[value].op;
  const auto [a, b, c] = (*this)[value].inputs;
  const Value second = spread(b, factor);
  const Value result = op == Op::multiply_add || op == Op::select
                           ? operation(op, a, second, spread(c, factor))
                           : operation(op, spread(a, factor), second);
  return value.negated ? -result : result;
}

}  // namespace systole
