#include "mapper/lower/round_emitter.h"

#include <utility>

namespace systole {
namespace {

void add_load(Round& round, Transfer load, Int address) {
  if (load.elements() == 0) return;
  load.address = address;
  round.loads.push_back(std::move(load));
}

// Dense strides are left at 0, which keeps a program's text short.
void drop_dense_strides(Compute& command) {
  const Compute given = command;
  const auto try_without = [&](Int& stride, Pitches (Compute::*pitches)() const) {
    const Int kept = std::exchange(stride, 0);
    if ((command.*pitches)() != (given.*pitches)()) stride = kept;
  };
  for (Int& stride : command.input.outer_strides) try_without(stride, &Compute::input_pitches);
  for (Int& stride : command.output.outer_strides) try_without(stride, &Compute::output_pitches);
  auto& [group, taps, channel] = command.weight_strides;
  for (Int* stride : {&group, &taps[0], &taps[1], &taps[2], &taps[3], &channel}) {
    try_without(*stride, &Compute::weight_pitches);
  }
}

}  // namespace

void lay_on(const PieceTiles& tiles, const Piece& piece, Int channels, Compute& command) {
  for (ComputeAxis& axis : command.axes) {
    if (!piece.kernel) break;
    axis.weight = {.extent = axis.taps};
    axis.output = {.extent = axis.positions};
  }
  command.channels = channels;
  command.filters = piece.filters.size();
  command.set_pitches(tiles.input.pitches, tiles.weight.pitches, tiles.output.pitches);
}

Transfer zeros_for(const TileLayout& sums) {
  Transfer zeros;
  zeros.region = Region::output;
  zeros.dims = {{sums.span}};
  zeros.zeros = true;
  return zeros;
}

RoundEmitter::RoundEmitter(const Schedule& schedule, const Hardware& hardware)
    : schedule_(schedule),
      layer_(schedule.layer()),
      geometry_(hardware),
      layouts_(schedule, hardware.array, geometry_),
      bytes_(layouts_.footprint()),
      plan_(bytes_, schedule.slots(), schedule.mapping().buffering, geometry_) {}

Round RoundEmitter::emit(const RoundTile& tile) {
  const Convolution& conv = layer_.conv();
  const bool new_sums = tile.channels.begin == 0;
  const bool new_input = tile.first_block || !schedule_.keeps_input();
  const bool new_weights = tile.first_spatial || !schedule_.keeps_weights();
  Placed placed{plan_.input.address(turns_.input += new_input),
                plan_.weight.address(turns_.weight += new_weights),
                plan_.sums.address(turns_.output += new_sums)};
  Int bias_address = placed.output + bytes_.output;

  RoundShape shape{tile.groups.size(), tile.channels.size(), {}, schedule_.reader(tile.block)};
  PerAxis<TileShape> pixels;
  PerAxis<Range> inputs;
  for (int axis = 0; axis < kAxes; ++axis) {
    const LoweredAxis& lowered = layer_.axes()[axis];
    shape.pixels[axis] = &(pixels[axis] = lowered.shape(tile.outputs[axis]));
    inputs[axis] = layer_.inputs(axis, shape.reader, tile.outputs[axis]);
  }
  Round round;
  const TileLayout input = layouts_.input(shape);
  if (new_input) {
    add_load(round, layouts_.pitched(layer_.input_box(tile.groups, inputs, tile.channels), input),
             placed.input);
  }

  for (const Piece& piece : tile.block) {
    const PieceTiles tiles{input, layouts_.weight(shape, piece), layouts_.output(shape, piece)};
    if (new_weights) {
      const Transfer box =
          layer_.weight_box(tile.groups, piece.kernel, tile.channels, piece.filters);
      add_load(round, layouts_.pitched(box, tiles.weight), placed.weight);
    }

    PerAxis<Range> outputs = tile.outputs;
    for (int axis = 0; piece.kernel && axis < kAxes; ++axis) {
      outputs[axis] = layer_.axes()[axis].positions((*piece.kernel)[axis], outputs[axis]);
    }
    Transfer store = layouts_.pitched(
        layer_.output_box(tile.groups, piece.kernel, outputs, piece.filters), tiles.output);
    store.address = placed.output;
    if (new_sums && !layer_.reaches_each_output_once(piece.kernel)) {
      add_load(round, zeros_for(tiles.output), placed.output);
    }
    if (conv.bias) {
      const Transfer bias = layer_.bias_box(tile.groups, piece.filters);
      if (new_sums) add_load(round, bias, bias_address);
      store.bias = {bias_address, bias.elements()};
      bias_address += bias.elements() * kSumBytes;
    }
    if (store.elements() > 0) add_computes(round, tile, inputs, piece, tiles, placed);
    if (store.elements() > 0 && tile.channels.end == conv.channels) {
      round.stores.push_back(store);
      if (const auto& epilogue = layer_.placed().epilogue) {
        const auto [loads, command] =
            layer_.epilogue(store, tile.groups, piece.kernel, outputs, piece.filters, bias_address,
                            geometry_.vector_lanes);
        round.operands.insert(round.operands.end(), loads.begin(), loads.end());
        round.vectors.push_back(command);
        bias_address += operand_bytes(
            *epilogue,
            layer_.placed().output_dims(tiles.output.extents, shape.groups, piece.filters.size()));
      }
    }
    placed.weight += tiles.weight.span * geometry_.operand_bytes;
    placed.output += tiles.output.span * kSumBytes;
  }
  return round;
}

void RoundEmitter::add_computes(Round& round, const RoundTile& tile, const PerAxis<Range>& inputs,
                                const Piece& piece, const PieceTiles& tiles, Placed placed) const {
  const bool overwrites = tile.channels.begin == 0 && layer_.reaches_each_output_once(piece.kernel);
  for (Int index = 0; index < (piece.kernel ? 1 : layer_.sub_kernels()); ++index) {
    const PerAxis<Int> phases = piece.kernel.value_or(layer_.sub_kernel(index));
    Compute command;
    for (int axis = 0; axis < kAxes; ++axis) {
      command.axes[axis] =
          layer_.axes()[axis].in_tile(phases[axis], inputs[axis], tile.outputs[axis]);
    }
    lay_on(tiles, piece, tile.channels.size(), command);
    if (command.macs() == 0) continue;
    drop_dense_strides(command);
    command.overwrite = overwrites;
    command.accumulate = !overwrites;
    command.input.address = placed.input;
    command.weight_address = placed.weight;
    command.output.address = placed.output;
    for_each_length(tile.groups.size(), schedule_.mapping().fused_groups, [&](Int fused, Int sets) {
      command.groups = fused;
      command.repeats = sets;
      round.computes.push_back(command);
      command = command.repeat(sets, geometry_.operand_bytes);
      if (tiles.input.span == 0) command.input.address = placed.input;
    });
  }
}

}  // namespace systole
