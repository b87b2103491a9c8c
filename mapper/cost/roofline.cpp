#include "mapper/cost/roofline.h"

namespace systole {
namespace {

Int compulsory_bytes(const Convolution& conv, const Hardware& hardware) {
  return conv.useful_operands() * bytes_of(hardware.array.format) +
         conv.bias_elements() * kSumBytes +
         conv.output_elements() * bytes_of(hardware.output_format());
}

}  // namespace

Roofline::Roofline(const Convolution& conv, const Hardware& hardware)
    : hardware_(hardware),
      useful_macs_(conv.useful_macs()),
      array_cycles_(ceil_div(useful_macs_, hardware.array.rows * hardware.array.cols)),
      dram_cycles_(hardware.dram.bandwidth.cycles_for(compulsory_bytes(conv, hardware))) {}

std::string_view Roofline::limit(const Counters& counters) const {
  constexpr double kNearBound = 1.1;
  if (counters.cycles <= kNearBound * cycles()) {
    return array_cycles_ >= dram_cycles_ ? "array throughput" : "DRAM bandwidth";
  }

  // The gap is the busier unit's work beyond the bound, plus the time for which that unit waits.
  using Cause = std::pair<double, std::string_view>;
  const double array_busy = 1.0 * counters.working_cycles() + counters.conflict_cycles;
  const double bus_busy = counters.dram_bytes() / hardware_.dram.bandwidth.per_cycle();
  if (bus_busy > array_busy) {
    return std::max(Cause{bus_busy - cycles(), "extra DRAM traffic"},
                    Cause{counters.cycles - bus_busy, "idle DRAM bus"})
        .second;
  }
  const double pes = 1.0 * hardware_.array.rows * hardware_.array.cols;
  return std::max({Cause{counters.compute_cycles - counters.issued_macs / pes, "idle PEs"},
                   Cause{(counters.issued_macs - useful_macs_) / pes, "zeros and padding"},
                   Cause{counters.fill_drain_cycles, "fill and drain"},
                   Cause{counters.conflict_cycles, "scratchpad conflicts"},
                   Cause{counters.cycles - array_busy, "waiting for DRAM"}})
      .second;
}

}  // namespace systole
