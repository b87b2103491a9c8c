#pragma once

#include "mapper/isa/vector.h"
#include "mapper/lower/vector/expression.h"

namespace systole {

// What a lane computes, before it has instructions and registers. Each value is made once, in the
// earliest section that has its inputs. Products and sums are merged as they are built.
class LaneCode {
 public:
  using Op = Instruction::Op;

  struct Value {
    int id = -1;
    bool negated = false;

    Value operator-() const { return {id, !negated}; }
    bool operator==(const Value&) const = default;
  };
  struct Step {
    enum class Kind {
      constant,
      operation,
      read,   // with inputs[0] as the addend, if there is one
      total,  // of inputs[0] over the inner loops, by `op`
    };

    Kind kind = Kind::constant;
    Section section = Section::opening;
    Op op = Op::none;
    std::array<Value, 3> inputs{};
    int index = 0;  // a read's stream, or the bit of a swap
    float number = 0;
    bool literal = true;  // else a constant follows from a scale, and its number decides nothing
    bool nonnegative = false;
  };

  const std::vector<Step>& steps() const { return steps_; }
  const Step& operator[](Value value) const { return steps_[value.id]; }
  bool is_constant(Value value) const { return (*this)[value].kind == Step::Kind::constant; }
  float number(Value value) const { return (value.negated ? -1.0F : 1.0F) * (*this)[value].number; }
  bool is_nonnegative(Value value) const;

  Value constant(double number);
  Value scale(double number);  // a positive constant that is not literal
  Value read(int stream, Section section, Value addend);
  Value operation(Op op, Value a, Value b, Value c, int bit = 0);
  Value operation(Op op, Value a, Value b) { return operation(op, a, b, constant(0)); }
  Value operation(Op op, Value a) { return operation(op, a, constant(0)); }
  Value multiply_add(Value a, Value b, Value c) { return operation(Op::multiply_add, a, b, c); }
  Value multiply(Value a, Value b);
  Value add(Value a, Value b);
  Value nonnegative(Value value);  // says that it is

  // The sum (`multiply_add`) or the maximum over the inner loops, and over 2^`lane_bits` lanes.
  Value total(Op op, Value each, int lane_bits);
  Value combine(Op op, Value a, Value b);

  // As `multiply` by a positive constant, but also through sums and limits where that costs
  // nothing. The error then grows with the terms of a sum, not with its result.
  Value spread(Value value, Value factor);

 private:
  Value add(const Step& step);
  bool is(Value value, float literal) const;
  bool is_product(Value value) const;
  bool is_fixed(Value value) const { return (*this)[value].section == Section::opening; }
  bool absorbs(Value value) const;

  std::vector<Step> steps_;
};

}  // namespace systole
