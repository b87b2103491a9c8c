#include "mapper/lower/epilogue.h"

#include "mapper/lower/vector/arrange.h"

namespace systole {

Int operand_bytes(const Epilogue& epilogue, const LayerDims& tile) {
  Int all = 0;
  for (const auto& [storage, format, packed] : epilogue.operands) {
    Int bytes = bytes_of(format);
    for (std::size_t dim = 0; dim < tile.size(); ++dim)
      bytes *= storage.strides[dim] == 0 ? 1 : tile[dim];
    all += round_up(bytes, kSumBytes);
  }
  return all;
}

EpilogueCommands epilogue_commands(const PlacedLayer& layer, const Transfer& store,
                                   std::span<const Transfer> boxes, Int address, Int lanes) {
  const auto& [kernel, operands] = *layer.epilogue;
  const std::size_t sums = 1 + operands.size();
  PerStream<Int> addresses{};
  addresses[0] = addresses[sums] = store.address;
  TileLoops loops;
  for (const Transfer::Dim& dim : store.pitched_dims()) {
    TileLoop& loop = loops.emplace_back(TileLoop{dim.extent});
    loop.steps[0] = loop.steps[sums] = dim.pitch;
  }
  for (int axis = 0; axis < kAxes; ++axis) loops[layer.dim_of_axis(axis)].inner = true;

  EpilogueCommands commands;
  for (std::size_t index = 0; index < operands.size(); ++index) {
    Transfer& load = commands.loads.emplace_back(boxes[index]);
    Int pitch = 1;
    for (std::size_t dim = loops.size(); dim-- > 0;) {
      if (load.dims[dim].stride == 0) load.dims[dim].extent = 1;
      loops[dim].steps[1 + index] = load.dims[dim].stride == 0 ? 0 : pitch;
      pitch *= load.dims[dim].extent;
    }
    load.operand = static_cast<Int>(index);
    load.packed = operands[index].packed;
    addresses[1 + index] = load.address = address;
    address += round_up(pitch * bytes_of(operands[index].format), kSumBytes);
  }
  commands.command = arrange(kernel, loops, addresses, lanes);
  return commands;
}

}  // namespace systole
