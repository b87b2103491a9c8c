#include "sim/golden/evaluate.h"

#include <fmt/core.h>

#include <numeric>

#include "mapper/workload/function.h"
#include "sim/golden/reference.h"

namespace systole {
namespace {

Numbers pointwise(Function function, Int size, ArgumentNumbers arguments) {
  std::array<const double*, 3> from{};
  std::array<Int, 3> step{};
  for (std::size_t i = 0; i < from.size(); ++i) {
    const Numbers& argument = *arguments[std::min(i, arguments.size() - 1)];
    from[i] = argument.data();
    step[i] = argument.size() == 1 ? 0 : 1;
  }
  Numbers result(size);
  with_definition(function, [&](auto each) {
    for (Int i = 0; i < size; ++i) {
      result[i] = each(from[0][i * step[0]], from[1][i * step[1]], from[2][i * step[2]]);
    }
  });
  return result;
}

Numbers reduce(Function function, Int size, const Numbers& argument) {
  const Int run = std::ssize(argument) / size;
  Numbers result(size);
  with_definition(function, [&](auto each) {
    for (auto first = argument.begin(); double& value : result) {
      value = std::accumulate(first + 1, first + run, *first,
                              [&](double a, double b) { return each(a, b, 0); });
      first += run;
    }
  });
  return result;
}

Numbers assemble(const std::vector<View>& places, Int size, ArgumentNumbers parts) {
  Numbers result(size);
  for (std::size_t i = 0; i < places.size(); ++i) {
    const Numbers& part = *parts[i];
    const Int count = places[i].size();
    places[i].scatter(std::ssize(part) == count ? part : Numbers(count, part[0]), result);
  }
  return result;
}

// Operands that differ by a rounding of fp32 can make a sum differ by that share of its largest
// term, so the scale is the tensor's and not the element's.
std::optional<std::string> difference(const Numbers& defined, const Numbers& parts) {
  constexpr double kShare = 2e-5, kLeast = 1e-9;
  if (defined.empty()) return std::nullopt;  // the definition does not cover this case
  if (defined.size() != parts.size()) {
    return fmt::format("it has {} elements, and {} by its definition", parts.size(),
                       defined.size());
  }
  double peak = 0;
  for (const double value : defined) peak = std::max(peak, std::isfinite(value) ? fabs(value) : 0);
  for (std::size_t i = 0; i < defined.size(); ++i) {
    if (defined[i] == parts[i] || (std::isnan(defined[i]) && std::isnan(parts[i]))) continue;
    if (std::abs(defined[i] - parts[i]) <= kShare * peak + kLeast) continue;
    return fmt::format("element {} is {}, and {} by its definition", i, parts[i], defined[i]);
  }
  return std::nullopt;
}

}  // namespace

Sums layer_sums(const Layer& layer, ArgumentNumbers arguments, bool with_magnitudes) {
  const Convolution& conv = layer.conv;
  const auto operand = [&](const Layout& layout, const Numbers& numbers) {
    Tensor tensor(Format::fp32, {std::ssize(numbers)});
    encode<double>(numbers, Format::fp32, tensor.bytes().data());
    return layout.to_machine(std::move(tensor));
  };
  const Operands operands{
      operand(layer.input_layout, *arguments[0]), operand(layer.weight_layout, *arguments[1]), {}};
  const Numbers none;
  const Numbers& bias = arguments.size() > 2 ? *arguments[2] : none;
  const Int size = conv.output_elements(), pixels = size / (conv.groups * conv.filters);
  Sums machine{Numbers(size), Numbers(with_magnitudes ? size : 0)};
  reference_sums(conv, operands, with_magnitudes, [&](const Slab& slab) {
    const Int first_bias = slab.filters.begin + (conv.matmul ? 0 : slab.group * conv.filters);
    for (Int from = 0, pixel = slab.pixels.begin; pixel < slab.pixels.end; ++pixel) {
      const Int to =
          activation_index(conv, pixels, conv.filters, pixel, slab.group) + slab.filters.begin;
      for (Int f = 0; f < slab.filters.size(); ++f, ++from) {
        const double added = bias.empty() ? 0 : bias[first_bias + f];
        machine.values[to + f] = slab.sums[from] + added;
        if (with_magnitudes) machine.magnitudes[to + f] = slab.magnitudes[from] + std::abs(added);
      }
    }
  });
  for (Numbers* each : {&machine.values, &machine.magnitudes}) {
    if (!each->empty()) layer.output_layout.machine_order().scatter(Numbers(*each), *each);
  }
  return machine;
}

Numbers evaluate(const Workload& workload, const Node& node, ArgumentNumbers arguments) {
  if (const auto* each = node.as<node::Pointwise>()) {
    return pointwise(each->function, node.size, arguments);
  }
  if (const auto* each = node.as<node::Reduce>()) {
    return reduce(each->function, node.size, *arguments[0]);
  }
  if (const auto* each = node.as<node::Rearrange>()) return each->view.gather(*arguments[0]);
  if (const auto* each = node.as<node::Assemble>()) {
    return assemble(each->places, node.size, arguments);
  }
  const Layer& layer = workload.layers[std::get<node::Product>(node.kind).layer];
  return layer_sums(layer, arguments, false).values;
}

std::optional<std::string> evaluate_graph(const Workload& workload,
                                          const std::function<Numbers(NodeId)>& source,
                                          const std::function<void(NodeId, const Numbers&)>& visit,
                                          bool check) {
  const Graph& graph = workload.graph;
  const Int count = std::ssize(graph.nodes);
  std::vector<Int> readers(count);
  std::vector<std::vector<const Operator*>> checked_at(count);
  for (const Node& node : graph.nodes) {
    for (const NodeId argument : node.arguments) ++readers[argument];
  }
  const auto tensors_of = [](const Operator& each) {
    std::vector<NodeId> ids = each.inputs;
    ids.insert(ids.end(), each.outputs.begin(), each.outputs.end());
    return ids;
  };
  for (const Operator& each : graph.operators) {
    if (!check || !each.definition || each.outputs.empty()) continue;
    for (const NodeId id : tensors_of(each)) ++readers[id];
    checked_at[std::ranges::max(tensors_of(each))].push_back(&each);
  }

  // Constants are read when they are first needed, since all of them at once may be large.
  std::vector<Numbers> numbers(readers.size());
  const auto of = [&](NodeId id) -> const Numbers& {
    if (numbers[id].empty()) visit(id, numbers[id] = source(id));
    return numbers[id];
  };
  const auto release = [&](const std::vector<NodeId>& ids) {
    for (const NodeId id : ids) {
      if (--readers[id] == 0) numbers[id] = Numbers();
    }
  };
  std::optional<std::string> wrong;
  for (NodeId id = 0; id < count; ++id) {
    const Node& node = graph[id];
    if (!node.arguments.empty() && !node.as<node::Unknown>()) {
      std::vector<const Numbers*> arguments;
      for (const NodeId argument : node.arguments) arguments.push_back(&of(argument));
      visit(id, numbers[id] = evaluate(workload, node, arguments));
    } else if (!node.as<node::Constant>() || readers[id] == 0) {
      of(id);
    }
    release(node.arguments);
    if (readers[id] == 0) numbers[id] = Numbers();
    for (const Operator* each : checked_at[id]) {
      std::vector<Numbers> inputs;
      for (const NodeId input : each->inputs) inputs.push_back(of(input));
      const std::vector<Numbers> defined = each->definition(std::move(inputs));
      for (std::size_t i = 0; i < each->outputs.size() && !wrong; ++i) {
        if (const auto cause = difference(defined.at(i), of(each->outputs[i]))) {
          wrong = fmt::format("node '{}' ({}) is rewritten wrongly: in its output {}, {}",
                              each->name, each->op, i + 1, *cause);
        }
      }
      release(tensors_of(*each));
    }
  }
  return wrong;
}

}  // namespace systole
