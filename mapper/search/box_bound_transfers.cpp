// What a box's rounds load and store.

#include "mapper/search/box_bound.h"

namespace systole {

// Splitting further in only adds bursts and accesses, so each loop's own figure gives a bound. A
// run that another follows also pays for a gap too short to hold a burst, and a long row starts its
// pixels at every place in a burst.
BoxBound::Moved BoxBound::activations(const Views& own, bool outputs) const {
  const auto tensor = outputs ? kOutputs : kInputs;
  const Extents& group = outputs ? groups_.outputs : groups_.operands;
  const Extents& channel = outputs ? filters_.outputs : channels_.operands;
  const double burst = hardware_.dram.burst,
               group_bytes = channel.sum * (outputs ? output_width_ : width_);
  const bool grouped = !conv_.matmul && conv_.groups > 1;  // within a pixel
  const double groups = grouped ? conv_.groups : 1, whole = groups * group_bytes;

  double pixel = groups * channel.padded_bytes, accesses = groups * channel.accesses;
  double followed = channel.spanned_bytes;
  if (grouped) {
    pixel = std::max({pixel, group.padded_bytes, group.isolated * channel.tiles * burst,
                      group.followed * channel.spanned_bytes + group.tiles * group_bytes});
    followed = std::max(group.spanned_bytes, groups_.is_whole * groups * channel.spanned_bytes);
    accesses = std::max(accesses, group.accesses);
  }
  const Extents& cut = grouped ? group : channel;
  const Extents& w = own[3]->*tensor;
  double bytes = std::max({w.sum * pixel + w.followed * std::max(followed - pixel, 0.0),
                           w.sum * whole + w.followed * (cut.spanned_bytes - whole) +
                               w.cycled * (cut.mean_bytes - cut.spanned_bytes)});
  double tiles = (grouped ? group.tiles : 1) * channel.tiles;
  for (int axis = kAxes - 1; axis >= 0; --axis) {
    const Extents& loop = own[axis]->*tensor;
    // What lies inside may be less than whole.
    if (axis == kAxes - 1) {
      bytes = std::max({bytes, loop.padded_bytes, loop.isolated * tiles * burst});
      accesses = std::max(accesses * loop.sum, loop.accesses);
    } else {
      bytes = std::max(bytes * loop.sum, loop.isolated * tiles * burst);
      accesses = std::max(accesses * loop.sum, loop.runs * tiles);
    }
    tiles *= loop.tiles;
  }
  const double items = conv_.groups / groups;
  return {items * over(own, tensor, &Extents::sum) * whole, items * bytes, items * accesses};
}

// An access reaches no more bursts than those that it holds.
double BoxBound::accesses(const Moved& moved, Int unit) const {
  const double by_bursts =
      rates_.aligned ? moved.dram_bytes / std::max(unit, hardware_.dram.burst) : 0;
  return std::max({moved.bytes / unit, moved.accesses, by_bursts});
}

BoxBound::Traffic BoxBound::add_loads(const Moved& moved, double moves) {
  const double words = accesses(moved, rates_.load_unit);
  read_bytes_ += moved.dram_bytes;
  loaded_bytes_ += moved.bytes;
  accesses_ += moved.bytes / rates_.load_unit;
  load_accesses_ += words;
  moves_ += moves;
  return {moves * rates_.load + std::max({moved.dram_bytes * rates_.byte, words, moves}), moves};
}

// The accesses for an operand whose innermost elements lie apart: one each, but for a tile of one.
double BoxBound::gathered(const Storage& storage, const Extents& run, double bytes) const {
  if (storage.strides.back() == 1 || run.first == 1 || !together_) return 0;
  return bytes / width_ * (run.last > 1 ? 1 : 1 - 1 / run.sum);
}

BoxBound::Traffic BoxBound::add_inputs(const Views& own, double times, double& operand_bytes) {
  const auto [bytes, dram_bytes, words] = activations(own, false);
  operand_bytes += times * bytes;
  return add_loads(
      {times * bytes, times * dram_bytes,
       times * std::max(words, gathered(of_.layer_.placed().input, channels_.operands, bytes))},
      times * over(own, kInputs, &Extents::tiles) * groups_.operands.tiles *
          channels_.operands.tiles);
}

BoxBound::Traffic BoxBound::add_epilogue(const Moved& outputs, double moves, PieceWork& to) {
  const double elements = outputs.bytes / output_width_, lanes = of_.geometry_.vector_lanes;
  double blocks = elements / lanes;
  if (epilogue_.channel_bytes > 0 && conv_.groups == 1) {
    blocks = elements / conv_.filters * filters_.blocks;
  }
  to.vector = moves * epilogue_.start + blocks * epilogue_.instructions;
  vector_commands_ += moves;

  const double bytes = elements * epilogue_.operand_bytes;
  const double large = bytes + epilogue_.twins * (outputs.dram_bytes - outputs.bytes);
  const double small = moves * epilogue_.small_operands * hardware_.dram.burst;
  const double loads = moves * (epilogue_.small_operands + epilogue_.large_operands);
  read_bytes_ += large + small;
  loaded_bytes_ += bytes;
  accesses_ += bytes / rates_.load_unit + blocks * epilogue_.accesses;
  moves_ += loads;
  return {loads * rates_.load + moves * epilogue_.issue + small * rates_.byte +
              std::max(large * rates_.byte, bytes / rates_.load_unit),
          moves};
}

BoxBound::Traffic BoxBound::add_stores(const PieceClass& piece, double moves, PieceWork& to) {
  const Moved one = activations(views(piece.kernel), true);
  const double bytes = piece.count * one.bytes, dram_bytes = piece.count * one.dram_bytes;
  double units = piece.count * accesses(one, rates_.store_unit);
  if (conv_.bias) {
    const double long_share = std::max(filters_.long_share, conv_.matmul ? 0 : groups_.long_share);
    units += long_share > 0.999999999 ? units : long_share * bytes / rates_.store_unit;
  }
  write_bytes_ += dram_bytes;
  accesses_ += units;
  moves_ += moves;
  const double device = dram_bytes * rates_.byte + moves * rates_.turnaround;
  const Traffic stores{moves * rates_.store + std::max({device, units, moves}), moves};
  return of_.layer_.placed().epilogue ? stores | add_epilogue({bytes, dram_bytes}, moves, to)
                                      : stores;
}

void BoxBound::add_transfers(const PieceClass& piece, PieceWork& to) {
  const Views own = views(piece.kernel);
  if (piece.taps == 0) to.crowding = crowding(own, 0);
  const double tiles = std::max(over(all_, &AxisTotals::tiles), to.crowding.spatial_tiles);
  const double blocks = piece.count * groups_.operands.tiles * filters_.operands.tiles;
  const double output_tiles = piece.count * to.crowding.output_tiles;
  to.stores =
      add_stores(piece, std::max(blocks * over(own, kOutputs, &Extents::tiles), output_tiles), to);
  if (piece.empties) {
    const double bytes =
        piece.count * over(own, kOutputs, &Extents::sum) * conv_.groups * conv_.filters * kSumBytes;
    loaded_bytes_ += bytes;
    accesses_ += bytes * rates_.zero_byte;
    moves_ += to.stores.steps;
    zeros_cycles_ += to.stores.steps * rates_.zeros + bytes * rates_.zero_byte;
  }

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
        add_loads({bytes, std::max(conv_.matmul ? rows * filters_.operands.padded_bytes : 0, bytes),
                   gathered(of_.layer_.placed().weight, filters_.operands, bytes)},
                  moves);
    to.operand_bytes += bytes;
    to.operand_moves += moves;
  }
  if (conv_.bias) {
    const double bytes = tiles * piece.count * conv_.bias_elements() * kSumBytes;
    to.loads = to.loads | add_loads({bytes, bytes}, std::max(tiles * blocks, output_tiles));
  }
  to.loads = to.loads | Traffic{to.computes * rates_.compute, to.busy_rounds};
}

void BoxBound::add_transfers() {
  for (std::size_t i = 0; i < work_.size(); ++i) add_transfers(of_.pieces_[i], work_[i]);
  if (double bytes = 0; keeps_input_ && !own_inputs_) kept_inputs_ = add_inputs(all_, 1, bytes);
}

}  // namespace systole
