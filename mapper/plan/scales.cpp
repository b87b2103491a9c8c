#include "mapper/plan/scales.h"

#include <cmath>
#include <utility>

namespace systole {
namespace {

// The array's numbers are near the reference's, but not the same.
constexpr double kLargestSum = 0x1p30, kWideMargin = 1 + 1.0 / 64;
// A constraint may undo an earlier one where a concatenation feeds one of its own parts.
constexpr int kMostRounds = 8;

Coding fitted(const SharedCoding& shared, Spread spread) {
  Coding coding = shared.coding;
  const double most = std::min<double>(max_integer(coding.format), 0x1p24);
  if (spread.whole && spread.peak() <= most) return coding;
  if (!shared.has_zero_point) {
    coding.scale = spread.peak() / most * (coding.format == Format::int8 ? 1 : kWideMargin);
    return coding;
  }
  coding.scale = (spread.most - spread.least) / (2 * most);
  coding.zero = static_cast<Int>(std::ceil(-most - 1 - spread.least / coding.scale));
  return coding;
}

double peak_sum(const Plan& plan, const LayerPass& layer, std::span<const Spread> spreads) {
  const std::vector<NodeId>& arguments = plan.workload.graph[layer.product].arguments;
  return std::max(spreads[layer.product].peak(),
                  arguments.size() > 2 ? spreads[arguments[2]].peak() : 0);
}

// Returns whether a scale had to grow.
bool make_room(const Plan& plan, const Pass& pass, std::span<const Spread> spreads, Format format,
               std::vector<Coding>& codings) {
  const LayerPass& layer = *pass.layer();
  const auto coding = [&](Int buffer) -> Coding& { return codings[plan.buffers[buffer].coding]; };
  Coding& input = coding(layer.input->window.buffer);
  if (layer.weight) {
    Coding& weight = coding(layer.weight->window.buffer);
    const double excess =
        peak_sum(plan, layer, spreads) / (kLargestSum * input.scale * weight.scale);
    if (excess <= 1 + 1e-9) return false;
    const double factor = input.scaled && weight.scaled ? std::sqrt(excess) : excess;
    if (input.scaled) input.scale *= factor;
    if (weight.scaled && &weight != &input) weight.scale *= factor;
    return true;
  }
  if (layer.epilogue) return false;
  // The store can only shift right.
  const double weights = spreads[plan.workload.graph[layer.product].arguments[1]].peak();
  const double least =
      input.scale * std::max(weights / max_integer(format),
                             least_weight_scale(plan, layer, spreads, input.scale));
  double& scale = coding(pass.output.buffer).scale;
  return std::exchange(scale, std::max(scale, least)) < least;
}

}  // namespace

Spread Spread::of(std::span<const double> numbers) {
  Spread spread;
  for (const double number : numbers) {
    if (!std::isfinite(number)) continue;
    spread.least = std::min(spread.least, number);
    spread.most = std::max(spread.most, number);
    spread.whole = spread.whole && number == std::floor(number);
  }
  return spread;
}

std::vector<Coding> fitted_codings(const Plan& plan, std::span<const Spread> spreads,
                                   Format format) {
  std::vector<Coding> codings;
  for (const SharedCoding& each : plan.codings) {
    codings.push_back(each.coding.scaled ? fitted(each, spreads[each.node]) : each.coding);
  }
  bool grew = true;
  for (int round = 0; round < kMostRounds && std::exchange(grew, false); ++round) {
    for (const Pass& pass : plan.passes) {
      if (!pass.layer() || pass.layer()->arithmetic != LayerPass::Arithmetic::scaled) continue;
      grew |= make_room(plan, pass, spreads, format, codings);
    }
  }
  return codings;
}

double least_weight_scale(const Plan& plan, const LayerPass& layer, std::span<const Spread> spreads,
                          double input_scale) {
  return peak_sum(plan, layer, spreads) / (kLargestSum * input_scale);
}

Pass with_scales(Pass pass, const Plan& plan, std::span<const Coding> codings, SumScale sums) {
  const auto coding = [&](const Window& window) {
    return codings[plan.buffers[window.buffer].coding];
  };
  if (auto* work = std::get_if<VectorPass>(&pass.work)) {
    for (VectorPass::Part& part : work->parts) {
      part.expression.result = coding(pass.output);
      for (std::size_t leaf = 0; leaf < part.operands.size(); ++leaf) {
        part.expression.leaves[leaf].coding = coding(pass.operands[part.operands[leaf]]);
      }
    }
    return pass;
  }
  auto& layer = std::get<LayerPass>(pass.work);
  if (layer.input) layer.placed.input_zero = coding(layer.input->window).zero;
  if (layer.weight) layer.placed.weight_zero = coding(layer.weight->window).zero;
  if (!layer.epilogue) {
    layer.finish.shift = sums.shift;
    if (layer.arithmetic == LayerPass::Arithmetic::scaled && layer.finish.clip > 0) {
      layer.finish.clip = std::round(layer.finish.clip / coding(pass.output).scale) + 0.5;
    }
    return pass;
  }
  Expression& expression = *layer.epilogue;
  expression.result = coding(pass.output);
  expression.shift = sums.shift;
  if (expression.sums.scaled) expression.sums.scale = sums.scale;
  for (std::size_t leaf = 0; leaf < expression.leaves.size(); ++leaf) {
    expression.leaves[leaf].coding = coding(pass.operands[leaf]);
  }
  layer.placed.epilogue->kernel = compile(expression).value();
  return pass;
}

}  // namespace systole
