#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "mapper/cost/energy.h"
#include "mapper/plan/plan.h"
#include "mapper/search/search.h"
#include "mapper/workload/layer.h"
#include "mapper/workload/operands.h"

namespace systole {

enum class Engine { analytic, transaction, cycle, rtl, chip };
constexpr auto names(Engine) {
  return name_list("analytic", "transaction", "cycle", "rtl", "chip");
}

constexpr bool runs_rtl(Engine engine) { return engine == Engine::rtl || engine == Engine::chip; }

inline bool computes_values(const std::vector<Engine>& engines) {
  return std::ranges::any_of(engines, [](Engine each) { return each != Engine::analytic; });
}

// In rising precedence: the verdict on several is the greatest of theirs.
enum class Check { none, passed, failed };
constexpr auto names(Check) { return name_list("none", "passed", "failed"); }

// The figures that add up over layers.
struct Figures {
  Counters counters;
  Energy energy;
  Int useful_macs = 0;
  Int bound_cycles = 0;
  Int floor_bytes = 0;

  double utilization(const Hardware& hardware) const {
    return 1.0 * useful_macs / (hardware.array.rows * hardware.array.cols) / counters.cycles;
  }
  double seconds(const Hardware& hardware) const {
    return 1.0 * counters.cycles / hardware.clock_hz;
  }
  Figures& operator+=(const Figures& other);
};

// A layer under one mapping.
struct Outcome {
  MappedLayer mapped;
  Figures figures;
  std::string limit;  // what keeps the layer from its bound, in at most 20 characters
};

struct EngineResult {
  Engine engine = Engine::analytic;
  Counters counters;
  Check check = Check::none;
  std::string failure;  // the cause, if the check failed
  std::optional<std::uint64_t> output_hash;
  Int saturated = 0;  // outputs that did not fit the output format
};

// One lowering of a layer in `compare`. A layer that is not transposed has the same under each.
struct Alternative {
  Lowering lowering = Lowering::direct;
  std::optional<Outcome> outcome;
  std::string refusal;  // why there is no outcome
  std::vector<EngineResult> engines{};
};

// A row of a report: a layer with the nodes that run in its pass, or a pass of the vector unit.
struct LayerResult {
  Layer layer;
  Finish finish;
  Outcome outcome;
  std::vector<EngineResult> engines;
  std::vector<Alternative> alternatives;
  std::shared_ptr<const Pass> pass{};  // with its scales, once it has run; none in a replay
  Int number = 0;                      // of that pass in the plan
  std::vector<std::string> fused{};    // the other operators that run in it

  Check check() const;
};

// A tensor that was made up from the seed.
struct Generated {
  std::string layer;
  Operand operand;
};

// A model's float outputs on the machine, beside those of its float64 reference.
struct Accuracy {
  double snr_db = 0;  // infinite if they are equal
  double max_error = 0;
};

struct Results {
  std::string workload;
  Hardware hardware;
  std::vector<Engine> engines;
  std::vector<LayerResult> layers;
  std::vector<Unmodelled> unmodelled;
  Objective objective = Objective::cycles;
  std::vector<Generated> generated{};  // also of layers that ran only to feed the selected ones
  std::shared_ptr<const Plan> plan{};
  std::optional<Accuracy> accuracy{};
  std::string failure{};  // the first node that the compiler rewrote wrongly, if there is one

  bool has_values() const { return computes_values(engines); }
  // Throws InputError if a count reaches kMaxCount.
  Figures total() const;
  // Nothing if some layer does not fit under that lowering, or a count does not.
  std::optional<Figures> total(Lowering lowering) const;
  Check check() const;
};

}  // namespace systole
