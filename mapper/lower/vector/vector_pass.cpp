#include "mapper/lower/vector/vector_pass.h"

#include <numeric>

namespace systole {

// A loop whose stride overlaps or just continues an axis of the box, as a window's does, lengthens
// that axis. The last loop always has the innermost.
TensorTile tile_of(const VectorPass::Part& part, std::size_t tensor, const VectorTile& extents) {
  const auto stride = [&](std::size_t loop) { return part.loops[loop].strides[tensor]; };
  const std::size_t last = extents.size() - 1;
  std::vector<std::size_t> loops;
  for (std::size_t loop = 0; loop <= last; ++loop) {
    if (stride(loop) != 0 && extents[loop] > 1) loops.push_back(loop);
  }
  std::ranges::stable_sort(
      loops, {}, [&](std::size_t loop) { return loop == last ? 0 : std::abs(stride(loop)); });

  TensorTile tile{{}, 0, std::vector<Int>(extents.size())};
  Transfer::Dims& dims = tile.box.dims;
  std::vector<std::size_t> dim_of(extents.size());
  for (const std::size_t loop : loops) {
    const Int size = std::abs(stride(loop));
    auto dim = std::ranges::find_if(dims, [&](const Transfer::Dim& each) {
      return size % each.stride == 0 && size <= each.extent * each.stride;
    });
    if (dim == dims.end()) dim = dims.insert(dim, {1, size});
    dim->extent += (extents[loop] - 1) * size / dim->stride;
    dim_of[loop] = dim - dims.begin();
  }
  for (Int pitch = 1; Transfer::Dim & dim : dims) pitch = (dim.pitch = pitch) * dim.extent;
  tile.box.offset = part.offsets[tensor];
  tile.steps[last] = stride(last) != 0;
  for (const std::size_t loop : loops) {
    const Transfer::Dim& dim = dims[dim_of[loop]];
    tile.steps[loop] = stride(loop) / dim.stride * dim.pitch;
    if (stride(loop) > 0) continue;
    tile.first -= (extents[loop] - 1) * tile.steps[loop];
    tile.box.offset += (extents[loop] - 1) * stride(loop);
  }
  // In the tensor's own order, neighbouring runs share their bursts.
  std::ranges::stable_sort(dims, std::greater(), &Transfer::Dim::stride);
  if (dims.empty()) dims.emplace_back();
  return tile;
}

bool has_loops_for(const VectorPass::Part& part, const VectorTile& tile) {
  std::array<int, 2> used{};
  for (std::size_t loop = 0; loop + 1 < tile.size(); ++loop) {
    used[part.loops[loop].inner] += tile[loop] > 1;
  }
  return std::ranges::max(used) <= kVectorLoops &&
         used[0] + used[1] < static_cast<int>(Transfer::Dims::capacity());
}

PartKernels::PartKernels(const VectorPass::Part& part, Int vector_lanes) : lanes(vector_lanes) {
  for (const Carry carry : {Carry::none, Carry::first, Carry::later}) {
    by_carry.push_back(compile(part.expression, {part.is_across(), lanes, carry}).value());
    if (!part.expression.reduces()) break;
  }
}

VectorRounds::VectorRounds(const VectorPass::Part& part, const PartKernels& kernels,
                           VectorTile tile)
    : part_(part),
      kernels_(kernels),
      tile_(std::move(tile)),
      reduces_(part.expression.reduces()),
      order_(tile_.size()) {
  std::iota(order_.begin(), order_.end(), 0);
  std::ranges::stable_sort(order_, {}, [this](std::size_t loop) { return is_reduced(loop); });
  for (const std::size_t loop : order_) carries_ |= is_reduced(loop) && tiles_along(loop) > 1;
  VectorTile extents = tile_;
  size_slots(extents, 0);
  leaf_slot_ = std::accumulate(slots_.begin() + 1, slots_.end(), Int{0});
}

// A shorter tile may hold more, if it no longer covers the gaps between windows.
void VectorRounds::size_slots(VectorTile& extents, std::size_t loop) {
  if (loop < extents.size()) {
    size_slots(extents, loop + 1);
    if ((extents[loop] = part_.loops[loop].count % tile_[loop]) > 0) size_slots(extents, loop + 1);
    extents[loop] = tile_[loop];
    return;
  }
  for (std::size_t tensor = 0; tensor <= part_.operands.size(); ++tensor) {
    const Int width =
        tensor == 0 ? kSumBytes : bytes_of(part_.expression.leaves[tensor - 1].coding.format);
    const Int bytes = tile_of(part_, tensor, extents).box.elements() * width;
    slots_[tensor] = std::max(slots_[tensor], round_up(bytes, kSumBytes));
  }
}

Int VectorRounds::count() const {
  Int rounds = 1;
  for (const std::size_t loop : order_) rounds *= tiles_along(loop);
  return rounds;
}

VectorRound VectorRounds::round(const VectorTile& extents, bool first, Int turn) const {
  VectorRound round;
  PerStream<Int> addresses{};
  std::vector<TileLoop> loops;
  for (std::size_t loop = 0; loop < extents.size(); ++loop) {
    loops.push_back({extents[loop], part_.loops[loop].inner});
  }
  const auto add_stream = [&](std::size_t stream, const TensorTile& tile, Int address, Int width) {
    addresses[stream] = address + tile.first * width;
    for (std::size_t loop = 0; loop < loops.size(); ++loop)
      loops[loop].steps[stream] = tile.steps[loop];
  };

  const TensorTile result = tile_of(part_, 0, extents);
  round.store = result.box;
  round.store.region = Region::output;
  add_stream(0, result, 0, kSumBytes);
  if (carries_) add_stream(1 + part_.operands.size(), result, slots_[0], kSumBytes);
  Int address = result_bytes() + turn % 2 * leaf_slot_;
  for (std::size_t leaf = 0; leaf < part_.operands.size(); address += slots_[++leaf]) {
    const TensorTile tile = tile_of(part_, 1 + leaf, extents);
    add_stream(1 + leaf, tile, address, bytes_of(part_.expression.leaves[leaf].coding.format));
    Transfer& load = round.loads.emplace_back(tile.box);
    load.region = Region::operand;
    load.operand = part_.operands[leaf];
    load.address = address;
  }
  TileLoops used;
  for (const TileLoop& loop : loops) {
    if (loop.count > 1 || &loop == &loops.back()) used.push_back(loop);
  }
  round.command = arrange(kernel(first), used, addresses, kernels_.lanes);
  return round;
}

}  // namespace systole
