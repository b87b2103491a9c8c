#pragma once

#include "mapper/workload/layer.h"
#include "sim/io/onnx/expand/whole_range.h"
#include "sim/io/onnx/value.h"

namespace systole::expand {

using onnx_import::Value;

// A shaped tensor in a formula: a node of a workload's graph, or a constant that has none yet.
// Computing with terms adds nodes, which belong to the workload's next Operator. What depends only
// on constants is a constant again, and its numbers are worked out when they are read.
class Term {
 public:
  Term(double number);
  Term(Dims shape, Numbers numbers);
  explicit Term(const Value& constant, std::string name = {});
  Term(Value constant, std::string name, Whole whole);
  Term(Workload& workload, NodeId node, Dims shape);

  const Dims& shape() const { return value_.shape(); }
  Int rank() const { return value_.rank(); }
  Int size() const { return value_.size(); }
  Whole whole() const;

  Workload* workload() const { return workload_; }  // null for a constant
  bool is_constant() const { return workload_ == nullptr; }
  // These three are a constant's.
  const Value& value() const { return value_; }
  std::string name() const { return constant_ ? constant_->name : ""; }
  std::optional<double> only() const { return constant_ ? constant_->only : std::nullopt; }

  Term reshaped(Dims shape) const;
  // A constant gets a node, which its copies and reshapings share.
  NodeId node_in(Workload& workload) const;
  Term placed_in(Workload& workload) const { return {workload, node_in(workload), shape()}; }

 private:
  struct Constant {
    std::string name;
    Whole whole;
    std::optional<double> only{};
    std::optional<NodeId> node{};
  };

  Value value_;
  Workload* workload_ = nullptr;
  NodeId node_ = 0;
  std::shared_ptr<Constant> constant_;
};

using Terms = std::vector<Term>;

NumberSource source_of(const Value& value);  // empty if it has no numbers

// Gives the node its arguments, size and owner. A result without elements gets no node.
Term add_node(Workload& workload, Node node, const Terms& arguments, const Dims& shape);

// One function for each kind of node. They add none that would change nothing.
Term pointwise(Function function, const Terms& arguments);  // with NumPy's broadcasting
Term reduce_runs(Function function, const Term& x, const Dims& shape);
Term viewed(const Term& x, const View& view);
Term assembled(const Dims& shape, const Terms& parts, const std::vector<View>& places);

Term expanded(const Term& x, const Dims& shape);  // broadcast with that shape

inline Term operator+(const Term& a, const Term& b) { return pointwise(Function::add, {a, b}); }
inline Term operator-(const Term& a, const Term& b) {
  return pointwise(Function::subtract, {a, b});
}
inline Term operator*(const Term& a, const Term& b) {
  return pointwise(Function::multiply, {a, b});
}
inline Term operator/(const Term& a, const Term& b) { return pointwise(Function::divide, {a, b}); }
inline Term operator-(const Term& x) { return x * -1; }
inline Term maximum(const Term& a, const Term& b) { return pointwise(Function::maximum, {a, b}); }
inline Term minimum(const Term& a, const Term& b) { return pointwise(Function::minimum, {a, b}); }
inline Term less(const Term& a, const Term& b) { return pointwise(Function::less, {a, b}); }
inline Term equal(const Term& a, const Term& b) { return pointwise(Function::equal, {a, b}); }
inline Term select(const Term& choice, const Term& a, const Term& b) {
  return pointwise(Function::select, {choice, a, b});
}
inline Term round(const Term& x) { return pointwise(Function::round, {x}); }
inline Term floor(const Term& x) { return pointwise(Function::floor, {x}); }
inline Term exp(const Term& x) { return pointwise(Function::exp, {x}); }
inline Term log(const Term& x) { return pointwise(Function::log, {x}); }
inline Term sqrt(const Term& x) { return pointwise(Function::sqrt, {x}); }
inline Term sin(const Term& x) { return pointwise(Function::sin, {x}); }
inline Term cos(const Term& x) { return pointwise(Function::cos, {x}); }
inline Term tanh(const Term& x) { return pointwise(Function::tanh, {x}); }
inline Term erf(const Term& x) { return pointwise(Function::erf, {x}); }

}  // namespace systole::expand
