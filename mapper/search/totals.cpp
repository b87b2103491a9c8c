#include "mapper/search/totals.h"

#include <numeric>

#include "mapper/cost/array_cost.h"
#include "mapper/lower/tile_layout.h"
#include "mapper/search/dma_rates.h"
#include "mapper/search/space.h"

namespace systole {
namespace {

// The most shapes of phases that are listed for one tile size.
constexpr Int kListedShapes = 512;

// An axis of a tensor in DRAM.
struct Stored {
  Int whole;
  Int inner_bytes;
  Int burst;
  Int unit = 1;  // the bytes of an access
  Int step = 1;  // between the indices of a tile
  Spacing spacing = Spacing::dense;
  Int gap = 0;      // bytes after the last index
  Int between = 0;  // bytes between two indices, along W
  Int places =
      burst / std::gcd(burst, inner_bytes + between);     // in a burst, at which an index can start
  Int grain = std::gcd(burst, whole* inner_bytes + gap);  // the bytes between those of index 0
};

void add_bursts(Extents& extents, Int extent, Int count, const Stored& stored) {
  const Int bytes = extent * stored.inner_bytes, padded = round_up(bytes, stored.burst);
  const Int pitch = stored.whole * stored.inner_bytes + stored.gap;
  const Int followed = std::max<Int>(extent - 1, 0);
  const Int span = (followed * stored.step + 1) * stored.inner_bytes;
  const bool isolated = extent > 0 && pitch - span >= stored.burst;
  Int least = padded <= pitch ? padded : bytes;
  if (stored.step > 1) {
    // Each index but the last has bursts of its own, or pays for the gap up to the next.
    const Int each =
        std::min(round_up(stored.inner_bytes, stored.burst), stored.step * stored.inner_bytes);
    least = std::max(least, isolated ? round_up(followed * each + stored.inner_bytes, stored.burst)
                                     : followed * each);
  }
  extents.padded_bytes += 1.0 * count * least;
  const double units = stored.step > 1 ? followed * ceil_div(stored.inner_bytes, stored.unit)
                       : extent < stored.whole || stored.gap > 0 ? ceil_div(bytes, stored.unit)
                                                                 : 0;
  extents.accesses += count * std::max(units, 1.0 * bytes / stored.unit);
  extents.runs += 1.0 * count * (stored.step > 1 ? followed : extent > 0 && extent < stored.whole);
  extents.isolated += isolated ? count : 0;
  extents.spanned_bytes += 1.0 * count * std::min(padded, pitch);
  extents.followed += 1.0 * count * followed;
  if (stored.step == 1) extents.cycled += 1.0 * count * (followed - followed % stored.places);
  const Int grain = stored.grain;
  extents.mean_bytes +=
      1.0 * count *
      (pitch - bytes < stored.burst ? pitch : round_up(bytes, grain) + stored.burst - grain);
}

void add_tiles(Extents& extents, Int extent, Int count, const Stored& stored, bool is_first) {
  if (stored.spacing != Spacing::scattered) add_bursts(extents, extent, count, stored);
  extents.sum += 1.0 * count * extent;
  extents.tiles += extent > 0 ? count : 0;
  extents.largest = std::max<double>(extents.largest, extent);
  extents.last = extent;
  if (is_first) extents.first = extent;
}

// Where every pixel starts a burst, each cut inside a burst makes two tiles move it.
void add_cuts(Extents& extents, Int size, const Stored& stored) {
  const Int pitch = stored.whole * stored.inner_bytes;
  if (pitch % stored.burst != 0 || stored.spacing != Spacing::dense) return;
  const Int cuts = (stored.whole - 1) / size;
  const Int clean = cuts / (stored.burst / std::gcd(stored.burst, size * stored.inner_bytes));
  extents.padded_bytes = extents.spanned_bytes = extents.mean_bytes =
      pitch + 1.0 * (cuts - clean) * stored.burst;
}

// `phase_class` is that of the positions, and of the inputs and outputs too unless `all`.
AxisTotals axis_totals(const TileRuns& runs, Int phase_class, bool all, bool has_taps,
                       const Stored& input, const Stored& output) {
  AxisTotals totals;
  totals.fewest_positions = kMaxExtent;
  Cover largest;
  for (const auto& [shape, count] : runs) {
    const TileShape::Phase& phase = shape.phases[phase_class];
    const bool is_first = totals.tiles == 0;
    totals.tiles += count;
    add_tiles(totals.inputs, all ? shape.inputs : phase.inputs, count, input, is_first);
    add_tiles(totals.outputs, all ? shape.outputs : phase.positions, count, output, is_first);
    add_tiles(totals.positions, phase.positions, count, {phase.positions, 0, 1}, is_first);
    if (phase.positions > 0) {
      totals.fewest_positions = std::min<double>(totals.fewest_positions, phase.positions);
    }
    largest = {std::max<double>(largest.inputs, shape.inputs),
               std::max<double>(largest.outputs, shape.outputs)};
    totals.real_inputs += 1.0 * count * phase.real_inputs;
    totals.real_outputs += 1.0 * count * phase.real_outputs;
  }
  const double tiles = has_taps ? totals.inputs.tiles : totals.outputs.tiles;
  totals.own_cover = {tiles * totals.inputs.largest, tiles * totals.outputs.largest};
  totals.shared_cover = {tiles * largest.inputs, tiles * largest.outputs};
  totals.minus_first_inputs = -totals.inputs.first;
  return totals;
}

bool has_grouped_pixels(const Convolution& conv) { return !conv.matmul && conv.groups > 1; }

}  // namespace

Int pixel_gap(const PlacedLayer& layer, Region region) {
  const LayerDims dims = dims_of(layer.conv, region),
                  strides = (region == Region::input ? layer.input : layer.output).strides;
  const int first = has_grouped_pixels(layer.conv) ? kAxes : kAxes + 1;
  Int span = 1;
  for (int dim = first; dim <= kAxes + 1; ++dim) span += (dims[dim] - 1) * strides[dim];
  for (int dim = first - 1; dim >= 0; --dim) {
    if (dims[dim] > 1) return std::max<Int>(strides[dim] - span, 0);
  }
  return 0;
}

Spacing spacing_of(const PlacedLayer& layer, Region region, const Hardware& hardware) {
  const bool is_output = region == Region::output;
  const Storage& storage = is_output                 ? layer.output
                           : region == Region::input ? layer.input
                                                     : layer.weight;
  const Int width = bytes_of(is_output ? hardware.output_format() : hardware.array.format);
  const LayerDims dims = dims_of(layer.conv, region), dense = Storage::dense(dims).strides;
  bool in_step = storage.offset * width % hardware.dram.burst == 0;
  Int inside = 1;
  for (std::size_t dim = dims.size(); dim-- > 0;) {
    if (dims[dim] == 1) continue;
    const Int stride = storage.strides[dim];
    const bool in_pixel = static_cast<int>(dim) >=
                          (region == Region::weight || layer.conv.matmul ? kAxes + 1 : kAxes);
    if (stride < inside || (in_pixel && stride > inside)) return Spacing::scattered;
    in_step &= (stride - dense[dim]) * width % hardware.dram.burst == 0;
    inside = stride * dims[dim];
  }
  return in_step ? Spacing::dense : Spacing::gapped;
}

SpatialTables::SpatialTables(const LoweredLayer& layer, const Hardware& hardware) {
  const Convolution& conv = layer.conv();
  const Int pixel_groups = conv.matmul ? 1 : conv.groups;
  const DmaRates dma(hardware);
  Int input_bytes = pixel_groups * conv.channels * bytes_of(hardware.array.format);
  Int output_bytes = pixel_groups * conv.filters * bytes_of(hardware.output_format());
  const Spacing inputs = spacing_of(layer.placed(), Region::input, hardware);
  const Spacing outputs = spacing_of(layer.placed(), Region::output, hardware);
  const Int input_gap = pixel_gap(layer.placed(), Region::input) * bytes_of(hardware.array.format);
  const Int output_gap =
      pixel_gap(layer.placed(), Region::output) * bytes_of(hardware.output_format());

  for (int index = kAxes - 1; index >= 0; --index) {
    const LoweredAxis& lowered = layer.axes()[index];
    const Stored input{index == 0 ? conv.batch : conv.axes[index - 1].input,
                       input_bytes,
                       hardware.dram.burst,
                       dma.load_unit,
                       lowered.input_view().step,
                       inputs,
                       0,
                       index + 1 == kAxes ? input_gap : 0};
    Axis& axis = axes_[index];
    axis.sizes = candidates(lowered.cells(), hardware.array);
    axis.runs.reserve(axis.sizes.size());
    const Int most_tiles = std::max<Int>(kListedShapes / std::ssize(lowered.classes()), 8);
    for (const Int size : axis.sizes) {
      const Int step = std::max<Int>(ceil_div(lowered.edge_tiles(size), most_tiles), 1);
      axis.runs.push_back(lowered.least_runs(size, step));
      axis.exact.push_back(step == 1);
    }

    const auto add_view = [&](Int phase_class, bool all) {
      const bool has_taps = lowered.phases()[lowered.classes()[phase_class].phase].taps > 0;
      const Stored output{lowered.outputs(),
                          output_bytes,
                          hardware.dram.burst,
                          dma.store_unit,
                          all ? 1 : lowered.phases()[0].output.per_position,
                          outputs,
                          0,
                          index + 1 == kAxes ? output_gap : 0};
      axis.views.emplace_back(axis.sizes.size(), [&](Int candidate) {
        if (axis.exact[candidate]) {
          return axis_totals(axis.runs[candidate], phase_class, all, has_taps, input, output);
        }
        // The true tiles may be whole, and so unpadded. They have all pairs of the single tile.
        AxisTotals totals = axis_totals(axis.runs[candidate], phase_class, all, has_taps,
                                        {input.whole, input.inner_bytes, 1, 1, 1, inputs}, output);
        totals.inputs.cycled = totals.inputs.isolated = totals.inputs.accesses =
            totals.inputs.runs = 0;
        const TileShape::Phase& whole = axis.runs.back().front().shape.phases[phase_class];
        totals.real_inputs = std::max<double>(totals.real_inputs, whole.real_inputs);
        totals.real_outputs = whole.real_outputs;
        return totals;
      });
    };
    if (lowered.phases().size() > 1) {
      for (Int each = 0; each < std::ssize(lowered.classes()); ++each) add_view(each, false);
    }
    add_view(0, true);
    input_bytes *= input.whole;
    output_bytes *= lowered.outputs();
  }
}

SplitTable SplitTable::of_groups(const PlacedLayer& layer, Int fused, const Hardware& hardware) {
  return {group_candidates(layer.conv.groups, fused, hardware.array),
          {layer.conv.channels, layer.conv.filters},
          {spacing_of(layer, Region::input, hardware), spacing_of(layer, Region::output, hardware)},
          {pixel_gap(layer, Region::input), pixel_gap(layer, Region::output)},
          hardware};
}

SplitTable SplitTable::of_channels(const PlacedLayer& layer, const Hardware& hardware) {
  return {candidates(layer.conv.channels, hardware.array),
          {1, 1},
          {spacing_of(layer, Region::input, hardware)},
          {has_grouped_pixels(layer.conv) ? 0 : pixel_gap(layer, Region::input)},
          hardware};
}

SplitTable SplitTable::of_filters(const PlacedLayer& layer, const Hardware& hardware) {
  return {
      candidates(layer.conv.filters, hardware.array),
      {1, 1},
      {spacing_of(layer, Region::weight, hardware), spacing_of(layer, Region::output, hardware)},
      {0, has_grouped_pixels(layer.conv) ? 0 : pixel_gap(layer, Region::output)},
      hardware};
}

SplitTable::SplitTable(std::vector<Int> sizes, std::array<Int, 2> inner,
                       std::array<Spacing, 2> spacings, std::array<Int, 2> gaps,
                       const Hardware& hardware)
    : array_(hardware.array), sizes_(std::move(sizes)) {
  const Int whole = sizes_.back();
  const DmaRates dma(hardware);
  const Stored operand{
      whole,       inner[0] * bytes_of(array_.format), hardware.dram.burst, dma.load_unit, 1,
      spacings[0], gaps[0] * bytes_of(array_.format)};
  const Stored output{whole,
                      inner[1] * bytes_of(hardware.output_format()),
                      hardware.dram.burst,
                      dma.store_unit,
                      1,
                      spacings[1],
                      gaps[1] * bytes_of(hardware.output_format())};
  const Geometry geometry(hardware);
  totals_ = MinTree<SplitTotals>(sizes_.size(), [&](Int candidate) {
    SplitTotals totals;
    for_each_length(whole, sizes_[candidate], [&](Int length, Int count) {
      const bool is_first = totals.operands.tiles == 0;
      add_tiles(totals.operands, length, count, operand, is_first);
      add_tiles(totals.outputs, length, count, output, is_first);
      if (length > geometry.output_lanes) totals.long_share += 1.0 * length * count / whole;
      totals.blocks += count * (length == 1 ? 1.0 / geometry.vector_lanes
                                            : ceil_div(length, geometry.vector_lanes));
    });
    totals.is_whole = sizes_[candidate] == whole;
    add_cuts(totals.operands, sizes_[candidate], operand);
    add_cuts(totals.outputs, sizes_[candidate], output);
    totals.second = std::min(sizes_[candidate], whole - sizes_[candidate]);
    return totals;
  });
}

const MinTree<FoldTotals>& SplitTable::folds(Dimension dimension, Int factor) {
  const auto of_candidate = [&](Int candidate) {
    FoldTotals totals{.size = 1.0 * factor * sizes_.back()};
    for_each_length(sizes_.back(), sizes_[candidate], [&](Int length, Int count) {
      const Fold each = fold(array_, dimension, factor * length);
      totals.blocks += 1.0 * count * each.blocks;
      totals.beats += 1.0 * count * each.beats;
      totals.last_beats = each.beats;
    });
    const Int size = sizes_[candidate];
    const Int busy_size =
        factor * (dimension == Dimension::k ? size : (sizes_.back() - 1) % size + 1);
    const Fold busy = fold(array_, dimension, busy_size);
    totals.quiet_blocks = totals.blocks - busy.blocks;
    totals.quiet_beats = totals.beats - busy.beats;
    totals.quiet_size = totals.size - busy_size;
    return totals;
  };
  return folds_.try_emplace(factor, sizes_.size(), of_candidate).first->second;
}

}  // namespace systole
