// What a box's rounds load and store.

#include "mapper/search/box_bound.h"

namespace systole {

// Splitting further in only adds bursts, so each loop's own padding gives a bound.
double BoxBound::activation_bytes(const Views& own, Extents AxisTotals::*tensor,
                                  const Extents& group_loop, const Extents& channel_loop,
                                  double element_bytes, bool strided) const {
  const double pixel_groups = conv_.matmul ? 1 : conv_.groups;
  double pixel = pixel_groups * channel_loop.padded_bytes;
  if (!conv_.matmul) pixel = std::max(pixel, group_loop.padded_bytes);
  if (strided) {
    const Int whole = static_cast<Int>(pixel_groups * channel_loop.sum * element_bytes);
    pixel = std::max<double>(pixel, round_up(whole, hardware_.dram.burst));
  }
  const Extents& w = own[3]->*tensor;
  const double rows = (own[0]->*tensor).sum * (own[1]->*tensor).sum * (own[2]->*tensor).sum;
  return conv_.groups / pixel_groups * rows * std::max(w.sum * pixel, w.padded_bytes);
}

BoxBound::Traffic BoxBound::add_inputs(const Views& own, double times, double& operand_bytes) {
  const bool strided = of_.layer_.axes()[3].input_view().step > 1 && conv_.axes[2].input > 1;
  const double bytes =
      times * activation_bytes(own, kInputs, groups_.operands, channels_.operands, width_, strided);
  read_bytes_ += bytes;
  operand_bytes +=
      times * over(own, kInputs, &Extents::sum) * conv_.groups * conv_.channels * width_;
  return traffic(bytes, times * over(own, kInputs, &Extents::tiles) * groups_.operands.tiles *
                            channels_.operands.tiles);
}

void BoxBound::add_transfers(const PieceClass& piece, PieceWork& to) {
  const Views own = views(piece.kernel);
  if (piece.taps == 0) to.crowding = crowding(own, 0);
  const double tiles = std::max(over(all_, &AxisTotals::tiles), to.crowding.spatial_tiles);
  const double blocks = piece.count * groups_.operands.tiles * filters_.operands.tiles;

  const double stored =
      piece.count * activation_bytes(own, kOutputs, groups_.outputs, filters_.outputs,
                                     output_width_, piece.strided_outputs);
  write_bytes_ += stored;
  to.stores = traffic(stored, std::max(blocks * over(own, kOutputs, &Extents::tiles),
                                       piece.count * to.crowding.output_tiles));

  if (own_inputs_ || !keeps_input_) {
    const double times = piece.count * (keeps_input_ ? 1 : filters_.operands.tiles);
    to.loads = add_inputs(own_inputs_ ? own : all_, times, to.operand_bytes);
  }
  if (piece.taps > 0) {
    const double times = keeps_weights_ ? 1 : tiles;
    const double rows = times * piece.count * piece.taps * conv_.groups * conv_.channels;
    const double bytes =
        rows * (conv_.matmul ? filters_.operands.padded_bytes : conv_.filters * width_);
    read_bytes_ += bytes;
    to.operand_bytes += rows * conv_.filters * width_;
    to.loads = to.loads | traffic(bytes, times * blocks * channels_.operands.tiles);
    // Only one operand stays, so a round that has both loads the other.
    to.loads.steps = std::max(to.loads.steps, piece.count * to.crowding.rounds);
  }
  loaded_bytes_ += to.operand_bytes;
  if (conv_.bias) {
    const double times = box_.order == Order::weight_resident ? 1 : tiles;
    const double bytes = times * piece.count * conv_.bias_elements() * kSumBytes;
    read_bytes_ += bytes;
    loaded_bytes_ += bytes;
    to.loads = to.loads | traffic(bytes, times * blocks);
  }
}

void BoxBound::add_transfers() {
  for (std::size_t i = 0; i < work_.size(); ++i) add_transfers(of_.pieces_[i], work_[i]);
  if (keeps_input_ && !own_inputs_) kept_inputs_ = add_inputs(all_, 1, loaded_bytes_);
}

}  // namespace systole
