#include "mapper/rewrite/layers.h"

#include <utility>

#include "mapper/workload/coding.h"
#include "mapper/workload/view_algebra.h"

namespace systole {
namespace {

constexpr Int kLargestFactor = 64;

// The factors along D, H and W by which a view repeats the pixels of a layer's input, if it does no
// more.
std::optional<std::array<Int, 3>> upsampling(const View& view, const Convolution& conv) {
  std::array<Int, 3> factors{};
  View expected;
  Int place = 1, stride = 1;
  for (int axis = 2; axis >= 0; --axis) {
    const Int size = conv.axes[axis].input;
    Int& factor = factors[axis] = 1;
    while (factor < std::min(size, kLargestFactor) && place_of(view, factor * place) == 0) ++factor;
    if (size % factor != 0) return std::nullopt;
    expected.extents.insert(expected.extents.begin(), {size / factor, factor});
    expected.strides.insert(expected.strides.begin(), {stride, 0});
    place *= size;
    stride *= size / factor;
  }
  expected.extents.insert(expected.extents.begin(), view.size() / place);
  expected.strides.insert(expected.strides.begin(), stride);
  if (place == stride || simplified(expected) != simplified(view)) return std::nullopt;
  return factors;
}

// Along one axis, tap u of the transposed kernel is the sum of `factor` taps from taps - 1 - u.
NodeId summed_taps(GraphBuilder& graph, NodeId weights, Int taps, Int factor, Int inner) {
  const Int outer = graph[weights].size / (taps * inner), margin = (factor - 1) * inner;
  const Int row = taps * inner + 2 * margin;
  const auto part = [&](Int first, Int count) { return View{{outer, count}, {row, 1}, first}; };
  const NodeId zero = graph.constant(0);
  const NodeId padded =
      factor == 1 ? weights
                  : graph.add({node::Assemble{{part(0, margin), part(margin, taps * inner),
                                               part(row - margin, margin)}},
                               {zero, weights, zero},
                               outer * row});
  const View windows{{outer, taps + factor - 1, inner, factor},
                     {row, -inner, 1, inner},
                     (taps - 1) * inner + margin};
  return graph.reduce(Function::add, graph.rearrange(padded, windows), factor);
}

NodeId transposed_weights(GraphBuilder& graph, NodeId weights, const Convolution& from,
                          const Convolution& to, std::optional<WholeRange> whole) {
  Int taps = 1;
  for (int axis = 2; axis >= 0; --axis) {
    const Int factor = to.axes[axis].stride;
    weights = summed_taps(graph, weights, from.axes[axis].kernel, factor, taps);
    taps *= to.axes[axis].kernel;
  }
  const Int filter = to.channels * taps;
  const View swapped{{to.groups, to.channels, to.filters, taps},
                     {to.filters * filter, taps, filter, 1}};
  return graph.add({node::Rearrange{swapped}, {weights}, swapped.size(), whole});
}

View from_machine(const View& channels, const Layout& layout) {
  return compose(channels, inverse(layout.machine_order()).value()).value();
}

}  // namespace

std::optional<LayerDraft> with_upsampling(GraphBuilder& graph, const LayerDraft& draft,
                                          const RewriteOptions& options) {
  const auto& [layer, arguments] = draft;
  const auto* repeated = arguments.empty() ? nullptr : graph[arguments[0]].as<node::Rearrange>();
  if (!repeated || layer.op != "conv" || !options.prefers_transposed) return std::nullopt;
  const int rank = static_cast<int>(layer.input_layout.shape.size()) - 2;
  const Layer usual = conv_layer(layer.name, layer.conv, rank);
  for (const auto layout : {&Layer::input_layout, &Layer::weight_layout, &Layer::output_layout}) {
    if ((layer.*layout).machine_order() != (usual.*layout).machine_order()) return std::nullopt;
  }
  const auto factors = upsampling(repeated->view, layer.conv);
  const NodeId input = graph[arguments[0]].arguments[0];
  if (!factors || graph[input].size * volume(*factors) != layer.conv.input_elements())
    return std::nullopt;

  Convolution conv = layer.conv;
  conv.transposed = true;
  for (const Int* factor = factors->data(); ConvAxis & axis : conv.axes) {
    const Int most = axis.kernel - 1;
    if (axis.stride > 1 || axis.dilation > 1 || std::max(axis.pad_before, axis.pad_after) > most)
      return std::nullopt;
    axis = {axis.input / *factor,   most + *factor,       *factor, 1,
            most - axis.pad_before, most - axis.pad_after};
    ++factor;
  }
  std::optional<WholeRange> whole;
  if (arguments.size() > 1) {
    if (!graph.is_offline(arguments[1])) return std::nullopt;
    if ((whole = graph[arguments[1]].whole)) {
      whole = {std::min(whole->least, 0.0) * volume(*factors),
               std::max(whole->most, 0.0) * volume(*factors)};
      if (!exact_coding(*whole, options.format)) return std::nullopt;
    }
  }
  // A list's own integers may have sums that the format lacks.
  const bool is_given = arguments.size() > 1 || layer.weight;
  if (is_given && !graph.workload.graph.is_model && is_integer(options.format)) return std::nullopt;
  if (volume(*factors) > kMaxKernel || !options.prefers_transposed(layer, conv))
    return std::nullopt;

  LayerDraft result = draft;
  const Layer transposed = conv_layer(layer.name, conv, rank);
  result.layer.conv = conv;
  result.layer.input_layout = transposed.input_layout;
  result.layer.weight_layout = transposed.weight_layout;
  result.arguments[0] = input;
  if (arguments.size() == 1 && layer.weight) {
    const auto read = [source = layer.weight] { return source(Format::fp32).value().values(); };
    result.arguments.push_back(graph.add({node::Constant{read}, {}, layer.conv.weight_elements()}));
  }
  if (is_given)
    result.arguments[1] = transposed_weights(graph, result.arguments[1], layer.conv, conv, whole);
  return result;
}

std::optional<NodeId> by_channel(GraphBuilder& graph, const Layer& layer, NodeId constant) {
  const Int channels = layer.conv.groups * layer.conv.filters;
  if (graph[constant].size == 1) return graph.rearrange(constant, {{channels}, {0}});
  std::optional<View> view = layer.output_layout.machine_order();
  for (; view && graph[constant].as<node::Rearrange>(); constant = graph[constant].arguments[0]) {
    view = compose(graph[constant].as<node::Rearrange>()->view, *view);
  }
  if (view) view = reshaped(*view, {view->size() / channels, channels});
  if (!view || view->strides[0] != 0) return std::nullopt;
  return graph.rearrange(constant, {{channels}, {view->strides[1]}, view->offset});
}

void fold(GraphBuilder& graph, LayerDraft& draft, Function function, NodeId numbers) {
  auto& [layer, arguments] = draft;
  Convolution& conv = layer.conv;
  if (function == Function::multiply || function == Function::divide) {
    const View channels{{conv.groups, conv.taps() * conv.channels, conv.filters},
                        {conv.filters, 0, 1}};
    arguments[1] =
        graph.apply(function, arguments[1],
                    graph.rearrange(numbers, from_machine(channels, layer.weight_layout)));
  } else if (!std::exchange(conv.bias, true)) {
    arguments.push_back(graph.constant(0));
  }
  if (conv.bias) arguments[2] = graph.apply(function, arguments[2], numbers);
}

View channel_of_output(const Layer& layer) {
  const Int channels = layer.conv.bias_elements();
  return from_machine({{layer.conv.output_elements() / channels, channels}, {0, 1}},
                      layer.output_layout);
}

}  // namespace systole
