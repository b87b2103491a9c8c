#pragma once

#include <boost/container/small_vector.hpp>

#include "mapper/cost/array_cost.h"
#include "mapper/search/lower_bound.h"

namespace systole {

// Rounds up, but not where only floating-point error lies above a whole number.
inline Int to_count(double value) {
  return static_cast<Int>(std::min(value * (1 - 1e-12) + 0.999, 0x1p60));
}

inline Footprint<Int> to_count(const Footprint<double>& bytes) {
  return {to_count(bytes.input), to_count(bytes.weight), to_count(bytes.bias),
          to_count(bytes.output)};
}

// The bound of one box, in three parts with a file each: the array's work, the transfers, and the
// time that follows from both. Every figure is at most that of each mapping in the box.
class BoxBound {
 public:
  BoxBound(const LowerBound& of, const Box& box) : of_(of), box_(box) {}

  Footprint<double> footprint() const;
  // These three come in this order.
  void find_sharing(const Footprint<double>& need);
  void add_array_work();
  void add_transfers();
  Counters counters() const;

 private:
  using CommandClass = LowerBound::CommandClass;
  using PieceClass = LowerBound::PieceClass;
  using Kernel = LoweredLayer::KernelClass;
  using Views = PerAxis<const AxisTotals*>;

  // Moves and commands: their cycles on the DMA, and the steps that have some.
  struct Traffic {
    double bus = 0;
    double steps = 0;

    Traffic operator+(Traffic other) const { return {bus + other.bus, steps + other.steps}; }
    // With others that may be in the same steps.
    Traffic operator|(Traffic other) const {
      return {bus + other.bus, std::max(steps, other.steps)};
    }
    Traffic operator*(double times) const { return {bus * times, steps * times}; }
  };

  // Some tiles: their own bytes, those of their bursts, and the DMA's accesses.
  struct Moved {
    double bytes = 0, dram_bytes = 0, accesses = 0;
  };

  // The fewest of each that the scratchpad's size allows one sub-kernel.
  struct Crowding {
    double spatial_tiles = 0;
    double output_tiles = 0;
    double rounds = 0;
  };

  // The rounds of one class of pieces.
  struct PieceWork {
    Crowding crowding;
    double array = 0;
    double quiet_array = 0;  // in the steps that neither store split sums nor load a kept input
    Traffic loads, stores;
    double operand_bytes = 0;  // inputs and weights that `loads` writes to the scratchpad
    double operand_moves = 0;
    double vector = 0;  // the cycles of its epilogues, which only loads can hide
    double computes = 0, busy_rounds = 0;
  };

  static constexpr auto kInputs = &AxisTotals::inputs;
  static constexpr auto kOutputs = &AxisTotals::outputs;
  static constexpr auto kPositions = &AxisTotals::positions;

  static double over(const Views& views, Extents AxisTotals::*tensor, double Extents::*field) {
    return product(views, [=](const AxisTotals* view) { return view->*tensor.*field; });
  }
  static double over(const Views& views, double AxisTotals::*field) {
    return product(views, [=](const AxisTotals* view) { return view->*field; });
  }

  Views views(const Kernel* kernel) const {
    Views result{};
    for (int axis = 0; axis < kAxes; ++axis) {
      result[axis] = kernel ? &of_.spatial_.of_class(axis, kernel->classes[axis], box_.sizes[axis])
                            : &of_.spatial_.of_all(axis, box_.sizes[axis]);
    }
    return result;
  }
  double largest_size(int size) const { return of_.sizes(size)[box_.sizes[size].last]; }
  double fill_drain_cycles(double rounds, double passes) const {
    return fill_drain(hardware_.array) * (hardware_.array.overlap ? rounds : passes);
  }
  // What the array spends besides its beats and its waits for the scratchpad.
  double idle_cycles(double rounds, double passes) const {
    return fill_drain_cycles(rounds, passes) + start_up(hardware_.array) * rounds;
  }

  // box_bound_array.cpp
  Footprint<double> bytes_of_tile(const PieceClass& piece, double Extents::*which) const;
  Crowding crowding(const Views& own, double taps) const;
  FoldTotals fold_positions(const Kernel& kernel, const Views& own, double tiles) const;
  void add_exact_folds(FoldTotals& totals, const Kernel& kernel, int axis, Int positions,
                       double count) const;
  double waits(const std::array<FoldTotals, 3>& folds) const;
  void add_command(const CommandClass& command);

  // box_bound_transfers.cpp
  Moved activations(const Views& own, bool outputs) const;
  double accesses(const Moved& moved, Int unit) const;
  Traffic add_loads(const Moved& moved, double moves);
  Traffic add_inputs(const Views& own, double times, double& operand_bytes);
  double gathered(const Storage& storage, const Extents& run, double bytes) const;
  Traffic add_epilogue(const Moved& outputs, double moves, PieceWork& to);
  Traffic add_stores(const PieceClass& piece, double moves, PieceWork& to);
  void add_transfers(const PieceClass& piece, PieceWork& to);

  // box_bound_time.cpp
  double cycles_of(Traffic some) const;
  double slack(Int unit) const;
  double first_load() const;
  double last_store() const;
  Traffic stores_beside(std::size_t piece) const;
  Traffic loads_beside(std::size_t piece) const;
  double class_cycles(std::size_t piece, double first, double last) const;
  double exposed_tail() const;
  double cycles() const;

  const LowerBound& of_;
  const Box& box_;
  const Convolution& conv_ = of_.layer_.conv();
  const Hardware& hardware_ = of_.hardware_;
  const Capacity& capacity_ = of_.capacities_[static_cast<int>(box_.buffering)];
  const SplitTotals& groups_ = of_.groups_[box_.sizes[kGroupSize]];
  const SplitTotals& channels_ = of_.channels_[box_.sizes[kChannelSize]];
  const SplitTotals& filters_ = of_.filters_[box_.sizes[kFilterSize]];
  const double width_ = bytes_of(hardware_.array.format);
  const double output_width_ = bytes_of(hardware_.output_format());
  const DmaRates& rates_ = of_.rates_;
  const EpilogueRates& epilogue_ = of_.epilogue_;
  const bool whole_channels_ = channels_.operands.tiles == 1;
  const bool keeps_input_ = whole_channels_ && box_.order == Order::input_resident;
  const bool keeps_weights_ = whole_channels_ && box_.order == Order::weight_resident;
  const bool own_inputs_ = of_.layer_.lowering() == Lowering::subconv;
  const bool together_ = of_.pieces_[0].kernel == nullptr;
  const Views all_ = views(nullptr);

  Sharing sharing_;
  double beats_ = 0, waits_ = 0, passes_ = 0, busy_rounds_ = 0, last_beats_ = 0;
  double macs_ = 0, input_reads_ = 0, weight_reads_ = 0, sums_ = 0;
  double read_bytes_ = 0, write_bytes_ = 0, loaded_bytes_ = 0;
  double load_accesses_ = 0, vector_commands_ = 0;
  double accesses_ = 0, moves_ = 0, zeros_cycles_ = 0;
  boost::container::small_vector<PieceWork, 8> work_;
  Traffic kept_inputs_;  // those that all pieces share
};

}  // namespace systole
