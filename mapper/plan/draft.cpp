#include "mapper/plan/draft.h"

#include "mapper/rewrite/facts.h"
#include "mapper/workload/view_algebra.h"

namespace systole {

Int Planning::add_coding(const Coding& coding, NodeId node) {
  plan.codings.push_back({coding, node, coding.format == Format::int8});
  return std::ssize(plan.codings) - 1;
}

Int Planning::add_buffer(Int elements, Int coding) {
  plan.buffers.push_back({elements, coding});
  return std::ssize(plan.buffers) - 1;
}

Window Planning::window(Int buffer, Range elements) const {
  return {buffer, {elements.begin / period * period, elements.end}};
}

Int Planning::add_constant(NodeId node, const View& from, const Coding& coding) {
  const Int buffer = add_buffer(from.size(), add_coding(coding, node));
  plan.buffers[buffer].fills = {{node, from, identity(from.size())}};
  return buffer;
}

bool ExpressionDraft::build(NodeId top) {
  const int last = term(top, identity(planning_.graph()[top].size), false);
  // The result must be the last term, and a view of an earlier one is not.
  if (last + 1 != std::ssize(expression.terms)) expression.apply(Function::maximum, last, last);
  std::ranges::sort(nodes);
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  return !failed_;
}

int ExpressionDraft::fail() {
  failed_ = true;
  return expression.constant(0);
}

int ExpressionDraft::leaf(const Leaf& leaf) {
  const auto same = std::ranges::find_if(leaves, [&](const Leaf& other) {
    return other.place == leaf.place && other.constant == leaf.constant &&
           other.reduced == leaf.reduced;
  });
  if (same != leaves.end()) return leaf_terms_[same - leaves.begin()];
  leaves.push_back(leaf);
  expression.leaves.push_back(
      {leaf.constant ? Coding{} : planning_.plan.coding_of(leaf.place.buffer)});
  const int index = static_cast<int>(leaves.size()) - 1;
  return leaf_terms_.emplace_back(
      expression.add({.kind = Expression::Term::Kind::leaf, .leaf = index}));
}

int ExpressionDraft::term(NodeId id, const View& at, bool reduced) {
  const Node& node = planning_.graph()[id];
  if (const std::optional<double> number = only_number(node)) return expression.constant(*number);
  if (planning_.roles[id].offline) {
    const auto* moved = node.as<node::Rearrange>();
    const std::optional<View> inside = moved ? compose(moved->view, at) : std::nullopt;
    return inside ? term(node.arguments[0], *inside, reduced) : leaf({{0, at}, id, reduced});
  }
  if (const std::optional<Place>& place = planning_.found[id]) {
    const std::optional<View> view = compose(place->view, at);
    return view ? leaf({{place->buffer, *view}, {}, reduced}) : fail();
  }
  for (const Known& each : known_) {
    if (each.id == id && each.at == at && each.reduced == reduced) return each.term;
  }
  nodes.push_back(id);
  if (nodes.size() > 2 * kLongestKernel) return fail();
  const int result = computed(id, at, reduced);
  known_.push_back({id, at, reduced, result});
  return result;
}

int ExpressionDraft::computed(NodeId id, const View& at, bool reduced) {
  const Graph& graph = planning_.graph();
  const Node& node = graph[id];
  if (const auto* moved = node.as<node::Rearrange>()) {
    const std::optional<View> inside = compose(moved->view, at);
    return inside ? term(node.arguments[0], *inside, reduced) : fail();
  }
  if (const auto* each = node.as<node::Pointwise>()) {
    std::array<int, 3> terms{};
    for (std::size_t i = 0; i < node.arguments.size(); ++i) {
      const bool is_single = graph[node.arguments[i]].size < node.size;
      terms[i] = term(node.arguments[i], is_single ? View{{at.size()}, {0}} : at, reduced);
    }
    return expression.apply(each->function, terms[0], terms[1], terms[2]);
  }
  if (to_product || run > 1) return fail();  // an anchor, by a second way
  if (node.as<node::Product>()) {
    to_product = at;
    return sum;
  }
  const Int count = run = graph[node.arguments[0]].size / node.size;
  View inside = at;
  for (Int& stride : inside.strides) stride *= count;
  inside.offset *= count;
  inside.extents.push_back(count);
  inside.strides.push_back(1);
  const int each = term(node.arguments[0], simplified(inside), count > 1);
  if (count == 1) return each;
  return expression.add(
      {Expression::Term::Kind::reduce, node.as<node::Reduce>()->function, {each}});
}

}  // namespace systole
