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

// What a layer's graph gives it.
struct Fed {
  // These replace the layer's own, and are in the machine's layouts.
  std::optional<Tensor> input{}, weight{}, bias{};
  bool feeds = false;  // its outputs are to fit the array's format too
  // If set, the shift is chosen even for given operands, and leaves so many bits spare.
  std::optional<int> spare_bits{};
};

// Reads the tensors that the layer gives and generates the others, from the seed and its name.
// Generated integers are as wide as the accumulator allows, and come with a shift under which
// outputs rarely saturate.
LayerData layer_data(const Layer& layer, const Hardware& hardware, std::uint64_t seed,
                     Fed fed = {});

// Numbers from `least` to `most`, each a multiple of `step` unless that is 0.
Numbers random_numbers(Int count, std::uint64_t seed, double least, double most, double step = 0);

// Any elements of a format, far from its limits.
Tensor random_elements(Format format, Int count, std::uint64_t seed);

// The operands that `layer_data` generates for a layer that gives none.
std::vector<Operand> operands_of(const Convolution& conv);

// The settings that go with generated tensors, without making any.
Finish nominal_finish(const Layer& layer, const Hardware& hardware, bool has_fed_input = false);

// Small whole numbers other than zero, whose sums are exact in fp32 in any order.
Operands small_integers(const Convolution& conv, Format format, std::uint64_t seed);

}  // namespace systole
