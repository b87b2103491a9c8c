#include "sim/run/outcome.h"

#include <utility>

#include "mapper/cost/roofline.h"

namespace systole {
namespace {

Outcome beside(const Roofline& roofline, MappedLayer mapped, const Hardware& hardware) {
  const Counters counters = mapped.counters;
  return {std::move(mapped),
          {counters, EnergyModel(hardware)(counters), roofline.useful_macs(), roofline.cycles()},
          std::string(roofline.limit(counters))};
}

}  // namespace

Hardware hardware_for(const Layer& layer, Hardware hardware) {
  if (layer.output_format) hardware.output = {layer.output_format, Rounding::nearest_even};
  return hardware;
}

Hardware hardware_for(const Finish& finish, Hardware hardware) {
  hardware.output = {finish.format, finish.rounding};
  return hardware;
}

Outcome outcome_of(MappedLayer mapped, const PlacedLayer& layer, const Hardware& hardware) {
  return beside(Roofline(layer, hardware), std::move(mapped), hardware);
}

Outcome outcome_of(MappedLayer mapped, const Pass& pass, const Hardware& hardware) {
  const Hardware own = hardware_for(pass.finish(), hardware);
  Outcome outcome = beside(pass.layer() ? Roofline(pass.layer()->placed, own)
                                        : Roofline(std::get<VectorPass>(pass.work), own),
                           std::move(mapped), own);
  outcome.figures.floor_bytes = pass.floor_bytes;
  return outcome;
}

}  // namespace systole
