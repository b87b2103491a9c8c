#include "mapper/lower/tile_layout.h"

#include <boost/integer/mod_inverse.hpp>

namespace systole {
namespace {

// A tile's dimensions. The first four are its axes.
constexpr int kGroup = kAxes, kChannel = kAxes + 1, kRun = kAxes + 2, kDims = kAxes + 3;
using DimOrder = std::array<int, kDims>;  // from the inside out

constexpr DimOrder kGroupsInside{kRun, kChannel, kGroup, 3, 2, 1, 0};
constexpr DimOrder kGroupsOutside{kRun, kChannel, 3, 2, 1, 0, kGroup};

class Tile {
 public:
  Tile(const PerAxis<Int>& extents, Int groups, Int channels, Int run)
      : extents_{extents[0], extents[1], extents[2], extents[3], groups, channels, run} {}

  // The dimension across the port takes `count` indices of this one, `step` apart.
  void cross(int dim, Int count, Int step = 1, Int divisor = 1) {
    if (divisor > 1 && count > 1) {
      crossed_[dim] = {(count - 1) * std::abs(step) / divisor + 1, step < 0 ? -1 : 1};
    } else {
      crossed_[dim] = {count, step};
    }
  }

  // With index i across the port at i * unit modulo the prime, each pitch has one right residue.
  // The innermost pitch that matters stays as it is, and so sets the unit.
  TileLayout lay_out(const DimOrder& order, Int block, Int prime) const {
    std::array<Int, kDims> pitches{}, indices_inside{};
    Int inside = 1;
    for (const int dim : kGroupsOutside) {
      if (crossed_[dim].count <= 1 || inside % block == 0) continue;  // no block has two of them
      indices_inside[dim] = inside;
      inside *= crossed_[dim].count;
    }
    const auto over = [prime](Int value, Int divisor) {
      return floor_mod(value, prime) *
             boost::integer::mod_inverse(floor_mod(divisor, prime), prime) % prime;
    };
    Int span = 1, unit = 0;
    for (const int dim : order) {
      Int& pitch = pitches[dim] = span;
      const Int step = crossed_[dim].step;
      if (indices_inside[dim] > 0 && step % prime != 0) {
        if (unit != 0) {
          pitch += floor_mod(over(indices_inside[dim] * unit, step) - pitch, prime);
        } else if (indices_inside[dim] % prime != 0) {
          pitch += pitch % prime == 0;
          unit = over(pitch % prime * step, indices_inside[dim]);
        }
      }
      span += std::max<Int>(extents_[dim] - 1, 0) * pitch;
    }
    const bool empty = std::ranges::count(extents_, 0) > 0;
    return {{pitches[kGroup], {pitches[0], pitches[1], pitches[2], pitches[3]}, pitches[kChannel]},
            {extents_[0], extents_[1], extents_[2], extents_[3]},
            empty ? 0 : span};
  }

 private:
  struct Crossed {
    Int count = 1, step = 1;
  };

  std::array<Int, kDims> extents_;
  std::array<Crossed, kDims> crossed_{};
};

// A sub-kernel's phase along an axis, or for all of them one with the most taps.
Int leading_phase(const LoweredLayer& layer, const SubKernel& kernel, int axis) {
  if (kernel) return (*kernel)[axis];
  const LoweredAxis& lowered = layer.axes()[axis];
  return std::ranges::max(
             lowered.classes(), {},
             [&](const LoweredAxis::PhaseClass& each) { return lowered.phases()[each.phase].taps; })
      .phase;
}

// Calls visit(axis, its leading phase, that phase's positions in the round).
template <typename Visit>
void for_each_axis(const LoweredLayer& layer, const RoundShape& round, const SubKernel& kernel,
                   Visit visit) {
  for (int axis = 0; axis < kAxes; ++axis) {
    const LoweredAxis& lowered = layer.axes()[axis];
    const Int phase = leading_phase(layer, kernel, axis);
    visit(axis, lowered.phases()[phase],
          round.pixels[axis]->phases[lowered.class_of(phase)].positions);
  }
}

}  // namespace

TileLayout TileLayouts::input(const RoundShape& round) const {
  PerAxis<Int> extents{};
  for (int axis = 0; axis < kAxes; ++axis) {
    extents[axis] = inputs_of(*round.pixels[axis], layer_, round.reader, axis);
  }
  Tile tile(extents, round.groups, 1, round.channels);
  if (schedule_.mapping().padding) {
    const bool across_k = array_.dataflow == Dataflow::ws;
    for_each_axis(layer_, round, round.reader,
                  [&](int axis, const ComputeAxis& phase, Int positions) {
                    tile.cross(axis, across_k ? phase.taps : positions,
                               across_k ? phase.input.per_tap : phase.input.per_position,
                               phase.input.divisor);
                  });
    if (across_k) tile.cross(kRun, round.channels);
    if (across_k) tile.cross(kGroup, std::min(schedule_.mapping().fused_groups, round.groups));
  }
  return tile.lay_out(layer_.conv().matmul ? kGroupsOutside : kGroupsInside,
                      array_.dataflow == Dataflow::is ? array_.cols : array_.rows,
                      geometry_.row_words);
}

TileLayout TileLayouts::weight(const RoundShape& round, const Piece& piece) const {
  PerAxis<Int> extents{};
  for (int axis = 0; axis < kAxes; ++axis) {
    const LoweredAxis& lowered = layer_.axes()[axis];
    extents[axis] =
        piece.kernel ? lowered.phases()[(*piece.kernel)[axis]].taps : lowered.taps().size();
  }
  Tile tile(extents, round.groups, round.channels, piece.filters.size());
  const bool across_k = array_.dataflow == Dataflow::is;
  if (schedule_.mapping().padding) {
    for_each_axis(layer_, round, piece.kernel, [&](int axis, const ComputeAxis& phase, Int) {
      tile.cross(axis, across_k ? phase.taps : phase.lanes,
                 across_k && !piece.kernel ? phase.weight.per_tap : 1);
    });
    across_k ? tile.cross(kChannel, round.channels) : tile.cross(kRun, piece.filters.size());
    if (across_k) tile.cross(kGroup, std::min(schedule_.mapping().fused_groups, round.groups));
  }
  return tile.lay_out(kGroupsOutside, across_k ? array_.rows : array_.cols, geometry_.row_words);
}

TileLayout TileLayouts::output(const RoundShape& round, const Piece& piece) const {
  PerAxis<Int> extents{};
  for (int axis = 0; axis < kAxes; ++axis) {
    extents[axis] = outputs_of(*round.pixels[axis], layer_, piece.kernel, axis);
  }
  Tile tile(extents, round.groups, 1, piece.filters.size());
  if (schedule_.mapping().padding) {
    const bool across_n = array_.dataflow != Dataflow::is;
    for_each_axis(layer_, round, piece.kernel,
                  [&](int axis, const ComputeAxis& phase, Int positions) {
                    const Int step = across_n ? phase.output.per_lane : phase.output.per_position;
                    tile.cross(axis, across_n ? phase.lanes : positions, piece.kernel ? 1 : step);
                  });
    if (across_n) tile.cross(kRun, piece.filters.size());
    if (across_n) tile.cross(kGroup, std::min(schedule_.mapping().fused_groups, round.groups));
  }
  return tile.lay_out(layer_.conv().matmul ? kGroupsOutside : kGroupsInside, array_.cols,
                      geometry_.row_words);
}

// A smaller tile may get more padding, so every shape counts.
Footprint<Int> TileLayouts::footprint() const {
  const Mapping& mapping = schedule_.mapping();
  Footprint<Int> most = schedule_.footprint(array_.format);
  if (!mapping.padding) return most;

  RoundShape round;
  const auto cover_block = [&](const Block& block) {
    round.reader = schedule_.reader(block);
    for_each_length(layer_.conv().channels, mapping.tile.channels, [&](Int channels, Int) {
      round.channels = channels;
      Footprint<Int> need{input(round).span * geometry_.operand_bytes};
      for (const Piece& piece : block) {
        need.weight += weight(round, piece).span * geometry_.operand_bytes;
        need.output += output(round, piece).span * kSumBytes;
      }
      most.cover(need);
    });
  };
  const auto cover = [&](const auto& self, int axis) -> void {
    if (axis == kAxes) {
      for (const Series& series : schedule_.series()) {
        for (const BlockRun& run : series.runs) cover_block(run.first);
      }
      return;
    }
    for (const TileRun& run : schedule_.tiles()[axis]) {
      round.pixels[axis] = &run.shape;
      self(self, axis + 1);
    }
  };
  for_each_length(layer_.conv().groups, mapping.tile.groups, [&](Int groups, Int) {
    round.groups = groups;
    cover(cover, 0);
  });
  return most;
}

Transfer TileLayouts::pitched(Transfer box, const TileLayout& tile) const {
  const bool transposes = box.dims.back().stride > 1 && box.dims.back().extent > 1;
  if (!schedule_.mapping().padding && !transposes) return box;
  const auto& [group, axes, channel] = tile.pitches;
  const auto [batch, d, h, w] = axes;
  const std::array pitches = box.region == Region::weight ? std::array{group, d, h, w, channel}
                             : layer_.conv().matmul       ? std::array{group, batch, d, h, w}
                                                          : std::array{batch, d, h, w, group};
  for (std::size_t i = 0; i < pitches.size(); ++i) box.dims[i].pitch = pitches[i];
  if (!transposes) return box;
  // Each element is a run. In the tensor's own order, neighbours at least share their bursts.
  box.dims.back().pitch = 1;
  std::ranges::stable_sort(box.dims, std::greater(), &Transfer::Dim::stride);
  return box;
}

}  // namespace systole
