#include "mapper/cost/roofline.h"

namespace systole {
namespace {

// No more than the different elements that some loops reach, however they overlap.
Int least_elements(std::vector<std::pair<Int, Int>> strides_and_counts) {
  std::ranges::sort(strides_and_counts);
  Int elements = 1, span = 1;
  for (const auto& [stride, count] : strides_and_counts) {
    if (stride < span) continue;
    elements *= count;
    span += (count - 1) * stride;
  }
  return elements;
}

Int compulsory_bytes(const PlacedLayer& layer, const Hardware& hardware) {
  const Convolution& conv = layer.conv;
  if (conv.filters == 0) return 0;  // a replayed pass that says nothing of its work
  Int bytes = conv.useful_operands() * bytes_of(hardware.array.format) +
              conv.bias_elements() * kSumBytes +
              conv.output_elements() * bytes_of(hardware.output_format());
  if (!layer.epilogue) return bytes;
  const LayerDims dims = dims_of(conv, Region::output);
  for (const auto& [storage, format, packed] : layer.epilogue->operands) {
    std::vector<std::pair<Int, Int>> loops;
    for (std::size_t dim = 0; dim < dims.size(); ++dim)
      loops.emplace_back(storage.strides[dim], dims[dim]);
    bytes += least_elements(loops) * bytes_of(format);
  }
  return bytes;
}

Int compulsory_bytes(const VectorPass& pass) {
  Int bytes = 0;
  for (const VectorPass::Part& part : pass.parts) {
    for (std::size_t tensor = 0; tensor <= part.operands.size(); ++tensor) {
      std::vector<std::pair<Int, Int>> loops;
      for (const auto& [count, inner, strides] : part.loops)
        loops.emplace_back(std::abs(strides[tensor]), count);
      bytes += least_elements(loops) *
               bytes_of(tensor == 0 ? pass.finish.format
                                    : part.expression.leaves[tensor - 1].coding.format);
    }
  }
  return bytes;
}

}  // namespace

Roofline::Roofline(const PlacedLayer& layer, const Hardware& hardware)
    : hardware_(hardware),
      useful_macs_(layer.conv.useful_macs()),
      array_cycles_(ceil_div(useful_macs_, hardware.array.rows * hardware.array.cols)),
      dram_cycles_(hardware.dram.bandwidth.cycles_for(compulsory_bytes(layer, hardware))) {}

Roofline::Roofline(const VectorPass& pass, const Hardware& hardware)
    : hardware_(hardware),
      dram_cycles_(hardware.dram.bandwidth.cycles_for(compulsory_bytes(pass))) {}

std::string_view Roofline::limit(const Counters& counters) const {
  constexpr double kNearBound = 1.1;
  if (counters.cycles <= kNearBound * cycles()) {
    return array_cycles_ >= dram_cycles_ ? "array throughput" : "DRAM bandwidth";
  }

  // The gap is the busier unit's work beyond the bound, plus the time for which that unit waits.
  using Cause = std::pair<double, std::string_view>;
  const double array_busy = 1.0 * counters.working_cycles() + counters.conflict_cycles;
  const double bus_busy = counters.dram_bytes() / hardware_.dram.bandwidth.per_cycle();
  if (counters.vector_cycles > std::max(array_busy, bus_busy)) return "vector unit";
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
