#include "mapper/lower/round_emitter.h"

#include <utility>

namespace systole {

// Sums and the bias come first, which keeps them aligned.
RoundEmitter::RoundEmitter(const Schedule& schedule, Format format)
    : schedule_(schedule), layer_(schedule.layer()), width_(bytes_of(format)) {
  const Footprint<Int> bytes = schedule.footprint(format);
  const Footprint<Int> count = schedule.slots();
  output_ = {0, bytes.output, count.output};
  bias_ = {output_.end(), bytes.bias, count.bias};
  input_ = {bias_.end(), bytes.input, count.input};
  weight_ = {input_.end(), bytes.weight, count.weight};
}

Round RoundEmitter::emit(const RoundTile& tile) {
  const Convolution& conv = layer_.conv();
  const bool new_sums = tile.channels.begin == 0;
  const bool new_input = tile.first_block || !schedule_.keeps_input();
  const bool new_weights = tile.first_spatial || !schedule_.keeps_weights();
  const bool new_bias =
      new_sums && (tile.first_spatial || schedule_.mapping().order == Order::input_resident);
  if (new_sums) output_.advance();
  if (new_input) input_.advance();
  if (new_weights) weight_.advance();
  if (new_bias) bias_.advance();

  Round round;
  const SubKernel reader = schedule_.reader(tile.block);
  PerAxis<Range> inputs;
  for (int axis = 0; axis < kAxes; ++axis) {
    const LoweredAxis& lowered = layer_.axes()[axis];
    inputs[axis] = reader ? lowered.inputs((*reader)[axis], tile.outputs[axis])
                          : lowered.inputs(tile.outputs[axis]);
  }
  if (new_input) {
    add_load(round, layer_.input_box(tile.groups, inputs, tile.channels), input_.address());
  }

  Placed placed{weight_.address(), output_.address()};
  Int bias_address = bias_.address();
  for (const Piece& piece : tile.block) {
    const Transfer weights =
        layer_.weight_box(tile.groups, piece.kernel, tile.channels, piece.filters);
    if (new_weights) add_load(round, weights, placed.weight);

    PerAxis<Range> outputs = tile.outputs;
    for (int axis = 0; piece.kernel && axis < kAxes; ++axis) {
      outputs[axis] = layer_.axes()[axis].positions((*piece.kernel)[axis], outputs[axis]);
    }
    Transfer store = layer_.output_box(tile.groups, piece.kernel, outputs, piece.filters);
    store.address = placed.output;
    if (conv.bias) {
      const Transfer bias = layer_.bias_box(tile.groups, piece.filters);
      if (new_bias) add_load(round, bias, bias_address);
      store.bias = {bias_address, bias.elements()};
      bias_address += bias.elements() * kSumBytes;
    }
    if (store.elements() > 0) {
      add_computes(round, tile, inputs, piece, placed);
      if (tile.channels.end == conv.channels) round.stores.push_back(store);
    }
    placed.weight += weights.elements() * width_;
    placed.output += store.elements() * kSumBytes;
  }
  return round;
}

void RoundEmitter::add_load(Round& round, Transfer load, Int address) {
  if (load.elements() == 0) return;
  load.address = address;
  round.loads.push_back(std::move(load));
}

// A tile keeps the order of axes that its tensor has in DRAM.
Compute::Tile RoundEmitter::layout(Int address, Int pixels, Int groups, Int run) const {
  if (layer_.conv().matmul) return {address, run, pixels * run};
  return {address, groups * run, run};
}

void RoundEmitter::add_computes(Round& round, const RoundTile& tile, const PerAxis<Range>& inputs,
                                const Piece& piece, Placed placed) const {
  const Int groups = tile.groups.size();
  const Int fused = schedule_.mapping().fused_groups;
  for (Int index = 0; index < (piece.kernel ? 1 : layer_.sub_kernels()); ++index) {
    const PerAxis<Int> phases = piece.kernel.value_or(layer_.sub_kernel(index));
    Compute command;
    for (int axis = 0; axis < kAxes; ++axis) {
      ComputeAxis& part = command.axes[axis];
      part = layer_.axes()[axis].in_tile(phases[axis], inputs[axis], tile.outputs[axis]);
      if (piece.kernel) {  // its own weights and outputs are dense
        part.weight = {.extent = part.taps};
        part.output = {.extent = part.positions};
      }
    }
    command.channels = tile.channels.size();
    command.filters = piece.filters.size();
    command.accumulate = index > 0 || tile.channels.begin > 0;
    if (command.accumulate && command.macs() == 0) continue;

    const Int pixels = product(inputs, [](Range range) { return range.size(); });
    const Int group_weight_bytes = command.weight_span() * width_;
    command.input = layout(input_.address(), pixels, groups, command.channels);
    command.weight_address = placed.weight;
    command.output = layout(placed.output, command.output_pixels(), groups, command.filters);
    for (Int group = 0; group < groups; group += fused) {
      Compute& some = round.computes.emplace_back(command);
      some.groups = std::min(fused, groups - group);
      if (pixels > 0) some.input.address += group * command.input.group_stride * width_;
      some.weight_address += group * group_weight_bytes;
      some.output.address += group * command.output.group_stride * kSumBytes;
    }
  }
}

}  // namespace systole
