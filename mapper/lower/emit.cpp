#include "mapper/lower/emit.h"

#include <utility>

#include "mapper/lower/round_emitter.h"

namespace systole {
namespace {

// Each loop nest's blocks, in order.
std::vector<std::vector<Block>> nests_of(const Schedule& schedule) {
  std::vector<std::vector<Block>> nests;
  for (const Series& series : schedule.series()) {
    for (Int repeat = 0; repeat < series.repeats; ++repeat) {
      if (nests.empty() || schedule.mapping().lowering == Lowering::subconv) nests.emplace_back();
      for (const BlockRun& run : series.runs) {
        Block block = run.first;
        if (repeat > 0)
          block[0].kernel = schedule.layer().sub_kernel(series.first_sub_kernel + repeat);
        for (Int i = 0; i < run.count; ++i) {
          nests.back().push_back(block);
          advance(block);
        }
      }
    }
  }
  return nests;
}

// Takes the last digit off a number of mixed radix.
Int take_digit(Int& number, Int radix) { return std::exchange(number, number / radix) % radix; }

Range nth_tile(Int index, Int size, Int whole) {
  return {index * size, std::min(whole, (index + 1) * size)};
}

// The loads run beside an epilogue, but zeros must wait for the store of the sums before them.
Step queue_of(Round finished, const std::vector<Transfer>& loads) {
  Step step{std::move(finished.operands), {}, std::move(finished.vectors)};
  for (VectorCommand& command : step.vectors) command.after = std::ssize(step.transfers);
  const auto is_beside = [&](const Transfer& load) { return !step.vectors.empty() && !load.zeros; };
  std::ranges::copy_if(loads, std::back_inserter(step.transfers), is_beside);
  std::ranges::copy(finished.stores, std::back_inserter(step.transfers));
  std::ranges::remove_copy_if(loads, std::back_inserter(step.transfers), is_beside);
  return step;
}

// Pipelines the rounds: a step stores the last round, loads the next and computes the present one.
// Single buffering is the same with an empty round after each real one.
class StepEmitter {
 public:
  StepEmitter(const PlacedLayer& layer, Mapping mapping, Hardware hardware)
      : hardware_(std::move(hardware)),
        mapping_(std::move(mapping)),
        layer_(layer, mapping_.lowering, mapping_.scatter_axes),
        schedule_(layer_, mapping_),
        nests_(nests_of(schedule_)),
        emitter_(schedule_, hardware_) {}

  const BankPlan& plan() const { return emitter_.plan(); }

  bool next(Step& step) {
    do {
      const bool drained =
          present_.computes.empty() && present_.stores.empty() && last_.stores.empty();
      if (finished() && drained) return false;
      Round coming = finished() || pause_ ? Round{} : emitter_.emit(next_tile());
      pause_ = mapping_.buffering == Buffering::single && !pause_;
      step = queue_of(std::move(last_), coming.loads);
      const auto& epilogue = layer_.placed().epilogue;
      if (epilogue && !std::exchange(has_kernel_, true))
        step.kernel = epilogue->kernel.instructions;
      step.computes = std::move(present_.computes);
      last_ = std::exchange(present_, std::move(coming));
    } while (step.transfers.empty() && step.kernel.empty() && step.computes.empty() &&
             present_.computes.empty());
    return true;
  }

 private:
  bool finished() const { return nest_ == nests_.size(); }

  RoundTile next_tile() {
    const Convolution& conv = layer_.conv();
    const std::vector<Block>& blocks = nests_[nest_];
    const bool blocks_inside = mapping_.order == Order::input_resident;
    Int rest = round_;
    const Int channel = take_digit(rest, schedule_.channel_tiles());
    Int block = blocks_inside ? take_digit(rest, std::ssize(blocks)) : 0;
    Int spatial = take_digit(rest, schedule_.spatial_tiles());
    if (!blocks_inside) block = take_digit(rest, std::ssize(blocks));

    RoundTile tile{.groups = nth_tile(rest, mapping_.tile.groups, conv.groups),
                   .outputs = {},
                   .block = blocks[block],
                   .channels = nth_tile(channel, mapping_.tile.channels, conv.channels),
                   .first_block = block == 0,
                   .first_spatial = spatial == 0};
    for (int axis = kAxes - 1; axis >= 0; --axis) {
      const Int index = take_digit(spatial, schedule_.tiles_along(axis));
      tile.outputs[axis] = layer_.axes()[axis].tile(mapping_.tile.cells[axis], index);
    }
    if (++round_ == rounds_per_block_ * std::ssize(blocks)) {
      round_ = 0;
      ++nest_;
    }
    return tile;
  }

  Hardware hardware_;
  Mapping mapping_;
  LoweredLayer layer_;
  Schedule schedule_;
  std::vector<std::vector<Block>> nests_;
  RoundEmitter emitter_;
  Int rounds_per_block_ = schedule_.rounds() / schedule_.blocks();
  std::size_t nest_ = 0;
  Int round_ = 0;  // within the nest
  bool pause_ = false, has_kernel_ = false;
  Round last_, present_;
};

}  // namespace

Program emit(const PlacedLayer& layer, const Mapping& mapping, const Hardware& hardware,
             const Finish& finish) {
  const BankPlan plan = StepEmitter(layer, mapping, hardware).plan();
  Program program{{layer.input.elements, layer.weight.elements, layer.conv.bias_elements(),
                   layer.output.elements},
                  plan.end,
                  finish,
                  [=]() -> StepReader {
                    return [emitter = std::make_shared<StepEmitter>(layer, mapping, hardware)](
                               Step& step) { return emitter->next(step); };
                  },
                  layer.packed_weights,
                  plan.sharing};
  program.stands_alone = layer == PlacedLayer(layer.conv);
  program.input_zero = layer.input_zero;
  program.weight_zero = layer.weight_zero;
  if (!layer.epilogue) return program;
  for (const auto& [storage, format, packed] : layer.epilogue->operands) {
    program.operands.push_back({storage.elements, format, packed});
  }
  return program;
}

}  // namespace systole
