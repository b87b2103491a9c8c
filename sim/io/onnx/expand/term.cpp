#include "sim/io/onnx/expand/term.h"

#include <map>

#include "mapper/workload/error.h"
#include "mapper/workload/function.h"

namespace systole::expand {
namespace {

using onnx_import::kDouble;

constexpr Int kMaxNodes = Int{1} << 21;

std::optional<double> only_number(const Value& value) {
  if (value.size() != 1 || !value.has_numbers()) return std::nullopt;
  try {
    return value.numbers()[0];
  } catch (const InputError&) {
    return std::nullopt;  // it follows from many numbers, which stay unread
  }
}

Workload* workload_of(const Terms& terms) {
  const auto found = std::ranges::find_if_not(terms, &Term::is_constant);
  return found != terms.end() ? found->workload() : nullptr;
}

std::vector<Value> values_of(const Terms& constants) {
  std::vector<Value> values;
  values.reserve(constants.size());
  for (const Term& each : constants) values.push_back(each.value());
  return values;
}

// It is named after the constant that keeps it from having numbers, or else after the first.
Term folded(Value value, const Terms& operands, Whole whole) {
  std::string name;
  for (const Term& each : operands) {
    if (name.empty() && each.value().has_numbers() == value.has_numbers()) name = each.name();
  }
  return {std::move(value), name, whole};
}

// The argument that the function passes on unchanged, if it does so.
const Term* passed_on(Function function, const Terms& arguments) {
  using enum Function;
  static const std::map<Function, double> kNeutral{
      {add, 0},    {subtract, 0},        {multiply, 1},
      {divide, 1}, {maximum, -HUGE_VAL}, {minimum, HUGE_VAL}};
  const Term& first = arguments[0];
  if (function == select && first.only()) return &arguments[first.only() != 0 ? 1 : 2];
  if ((function == round || function == floor) && first.whole()) return &first;
  const auto neutral = kNeutral.find(function);
  if (neutral == kNeutral.end()) return nullptr;
  if (arguments[1].only() == neutral->second) return &first;
  const bool commutes = function != subtract && function != divide;
  return commutes && first.only() == neutral->second ? &arguments[1] : nullptr;
}

// Whether the view has all `size` elements, in their order.
bool is_everything(const View& view, Int size) {
  const Dims dense = strides_of(view.extents);
  for (std::size_t axis = 0; axis < dense.size(); ++axis) {
    if (view.extents[axis] != 1 && view.strides[axis] != dense[axis]) return false;
  }
  return view.offset == 0 && view.size() == size;
}

}  // namespace

Term::Term(double number) : Term({}, Numbers{number}) {}

Term::Term(Dims shape, Numbers numbers)
    : Term(Value(std::move(shape), kDouble, numbers), "", range_of(numbers)) {}

Term::Term(const Value& constant, std::string name)
    : Term(constant, std::move(name), range_of(constant.type())) {}

Term::Term(Value constant, std::string name, Whole whole)
    : value_(std::move(constant)),
      constant_(std::make_shared<Constant>(Constant{std::move(name), whole, only_number(value_)})) {
  if (constant_->only) constant_->whole = range_of(Numbers{*constant_->only});
}

Term::Term(Workload& workload, NodeId node, Dims shape)
    : value_(std::move(shape), std::nullopt), workload_(&workload), node_(node) {}

Whole Term::whole() const { return constant_ ? constant_->whole : workload_->graph[node_].whole; }

Term Term::reshaped(Dims shape) const {
  Term result = *this;
  result.value_ = value_.reshaped(std::move(shape));
  return result;
}

NodeId Term::node_in(Workload& workload) const {
  if (!constant_) return node_;
  if (!constant_->node) {
    constant_->node = workload.graph.add({.kind = node::Constant{source_of(value_), only(), name()},
                                          .size = size(),
                                          .whole = whole()});
  }
  return *constant_->node;
}

NumberSource source_of(const Value& value) {
  if (!value.has_numbers()) return {};
  return [value] {
    Numbers numbers(value.size());
    value.open()(0, numbers);
    return numbers;
  };
}

Term add_node(Workload& workload, Node node, const Terms& arguments, const Dims& shape) {
  Graph& graph = workload.graph;
  node.size = checked_count(shape);
  if (node.size == 0) return {shape, Numbers()};
  if (std::ssize(graph.nodes) >= kMaxNodes) {
    throw InputError("the graph grows past the limit of {} parts", kMaxNodes);
  }
  for (const Term& argument : arguments) node.arguments.push_back(argument.node_in(workload));
  node.owner = std::ssize(graph.operators);
  return {workload, graph.add(std::move(node)), shape};
}

Term pointwise(Function function, const Terms& arguments) {
  Dims shape;
  std::vector<Whole> ranges;
  for (const Term& argument : arguments) {
    shape = onnx_import::broadcast(shape, argument.shape());
    ranges.push_back(argument.whole());
  }
  if (checked_count(shape) == 0) return {shape, Numbers()};
  if (const Term* same = passed_on(function, arguments)) return expanded(*same, shape);
  const Whole whole = range_of(function, ranges);
  Workload* workload = workload_of(arguments);
  if (workload == nullptr) {
    const auto each = [function](double a, double b, double c) { return apply(function, a, b, c); };
    return folded(onnx_import::elementwise(values_of(arguments), kDouble, each), arguments, whole);
  }
  Terms alike;
  for (const Term& argument : arguments) {
    alike.push_back(argument.size() == 1 ? argument
                                         : expanded(argument.placed_in(*workload), shape));
  }
  return add_node(*workload, {.kind = node::Pointwise{function}, .whole = whole}, alike, shape);
}

Term reduce_runs(Function function, const Term& x, const Dims& shape) {
  const Int size = checked_count(shape);
  if (x.size() == 0) return expanded(function == Function::add ? 0 : -HUGE_VAL, shape);
  const Int run = x.size() / size;
  if (run == 1) return x.reshaped(shape);
  const Whole whole = function == Function::add ? range_of_sum(x.whole(), run) : x.whole();
  if (!x.is_constant()) {
    return add_node(*x.workload(), {.kind = node::Reduce{function}, .whole = whole}, {x}, shape);
  }
  const auto fold = [=](std::vector<Numbers>& in) {
    Numbers results(size);
    for (Int i = 0; const double number : in[0]) {
      results[i / run] = i % run == 0 ? number : apply(function, results[i / run], number);
      ++i;
    }
    return results;
  };
  return folded({shape, kDouble, {x.value()}, fold}, {x}, whole);
}

Term viewed(const Term& x, const View& view) {
  if (checked_count(view.extents) == 0) return {view.extents, Numbers()};
  if (is_everything(view, x.size())) return x.reshaped(view.extents);
  if (x.is_constant()) {
    return folded(x.value().strided(view.extents, view.strides, view.offset), {x}, x.whole());
  }
  return add_node(*x.workload(), {.kind = node::Rearrange{view}, .whole = x.whole()}, {x},
                  view.extents);
}

Term assembled(const Dims& shape, const Terms& parts, const std::vector<View>& places) {
  const Int size = checked_count(shape);
  if (size == 0) return {shape, Numbers()};
  Terms present;
  node::Assemble kind;
  Whole whole;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (places[i].size() == 0) continue;
    if (parts[i].size() == size && is_everything(places[i], size)) return parts[i].reshaped(shape);
    whole = present.empty() ? parts[i].whole() : range_of_either(whole, parts[i].whole());
    present.push_back(parts[i]);
    kind.places.push_back(places[i]);
  }
  if (Workload* workload = workload_of(present)) {
    return add_node(*workload, {.kind = kind, .whole = whole}, present, shape);
  }
  const auto fold = [=](std::vector<Numbers>& in) {
    Numbers all(size);
    for (std::size_t i = 0; const View& place : kind.places) {
      Numbers& part = in[i++];
      part.resize(place.size(), double{part[0]});
      place.scatter(part, all);
    }
    return all;
  };
  return folded({shape, kDouble, values_of(present), fold}, present, whole);
}

Term expanded(const Term& x, const Dims& shape) {
  View view{onnx_import::broadcast(x.shape(), shape), strides_of(x.shape())};
  for (Int axis = 0; axis < x.rank(); ++axis) {
    if (x.shape()[axis] == 1) view.strides[axis] = 0;
  }
  view.strides.insert(view.strides.begin(), view.extents.size() - x.rank(), 0);
  return viewed(x, view);
}

}  // namespace systole::expand
