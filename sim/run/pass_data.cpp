#include "sim/run/pass_data.h"

#include <cmath>
#include <utility>

#include "mapper/workload/view_algebra.h"
#include "sim/run/generate.h"

namespace systole {
namespace {

using Arithmetic = LayerPass::Arithmetic;

// The scales of a model's constant weights: one for each channel if its epilogue has them.
Numbers weight_scales(const Pass& pass, const RunState& state, const Numbers& weights,
                      double input_scale, int& shift) {
  const LayerPass& layer = *pass.layer();
  const Convolution& conv = layer.placed.conv;
  const double most = max_integer(state.hardware.array.format);
  const double least = least_weight_scale(state.plan, layer, state.spreads, input_scale);
  const Spread all = Spread::of(weights);
  if (!layer.epilogue) {
    const double unshifted = state.memory.coding_of(pass.output.buffer).scale / input_scale;
    shift = static_cast<int>(std::clamp(
        std::floor(std::log2(unshifted / std::max(all.peak() / most, least))), 0.0, 31.0));
    return {std::ldexp(unshifted, -shift)};
  }
  Numbers scales(layer.scales ? conv.filters * (conv.matmul ? 1 : conv.groups) : 1, all.peak());
  if (layer.scales) {
    std::ranges::fill(scales, 0);
    const Int group = std::ssize(weights) / conv.groups;
    for (Int first = 0; first < std::ssize(weights); first += conv.filters) {
      double* peaks = &scales[conv.matmul ? 0 : first / group * conv.filters];
      for (Int f = 0; f < conv.filters; ++f)
        peaks[f] = std::max(peaks[f], std::abs(weights[first + f]));
    }
  }
  for (double& scale : scales)
    scale = std::max(scale == 0 || (all.whole && all.peak() <= most) ? 1 : scale / most, least);
  return scales;
}

void add_model_data(const Pass& pass, const RunState& state, PassData& data) {
  const LayerPass& layer = *pass.layer();
  const Convolution& conv = layer.placed.conv;
  const std::vector<NodeId>& arguments = state.plan.workload.graph[layer.product].arguments;
  const Format format = state.hardware.array.format;
  const bool scaled = layer.arithmetic == Arithmetic::scaled;
  const double input_scale = state.memory.coding_of(layer.input->window.buffer).scale;
  if (layer.weight) {
    data.scales = {state.memory.coding_of(layer.weight->window.buffer).scale};
  } else {
    Numbers weights = state.plan.layer_of(layer.product)
                          .weight_layout.machine_order()
                          .gather(state.host(arguments[1]));
    if (scaled) {
      data.scales = weight_scales(pass, state, weights, input_scale, data.sums.shift);
      const Int group = std::ssize(weights) / conv.groups;
      for (Int i = 0; i < std::ssize(weights); ++i) {
        weights[i] /= data.scales[layer.scales ? (conv.matmul ? 0 : i / group * conv.filters) +
                                                     i % conv.filters
                                               : 0];
      }
    }
    if (layer.placed.weight_zero != 0) data.centred_weight = encoded(weights, {Format::int16});
    data.operands.weight =
        encoded(std::move(weights), {format, scaled, 1, layer.placed.weight_zero});
  }
  for (double& scale : data.scales) scale = static_cast<float>(scale * input_scale);
  data.sums.scale = data.scales[0];

  Numbers bias = arguments.size() > 2 ? state.host(arguments[2]) : Numbers();
  for (std::size_t i = 0; i < bias.size(); ++i) bias[i] /= data.scales[i % data.scales.size()];
  data.bias = encoded(std::move(bias), {sum_format(format), scaled});
}

void add_listed_data(const Pass& pass, const RunState& state, bool feeds, PassData& data) {
  const LayerPass& layer = *pass.layer();
  const Plan& plan = state.plan;
  const Layer& own = plan.layer_of(layer.product);
  const std::vector<NodeId>& arguments = plan.workload.graph[layer.product].arguments;
  const Format format = state.hardware.array.format;
  const auto is_given = [&](std::size_t index) {
    return index < arguments.size() && !state.host.generated_before(arguments[index]);
  };

  Fed fed{.feeds = feeds};
  if (plan.unit != 1) fed.spare_bits = format == Format::int8 ? 0 : 3;
  if (layer.input) fed.input = machine_operand(layer, Operand::input, state);
  if (layer.weight) {
    fed.weight = machine_operand(layer, Operand::weight, state);
  } else if (is_given(1)) {
    fed.weight = encoded(own.weight_layout.machine_order().gather(state.host(arguments[1])),
                         {format, plan.unit != 1, plan.unit});
  }
  if (is_given(2))
    fed.bias = encoded(state.host(arguments[2]), {sum_format(format), plan.unit != 1});

  LayerData made = layer_data(own, state.hardware, state.seed, std::move(fed));
  data.sums.shift = made.finish.shift;
  data.generated = std::move(made.generated);
  data.bias = std::exchange(made.operands.bias, {});
  data.operands = std::move(made.operands);
  data.scales = {plan.unit};
}

}  // namespace

PassData data_of(const Pass& pass, const RunState& state, bool feeds) {
  PassData data;
  const LayerPass* layer = pass.layer();
  if (layer) {
    layer->arithmetic == Arithmetic::listed ? add_listed_data(pass, state, feeds, data)
                                            : add_model_data(pass, state, data);
    if (layer->input) data.operands.input = state.memory.read(layer->input->window);
    if (layer->weight) data.operands.weight = state.memory.read(layer->weight->window);
    if (!layer->epilogue) data.operands.bias = data.bias;
  }
  for (const Window& window : pass.operands) {
    if (layer && window.buffer == layer->bias) {
      data.operands.others.push_back(same_bits(data.bias, Format::fp32));
    } else if (layer && window.buffer == layer->scales) {
      data.operands.others.push_back(encoded(data.scales, {}));
    } else {
      data.operands.others.push_back(state.memory.read(window));
    }
  }
  return data;
}

Tensor machine_operand(const LayerPass& layer, Operand operand, const RunState& state) {
  const bool is_input = operand == Operand::input;
  const Layer& own = state.plan.layer_of(layer.product);
  const View order = (is_input ? own.input_layout : own.weight_layout).machine_order();
  const NodeId id = state.plan.workload.graph[layer.product].arguments[is_input ? 0 : 1];
  const auto& [window, copy] = *(is_input ? layer.input : layer.weight);
  const std::optional<Place>& place = copy ? copy : state.plan.places[id];
  const Coding& coding = state.memory.coding_of(window.buffer);
  if (place && coding.zero == 0 &&
      compose(place->view, order) == simplified(identity(order.size()))) {
    return state.memory.read({place->buffer, {0, order.size()}});
  }
  const Numbers elements =
      order.gather(place ? state.memory.elements(*place) : state.memory.elements(id));
  return {coding.zero == 0 ? coding.format : Format::int16, {order.size()}, elements};
}

}  // namespace systole
