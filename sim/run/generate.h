#pragma once

#include <cstdint>

#include "mapper/hardware/hardware.h"
#include "mapper/workload/layer.h"
#include "mapper/workload/operands.h"

namespace systole {

// A layer's operands, and the output stage's settings that suit them.
struct LayerData {
  Operands operands;
  Finish finish;
  std::vector<Operand> generated{};
};

// Reads the tensors that the layer gives and generates the others, from the seed and its name.
// Generated integers are as wide as the accumulator allows, and come with a shift under which
// outputs rarely saturate. `input`, in the op's layout, replaces the layer's own. With `feeds`, the
// outputs are also to fit the array's format.
LayerData layer_data(const Layer& layer, const Hardware& hardware, std::uint64_t seed,
                     std::optional<Tensor> input = {}, bool feeds = false);

// The operands that `layer_data` generates for a layer that gives none.
std::vector<Operand> operands_of(const Convolution& conv);

// The settings that go with generated tensors, without making any.
Finish nominal_finish(const Layer& layer, const Hardware& hardware);

// Small whole numbers other than zero, whose sums are exact in fp32 in any order.
Operands small_integers(const Convolution& conv, Format format, std::uint64_t seed);

}  // namespace systole
