#include "mapper/lower/lowered_axis.h"

#include <map>
#include <numeric>
#include <tuple>

namespace systole {
namespace {

Range useful_taps(const Convolution& conv, const ConvAxis& axis) {
  Range taps{0, axis.kernel};
  while (!taps.empty() && conv.useful_positions(axis, taps.begin).empty()) ++taps.begin;
  while (!taps.empty() && conv.useful_positions(axis, taps.end - 1).empty()) --taps.end;
  return taps.empty() ? Range{0, 1} : taps;
}

// Taps this far apart write outputs of the same residue, and so belong to one sub-kernel.
Int tap_period(const ConvAxis& axis) { return axis.stride / std::gcd(axis.stride, axis.dilation); }
// Such taps read inputs this far apart.
Int input_step(const ConvAxis& axis) {
  return -axis.dilation / std::gcd(axis.stride, axis.dilation);
}

// Before clipping to the layer: the positions that reach some outputs, and the inputs they read.
Range reaching(const ComputeAxis& phase, Range outputs) {
  const Int spread = (phase.lanes - 1) * phase.output.per_lane;
  return preimage({outputs.begin - spread, outputs.end}, phase.output.origin,
                  phase.output.per_position);
}

Range window(const ComputeAxis& phase, Range positions) {
  if (positions.empty() || phase.taps == 0) return {};
  const auto& input = phase.input;
  const Int reach = (phase.taps - 1) * input.per_tap;
  const Int first = input.origin + input.per_position * positions.begin + std::min<Int>(reach, 0);
  const Int last =
      input.origin + input.per_position * (positions.end - 1) + std::max<Int>(reach, 0);
  return preimage({first, last + 1}, 0, input.divisor);
}

// The cells at which a range lies within an extent, given the range at cells 0 and 1.
Range cells_within(Range first, Range second, Int extent) {
  if (first.empty()) return {0, kMaxElements};
  return preimage({0, extent - first.size() + 1}, first.begin, second.begin - first.begin);
}

}  // namespace

LoweredAxis::LoweredAxis(const Convolution& conv, const ConvAxis& axis, Lowering lowering)
    : outputs_(conv.output(axis)), taps_(useful_taps(conv, axis)) {
  ConvAxis trimmed = axis;
  trimmed.kernel = taps_.size();
  trimmed.pad_before -= taps_.begin * axis.dilation;
  if (conv.transposed) cell_ = axis.stride;

  switch (lowering) {
    case Lowering::direct:
      lower_direct(trimmed);
      break;
    case Lowering::zero_insert:
      lower_zero_insert(trimmed);
      break;
    case Lowering::subconv:
    case Lowering::shared:
      lower_phases(trimmed);
      break;
    case Lowering::packed:
      lower_lanes(trimmed, tap_period(trimmed));
      break;
    case Lowering::scatter:
      lower_lanes(trimmed, trimmed.kernel);
      break;
  }
  classify();
  find_interior();
}

// Where stride and dilation share a factor, the inputs in between are never loaded.
void LoweredAxis::lower_direct(const ConvAxis& axis) {
  const Int tap_step = axis.kernel == 1 ? axis.stride : axis.dilation;
  view_.step = std::gcd(axis.stride, tap_step);
  view_.first = floor_mod(-axis.pad_before, view_.step);
  phases_.push_back({.positions = outputs_,
                     .taps = axis.kernel,
                     .input = {.extent = ceil_div(axis.input - view_.first, view_.step),
                               .origin = floor_div(-axis.pad_before, view_.step),
                               .per_position = axis.stride / view_.step,
                               .per_tap = tap_step / view_.step},
                     .weight = {.extent = axis.kernel},
                     .output = {.extent = outputs_}});
}

void LoweredAxis::lower_zero_insert(const ConvAxis& axis) {
  phases_.push_back({.positions = outputs_,
                     .taps = axis.kernel,
                     .input = {.extent = axis.input,
                               .origin = axis.pad_before,
                               .per_tap = -axis.dilation,
                               .divisor = axis.stride},
                     .weight = {.extent = axis.kernel},
                     .output = {.extent = outputs_}});
}

// One phase for each residue of the outputs. A residue that no tap reaches has no taps.
void LoweredAxis::lower_phases(const ConvAxis& axis) {
  const Int period = tap_period(axis);
  for (Int residue = 0; residue < std::min(axis.stride, outputs_); ++residue) {
    phases_.push_back(
        {.positions = ceil_div(outputs_ - residue, axis.stride),
         .taps = 0,
         .input = {.extent = axis.input, .per_tap = input_step(axis)},
         .weight = {.extent = axis.kernel, .per_tap = period},
         .output = {.extent = outputs_, .origin = residue, .per_position = axis.stride}});
  }
  for (Int tap = 0; tap < std::min(period, axis.kernel); ++tap) {
    const Int offset = tap * axis.dilation - axis.pad_before;
    const Int residue = floor_mod(offset, axis.stride);
    if (residue >= outputs_) continue;
    ComputeAxis& phase = phases_[residue];
    phase.taps = ceil_div(axis.kernel - tap, period);
    phase.weight.origin = tap;
    phase.input.origin = -floor_div(offset, axis.stride);
  }
}

// Folds the kernel so that `fold` neighbouring taps lie side by side as lanes. With the period of
// the sub-kernels that is `packed`; with the whole kernel, `scatter`.
void LoweredAxis::lower_lanes(const ConvAxis& axis, Int fold) {
  const Int taps = ceil_div(axis.kernel, fold);
  cell_shift_ = floor_mod(axis.pad_before, axis.stride);
  phases_.push_back({.positions = axis.input - (taps - 1) * input_step(axis),
                     .taps = taps,
                     .lanes = std::min(fold, axis.kernel),
                     .input = {.extent = axis.input, .per_tap = input_step(axis)},
                     .weight = {.extent = axis.kernel, .per_tap = fold},
                     .output = {.extent = outputs_,
                                .origin = -axis.pad_before,
                                .per_position = axis.stride,
                                .per_lane = axis.dilation}});
}

void LoweredAxis::classify() {
  std::map<std::tuple<Int, Int, Int>, Int> known;
  Int reached = 0;
  for (const ComputeAxis& phase : phases_) {
    if (phase.taps > 0 && !phase.lanes_overlap()) reached += phase.real_outputs();
    const auto [found, is_new] =
        known.try_emplace({phase.positions, phase.taps, phase.input.origin}, classes_.size());
    if (is_new) classes_.push_back({std::ssize(class_of_), 0});
    ++classes_[found->second].count;
    class_of_.push_back(found->second);
  }
  reaches_once_ = reached == outputs_;
}

void LoweredAxis::find_interior() {
  const Range first{-cell_shift_, cell_ - cell_shift_}, second{first.end, first.end + cell_};
  interior_ = cells_within(first, second, outputs_);
  for (const PhaseClass& each : classes_) {
    const ComputeAxis& phase = phases_[each.phase];
    const Range from = reaching(phase, first), to = reaching(phase, second);
    interior_ = interior_ & cells_within(from, to, phase.positions) &
                cells_within(window(phase, from), window(phase, to), phase.input.extent);
  }
  if (interior_.empty()) interior_ = {};
}

Range LoweredAxis::tile(Int size, Int index) const {
  const Int begin = index * size * cell_ - cell_shift_;
  return Range{begin, begin + size * cell_} & Range{0, outputs_};
}

Range LoweredAxis::positions(Int phase, Range outputs) const {
  return reaching(phases_[phase], outputs) & Range{0, phases_[phase].positions};
}

Range LoweredAxis::inputs(Int phase, Range outputs) const {
  const ComputeAxis& whole = phases_[phase];
  const Range read = window(whole, positions(phase, outputs)) & Range{0, whole.input.extent};
  return read.empty() ? Range{} : read;
}

Range LoweredAxis::inputs(Range outputs) const {
  Range all;
  for (const PhaseClass& each : classes_) {
    const Range read = inputs(each.phase, outputs);
    if (read.empty()) continue;
    all = all.empty() ? read : Range{std::min(all.begin, read.begin), std::max(all.end, read.end)};
  }
  return all;
}

ComputeAxis LoweredAxis::in_tile(Int phase, Range inputs, Range outputs) const {
  const Range range = positions(phase, outputs);
  ComputeAxis part = phases_[phase];
  part.positions = range.size();
  part.input.extent = inputs.size();
  part.input.origin += part.input.per_position * range.begin - part.input.divisor * inputs.begin;
  part.output.extent = outputs.size();
  part.output.origin += part.output.per_position * range.begin - outputs.begin;
  return part;
}

TileShape LoweredAxis::shape(Range outputs) const {
  TileShape result{inputs(outputs).size(), outputs.size(), {}};
  for (const PhaseClass& each : classes_) {
    const ComputeAxis part = in_tile(each.phase, inputs(each.phase, outputs), outputs);
    result.phases.push_back(
        {part.positions, part.input.extent, part.real_inputs(), part.real_outputs()});
  }
  return result;
}

// From tile to tile, a phase's positions and inputs first rise and then fall.
TileShape LoweredAxis::least_between(TileShape first, const TileShape& last) const {
  first.inputs = 0;
  for (std::size_t i = 0; i < classes_.size(); ++i) {
    TileShape::Phase& least = first.phases[i];
    const Int inputs = std::min(least.inputs, last.phases[i].inputs);
    least = {std::min(least.positions, last.phases[i].positions), inputs,
             phases_[classes_[i].phase].taps == 1 ? inputs : 0, 0};
    first.inputs = std::max(first.inputs, inputs);
  }
  return first;
}

TileRuns LoweredAxis::least_runs(Int size, Int step) const {
  const Range inner = inner_tiles(size);
  const Int tiles = ceil_div(cells(), size);
  TileRuns runs;
  for (Int index = 0, count = 0; index < tiles; index += count) {
    TileShape next = shape(tile(size, index));
    if (index == inner.begin && !inner.empty()) {
      count = inner.size();
    } else {
      // The first and last tiles may be cut short, and stand alone.
      const Int end = index == 0                              ? 1
                      : index < inner.begin && !inner.empty() ? inner.begin
                                                              : tiles - 1;
      count = std::clamp<Int>(end - index, 1, step);
      if (count > 1) next = least_between(std::move(next), shape(tile(size, index + count - 1)));
    }
    if (runs.empty() || runs.back().shape != next) runs.push_back({std::move(next), 0});
    runs.back().count += count;
  }
  return runs;
}

}  // namespace systole
