#include "mapper/cost/schedule_cost.h"

#include <span>

#include "mapper/cost/pipeline.h"

namespace systole {
namespace {

// Walks the schedule's loops over runs of equal tiles. `times` is how often the part in hand occurs
// in the whole layer.
class Walk {
 public:
  Walk(const Schedule& schedule, const Hardware& hardware)
      : schedule_(schedule),
        layer_(schedule.layer()),
        conv_(layer_.conv()),
        mapping_(schedule.mapping()),
        hardware_(hardware) {}

  Counters run() {
    Pipeline all;
    if (mapping_.lowering == Lowering::subconv) {
      for (const Series& series : schedule_.series()) {
        const Series once{series.runs};
        all += nest({&once, 1}, series.repeats) * series.repeats;
      }
    } else {
      all = nest(schedule_.series(), 1);
    }
    counters_.cycles = all.cycles();
    return counters_;
  }

 private:
  Pipeline nest(std::span<const Series> series, Int times) {
    reader_ = schedule_.reader(series[0].runs[0].first);
    Pipeline all;
    for_each_length(conv_.groups, mapping_.tile.groups, [&](Int groups, Int count) {
      groups_ = {0, groups};
      const bool input_outside = mapping_.order == Order::input_resident;
      all += (input_outside ? input_resident(series, times * count)
                            : weight_resident(series, times * count)) *
             count;
    });
    return all;
  }

  Pipeline input_resident(std::span<const Series> series, Int nests) {
    return over_tiles(0, nests, [&](Int tiles) {
      Pipeline blocks = over_blocks(series, tiles, [&](Int times) {
        return output_tile(times).load_first(load_bias(times));
      });
      return blocks.load_first(schedule_.keeps_input() ? load_input(conv_.channels, tiles) : 0);
    });
  }

  Pipeline weight_resident(std::span<const Series> series, Int nests) {
    return over_blocks(series, nests, [&](Int blocks) {
      Pipeline tiles = over_tiles(0, blocks, [&](Int times) { return output_tile(times); });
      tiles.load_first(schedule_.keeps_weights() ? load_weights(conv_.channels, blocks) : 0);
      return tiles.load_first(load_bias(blocks));
    });
  }

  template <typename Body>
  Pipeline over_tiles(int axis, Int times, const Body& body) {
    if (axis == kAxes) return body(times);
    Pipeline all;
    for (const TileRun& run : schedule_.tiles()[axis]) {
      shapes_[axis] = &run.shape;
      all += over_tiles(axis + 1, times * run.count, body) * run.count;
    }
    return all;
  }

  template <typename Body>
  Pipeline over_blocks(std::span<const Series> series, Int times, const Body& body) {
    Pipeline all;
    for (const Series& each : series) {
      Pipeline once;
      for (const BlockRun& run : each.runs) {
        block_ = &run.first;
        once += body(times * each.repeats * run.count) * run.count;
      }
      all += once * each.repeats;
    }
    return all;
  }

  // The rounds over the input channels, and the store that follows them.
  Pipeline output_tile(Int tiles) {
    Pipeline all;
    for_each_length(conv_.channels, mapping_.tile.channels, [&](Int channels, Int count) {
      const Int times = tiles * count;
      Pipeline round(compute(channels, times), hardware_.dram.latency, mapping_.buffering);
      if (!schedule_.keeps_input()) round.load_first(load_input(channels, times));
      if (!schedule_.keeps_weights()) round.load_first(load_weights(channels, times));
      all += round * count;
    });
    return all.store_last(store(tiles));
  }

  Int compute(Int channels, Int times) {
    OldWork work(hardware_.array);
    for (const Piece& piece : *block_) {
      const Int filters = piece.filters.size();
      if (piece.kernel) {
        add_commands(work, layer_.class_of(*piece.kernel), channels, filters, 1);
        continue;
      }
      for (const auto& kernel : layer_.classes()) {
        add_commands(work, kernel, channels, filters, kernel.count);
      }
    }
    return work.count(counters_, times);
  }

  void add_commands(OldWork& work, const LoweredLayer::KernelClass& kernel, Int channels,
                    Int filters, Int times) const {
    Int positions = 1;
    Int real_inputs = channels;
    Int real_outputs = filters;
    for (int axis = 0; axis < kAxes; ++axis) {
      const TileShape::Phase& phase = shapes_[axis]->phases[kernel.classes[axis]];
      positions *= phase.positions;
      real_inputs *= phase.real_inputs;
      real_outputs *= phase.real_outputs;
    }
    for_each_length(groups_.end, mapping_.fused_groups, [&](Int fused, Int count) {
      work.add({positions, fused * kernel.taps * channels, fused * kernel.lanes * filters,
                fused * real_inputs, fused * kernel.real_weights * channels * filters,
                fused * real_outputs},
               times * count);
    });
  }

  Int move(const Transfer& transfer, Format format, Int times) {
    return count_transfer(transfer, bytes_of(format), hardware_.dram, counters_, times);
  }

  template <typename Extent>
  PerAxis<Range> pixels(const SubKernel& kernel, Extent extent) const {
    PerAxis<Range> box;
    for (int axis = 0; axis < kAxes; ++axis)
      box[axis].end = extent(*shapes_[axis], layer_, kernel, axis);
    return box;
  }

  Int load_input(Int channels, Int times) {
    return move(layer_.input_box(groups_, pixels(reader_, inputs_of), {0, channels}),
                hardware_.array.format, times);
  }

  Int load_weights(Int channels, Int times) {
    Int cycles = 0;
    for (const auto& [kernel, filters] : *block_) {
      cycles += move(layer_.weight_box(groups_, kernel, {0, channels}, filters),
                     hardware_.array.format, times);
    }
    return cycles;
  }

  Int load_bias(Int times) {
    if (!conv_.bias) return 0;
    Int cycles = 0;
    for (const Piece& piece : *block_) {
      cycles += move(layer_.bias_box(groups_, piece.filters), Format::int32, times);
    }
    return cycles;
  }

  Int store(Int times) {
    Int cycles = 0;
    for (const auto& [kernel, filters] : *block_) {
      Transfer box = layer_.output_box(groups_, kernel, pixels(kernel, outputs_of), filters);
      if (conv_.bias) box.bias = Transfer::Bias{};
      cycles += move(box, hardware_.output_format(), times);
    }
    return cycles;
  }

  const Schedule& schedule_;
  const LoweredLayer& layer_;
  const Convolution& conv_;
  const Mapping& mapping_;
  const Hardware& hardware_;
  Counters counters_;

  // The tile in hand.
  SubKernel reader_;
  Range groups_;
  PerAxis<const TileShape*> shapes_{};
  const Block* block_ = nullptr;
};

}  // namespace

Counters schedule_cost(const Schedule& schedule, const Hardware& hardware) {
  return Walk(schedule, hardware).run();
}

}  // namespace systole
