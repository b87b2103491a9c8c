// What a box's rounds need of the scratchpad and of the array.

#include <cmath>

#include "mapper/lower/placement.h"
#include "mapper/search/box_bound.h"

namespace systole {

// A piece's bytes in the scratchpad, where `which` picks its tile along the spatial axes.
Footprint<double> BoxBound::bytes_of_tile(const PieceClass& piece, double Extents::*which) const {
  const Views own = views(piece.kernel);
  const double channel_bytes = groups_.operands.first * channels_.operands.first * width_;
  const double sum_bytes = filters_.operands.first * kSumBytes;
  return {over(own_inputs_ ? own : all_, kInputs, which) * channel_bytes,
          piece.taps * filters_.operands.first * channel_bytes,
          conv_.bias ? (conv_.matmul ? 1 : groups_.operands.first) * sum_bytes : 0,
          over(own, kOutputs, which) * groups_.operands.first * sum_bytes};
}

Footprint<double> BoxBound::footprint() const {
  Footprint<double> most;
  for (const PieceClass& piece : of_.pieces_) {
    Footprint<double> need = bytes_of_tile(piece, &Extents::largest);
    need.bias += need.output / kSumBytes * epilogue_.operand_bytes +
                 (need.output > 0 ? epilogue_.channel_bytes * filters_.operands.first : 0);
    most.cover(need);
  }
  return most;
}

// The smallest tiles in the fewest slots share the least.
void BoxBound::find_sharing(const Footprint<double>& need) {
  const auto slots = [this](bool several) -> Int {
    return box_.buffering == Buffering::twofold && several ? 2 : 1;
  };
  const bool pixels = over(all_, &AxisTotals::tiles) > 1, groups = groups_.operands.tiles > 1;
  const bool blocks = !together_ || filters_.operands.tiles > 1;
  const bool outputs = pixels || groups || blocks, rounds = outputs || !whole_channels_;
  const Footprint<Int> count{
      slots(keeps_input_ ? pixels || groups || (own_inputs_ && !together_) : rounds),
      slots(keeps_weights_ ? groups || blocks : rounds), 0, slots(outputs)};
  sharing_ = BankPlan(to_count(need), count, box_.buffering, of_.geometry_).sharing;
}

// Each loop has a least number of tiles, but those of all loops may not fit together. The largest
// tile fits, so there are at least as many as their cover needs of the room beside the weights.
BoxBound::Crowding BoxBound::crowding(const Views& own, double taps) const {
  const auto cover = [&](bool shared, double Cover::*tensor) {
    return product(own, [=](const AxisTotals* view) {
      return (shared ? view->shared_cover : view->own_cover).*tensor;
    });
  };
  const double input_bytes = cover(!own_inputs_, &Cover::inputs) * width_;
  const double sum_bytes = cover(together_, &Cover::outputs) * kSumBytes;
  const Extents &g = groups_.operands, &c = channels_.operands, &f = filters_.operands;
  const double room = capacity_.total - taps * g.first * c.first * f.first * width_;
  const auto tiles = [&](double groups, double channels, double filters) {
    const double inputs = input_bytes * channels, sums = sum_bytes * filters;
    const double in_all = groups * (inputs + sums) / room;
    if (!hardware_.scratchpad.partition) return in_all;
    return std::max({in_all, groups * inputs / capacity_.input, groups * sums / capacity_.output});
  };
  return {tiles(g.first, c.first, f.first), tiles(g.sum, c.first * f.tiles, f.sum),
          tiles(g.sum, c.sum * f.tiles, f.sum * c.tiles)};
}

// How positions fold does not split by axis, so it is exact only once the tile is known.
FoldTotals BoxBound::fold_positions(const Kernel& kernel, const Views& own, double tiles) const {
  const ArrayConfig& array = hardware_.array;
  const double positions = over(own, kPositions, &Extents::sum);
  const double last = fold(array, Dimension::m, over(own, kPositions, &Extents::last)).beats;
  const bool streamed = array.dataflow == Dataflow::ws;
  const double padded_to = array.overlap ? array.rows : 0;
  if (streamed && over(own, &AxisTotals::fewest_positions) >= padded_to) {
    return {positions, tiles, positions, last};
  }
  if (box_.has_one_spatial_tile()) {
    FoldTotals exact{positions, 0, 0, last};
    add_exact_folds(exact, kernel, 0, 1, 1);
    return exact;
  }
  if (streamed) return {positions, tiles, std::max(positions, tiles * padded_to), last};
  const double blocks =
      std::max(tiles, positions / (array.dataflow == Dataflow::os ? array.rows : array.cols));
  return {positions, blocks, blocks, last};
}

void BoxBound::add_exact_folds(FoldTotals& totals, const Kernel& kernel, int axis, Int positions,
                               double count) const {
  if (axis == kAxes) {
    const Fold each = fold(hardware_.array, Dimension::m, positions);
    totals.blocks += count * each.blocks;
    totals.beats += count * each.beats;
    return;
  }
  for (const TileRun& run : of_.spatial_.runs(axis, box_.sizes[axis])) {
    add_exact_folds(totals, kernel, axis + 1,
                    positions * run.shape.phases[kernel.classes[axis]].positions,
                    count * run.count);
  }
}

// A port has a line for each index of the dimension that goes by, in each block of the other two.
double BoxBound::waits(const std::array<FoldTotals, 3>& folds) const {
  if (!sharing_.operands && !sharing_.one_port) return 0;
  const Placement place = placement(hardware_.array.dataflow);
  const auto of = [&](Dimension dimension) { return folds[static_cast<int>(dimension)]; };
  const double in_time = of(place.rows).blocks * of(place.time).size;
  const double by_row = of(place.rows).size * of(place.time).blocks;
  const bool sums_stay = hardware_.array.dataflow == Dataflow::os;
  return of(place.cols).blocks *
         (sharing_.operands * (sums_stay ? in_time : by_row) +
          (sharing_.sums + sharing_.one_port) * (sums_stay ? by_row : in_time));
}

void BoxBound::add_command(const CommandClass& command) {
  const Kernel& kernel = *command.kernel;
  const Views own = views(&kernel);
  const std::size_t index = together_ ? 0 : &kernel - of_.layer_.classes().data();
  PieceWork& piece = work_[index];
  const Crowding least = crowding(own, of_.pieces_[index].taps);
  if (least.rounds > piece.crowding.rounds) piece.crowding = least;

  const double tiles = std::max(over(own, kPositions, &Extents::tiles), least.spatial_tiles);
  const FoldTotals m = fold_positions(kernel, own, tiles);
  const FoldTotals& k = (*command.k)[box_.sizes[kChannelSize]];
  const FoldTotals& n = (*command.n)[box_.sizes[kFilterSize]];
  const double beats = command.count * m.beats * k.beats * n.beats;
  const double passes = command.count * m.blocks * k.blocks * n.blocks;
  const double waiting = command.count * waits({m, k, n});
  beats_ += beats;
  waits_ += waiting;
  passes_ += passes;

  const double in_groups = command.count * command.fused;
  macs_ += in_groups * command.fused * over(own, kPositions, &Extents::sum) * kernel.taps *
           kernel.lanes * conv_.channels * conv_.filters;
  input_reads_ += in_groups * over(own, &AxisTotals::real_inputs) * conv_.channels * n.blocks;
  weight_reads_ += in_groups * kernel.real_weights * conv_.channels * conv_.filters * m.blocks;
  sums_ += in_groups * over(own, &AxisTotals::real_outputs) * conv_.filters * k.blocks;

  // A round fills and drains once, however many commands it has.
  double rounds = 0;
  if (command.fused == of_.family_.fused_groups) {
    rounds = std::max(least.rounds, tiles * groups_.operands.tiles * channels_.operands.tiles *
                                        filters_.operands.tiles);
    piece.computes += kernel.count * rounds;
    rounds = together_ ? std::max(rounds - busy_rounds_, 0.0) : kernel.count * rounds;
    const double last_commands = std::floor(groups_.operands.last / command.fused) *
                                 (together_ ? kernel.count : &kernel == of_.last_kernel_);
    last_beats_ += last_commands * m.last_beats * k.last_beats * n.last_beats;
  }
  busy_rounds_ += rounds;
  piece.busy_rounds += rounds;
  piece.array += beats + waiting + idle_cycles(rounds, passes);

  const FoldTotals& cut = whole_channels_ ? n : k;
  const FoldTotals& other = whole_channels_ ? k : n;
  const double cuts = (whole_channels_ ? filters_ : channels_).operands.tiles;
  const FoldTotals quiet{cut.quiet_size, cut.quiet_blocks};
  piece.quiet_array +=
      command.count * (m.beats * other.beats * cut.quiet_beats +
                       (whole_channels_ ? waits({m, k, quiet}) : waits({m, quiet, n}))) +
      idle_cycles(rounds * (1 - 1 / cuts),
                  command.count * m.blocks * other.blocks * cut.quiet_blocks);
}

void BoxBound::add_array_work() {
  work_.resize(of_.pieces_.size());
  for (const CommandClass& command : of_.commands_) add_command(command);
}

}  // namespace systole
