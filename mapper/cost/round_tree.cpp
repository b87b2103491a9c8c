// `times` is always how often the part in hand occurs in the whole layer.

#include "mapper/cost/round_tree.h"

#include "mapper/cost/dma_cost.h"
#include "mapper/isa/encoding.h"

namespace systole {

namespace {

// In a Shift, before any operands of the epilogue.
constexpr int kInput = 0, kWeight = 1, kOutput = 2;

PerAxis<Range> from_zero(const PerAxis<Int>& extents) {
  return {{{0, extents[0]}, {0, extents[1]}, {0, extents[2]}, {0, extents[3]}}};
}

}  // namespace

RoundTree::RoundTree(const Schedule& schedule, const Hardware& hardware, Sharing sharing)
    : schedule_(schedule), hardware_(hardware), sharing_(sharing) {
  find_shifts();
  if (placed_.epilogue) tree_.first_kernel = kernel_traffic(placed_.epilogue->kernel.instructions);
  if (mapping_.lowering != Lowering::subconv) {
    tree_.root = &nest(schedule.series(), 1);
    return;
  }
  Node& all = tree_.nodes.emplace_back();
  for (const Series& series : schedule.series()) {
    const Series once{series.runs};
    add_sub_kernels(all, nest({&once, 1}, series.repeats), series);
  }
  tree_.root = &all;
}

void RoundTree::find_shifts() {
  const auto add = [this](const Storage& storage, Format format, Shift& per_run) {
    const int tensor = tree_.tensors++;
    const auto stride = [&](int dim) { return storage.strides[dim] * bytes_of(format); };
    for (int axis = 0; axis < kAxes; ++axis)
      per_pixel_[axis].bytes[tensor] = stride(placed_.dim_of_axis(axis));
    per_group_.bytes[tensor] = stride(placed_.group_dim());
    per_run.bytes[tensor] = stride(kAxes + 1);
    return tensor;
  };
  add(placed_.input, hardware_.array.format, per_channel_);
  for (int axis = 0; axis < kAxes; ++axis)
    per_pixel_[axis].bytes[kInput] *= layer_.axes()[axis].input_view().step;
  const Int weight_bytes = placed_.packed_weights ? 0 : geometry_.operand_bytes;
  per_group_.bytes[kWeight] = placed_.weight.strides[0] * weight_bytes;
  per_channel_.bytes[kWeight] = placed_.weight.strides[kAxes] * weight_bytes;
  per_filter_.bytes[kWeight] = placed_.weight.strides[kAxes + 1] * weight_bytes;
  ++tree_.tensors;
  add(placed_.output, hardware_.output_format(), per_filter_);
  if (!placed_.epilogue) return;
  for (int index = 0; const auto& [storage, format, packed] : placed_.epilogue->operands) {
    if (!packed) operand_tensors_[index] = add(storage, format, per_filter_);
    ++index;
  }
}

// The factors are rough measurements.
Int RoundTree::work() const {
  return 20 + 4 * std::ssize(tree_.nodes) + 3 * std::ssize(tree_.moves) + 6 * products_ +
         addresses_ / 10;
}

bool RoundTree::fits_queues() const {
  Int for_piece = 4;
  if (placed_.epilogue) {
    const Int words = tree_.first_kernel.command_bytes / kMoveBytes;
    for_piece = std::max(5 + std::ssize(placed_.epilogue->operands), 2 + words);
  }
  return most_computes_ <= kQueueDepth && 1 + for_piece * most_pieces_ <= kQueueDepth;
}

LoopTree::Node& RoundTree::nest(SomeSeries series, Int times) {
  shape_.reader = schedule_.reader(series[0].runs[0].first);
  for (int axis = 0; axis < kAxes; ++axis) {
    pixels_[axis].clear();
    for (Int first = 0; const TileRun& run : schedule_.tiles()[axis]) {
      list_pixels(axis, run, {first, first + run.count});
      first += run.count;
    }
  }
  const auto input_resident = [&](Int nests) -> Node& {
    return over_tiles(0, nests, [&](Int tiles) -> Node& {
      Node& blocks =
          over_blocks(series, tiles, [&](Int each) -> Node& { return output_tile(each); });
      if (schedule_.keeps_input()) load_input(blocks, tiles);
      return blocks;
    });
  };
  const auto weight_resident = [&](Int nests) -> Node& {
    return over_blocks(series, nests, [&](Int blocks) -> Node& {
      Node& tiles = over_tiles(0, blocks, [&](Int each) -> Node& { return output_tile(each); });
      if (schedule_.keeps_weights()) load_weights(tiles, blocks);
      return tiles;
    });
  };

  Node& all = tree_.nodes.emplace_back();
  Shift first;
  for_each_length(conv_.groups, mapping_.tile.groups, [&](Int groups, Int count) {
    shape_.groups = groups;
    const Node& one = mapping_.order == Order::input_resident ? input_resident(times * count)
                                                              : weight_resident(times * count);
    all.turns.push_back({&one, count, first, Shift().plus(per_group_, groups)});
    first = first.plus(per_group_, groups * count);
  });
  return all;
}

// The layer's edge holds back the start of some tiles, so equal ones need not be equally spaced.
// The starts are convex, so they are if the first two and the last lie on a line.
void RoundTree::list_pixels(int axis, const TileRun& run, Range tiles) {
  const auto start = [&](Int index) {
    const Range outputs = layer_.axes()[axis].tile(mapping_.tile.cells[axis], index);
    Shift shift = Shift().plus(per_pixel_[axis], outputs.begin);
    shift.bytes[kInput] =
        layer_.inputs(axis, shape_.reader, outputs).begin * per_pixel_[axis].bytes[kInput];
    return shift;
  };
  const Shift first = start(tiles.begin);
  const Shift step = tiles.size() > 1 ? start(tiles.begin + 1).plus(first, -1) : Shift();
  if (tiles.size() <= 2 || start(tiles.end - 1) == first.plus(step, tiles.size() - 1)) {
    return pixels_[axis].push_back({&run.shape, tiles.size(), first, step});
  }
  const Int middle = tiles.begin + tiles.size() / 2;
  list_pixels(axis, run, {tiles.begin, middle});
  list_pixels(axis, run, {middle, tiles.end});
}

template <typename Body>
LoopTree::Node& RoundTree::over_tiles(int axis, Int times, const Body& body) {
  if (axis == kAxes) return body(times);
  if (const PixelTurns& only = pixels_[axis][0];
      pixels_[axis].size() == 1 && only.count == 1 && only.first == Shift()) {
    shape_.pixels[axis] = only.shape;
    return over_tiles(axis + 1, times, body);
  }
  Node& all = tree_.nodes.emplace_back();
  for (const auto& [shape, count, first, step] : pixels_[axis]) {
    shape_.pixels[axis] = shape;
    all.turns.push_back({&over_tiles(axis + 1, times * count, body), count, first, step});
  }
  return all;
}

template <typename Body>
LoopTree::Node& RoundTree::over_blocks(SomeSeries series, Int times, const Body& body) {
  Node& all = tree_.nodes.emplace_back();
  for (const Series& each : series) {
    Node& once = each.repeats == 1 ? all : tree_.nodes.emplace_back();
    for (const BlockRun& run : each.runs) {
      Block block = run.first;
      block_ = &block;
      most_pieces_ = std::max(most_pieces_, std::ssize(block));
      // Pieces with different counts of filters move on by different shifts.
      const Int alike = block.size() == 1 ? run.count : 1;
      for (Int i = 0; i < run.count; i += alike, advance(block)) {
        once.turns.push_back({&body(times * each.repeats * alike),
                              alike,
                              {},
                              Shift().plus(per_filter_, block[0].filters.size())});
      }
    }
    if (each.repeats > 1) add_sub_kernels(all, once, each);
  }
  return all;
}

// Those of a series differ only in where their outputs start, and weights that are not packed.
void RoundTree::add_sub_kernels(Node& all, const Node& once, const Series& series) const {
  const PerAxis<Int> first = layer_.sub_kernel(series.first_sub_kernel);
  const auto shift_of = [&](const PerAxis<Int>& phases) {
    Shift shift;
    for (int axis = 0; axis < kAxes; ++axis)
      shift = shift.plus(per_pixel_[axis], phases[axis] - first[axis]);
    shift.bytes[kInput] = 0;
    if (placed_.packed_weights) return shift;
    const auto start = [this](const PerAxis<Int>& of) {
      return layer_.weight_box({}, of, {}, {}).offset;
    };
    shift.bytes[kWeight] = (start(phases) - start(first)) * geometry_.operand_bytes;
    return shift;
  };
  Shift step = per_pixel_.back();
  step.bytes[kInput] = 0;
  const Int row = std::ssize(layer_.axes().back().phases());
  for (Int done = 0; done < series.repeats;) {
    const PerAxis<Int> phases = layer_.sub_kernel(series.first_sub_kernel + done);
    const Int count =
        placed_.packed_weights ? std::min(row - phases.back(), series.repeats - done) : 1;
    all.turns.push_back({&once, count, shift_of(phases), step});
    done += count;
  }
}

// The rounds over the input channels, with any zeros and bias before them and the store after.
LoopTree::Node& RoundTree::output_tile(Int times) {
  const Int size = mapping_.tile.channels;
  shape_.channels = size;
  if (size == conv_.channels) {
    Node& only = round(times);
    open_and_store(only, times);
    return only;
  }
  Node& all = tree_.nodes.emplace_back();
  Int done = 0;
  const auto add = [&](Int channels, Int count) {
    shape_.channels = channels;
    all.turns.push_back({&round(times * count), count, Shift().plus(per_channel_, done),
                         Shift().plus(per_channel_, channels)});
    done += channels * count;
  };
  for_each_length(conv_.channels, size, add);
  open_and_store(all, times);
  return all;
}

LoopTree::Node& RoundTree::round(Int times) {
  Node& node = tree_.nodes.emplace_back();
  ArrayWork work(hardware_.array, geometry_, sharing_);
  const TileLayout input = layouts_.input(shape_);
  for (const Piece& piece : *block_) {
    const PieceTiles tiles{input, layouts_.weight(shape_, piece), layouts_.output(shape_, piece)};
    if (tiles.output.span == 0) continue;
    if (piece.kernel) {
      add_products(work, node, layer_.class_of(*piece.kernel), piece, tiles, 1);
      continue;
    }
    for (const auto& kernel : layer_.classes()) {
      add_products(work, node, kernel, piece, tiles, kernel.count);
    }
  }
  node.array_cycles = work.count(tree_.counters, times);
  add_count(tree_.counters.cycles, node.array_cycles, times);
  has_conflicts_ |= work.met_conflicts();
  addresses_ += work.listed_addresses();
  most_computes_ = std::max(most_computes_, node.computes);
  if (!schedule_.keeps_input()) load_input(node, times);
  if (!schedule_.keeps_weights()) load_weights(node, times);
  return node;
}

// A phase of the whole layer stands for its part in the tile: their origins differ, but by whole
// divisors, and no rule of timing sees that.
void RoundTree::add_products(ArrayWork& work, Node& round, const LoweredLayer::KernelClass& kernel,
                             const Piece& piece, const PieceTiles& tiles, Int times) {
  const Int filters = piece.filters.size();
  RealElements real{shape_.channels, kernel.real_weights * shape_.channels * filters, filters};
  Compute command;
  for (int axis = 0; axis < kAxes; ++axis) {
    const LoweredAxis& lowered = layer_.axes()[axis];
    const TileShape::Phase& phase = shape_.pixels[axis]->phases[kernel.classes[axis]];
    command.axes[axis] = lowered.phases()[lowered.classes()[kernel.classes[axis]].phase];
    command.axes[axis].positions = phase.positions;
    real.inputs *= phase.real_inputs;
    real.outputs *= phase.real_outputs;
  }
  lay_on(tiles, piece, shape_.channels, command);
  if (command.macs() == 0) return;
  for_each_length(shape_.groups, mapping_.fused_groups, [&](Int fused, Int sets) {
    command.groups = fused;
    command.repeats = sets;
    work.add(command, {fused * real.inputs, fused * real.weights, fused * real.outputs}, times);
    round.computes += times;
    ++products_;
  });
}

void RoundTree::add_move(Node& node, const Transfer& box, Int times) {
  if (box.elements() == 0) return;
  const Format format = box.is_store()               ? hardware_.output_format()
                        : box.region == Region::bias ? Format::int32
                                                     : hardware_.array.format;
  std::optional<int> tensor = box.is_store()                ? kOutput
                              : box.region == Region::input ? kInput
                                                            : kWeight;
  if (box.packed || box.zeros) tensor.reset();
  tree_.add_move(node, !box.is_store(), move_of(box, format), tensor, times);
}

void RoundTree::add_epilogue(Node& node, const Transfer& store, const Piece& piece,
                             const TileLayout& tile, Int times) {
  const auto& [kernel, operands] = *placed_.epilogue;
  const auto [loads, command] =
      layer_.epilogue(store, {0, shape_.groups}, piece.kernel, from_zero(tile.extents),
                      piece.filters, 0, geometry_.vector_lanes);
  for (const Transfer& load : loads) {
    const auto tensor = load.packed ? std::nullopt : std::optional(operand_tensors_[load.operand]);
    tree_.add_move(node, false, move_of(load, operands[load.operand].format), tensor, times);
  }
  tree_.add_vector(node, command, kernel.instructions, times);
}

void RoundTree::load_input(Node& node, Int times) {
  const TileLayout tile = layouts_.input(shape_);
  const Transfer box =
      layer_.input_box({0, shape_.groups}, from_zero(tile.extents), {0, shape_.channels});
  add_move(node, layouts_.pitched(box, tile), times);
}

void RoundTree::load_weights(Node& node, Int times) {
  for (const Piece& piece : *block_) {
    const Transfer box =
        layer_.weight_box({0, shape_.groups}, piece.kernel, {0, shape_.channels}, piece.filters);
    add_move(node, layouts_.pitched(box, layouts_.weight(shape_, piece)), times);
  }
}

void RoundTree::open_and_store(Node& node, Int times) {
  for (const Piece& piece : *block_) {
    const TileLayout tile = layouts_.output(shape_, piece);
    Transfer box =
        layer_.output_box({0, shape_.groups}, piece.kernel, from_zero(tile.extents), piece.filters);
    if (!layer_.reaches_each_output_once(piece.kernel)) add_move(node, zeros_for(tile), times);
    if (conv_.bias) {
      const Transfer bias = layer_.bias_box({0, shape_.groups}, piece.filters);
      add_move(node, bias, times);
      box.bias = {0, bias.elements()};
    }
    box = layouts_.pitched(box, tile);
    if (placed_.epilogue && box.elements() > 0) add_epilogue(node, box, piece, tile, times);
    add_move(node, box, times);
  }
}

}  // namespace systole
