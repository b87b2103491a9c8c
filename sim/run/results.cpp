#include "sim/run/results.h"

namespace systole {

Figures& Figures::operator+=(const Figures& other) {
  counters += other.counters;
  for (std::size_t i = 0; i < energy.parts.size(); ++i) energy.parts[i] += other.energy.parts[i];
  add_count(useful_macs, other.useful_macs);
  add_count(bound_cycles, other.bound_cycles);
  add_count(floor_bytes, other.floor_bytes);
  return *this;
}

Check LayerResult::check() const {
  Check verdict = Check::none;
  for (const EngineResult& each : engines) verdict = std::max(verdict, each.check);
  for (const Alternative& other : alternatives) {
    for (const EngineResult& each : other.engines) verdict = std::max(verdict, each.check);
  }
  return verdict;
}

Figures Results::total() const {
  Figures sum;
  for (const LayerResult& layer : layers) sum += layer.outcome.figures;
  require_uncapped(sum.counters, workload + ": the total of");
  return sum;
}

std::optional<Figures> Results::total(Lowering lowering) const {
  Figures sum;
  for (const LayerResult& layer : layers) {
    const auto found = std::ranges::find(layer.alternatives, lowering, &Alternative::lowering);
    if (found == layer.alternatives.end() || !found->outcome) return std::nullopt;
    sum += found->outcome->figures;
  }
  if (capped_counter(sum.counters)) return std::nullopt;
  return sum;
}

Check Results::check() const {
  Check verdict = failure.empty() ? Check::none : Check::failed;
  for (const LayerResult& layer : layers) verdict = std::max(verdict, layer.check());
  return verdict;
}

}  // namespace systole
