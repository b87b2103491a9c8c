#include "mapper/plan/roles.h"

#include <cmath>

#include "mapper/rewrite/facts.h"
#include "mapper/workload/view_algebra.h"

namespace systole {
namespace {

constexpr Int kMostNodes = 48;      // in one expression; about as many as a kernel holds
constexpr Int kSmallTensor = 4096;  // elements, which cost little even as fp32

// From the outputs back: a node is stored if two expressions read it, or one does several times
// over.
void store_shared(const Graph& graph, std::vector<Role>& roles) {
  constexpr Int kUnread = -1;
  std::vector<Int> readers(roles.size(), kUnread), sizes;  // of expressions
  const auto new_expression = [&] {
    sizes.push_back(0);
    return std::ssize(sizes) - 1;
  };
  for (NodeId id = std::ssize(roles) - 1; id >= 0; --id) {
    const Node& node = graph[id];
    Role& role = roles[id];
    if (!role.needed || role.offline) continue;
    const bool is_source = node.as<node::Input>() || node.as<node::Unknown>();
    role.stored =
        role.stored || is_source || node.as<node::Assemble>() || ++sizes[readers[id]] > kMostNodes;
    const Int own = role.stored ? new_expression() : readers[id];
    for (std::size_t i = 0; i < node.arguments.size(); ++i) {
      const NodeId argument = node.arguments[i];
      const auto* parts = node.as<node::Assemble>();
      const Int expression = parts || node.as<node::Reduce>() ? new_expression() : own;
      const bool repeats = (parts ? parts->places[i].size() : node.size) > graph[argument].size;
      Role& read = roles[argument];
      read.needed = read.is_read = true;
      read.stored |= is_source || repeats || node.as<node::Product>() ||
                     (readers[argument] != kUnread && readers[argument] != expression);
      read.feeds_layer |=
          node.as<node::Product>() || (role.feeds_layer && node.as<node::Rearrange>());
      readers[argument] = expression;
    }
  }
}

// From the inputs on: an expression keeps its latest anchor, and stores what comes of any other.
void find_anchors(const Graph& graph, std::vector<Role>& roles) {
  const auto open_anchor = [&](NodeId id) {
    return roles[id].stored ? std::nullopt : roles[id].anchor;
  };
  for (NodeId id = 0; id < std::ssize(roles); ++id) {
    const Node& node = graph[id];
    if (!roles[id].needed || roles[id].offline) continue;
    const auto* moved = node.as<node::Rearrange>();
    std::optional<NodeId> anchor;
    if (node.as<node::Product>() || node.as<node::Reduce>()) {
      anchor = id;
    } else if (!moved ? node.as<node::Pointwise>() != nullptr
                      : open_anchor(node.arguments[0]) &&
                            node.size == graph[node.arguments[0]].size && inverse(moved->view)) {
      for (const NodeId argument : node.arguments) anchor = std::max(anchor, open_anchor(argument));
    }
    roles[id].anchor = anchor;
    for (const NodeId argument : node.arguments) {
      if (!open_anchor(argument) || open_anchor(argument) == anchor) continue;
      const auto quantised = as_dequantised(graph, argument);
      roles[quantised ? quantised->numbers : argument].stored = true;
    }
  }
}

// A tensor has the array's format if a layer reads it, or if it is an operator's large result. What
// is small, lies inside an operator or was left as floats by a quantised model is fp32.
void choose_codings(const Workload& workload, Format format, double unit,
                    std::vector<Role>& roles) {
  const Graph& graph = workload.graph;
  const std::vector<bool> pooled = pooled_nodes(graph);
  std::vector<bool> named(roles.size()), narrow(roles.size());
  for (const Operator& each : graph.operators) {
    for (const NodeId id : each.outputs) named[id] = true;
  }
  const bool quantised = graph.is_model && std::ranges::any_of(graph.nodes, [&](const Node& node) {
                           return node.as<node::Product>() && graph[node.arguments[0]].whole &&
                                  graph[node.arguments[1]].whole;
                         });
  for (NodeId id = 0; id < std::ssize(roles); ++id) {
    const Node& node = graph[id];
    Role& role = roles[id];
    const bool from_layer = role.anchor && graph[*role.anchor].as<node::Product>();
    if (node.as<node::Rearrange>() || node.as<node::Assemble>()) {
      narrow[id] = std::ranges::all_of(node.arguments, [&](NodeId part) {
        if (!roles[part].offline) return bool{narrow[part]};
        return pooled[id] || !is_integer(format) ||
               std::isfinite(only_number(graph[part]).value_or(0));
      });
    } else if (!graph.is_model) {
      narrow[id] = named[id] || node.arguments.empty() || node.as<node::Product>();
    } else {
      narrow[id] = !quantised && (named[id] || node.arguments.empty()) &&
                   (from_layer || node.size > kSmallTensor);
    }
    narrow[id] = (narrow[id] || role.feeds_layer) && !node.wide;
    if (node.whole && (graph.is_model || !node.as<node::Product>())) {
      const Format wide = node.as<node::Product>() ? sum_format(format) : Format::fp32;
      role.coding = exact_coding(*node.whole, format).value_or(Coding{wide});
    } else if (narrow[id]) {
      role.coding = narrow_coding(graph, format, unit);
    }
  }
}

}  // namespace

std::vector<Role> roles_of(const Workload& workload, const Hardware& hardware,
                           const std::set<NodeId>& cuts, double unit) {
  const Graph& graph = workload.graph;
  std::vector<Role> roles;
  for (const bool offline : offline_nodes(graph)) roles.push_back({offline});
  for (const NodeId id : cuts) roles[id].stored = true;
  for (const GraphOutput& output : graph.outputs) {
    if (output.node) roles[*output.node].needed = roles[*output.node].stored = true;
  }
  // A stored anchor's readers may have to part, but that leaves no expression with two anchors.
  for (int round = 0; round < 2; ++round) {
    store_shared(graph, roles);
    find_anchors(graph, roles);
  }
  choose_codings(workload, hardware.array.format, unit, roles);
  return roles;
}

Coding narrow_coding(const Graph& graph, Format format, double unit) {
  return {format, is_integer(format) && (graph.is_model || unit != 1), unit};
}

double unit_of(const Workload& workload, Format format) {
  const auto is_given = [](const Node& node) {
    const auto* input = node.as<node::Input>();
    const auto* constant = node.as<node::Constant>();
    return (input && input->numbers) ||
           (constant && constant->numbers && !constant->name.empty() && !constant->only);
  };
  const auto computes = [](const Node& node) {
    return node.as<node::Reduce>() || node.as<node::Pointwise>() ||
           (node.as<node::Product>() && node.arguments.size() > 1);
  };
  const Graph& graph = workload.graph;
  if (graph.is_model || !is_integer(format) || std::ranges::none_of(graph.nodes, computes) ||
      std::ranges::any_of(graph.nodes, is_given) ||
      std::ranges::any_of(workload.layers, [](const Layer& each) {
        return each.input || each.weight || each.bias;
      })) {
    return 1;
  }
  return format == Format::int8 ? 0x1p-5 : 0x1p-10;
}

}  // namespace systole
