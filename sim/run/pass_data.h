#pragma once

#include "mapper/plan/scales.h"
#include "sim/run/memory.h"

namespace systole {

// What the passes of one run have in common.
struct RunState {
  const Plan& plan;
  const Hardware& hardware;
  const HostNumbers& host;
  Memory& memory;
  std::span<const Spread> spreads;  // of a model's nodes, if its scales were fitted
  std::uint64_t seed;
};

// What a pass starts from.
struct PassData {
  SumScale sums;
  Operands operands;  // as its program takes them
  std::vector<Operand> generated{};

  // Of a layer, for the golden reference: its bias, any weights of its own without their zero
  // point, and what a sum stands for in each channel, or in all.
  Tensor bias{};
  std::optional<Tensor> centred_weight{};
  Numbers scales{1};
};

// Reads a pass's operands, and gives a model's constant weights and bias the array's format.
// `feeds` says that another node reads its output.
PassData data_of(const Pass& pass, const RunState& state, bool feeds);

// A layer's input or weights, which are in the memory, dense and without their zero point.
Tensor machine_operand(const LayerPass& layer, Operand operand, const RunState& state);

}  // namespace systole
