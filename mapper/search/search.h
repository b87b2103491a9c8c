#pragma once

#include <optional>

#include "mapper/isa/counters.h"
#include "mapper/isa/sharing.h"
#include "mapper/lower/mapping.h"
#include "mapper/lower/placed_layer.h"

namespace systole {

enum class Objective { cycles, energy, edp };
constexpr auto names(Objective) { return name_list("cycles", "energy", "edp"); }

// A mapping and what the `analytic` engine makes of it.
struct MappedLayer {
  Mapping mapping;
  Int sub_kernels = 1;
  Int rounds = 0;
  Int scratchpad_peak_bytes = 0;
  Counters counters;
  // 0, unless the search ran out of work: then the share of the objective that it could not prove
  // to be needed.
  double optimality_gap = 0;
  Sharing sharing{};
  std::vector<std::vector<Int>> tiles{};  // in place of `mapping`, for each part of a vector pass
};

// The best mapping of the space in docs/mapping.md. `lowering` binds transposed convolutions only;
// nothing leaves it free. Throws InputError, with the bytes needed and present, if none fits.
MappedLayer best_mapping(const PlacedLayer& layer, const Hardware& hardware,
                         Objective objective = Objective::cycles,
                         std::optional<Lowering> lowering = {});

// Costs a given mapping. Throws InputError, with the reason, if it does not suit or fit the layer.
MappedLayer apply_mapping(const PlacedLayer& layer, const Hardware& hardware,
                          const Mapping& mapping);

}  // namespace systole
