#include "mapper/rewrite/facts.h"

#include "mapper/workload/view_algebra.h"

namespace systole {
namespace {

using MaybeDigit = std::optional<Digit>;

MaybeDigit channels_of(const Layout& layout, Int channels) {
  const View order = simplified(layout.machine_order());
  if (channels == 1 || order.extents.back() % channels != 0) return std::nullopt;
  return Digit{order.strides.back(), channels};
}

// From an axis of a view's index to the one that it picks in a tensor of `size` elements.
MaybeDigit picked_by(const View& view, MaybeDigit digit, Int size) {
  if (!digit) return std::nullopt;
  const auto [place, extent] = *digit;
  const View marker{{view.size() / (place * extent), extent, place}, {0, 1, 0}};
  const std::optional<Dims> extents = common_extents(std::array{view, marker});
  if (!extents) return std::nullopt;
  const Dims marks = reshaped(marker, *extents)->strides,
             strides = reshaped(view, *extents)->strides;
  const Int step = std::abs(strides[std::ranges::find(marks, 1) - marks.begin()]);
  Int next = size;
  for (const Int stride : strides)
    next = std::abs(stride) > step ? std::min(next, std::abs(stride)) : next;
  if (step == 0 || next % step != 0 || size % next != 0 || next == step) return std::nullopt;
  return Digit{step, next / step};
}

// The other way round.
MaybeDigit picking(const View& view, MaybeDigit digit, Int size) {
  const std::optional<View> places = digit ? compose(layout_with(digit, size), view) : std::nullopt;
  if (!places) return std::nullopt;
  const auto unit = std::ranges::find(places->strides, 1) - places->strides.begin();
  if (unit == std::ssize(places->strides)) return std::nullopt;
  return Digit{strides_of(places->extents)[unit], places->extents[unit]};
}

MaybeDigit wished_of(const Workload& workload, const Node& node, MaybeDigit own,
                     std::size_t argument) {
  const Int size = workload.graph[node.arguments[argument]].size;
  if (const auto* product = node.as<node::Product>()) {
    const Layer& layer = workload.layers[product->layer];
    const Convolution& conv = layer.conv;
    if (argument == 0)
      return channels_of(layer.input_layout, conv.channels * (conv.matmul ? 1 : conv.groups));
    return argument == 1 ? channels_of(layer.weight_layout, conv.filters) : std::nullopt;
  }
  if (const auto* each = node.as<node::Rearrange>()) return picked_by(each->view, own, size);
  if (const auto* each = node.as<node::Assemble>()) {
    return each->places[argument].size() == size ? picking(each->places[argument], own, node.size)
                                                 : std::nullopt;
  }
  if (node.as<node::Reduce>() && own && own->place > 1) {
    return Digit{own->place * (size / node.size), own->extent};
  }
  return node.as<node::Pointwise>() && size == node.size ? own : std::nullopt;
}

MaybeDigit inherited(const Workload& workload, const Node& node, std::size_t argument,
                     MaybeDigit its) {
  const Node& from = workload.graph[node.arguments[argument]];
  if (!its) return std::nullopt;
  if (const auto* each = node.as<node::Rearrange>()) return picking(each->view, its, from.size);
  if (const auto* each = node.as<node::Assemble>())
    return picked_by(each->places[argument], its, node.size);
  const Int run = from.size / node.size;
  if (node.as<node::Reduce>() && its->place % run == 0) return Digit{its->place / run, its->extent};
  return node.as<node::Pointwise>() && run == 1 ? its : std::nullopt;
}

}  // namespace

bool is_offline(const Node& node, const std::vector<bool>& earlier) {
  if (node.as<node::Input>() || node.as<node::Unknown>() || node.as<node::Product>()) return false;
  return std::ranges::all_of(node.arguments, [&](NodeId each) { return earlier[each]; });
}

std::vector<bool> offline_nodes(const Graph& graph) {
  std::vector<bool> offline;
  for (const Node& node : graph.nodes) offline.push_back(is_offline(node, offline));
  return offline;
}

std::vector<bool> pooled_nodes(const Graph& graph) {
  std::vector<bool> pooled(graph.nodes.size(), true);
  for (const GraphOutput& output : graph.outputs) {
    if (output.node) pooled[*output.node] = false;
  }
  for (NodeId id = std::ssize(pooled) - 1; id >= 0; --id) {
    const Node& node = graph[id];
    const auto* reduce = node.as<node::Reduce>();
    const bool passes_on = node.as<node::Rearrange>() || node.as<node::Assemble>();
    if (reduce ? reduce->function == Function::maximum : passes_on && pooled[id]) continue;
    for (const NodeId argument : node.arguments) pooled[argument] = false;
  }
  return pooled;
}

std::optional<double> only_number(const Node& node) {
  const auto* constant = node.as<node::Constant>();
  return constant ? constant->only : std::nullopt;
}

bool is_pointwise(const Node& node, Function function) {
  const auto* pointwise = node.as<node::Pointwise>();
  return pointwise && pointwise->function == function;
}

std::optional<Dequantised> as_dequantised(const Graph& graph, NodeId id) {
  constexpr double kWidestRange = 0xFFFF;
  const Node& node = graph[id];
  if (!is_pointwise(node, Function::multiply) || node.whole) return std::nullopt;
  const Node& numbers = graph[node.arguments[0]];
  const std::optional<double> scale = only_number(graph[node.arguments[1]]);
  if (!scale || !(*scale > 0) || !numbers.whole || numbers.size != node.size ||
      numbers.as<node::Product>() || numbers.whole->most - numbers.whole->least > kWidestRange) {
    return std::nullopt;
  }
  return Dequantised{node.arguments[0], *scale};
}

std::vector<MaybeDigit> channel_digits(const Workload& workload) {
  const Graph& graph = workload.graph;
  const std::vector<bool> offline = offline_nodes(graph);
  std::vector<MaybeDigit> digits(graph.nodes.size());
  for (NodeId id = std::ssize(digits) - 1; id >= 0; --id) {
    for (std::size_t i = 0; i < graph[id].arguments.size(); ++i) {
      const NodeId argument = graph[id].arguments[i];
      if (!digits[argument] && !offline[argument])
        digits[argument] = wished_of(workload, graph[id], digits[id], i);
    }
  }
  for (NodeId id = 0; id < std::ssize(digits); ++id) {
    const Node& node = graph[id];
    if (const auto* product = node.as<node::Product>()) {
      const Layer& layer = workload.layers[product->layer];
      digits[id] = channels_of(layer.output_layout,
                               layer.conv.filters * (layer.conv.matmul ? 1 : layer.conv.groups));
      continue;
    }
    // What is broadcast has the last word.
    for (const bool broadcast : {false, true}) {
      for (std::size_t i = 0; i < node.arguments.size() && !digits[id]; ++i) {
        const Node& from = graph[node.arguments[i]];
        if (broadcast != (from.as<node::Rearrange>() && from.size > graph[from.arguments[0]].size))
          continue;
        digits[id] = inherited(workload, node, i, digits[node.arguments[i]]);
      }
    }
  }
  return digits;
}

View layout_with(MaybeDigit innermost, Int size) {
  if (!innermost) return identity(size);
  const auto [place, extent] = *innermost;
  return simplified({{size / (place * extent), extent, place}, {place * extent, 1, extent}});
}

}  // namespace systole
