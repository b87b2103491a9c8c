#include "sim/run/rows.h"

#include <fmt/core.h>

#include <map>

#include "mapper/rewrite/facts.h"
#include "sim/run/generate.h"

namespace systole {
namespace {

// The node that a vector pass is best known by: its reduction, or else its first that does more
// than scale or limit.
NodeId telling_node(const Graph& graph, const Pass& pass) {
  const auto rank = [&](NodeId id) {
    const Node& node = graph[id];
    const auto* pointwise = node.as<node::Pointwise>();
    if (!pointwise) return node.as<node::Reduce>() ? 0 : 3;
    const auto is_number = [&](NodeId each) { return only_number(graph[each]).has_value(); };
    return pointwise->function > Function::floor || std::ranges::none_of(node.arguments, is_number)
               ? 1
               : 2;
  };
  const bool own = pass.nodes.empty() || graph[pass.root].as<node::Assemble>();
  return own ? pass.root : std::ranges::min(pass.nodes, {}, rank);
}

}  // namespace

Shape shape_of(const Operator* giver, const Shape& otherwise) {
  if (!giver || giver->output_shapes.empty() || giver->output_shapes[0].size() > Shape::capacity())
    return otherwise;
  return {giver->output_shapes[0].begin(), giver->output_shapes[0].end()};
}

std::optional<std::string> output_name(const Pass& pass, const Layer& layer,
                                       std::span<const Operator* const> givers, bool is_model) {
  const Operator* giver = givers[pass.root];
  if (pass.results[0].node != pass.root || pass.results[0].from || (!giver && !pass.layer()))
    return std::nullopt;
  return giver && !is_model ? giver->name : layer.name;
}

std::vector<const Operator*> operators_by_output(const Graph& graph) {
  std::vector<const Operator*> givers(graph.nodes.size());
  for (const Operator& each : graph.operators) {
    if (!each.outputs.empty() && !givers[each.outputs[0]]) givers[each.outputs[0]] = &each;
  }
  return givers;
}

std::vector<LayerResult> rows_of(const std::shared_ptr<const Plan>& plan,
                                 const Hardware& hardware) {
  const Graph& graph = plan->workload.graph;
  const std::vector<const Operator*> givers = operators_by_output(graph);
  std::vector<LayerResult> rows(plan->passes.size());
  std::vector<Int> owners(rows.size());
  // A copy that is no node's own work is named for what follows it, or else for what made it.
  for (Int index = std::ssize(rows) - 1; index >= 0; --index) {
    const Pass& pass = plan->passes[index];
    const bool copies = pass.nodes.empty() && !graph[pass.root].as<node::Assemble>() &&
                        !graph[pass.root].as<node::Rearrange>();
    owners[index] = graph[pass.layer() ? pass.layer()->product : telling_node(graph, pass)].owner;
    if ((copies || owners[index] < 0) && index + 1 < std::ssize(rows))
      owners[index] = owners[index + 1];
  }

  std::map<std::string, Int> left, numbers;
  std::set<std::string> taken;
  const auto owner = [&](Int index) {
    return owners[index] < 0
               ? std::pair<std::string, std::string>("copy", "copy")
               : std::pair(graph.operators[owners[index]].name, graph.operators[owners[index]].op);
  };
  for (const Layer& layer : plan->workload.layers) taken.insert(layer.name);
  for (Int index = 0; index < std::ssize(rows); ++index)
    left[owner(index).first] += !plan->passes[index].layer();

  for (Int index = 0; index < std::ssize(rows); ++index) {
    const Pass& pass = plan->passes[index];
    LayerResult& row = rows[index];
    row.pass = {plan, &pass};
    row.number = index;
    row.finish = pass.finish();
    if (const LayerPass* layer = pass.layer()) {
      row.layer = plan->layer_of(layer->product);
      if (layer->arithmetic == LayerPass::Arithmetic::listed && !layer->epilogue) {
        row.finish = nominal_finish(row.layer, hardware, layer->input.has_value());
      }
    } else {
      const auto [base, op] = owner(index);
      std::string name = --left[base] == 0 ? base : "";
      while (name.empty() || !taken.insert(name).second)
        name = fmt::format("{}/{}", base, ++numbers[base]);
      const Int size = pass.results.size() == 1 && pass.nodes.empty()
                           ? pass.results[0].to.view.size()
                           : graph[pass.root].size;
      row.layer = vector_layer(
          name, op, shape_of(size == graph[pass.root].size ? givers[pass.root] : nullptr, {size}));
    }
    std::set<Int> others;
    for (const NodeId id : pass.nodes) others.insert(graph[id].owner);
    for (const Int other : others) {
      if (other >= 0 && graph.operators[other].name != row.layer.name &&
          (pass.layer() || other != owners[index])) {
        row.fused.push_back(graph.operators[other].name);
      }
    }
  }
  return rows;
}

}  // namespace systole
