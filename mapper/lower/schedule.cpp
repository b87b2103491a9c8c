#include "mapper/lower/schedule.h"

#include <utility>

#include "mapper/workload/error.h"

namespace systole {
namespace {

void require_count(std::string_view what, Int count, Int most) {
  if (count < 1 || count > most) {
    throw InputError("{} is {}, and must be from 1 to {} for this layer", what, count, most);
  }
}

void require_suited(const LoweredLayer& layer, const Mapping& mapping) {
  constexpr PerAxis<std::string_view> kNames{"tile.batch", "tile.d", "tile.h", "tile.w"};
  for (int axis = 0; axis < kAxes; ++axis) {
    require_count(kNames[axis], mapping.tile.cells[axis], layer.axes()[axis].cells());
  }
  require_count("scatter_axes", mapping.scatter_axes, 3);
  require_count("tile.groups", mapping.tile.groups, layer.conv().groups);
  require_count("tile.channels", mapping.tile.channels, layer.conv().channels);
  require_count("fused_groups", mapping.fused_groups, mapping.tile.groups);
  for (const Int count : mapping.filters) require_count("filters", count, layer.conv().filters);
  if (mapping.filters.size() != 1 && std::ssize(mapping.filters) != layer.sub_kernels()) {
    throw InputError("filters has {} counts, and {} gives this layer {} sub-kernel(s)",
                     mapping.filters.size(), name_of(mapping.lowering), layer.sub_kernels());
  }
  if (!layer.has_separate_kernels() &&
      std::ranges::min(mapping.filters) != std::ranges::max(mapping.filters)) {
    throw InputError("{} takes the same number of filters from every sub-kernel",
                     name_of(mapping.lowering));
  }
}

// The blocks in which each piece of `block` steps through all filters, as many at a time as it has.
Series stepping(Block block, Int filters) {
  Series series;
  while (!block.empty()) {
    Int count = filters;
    for (const Piece& piece : block) {
      count = std::min(count, (filters - piece.filters.begin) / piece.filters.size());
    }
    series.runs.push_back({block, count});
    for (Piece& piece : block) {
      const Int taken = count * piece.filters.size();
      piece.filters =
          Range{piece.filters.begin + taken, piece.filters.end + taken} & Range{0, filters};
    }
    block.erase(std::remove_if(block.begin(), block.end(),
                               [](const Piece& piece) { return piece.filters.empty(); }),
                block.end());
  }
  return series;
}

template <typename Extent>
PerAxis<Int> largest_tile(const Schedule& schedule, const SubKernel& kernel, Extent extent) {
  PerAxis<Int> largest{};
  for (int axis = 0; axis < kAxes; ++axis) {
    for (const TileRun& run : schedule.tiles()[axis]) {
      largest[axis] = std::max(largest[axis], extent(run.shape, schedule.layer(), kernel, axis));
    }
  }
  return largest;
}

}  // namespace

Schedule::Schedule(const LoweredLayer& layer, const Mapping& mapping)
    : layer_(layer), mapping_(mapping) {
  require_suited(layer, mapping);
  for (int axis = 0; axis < kAxes; ++axis) {
    tiles_[axis] = layer.axes()[axis].tile_runs(mapping.tile.cells[axis]);
  }
  const bool apart =
      mapping.lowering == Lowering::subconv || mapping.grouping == Grouping::one_at_a_time;
  if (apart && layer.has_separate_kernels()) {
    add_series_one_at_a_time();
  } else {
    add_series_together();
  }
}

Int Schedule::filters_of(Int sub_kernel) const {
  return mapping_.filters[mapping_.filters.size() == 1 ? 0 : sub_kernel];
}

// Equal counts fill a dense output tile, and so make one piece.
void Schedule::add_series_together() {
  Block block;
  if (std::ranges::min(mapping_.filters) == std::ranges::max(mapping_.filters)) {
    block.push_back({std::nullopt, {0, filters_of(0)}});
  } else {
    for (Int index = 0; index < layer_.sub_kernels(); ++index) {
      block.push_back({layer_.sub_kernel(index), {0, filters_of(index)}});
    }
  }
  series_.push_back(stepping(block, layer_.conv().filters));
}

void Schedule::add_series_one_at_a_time() {
  const LoweredLayer::KernelClass* previous = nullptr;
  for (Int index = 0; index < layer_.sub_kernels(); ++index) {
    const PerAxis<Int> kernel = layer_.sub_kernel(index);
    const auto* kind = &layer_.class_of(kernel);
    if (std::exchange(previous, kind) == kind && filters_of(index) == filters_of(index - 1)) {
      ++series_.back().repeats;
    } else {
      series_.push_back(stepping({{kernel, {0, filters_of(index)}}}, layer_.conv().filters));
      series_.back().first_sub_kernel = index;
    }
  }
}

Int Schedule::tiles_along(int axis) const {
  return ceil_div(layer_.axes()[axis].cells(), mapping_.tile.cells[axis]);
}

Int Schedule::spatial_tiles() const {
  return tiles_along(0) * tiles_along(1) * tiles_along(2) * tiles_along(3);
}

Int Schedule::blocks() const {
  Int count = 0;
  for (const Series& each : series_) {
    for (const BlockRun& run : each.runs) count += each.repeats * run.count;
  }
  return count;
}

SubKernel Schedule::reader(const Block& block) const {
  return mapping_.lowering == Lowering::subconv ? block.front().kernel : std::nullopt;
}

bool Schedule::keeps_input() const {
  return mapping_.order == Order::input_resident && channel_tiles() == 1;
}

bool Schedule::keeps_weights() const {
  return mapping_.order == Order::weight_resident && channel_tiles() == 1;
}

// A series' first block is its largest.
Footprint<Int> Schedule::footprint(Format format) const {
  const Mapping::Tile& tile = mapping_.tile;
  const Int channel_bytes = tile.groups * tile.channels * bytes_of(format);
  Footprint<Int> most;
  for (const Series& each : series_) {
    const Block& block = each.runs.front().first;
    Footprint<Int> need{volume(largest_tile(*this, reader(block), inputs_of)) * channel_bytes};
    for (const auto& [kernel, filters] : block) {
      const Int sum_bytes = filters.size() * kSumBytes;
      need.weight += layer_.stored_taps(kernel) * filters.size() * channel_bytes;
      if (layer_.conv().bias) need.bias += (layer_.conv().matmul ? 1 : tile.groups) * sum_bytes;
      const PerAxis<Int> pixels = largest_tile(*this, kernel, outputs_of);
      need.output += volume(pixels) * tile.groups * sum_bytes;
      if (const PlacedLayer& placed = layer_.placed(); placed.epilogue) {
        need.bias += operand_bytes(*placed.epilogue,
                                   placed.output_dims(pixels, tile.groups, filters.size()));
      }
    }
    most.cover(need);
  }
  return most;
}

Footprint<Int> Schedule::slots() const {
  const auto for_tiles = [this](Int tiles) -> Int {
    return mapping_.buffering == Buffering::twofold && tiles > 1 ? 2 : 1;
  };
  const Int nests = mapping_.lowering == Lowering::subconv ? layer_.sub_kernels() : 1;
  const Int output_tiles = rounds() / channel_tiles();
  const Int filter_tiles = group_tiles() * blocks();
  return {for_tiles(keeps_input() ? nests * group_tiles() * spatial_tiles() : rounds()),
          for_tiles(keeps_weights() ? filter_tiles : rounds()), for_tiles(output_tiles),
          for_tiles(output_tiles)};
}

void advance(Block& block) {
  for (Piece& piece : block) {
    piece.filters = {piece.filters.end, piece.filters.end + piece.filters.size()};
  }
}

Int inputs_of(const TileShape& shape, const LoweredLayer& layer, const SubKernel& kernel,
              int axis) {
  return kernel ? shape.phases[layer.axes()[axis].class_of((*kernel)[axis])].inputs : shape.inputs;
}

Int outputs_of(const TileShape& shape, const LoweredLayer& layer, const SubKernel& kernel,
               int axis) {
  if (!kernel) return shape.outputs;
  return shape.phases[layer.axes()[axis].class_of((*kernel)[axis])].positions;
}

}  // namespace systole
