#include "mapper/lower/lowered_layer.h"

#include "mapper/workload/error.h"

namespace systole {
namespace {

// Indices first + step * i of a tensor's axis, for i in a range.
struct Slice {
  Range range;
  Int first = 0;
  Int step = 1;
};
using Slices = std::array<Slice, 6>;

Transfer box(Region region, const Storage& storage, const Slices& slices) {
  Transfer transfer;
  transfer.region = region;
  transfer.offset = storage.offset;
  for (std::size_t dim = 0; dim < slices.size(); ++dim) {
    const auto& [range, first, step] = slices[dim];
    transfer.dims.push_back({range.size(), step * storage.strides[dim]});
    transfer.offset += (first + step * range.begin) * storage.strides[dim];
  }
  return transfer;
}

Slices activation_slices(const Convolution& conv, const PerAxis<Slice>& pixels, Range groups,
                         Range channels) {
  const auto& [n, d, h, w] = pixels;
  return conv.matmul ? Slices{Slice{groups}, n, d, h, w, Slice{channels}}
                     : Slices{n, d, h, w, Slice{groups}, Slice{channels}};
}

PlacedLayer suited(PlacedLayer placed, Lowering lowering) {
  const Convolution& conv = placed.conv;
  if (conv.transposed == (lowering == Lowering::direct)) {
    throw InputError("the lowering {} is not for a layer that is {}a transposed convolution",
                     name_of(lowering), conv.transposed ? "" : "not ");
  }
  return placed;
}

}  // namespace

LoweredLayer::LoweredLayer(PlacedLayer placed, Lowering lowering, Int scatter_axes)
    : placed_(suited(std::move(placed), lowering)),
      lowering_(lowering),
      scatter_axes_(scatter_axes),
      shape_{ConvAxis{.input = conv().batch}, conv().axes[0], conv().axes[1], conv().axes[2]},
      axes_{lowered(0), lowered(1), lowered(2), lowered(3)},
      classes_(1) {
  for (int axis = 0; axis < kAxes; ++axis) {
    std::vector<KernelClass> finer;
    for (const KernelClass& outer : classes_) {
      for (const LoweredAxis::PhaseClass& each : axes_[axis].classes()) {
        const ComputeAxis& phase = axes_[axis].phases()[each.phase];
        KernelClass& kernel = finer.emplace_back(outer);
        kernel.classes[axis] = axes_[axis].class_of(each.phase);
        kernel.count *= each.count;
        kernel.taps *= phase.taps;
        kernel.lanes *= phase.lanes;
        kernel.real_weights *= phase.real_weights();
      }
    }
    classes_ = std::move(finer);
  }
}

LoweredAxis LoweredLayer::lowered(int axis) const {
  const bool split = lowering_ == Lowering::scatter && kAxes - axis > scatter_axes_;
  return {conv(), shape_[axis], split ? Lowering::shared : lowering_};
}

Int LoweredLayer::sub_kernels() const {
  return product(axes_, [](const LoweredAxis& axis) { return std::ssize(axis.phases()); });
}

PerAxis<Int> LoweredLayer::sub_kernel(Int index) const {
  PerAxis<Int> phases{};
  for (int axis = kAxes - 1; index > 0; --axis) {
    const Int count = std::ssize(axes_[axis].phases());
    phases[axis] = index % count;
    index /= count;
  }
  return phases;
}

const LoweredLayer::KernelClass& LoweredLayer::class_of(const PerAxis<Int>& phases) const {
  Int index = 0;
  for (int axis = 0; axis < kAxes; ++axis) {
    index = index * std::ssize(axes_[axis].classes()) + axes_[axis].class_of(phases[axis]);
  }
  return classes_[index];
}

Int LoweredLayer::class_runs() const {
  Int runs = 1, outer = 1;
  for (const LoweredAxis& axis : axes_) {
    Int changes = 0;
    const Int phases = std::ssize(axis.phases());
    for (Int phase = 1; phase < phases; ++phase) {
      changes += axis.class_of(phase) != axis.class_of(phase - 1);
    }
    if (changes > 0) runs = outer * (changes + 1);
    outer *= phases;
  }
  return runs;
}

Int LoweredLayer::stored_taps(const SubKernel& kernel) const {
  if (kernel) return class_of(*kernel).taps;
  return product(axes_, [](const LoweredAxis& axis) { return axis.taps().size(); });
}

bool LoweredLayer::reaches_each_output_once(const SubKernel& kernel) const {
  if (kernel) return class_of(*kernel).taps > 0;
  return std::ranges::all_of(axes_, &LoweredAxis::reaches_each_output_once);
}

Transfer LoweredLayer::input_box(Range groups, const PerAxis<Range>& inputs, Range channels) const {
  PerAxis<Slice> pixels{};
  for (int axis = 0; axis < kAxes; ++axis) {
    const auto [first, step] = axes_[axis].input_view();
    pixels[axis] = {inputs[axis], first, step};
  }
  return box(Region::input, placed_.input, activation_slices(conv(), pixels, groups, channels));
}

Transfer LoweredLayer::weight_box(Range groups, const SubKernel& kernel, Range channels,
                                  Range filters) const {
  const auto taps = [&](int axis) -> Slice {
    const Range useful = axes_[axis].taps();
    if (!kernel) return {useful};
    const ComputeAxis& phase = axes_[axis].phases()[(*kernel)[axis]];
    return {{0, phase.taps}, useful.begin + phase.weight.origin, phase.weight.per_tap};
  };
  Transfer transfer =
      box(Region::weight, placed_.weight,
          {Slice{groups}, taps(1), taps(2), taps(3), Slice{channels}, Slice{filters}});
  transfer.packed = placed_.packed_weights;
  return transfer;
}

Transfer LoweredLayer::bias_box(Range groups, Range filters) const {
  if (conv().matmul) groups = {0, 1};
  Transfer transfer;
  transfer.region = Region::bias;
  transfer.offset = groups.begin * conv().filters + filters.begin;
  transfer.dims = {{groups.size(), conv().filters}, {filters.size(), 1}};
  transfer.packed = true;
  return transfer;
}

Transfer LoweredLayer::output_box(Range groups, const SubKernel& kernel,
                                  const PerAxis<Range>& outputs, Range filters) const {
  return like_output(Region::output, placed_.output, groups, kernel, outputs, filters);
}

EpilogueCommands LoweredLayer::epilogue(const Transfer& store, Range groups,
                                        const SubKernel& kernel, const PerAxis<Range>& outputs,
                                        Range filters, Int address, Int lanes) const {
  boost::container::static_vector<Transfer, kMaxLeaves> boxes;
  for (const Epilogue::Operand& operand : placed_.epilogue->operands) {
    boxes.push_back(
        like_output(Region::operand, operand.storage, groups, kernel, outputs, filters));
  }
  return epilogue_commands(placed_, store, {boxes.data(), boxes.size()}, address, lanes);
}

Transfer LoweredLayer::like_output(Region region, const Storage& storage, Range groups,
                                   const SubKernel& kernel, const PerAxis<Range>& outputs,
                                   Range filters) const {
  PerAxis<Slice> pixels{};
  for (int axis = 0; axis < kAxes; ++axis) {
    pixels[axis] = {outputs[axis]};
    if (!kernel) continue;
    const ComputeAxis::OutputMap& map = axes_[axis].phases()[(*kernel)[axis]].output;
    pixels[axis].first = map.origin;
    pixels[axis].step = map.per_position;
  }
  return box(region, storage, activation_slices(conv(), pixels, groups, filters));
}

}  // namespace systole
