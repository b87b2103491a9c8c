// What a box's rounds load and store.

#include "mapper/search/box_bound.h"

namespace systole {

// Splitting further in only adds bursts, so each loop's own padding gives a bound. A pixel that
// another follows in its row, `step` pixels on, also pays for a gap too short to hold a burst,
// and a long row starts its pixels at every place in a burst.
double BoxBound::activation_bytes(const Views& own, Extents AxisTotals::*tensor,
                                  const Extents& group_loop, const Extents& channel_loop,
                                  double element_bytes, Int step) const {
  const double pixel_groups = conv_.matmul ? 1 : conv_.groups;
  double pixel = pixel_groups * channel_loop.padded_bytes;
  if (!conv_.matmul) pixel = std::max(pixel, group_loop.padded_bytes);
  const Extents& cut = pixel_groups > 1 ? group_loop : channel_loop;
  const Extents& w = own[3]->*tensor;
  const double whole = pixel_groups * channel_loop.sum * element_bytes;
  double row = std::max(w.sum * pixel + w.followed * std::max(cut.spanned_bytes - pixel, 0.0), w.padded_bytes);
  if (step == 1) {
    row = std::max(row, w.sum * whole + w.followed * (cut.spanned_bytes - whole) +
                            w.cycled * (cut.mean_bytes - cut.spanned_bytes));
  } else {
    const double padded = round_up(static_cast<Int>(whole), hardware_.dram.burst);
    row = std::max(row, w.followed * std::min(padded, step * whole));
  }
  const double rows = (own[0]->*tensor).sum * (own[1]->*tensor).sum * (own[2]->*tensor).sum;
  return conv_.groups / pixel_groups * rows * row;
}

// An access holds no more than its unit, nor reaches more bursts than those that it holds.
double BoxBound::accesses(double bytes, double dram_bytes, Int unit) const {
  return std::max(bytes / unit,
                  rates_.aligned ? dram_bytes / std::max(unit, hardware_.dram.burst) : 0);
}

BoxBound::Traffic BoxBound::add_loads(double bytes, double dram_bytes, double moves) {
  const double words = accesses(bytes, dram_bytes, rates_.load_unit);
  read_bytes_ += dram_bytes;
  loaded_bytes_ += bytes;
  accesses_ += bytes / rates_.load_unit;
  moves_ += moves;
  return {moves * rates_.load + std::max({dram_bytes * rates_.byte, words, moves}), moves};
}

BoxBound::Traffic BoxBound::add_inputs(const Views& own, double times, double& operand_bytes) {
  const double bytes =
      times * over(own, kInputs, &Extents::sum) * conv_.groups * conv_.channels * width_;
  operand_bytes += bytes;
  return add_loads(bytes,
                   times * activation_bytes(own, kInputs, groups_.operands, channels_.operands,
                                            width_, of_.layer_.axes()[3].input_view().step),
                   times * over(own, kInputs, &Extents::tiles) * groups_.operands.tiles *
                       channels_.operands.tiles);
}

BoxBound::Traffic BoxBound::add_stores(const PieceClass& piece, double moves) {
  const Views own = views(piece.kernel);
  const double bytes = piece.count * over(own, kOutputs, &Extents::sum) * conv_.groups *
                       conv_.filters * output_width_;
  const double dram_bytes =
      piece.count * activation_bytes(own, kOutputs, groups_.outputs, filters_.outputs,
                                     output_width_, piece.output_step);
  double units = accesses(bytes, dram_bytes, rates_.store_unit);
  if (conv_.bias) {
    const double long_share = std::max(filters_.long_share, conv_.matmul ? 0 : groups_.long_share);
    units += long_share > 0.999999999 ? units : long_share * bytes / rates_.store_unit;
  }
  write_bytes_ += dram_bytes;
  accesses_ += units;
  moves_ += moves;
  const double device = dram_bytes * rates_.byte + moves * rates_.turnaround;
  return {moves * rates_.store + std::max({device, units, moves}), moves};
}

void BoxBound::add_transfers(const PieceClass& piece, PieceWork& to) {
  const Views own = views(piece.kernel);
  if (piece.taps == 0) to.crowding = crowding(own, 0);
  const double tiles = std::max(over(all_, &AxisTotals::tiles), to.crowding.spatial_tiles);
  const double blocks = piece.count * groups_.operands.tiles * filters_.operands.tiles;
  const double output_tiles = piece.count * to.crowding.output_tiles;
  to.stores =
      add_stores(piece, std::max(blocks * over(own, kOutputs, &Extents::tiles), output_tiles));

  if (own_inputs_ || !keeps_input_) {
    const double times = piece.count * (keeps_input_ ? 1 : filters_.operands.tiles);
    to.loads = add_inputs(own_inputs_ ? own : all_, times, to.operand_bytes);
    to.operand_moves = to.loads.steps;
  }
  if (piece.taps > 0) {
    const double times = keeps_weights_ ? 1 : tiles;
    const double rows = times * piece.count * piece.taps * conv_.groups * conv_.channels;
    const double bytes = rows * conv_.filters * width_;
    const double moves = times * blocks * channels_.operands.tiles;
    to.loads =
        to.loads |
        add_loads(bytes, conv_.matmul ? rows * filters_.operands.padded_bytes : bytes, moves);
    to.operand_bytes += bytes;
    to.operand_moves += moves;
  }
  if (conv_.bias) {
    const double bytes = tiles * piece.count * conv_.bias_elements() * kSumBytes;
    to.loads = to.loads | add_loads(bytes, bytes, std::max(tiles * blocks, output_tiles));
  }
  to.loads = to.loads | Traffic{to.computes * rates_.compute, to.busy_rounds};
}

void BoxBound::add_transfers() {
  for (std::size_t i = 0; i < work_.size(); ++i) add_transfers(of_.pieces_[i], work_[i]);
  if (double bytes = 0; keeps_input_ && !own_inputs_) kept_inputs_ = add_inputs(all_, 1, bytes);
}

}  // namespace systole
