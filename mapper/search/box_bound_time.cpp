// A step lasts as long as the longer of its computes and its transfers. So any set of steps takes
// at least the array's time in them, and at least the DMA's; and the bounds of sets that share no
// step add up. Spare time of one unit in one set is of no use in another, so finer sets give a
// better bound. The sets here are the steps that compute one class of pieces, and within those, the
// quiet steps and the others.
//
// Taken one at a time, sub-kernels have turns: runs of rounds that compute nothing else.

#include "mapper/search/box_bound.h"

namespace systole {

double BoxBound::cycles_of(Traffic some) const { return some.bus + rates_.step * some.steps; }

// The most bytes by which bursts or accesses lengthen a run.
double BoxBound::slack(Int unit) const { return 2.0 * (std::max(unit, hardware_.dram.burst) - 1); }

// The step before the first round.
double BoxBound::first_load() const {
  const Footprint<double> tile = bytes_of_tile(of_.pieces_[0], &Extents::first);
  const double per_byte = std::max(rates_.byte, 1.0 / rates_.load_unit);
  double cycles = tile.input > 0 && tile.weight > 0 ? rates_.compute : 0;
  for (const double bytes : {tile.input, tile.weight, tile.bias}) {
    if (bytes > 0) cycles += rates_.load + bytes * per_byte;
  }
  if (of_.pieces_[0].empties && tile.output > 0)
    cycles += rates_.zeros + tile.output * rates_.zero_byte;
  return cycles > 0 ? cycles + rates_.step : 0;
}

// The step after the last.
double BoxBound::last_store() const {
  const double bias = (conv_.matmul ? 1 : groups_.outputs.last) * filters_.outputs.last;
  const double bytes = over(views(of_.pieces_[of_.last_piece_].kernel), kOutputs, &Extents::last) *
                       groups_.outputs.last * filters_.outputs.last * output_width_;
  if (bytes == 0) return 0;
  const double accesses =
      (conv_.bias && bias > of_.geometry_.output_lanes ? 2 : 1) * bytes / rates_.store_unit;
  const double elements = bytes / output_width_;
  const double epilogue = (epilogue_.small_operands + epilogue_.large_operands) * rates_.load +
                          epilogue_.issue + epilogue_.start +
                          elements * (epilogue_.operand_bytes * rates_.byte +
                                      epilogue_.instructions / of_.geometry_.vector_lanes);
  return rates_.step + rates_.store + std::max(bytes * rates_.byte + rates_.turnaround, accesses) +
         epilogue;
}

// The stores in a class's steps. A turn leaves its last store, which is its smallest, to the next.
// It gets one in return, and no store is smaller than the last sub-kernel's in the same tile.
BoxBound::Traffic BoxBound::stores_beside(std::size_t piece) const {
  const Traffic& own = work_[piece].stores;
  if (together_) return own;
  const PieceClass& kind = of_.pieces_[piece];
  const Traffic least =
      work_[of_.last_piece_].stores * (kind.count / of_.pieces_[of_.last_piece_].count);
  double in_turn = filters_.operands.tiles * (own_inputs_ ? groups_.operands.tiles : 1);
  if (own_inputs_ || !keeps_input_) in_turn *= over(views(kind.kernel), kOutputs, &Extents::tiles);
  const Traffic kept = own * (1 - 1 / in_turn);
  return {std::max(least.bus, kept.bus), std::max(least.steps, kept.steps)};
}

// The loads likewise. A turn's first ones lie in the turn before, so the most that they could take
// is left out.
BoxBound::Traffic BoxBound::loads_beside(std::size_t piece) const {
  if (keeps_input_ && !own_inputs_) return {};
  const PieceClass& kind = of_.pieces_[piece];
  const auto padded = [&](double bytes) { return bytes + slack(rates_.load_unit); };
  const double inputs = product(own_inputs_ ? views(kind.kernel) : all_,
                                [](const AxisTotals* view) { return -view->minus_first_inputs; });
  const double channel_bytes = largest_size(kChannelSize) * width_;
  const double filters = largest_size(kFilterSize);
  const double group_bytes = inputs * padded(channel_bytes) +
                             padded(kind.taps * channel_bytes * filters) +
                             (conv_.bias ? padded(filters * kSumBytes) : 0);
  const double groups = own_inputs_ ? largest_size(kGroupSize) : conv_.groups;
  const double turns = kind.count * (own_inputs_ ? 1 : groups_.operands.tiles);
  const double per_byte = std::max(rates_.byte, 1.0 / rates_.load_unit);
  const double first = kind.count * groups * group_bytes * per_byte +
                       turns * (3 * (rates_.load + 1) + rates_.compute);
  const Traffic& own = work_[piece].loads;
  return {std::max(own.bus - first, 0.0), std::max(own.steps - turns, 0.0)};
}

// A class's steps under double buffering. The first class counts the layer's last store with its
// own, and the last class the layer's first load.
double BoxBound::class_cycles(std::size_t piece, double first, double last) const {
  const PieceWork& own = work_[piece];
  const bool is_last = piece == of_.last_piece_;
  const double head = is_last ? first : 0, tail = piece == 0 ? last : 0;
  const Traffic stores = stores_beside(piece);
  double cycles = head + own.array + tail;
  if (!together_) cycles = std::max(cycles, head + cycles_of(stores | loads_beside(piece)));
  if (!whole_channels_) {
    // The step with the store also loads the second tile of channels.
    const double loads = own.operand_bytes * channels_.second / conv_.channels * rates_.byte +
                         own.operand_moves / channels_.operands.tiles * rates_.load;
    return std::max(cycles, head + own.quiet_array + cycles_of(stores) +
                                std::max(loads, together_ ? own.vector : 0));
  }
  return is_last ? std::max(cycles, own.quiet_array + cycles_of(kept_inputs_) + tail) : cycles;
}

// The last round's computes, less the store that may hide behind them.
double BoxBound::exposed_tail() const {
  if (last_beats_ == 0) return 0;
  // From the inside out, the store's run ends at the first loop that may be split.
  double store_bytes = largest_size(kFilterSize) * output_width_;
  bool in_run = true;
  const auto end_run_unless = [&](bool whole) {
    if (in_run && !whole) store_bytes += slack(rates_.store_unit);
    in_run &= whole;
  };
  end_run_unless(filters_.is_whole > 0 && together_ && !conv_.matmul);
  store_bytes *= largest_size(kGroupSize);
  end_run_unless(groups_.is_whole > 0 && of_.pixels_touch_);
  for (int axis = kAxes - 1; axis >= 0; --axis) {
    store_bytes *= of_.layer_.axes()[axis].largest_tile(largest_size(axis));
    end_run_unless(false);
  }
  const double per_byte = std::max(rates_.byte, (1.0 + conv_.bias) / rates_.store_unit);
  const double operands = (epilogue_.small_operands + epilogue_.large_operands) *
                              (rates_.load + hardware_.dram.burst * rates_.byte) +
                          epilogue_.issue +
                          store_bytes / output_width_ * epilogue_.operand_bytes * per_byte;
  const double store =
      whole_channels_ ? rates_.store + rates_.turnaround + 1 + store_bytes * per_byte + operands
                      : 0;
  return std::max(last_beats_ + idle_cycles(1, 1) - store, 0.0);
}

double BoxBound::cycles() const {
  const double first = first_load(), last = last_store();
  const bool single = box_.buffering == Buffering::single;

  Traffic loads, stores;
  double steps = 0, by_class = 0, vector = 0, computes = 0;
  for (std::size_t piece = 0; piece < work_.size(); ++piece) {
    loads = loads + work_[piece].loads;
    stores = stores + work_[piece].stores;
    vector += work_[piece].vector;
    computes += work_[piece].computes;
    if (single) {
      steps += std::max(work_[piece].loads.steps, stores_beside(piece).steps);
    } else {
      by_class += class_cycles(piece, first, last);
    }
  }
  loads = loads | kept_inputs_;
  const auto dma = [&](double with) {
    return cycles_of({loads.bus + stores.bus + zeros_cycles_, with});
  };
  const double loading = loads.steps + (last > 0);
  steps = std::max({steps, loading, stores.steps + (first > 0)});
  const double array = beats_ + waits_ + idle_cycles(busy_rounds_, passes_);
  // Loads may run beside the vector unit, but it stands still for their accesses.
  const double by_vector = cycles_of(
      {stores.bus + zeros_cycles_ + vector + load_accesses_ + computes * rates_.compute, steps});
  if (single) return array + std::max(dma(steps), by_vector);
  if (sharing_.dma) {
    // Each access stops the array, or lies in the first step or the last, which take more besides.
    const auto [input, weight, bias, sums] = bytes_of_tile(of_.pieces_[0], &Extents::first);
    const double at_first = (input + weight + bias) / rates_.load_unit +
                            of_.pieces_[0].empties * sums * rates_.zero_byte;
    by_class = std::max(by_class, array + accesses_ + first - at_first +
                                      (last > 0 ? rates_.step + rates_.store : 0));
  }
  // The last round's step loads nothing, and may be one of those that store.
  const double tail = exposed_tail();
  return std::max(
      {by_class, by_vector, dma(steps), dma(std::max(loading, steps - whole_channels_)) + tail});
}

Counters BoxBound::counters() const {
  double commands = moves_ * kMoveBytes + busy_rounds_ * kHeaderBytes + epilogue_.kernel_bytes +
                    vector_commands_ * epilogue_.command_bytes;
  double vector = 0;
  for (const PieceWork& piece : work_) vector += piece.vector;
  const Int finished = vector > 0 ? of_.outputs_ : 0;
  for (const PieceWork& piece : work_) commands += piece.computes * kComputeBytes;
  return {.cycles = to_count(cycles() + epilogue_.kernel_cycles),
          .compute_cycles = to_count(beats_),
          .fill_drain_cycles = to_count(fill_drain_cycles(busy_rounds_, passes_)),
          .conflict_cycles = to_count(waits_),
          .passes = to_count(passes_),
          .issued_macs = to_count(macs_),
          .input_reads = to_count(input_reads_),
          .weight_reads = to_count(weight_reads_),
          .sums_retired = to_count(sums_),
          .loaded_bytes = to_count(loaded_bytes_),
          .outputs = of_.outputs_,
          .bias_reads = conv_.bias ? of_.outputs_ : 0,
          .dram_read_bytes = to_count(read_bytes_ + commands),
          .dram_write_bytes = to_count(write_bytes_),
          .command_bytes = to_count(commands),
          .vector_cycles = to_count(vector),
          .vector_operations = to_count(finished * epilogue_.operations),
          .vector_read_bytes = finished * kSumBytes,
          .vector_write_bytes = finished * kSumBytes};
}

}  // namespace systole
