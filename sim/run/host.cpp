#include "sim/run/host.h"

#include <fmt/core.h>

#include <cmath>
#include <map>

#include "sim/golden/evaluate.h"
#include "sim/run/generate.h"

namespace systole {
namespace {

const NumberSource* given_numbers(const Node& node) {
  const auto* input = node.as<node::Input>();
  const auto* constant = node.as<node::Constant>();
  const NumberSource* source = input ? &input->numbers : constant ? &constant->numbers : nullptr;
  return source && *source ? source : nullptr;
}

bool is_source(const Node& node) { return node.arguments.empty() || node.as<node::Unknown>(); }

}  // namespace

HostNumbers::HostNumbers(const Workload& workload, std::uint64_t seed, double step)
    : workload_(workload), seed_(seed), step_(step), terms_(workload.graph.nodes.size()) {
  const Graph& graph = workload.graph;
  for (const Node& node : graph.nodes) {
    const auto* constant = node.as<node::Constant>();
    std::optional<NodeId> first;
    if (is_source(node) && !given_numbers(node) && !(constant && constant->only))
      first = std::ssize(generated_);
    for (const NodeId argument : node.arguments) first = first ? first : generated_[argument];
    generated_.push_back(first);
  }
  for (NodeId id = std::ssize(graph.nodes) - 1; id >= 0; --id) {
    const Node& node = graph[id];
    if (const auto* product = node.as<node::Product>(); product && node.arguments.size() > 1) {
      terms_[node.arguments[1]] = workload.layers[product->layer].conv.longest_sum();
    } else if (!product && !node.arguments.empty()) {
      terms_[node.arguments[0]] = std::max(terms_[node.arguments[0]], terms_[id]);
    }
  }
}

// Weights keep a layer's outputs as large as its inputs. Other constants are positive, as a
// variance must be.
Numbers HostNumbers::of_source(NodeId id) const {
  const Node& node = workload_.graph[id];
  const auto* constant = node.as<node::Constant>();
  if (const NumberSource* given = given_numbers(node)) return (*given)();
  if (constant && constant->only) return Numbers(node.size, *constant->only);
  const std::uint64_t seed = seed_ + (static_cast<std::uint64_t>(id) << 32);
  if (node.whole) {
    const bool is_narrow = node.whole->most - node.whole->least <= 0xFF;
    return random_numbers(node.size, seed, is_narrow ? node.whole->least : 0,
                          is_narrow ? node.whole->most : 1, 1);
  }
  if (constant && terms_[id] == 0) return random_numbers(node.size, seed, 0.5, 1);
  const double peak = constant ? std::sqrt(3.0 / terms_[id]) : 1;
  return random_numbers(node.size, seed, -std::max(peak, 32 * step_), std::max(peak, 32 * step_),
                        step_);
}

Numbers HostNumbers::operator()(NodeId id) const {
  const Graph& graph = workload_.graph;
  std::map<NodeId, Numbers, std::greater<>> needed{{id, {}}};
  for (const auto& entry : needed) {
    if (is_source(graph[entry.first])) continue;
    for (const NodeId argument : graph[entry.first].arguments) needed.try_emplace(argument);
  }
  for (auto entry = needed.rbegin(); entry != needed.rend(); ++entry) {
    const Node& node = graph[entry->first];
    std::vector<const Numbers*> arguments;
    for (const NodeId argument : node.arguments)
      arguments.push_back(is_source(node) ? nullptr : &needed.at(argument));
    entry->second =
        is_source(node) ? of_source(entry->first) : evaluate(workload_, node, arguments);
  }
  return std::move(needed.at(id));
}

std::string HostNumbers::why_generated(NodeId id) const {
  const Node& node = workload_.graph[id];
  if (const auto* input = node.as<node::Input>())
    return fmt::format("the input '{}' was not given", input->name);
  if (const auto* constant = node.as<node::Constant>())
    return fmt::format("the file lacks the values of '{}'", constant->name);
  if (node.owner < 0) return "a node before it is unmodelled";
  const Operator& owner = workload_.graph.operators[node.owner];
  return fmt::format("the node '{}' ({}) is unmodelled", owner.name, owner.op);
}

}  // namespace systole
