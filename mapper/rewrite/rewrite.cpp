#include "mapper/rewrite/rewrite.h"

#include <map>
#include <utility>

#include "mapper/rewrite/layers.h"
#include "mapper/rewrite/quantised.h"
#include "mapper/workload/function.h"
#include "mapper/workload/view_algebra.h"

namespace systole {
namespace {

// Copies a graph node by node, and puts each in its better form.
class Rewriter {
 public:
  Rewriter(const Workload& workload, const RewriteOptions& options)
      : old_(workload.graph),
        options_(options),
        result_(workload),
        digits_(channel_digits(workload)),
        pooled_(pooled_nodes(old_)) {
    result_.graph.nodes.clear();
    for (NodeId id = 0; id < std::ssize(old_.nodes); ++id) {
      for (const NodeId argument : old_[id].arguments) note_reader(argument, id);
    }
    for (const GraphOutput& output : old_.outputs) {
      if (output.node) note_reader(*output.node, kSeveral);
    }
  }

  Workload run() && {
    keep_unread_work();
    for (NodeId id = 0; id < std::ssize(old_.nodes); ++id) {
      graph_.owner = old_[id].owner;
      new_.push_back(rewrite(id));
    }
    for (Operator& each : result_.graph.operators) {
      for (NodeId& id : each.inputs) id = new_[id];
      for (NodeId& id : each.outputs) id = new_[id];
    }
    for (GraphOutput& output : result_.graph.outputs) {
      if (output.node) output.node = new_[*output.node];
    }
    std::ranges::move(checks_, std::back_inserter(result_.graph.operators));
    return std::move(result_);
  }

 private:
  // A layer on its way along the chain of nodes that may go into it.
  struct Chain {
    LayerDraft draft;
    bool changed;
  };

  static constexpr NodeId kNone = -1, kSeveral = -2;
  static constexpr std::size_t kMostParts = 16;

  void note_reader(NodeId id, NodeId reader) {
    reader_[id] = reader_[id] == kNone ? reader : kSeveral;
  }

  void keep_unread_work() {
    std::vector<bool> needed(old_.nodes.size()), named(needed);
    for (const GraphOutput& output : old_.outputs) {
      if (output.node) needed[*output.node] = true;
    }
    for (const Operator& each : old_.operators) {
      for (const NodeId id : each.outputs) named[id] = !result_.unmodelled.empty();
    }
    for (NodeId id = std::ssize(old_.nodes) - 1; id >= 0; --id) {
      if (!needed[id] && (named[id] || old_[id].as<node::Product>()) && !offline_[id]) {
        result_.graph.outputs.push_back({"", id});
        note_reader(id, kSeveral);
        needed[id] = true;
      }
      for (const NodeId argument : old_[id].arguments)
        needed[argument] = needed[argument] || needed[id];
    }
  }

  NodeId rewrite(NodeId id) {
    Node node = old_[id];
    for (NodeId& argument : node.arguments) {
      argument = new_[argument];
      // Each reader scales quantised numbers for itself.
      if (as_dequantised(result_.graph, argument)) argument = graph_.add(graph_[argument]);
    }
    if (offline_[id]) return graph_.add(std::move(node));
    if (node.as<node::Product>()) return rewrite_layer(id, node);
    if (auto chain = chains_.extract(id)) return go_on(id, node, std::move(chain.mapped()));
    std::optional<NodeId> better = on_whole_numbers(graph_, node, pooled_[id]);
    if (!better) better = on_each_part(id, node);
    if (!better) better = by_reciprocal(id, node);
    if (!better) better = by_pixels_first(id, node);
    return better ? *better : graph_.add(std::move(node));
  }

  NodeId add_layer(LayerDraft draft, const Node& like) {
    result_.layers.push_back(std::move(draft.layer));
    return graph_.add({node::Product{result_.layers.size() - 1}, std::move(draft.arguments),
                       like.size, like.whole, like.wide});
  }

  NodeId rewrite_layer(NodeId id, const Node& node) {
    LayerDraft draft{result_.layers[node.as<node::Product>()->layer], node.arguments};
    if (node.arguments.size() > 2 && !graph_.is_offline(node.arguments[2])) {
      const NodeId bias = graph_.rearrange(node.arguments[2], channel_of_output(draft.layer));
      draft.layer.conv.bias = false;
      draft.arguments.pop_back();
      return graph_.apply(Function::add, add_layer(std::move(draft), node), bias);
    }
    std::optional<LayerDraft> transposed = with_upsampling(graph_, draft, options_);
    return finish_layer(id, node, {transposed.value_or(draft), transposed.has_value()});
  }

  NodeId go_on(NodeId id, const Node& node, Chain chain) {
    const NodeId constant = node.arguments[graph_.is_offline(node.arguments[0]) ? 0 : 1];
    if (const auto numbers = by_channel(graph_, chain.draft.layer, constant)) {
      fold(graph_, chain.draft, node.as<node::Pointwise>()->function, *numbers);
      return finish_layer(id, node, {std::move(chain.draft), true});
    }
    Node rest = node;
    NodeId& before = rest.arguments[constant == node.arguments[0] ? 1 : 0];
    before = replace(before, std::move(chain));
    return graph_.add(std::move(rest));
  }

  NodeId finish_layer(NodeId id, const Node& node, Chain chain) {
    const NodeId original = graph_.add(node);
    if (!may_fold(id, chain.draft)) return replace(original, std::move(chain));
    chains_.emplace(reader_[id], std::move(chain));
    return original;
  }

  NodeId replace(NodeId original, Chain chain) {
    if (!chain.changed) return original;
    Operator check{chain.draft.layer.name, chain.draft.layer.op, {original}};
    check.definition = [](std::vector<Numbers> same) { return same; };
    const Int next_owner = std::exchange(graph_.owner, graph_[original].owner);
    check.outputs = {add_layer(std::move(chain.draft), Node(graph_[original]))};
    graph_.owner = next_owner;
    return checks_.emplace_back(std::move(check)).outputs[0];
  }

  bool may_fold(NodeId id, const LayerDraft& draft) const {
    if (!old_.is_model || reader_[id] < 0 || draft.layer.conv.matmul || old_[id].whole ||
        draft.layer.relu || !graph_.is_offline(draft.arguments[1]) ||
        graph_[draft.arguments[1]].whole) {
      return false;
    }
    const Node& next = old_[reader_[id]];
    const bool commutes =
        is_pointwise(next, Function::add) || is_pointwise(next, Function::multiply);
    const bool ordered =
        is_pointwise(next, Function::subtract) || is_pointwise(next, Function::divide);
    if ((!commutes && !ordered) || next.size != old_[id].size || next.wide) return false;
    return offline_[next.arguments[1]] || (commutes && offline_[next.arguments[0]]);
  }

  // Each part can then take the function into the pass that makes it.
  std::optional<NodeId> on_each_part(NodeId id, const Node& node) {
    if (!node.as<node::Pointwise>() || reader_[old_[id].arguments[0]] != id) return std::nullopt;
    Node all = graph_[node.arguments[0]];
    const auto is_number = [this](NodeId each) {
      return graph_[each].size == 1 && only_number(graph_[each]);
    };
    if (!all.as<node::Assemble>() || all.arguments.size() > kMostParts ||
        is_shared(old_[id].arguments[0]) ||
        !std::all_of(node.arguments.begin() + 1, node.arguments.end(), is_number)) {
      return std::nullopt;
    }
    for (NodeId& part : all.arguments) {
      Node each = node;
      each.arguments[0] = part;
      each.size = graph_[part].size;
      if (const auto fill = only_number(graph_[part])) {
        const auto number = [&](std::size_t i) {
          return i < node.arguments.size() ? only_number(graph_[node.arguments[i]]).value() : 0;
        };
        part = graph_.constant(
            apply(node.as<node::Pointwise>()->function, *fill, number(1), number(2)), each.size);
      } else {
        const std::optional<NodeId> same = on_whole_numbers(graph_, each, false);
        part = same ? *same : graph_.add(std::move(each));
      }
    }
    all.whole = node.whole;
    all.wide = node.wide;
    return graph_.add(std::move(all));
  }

  // Whether a node that changes nothing stands for an earlier one, which others may read.
  bool is_shared(NodeId id) const {
    return std::ranges::any_of(old_[id].arguments,
                               [&](NodeId each) { return new_[each] == new_[id]; });
  }

  std::optional<NodeId> by_reciprocal(NodeId id, const Node& node) {
    if (!is_pointwise(node, Function::divide) || node.whole || graph_.is_offline(node.arguments[1]))
      return std::nullopt;
    const Node divisor = graph_[node.arguments[1]];
    const auto* repeated = divisor.as<node::Rearrange>();
    const NodeId few = repeated ? divisor.arguments[0] : node.arguments[1];
    // Only a true quotient is sure to round rightly.
    const auto is_read_by = [&](Function function) {
      return reader_[id] >= 0 && is_pointwise(old_[reader_[id]], function);
    };
    if (graph_[few].size >= node.size || graph_[few].whole || is_read_by(Function::floor) ||
        is_read_by(Function::round)) {
      return std::nullopt;
    }
    NodeId factor = graph_.apply(Function::divide, graph_.constant(1), few);
    if (repeated) factor = graph_.rearrange(factor, repeated->view);
    return graph_.add({node::Pointwise{Function::multiply},
                       {node.arguments[0], factor},
                       node.size,
                       {},
                       node.wide});
  }

  // A group norm's few channels would not fill the lanes, but all channels do.
  std::optional<NodeId> by_pixels_first(NodeId id, Node node) {
    constexpr Int kFewestPixels = 16;
    const auto* reduce = node.as<node::Reduce>();
    const std::optional<Digit> digit = reduce ? digits_[old_[id].arguments[0]] : std::nullopt;
    if (!digit) return std::nullopt;
    const Int run = graph_[node.arguments[0]].size / node.size;
    if (digit->place < kFewestPixels || run % digit->place != 0 || run == digit->place)
      return std::nullopt;
    node.arguments[0] = graph_.reduce(reduce->function, node.arguments[0], digit->place);
    return graph_.add(std::move(node));
  }

  const Graph& old_;
  const RewriteOptions& options_;
  Workload result_;
  GraphBuilder graph_{result_};
  // For each old node.
  std::vector<std::optional<Digit>> digits_;
  std::vector<bool> pooled_, offline_ = offline_nodes(old_);
  std::vector<NodeId> reader_ = std::vector(old_.nodes.size(), kNone), new_;
  std::map<NodeId, Chain> chains_;  // by the old node that may go into them next
  std::vector<Operator> checks_;
};

}  // namespace

Workload rewritten(const Workload& workload, const RewriteOptions& options) {
  if (!workload.graph.nodes.empty()) return Rewriter(workload, options).run();
  Workload result = workload;
  Graph& graph = result.graph;
  for (const Layer& layer : workload.layers) {
    const Shape& shape = layer.output_layout.shape;
    const NodeId id = std::ssize(graph.nodes);
    graph.add(
        {.kind = node::Product{graph.nodes.size()}, .size = element_count(shape), .owner = id});
    graph.operators.push_back({layer.name, layer.op, {}, {id}, {}, {{shape.begin(), shape.end()}}});
    graph.outputs.push_back({layer.name, id, {shape.begin(), shape.end()}});
  }
  return result;
}

}  // namespace systole
