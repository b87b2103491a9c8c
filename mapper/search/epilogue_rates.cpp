#include "mapper/search/epilogue_rates.h"

#include "mapper/hardware/latencies.h"
#include "mapper/search/totals.h"

namespace systole {

EpilogueRates::EpilogueRates(const PlacedLayer& layer, const Hardware& hardware,
                             const DmaRates& dma) {
  if (!layer.epilogue) return;
  const auto& [kernel, operands] = *layer.epilogue;
  const double place = kWordCycles + kMoveBytes * dma.command_byte;
  const Int words = ceil_div(std::ssize(kernel.instructions), kWordInstructions);
  const Int places = kernel.streams.size() > kFirstStreams ? 2 : 1;
  kernel_cycles = words * place;
  kernel_bytes = words * kMoveBytes;
  issue = places * place;
  command_bytes = places * kMoveBytes;
  start = kVectorCycles + kPiecesInFlight * kernel.opening;

  const LayerDims dims = dims_of(layer.conv, Region::output);
  for (const auto& [storage, format, packed] : operands) {
    bool large = true, twin = bytes_of(format) == bytes_of(hardware.output_format());
    for (std::size_t dim = 0; dim < dims.size(); ++dim) {
      large &= dims[dim] == 1 || storage.strides[dim] != 0;
      twin &= dims[dim] == 1 || storage.strides[dim] == layer.output.strides[dim];
    }
    ++(large ? large_operands : small_operands);
    operand_bytes += large ? bytes_of(format) : 0;
    twins += twin && !packed && storage.offset == layer.output.offset &&
             spacing_of(layer, Region::output, hardware) == Spacing::dense;
    if (packed && !large && storage.strides.back() != 0) channel_bytes += bytes_of(format);
  }
  instructions = kernel.body;
  for (const Instruction& each : std::span(kernel.instructions).subspan(kernel.opening)) {
    operations += each.op != Instruction::Op::none;
    accesses += each.access != Instruction::Access::none;
  }
}

}  // namespace systole
