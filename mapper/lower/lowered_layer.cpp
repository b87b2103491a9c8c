#include "mapper/lower/lowered_layer.h"

#include "mapper/workload/error.h"

namespace systole {
namespace {

// Indices first + step * i of a tensor's axis of `whole` elements, for i in a range.
struct Slice {
  Int whole;
  Range range;
  Int first = 0;
  Int step = 1;
};
using Slices = std::array<Slice, 6>;

Transfer box(Region region, const Slices& slices) {
  Transfer transfer;
  transfer.region = region;
  transfer.dims.resize(slices.size());
  Int stride = 1;
  for (int i = slices.size() - 1; i >= 0; --i) {
    const Slice& slice = slices[i];
    transfer.dims[i] = {slice.range.size(), slice.step * stride};
    transfer.offset += (slice.first + slice.step * slice.range.begin) * stride;
    stride *= slice.whole;
  }
  return transfer;
}

Transfer activation_box(Region region, const Convolution& conv, const PerAxis<Slice>& pixels,
                        Range groups, Slice channels) {
  const Slice group{conv.groups, groups};
  const auto& [n, d, h, w] = pixels;
  return box(region, conv.matmul ? Slices{group, n, d, h, w, channels}
                                 : Slices{n, d, h, w, group, channels});
}

const Convolution& suited(const Convolution& conv, Lowering lowering) {
  if (conv.transposed == (lowering == Lowering::direct)) {
    throw InputError("the lowering {} is not for a layer that is {}a transposed convolution",
                     name_of(lowering), conv.transposed ? "" : "not ");
  }
  return conv;
}

}  // namespace

LoweredLayer::LoweredLayer(const Convolution& conv, Lowering lowering, Int scatter_axes)
    : conv_(suited(conv, lowering)),
      lowering_(lowering),
      scatter_axes_(scatter_axes),
      shape_{ConvAxis{.input = conv.batch}, conv.axes[0], conv.axes[1], conv.axes[2]},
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
  return {conv_, shape_[axis], split ? Lowering::shared : lowering_};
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
    pixels[axis] = {shape_[axis].input, inputs[axis], first, step};
  }
  return activation_box(Region::input, conv_, pixels, groups, {conv_.channels, channels});
}

Transfer LoweredLayer::weight_box(Range groups, const SubKernel& kernel, Range channels,
                                  Range filters) const {
  const auto taps = [&](int axis) -> Slice {
    const Range useful = axes_[axis].taps();
    if (!kernel) return {shape_[axis].kernel, useful};
    const ComputeAxis& phase = axes_[axis].phases()[(*kernel)[axis]];
    return {shape_[axis].kernel,
            {0, phase.taps},
            useful.begin + phase.weight.origin,
            phase.weight.per_tap};
  };
  Transfer transfer =
      box(Region::weight, {Slice{conv_.groups, groups}, taps(1), taps(2), taps(3),
                           Slice{conv_.channels, channels}, Slice{conv_.filters, filters}});
  transfer.packed = !conv_.matmul;
  return transfer;
}

Transfer LoweredLayer::bias_box(Range groups, Range filters) const {
  if (conv_.matmul) groups = {0, 1};
  Transfer transfer;
  transfer.region = Region::bias;
  transfer.offset = groups.begin * conv_.filters + filters.begin;
  transfer.dims = {{groups.size(), conv_.filters}, {filters.size(), 1}};
  transfer.packed = true;
  return transfer;
}

Transfer LoweredLayer::output_box(Range groups, const SubKernel& kernel,
                                  const PerAxis<Range>& outputs, Range filters) const {
  PerAxis<Slice> pixels{};
  for (int axis = 0; axis < kAxes; ++axis) {
    pixels[axis] = {axes_[axis].outputs(), outputs[axis]};
    if (!kernel) continue;
    const ComputeAxis::OutputMap& map = axes_[axis].phases()[(*kernel)[axis]].output;
    pixels[axis].first = map.origin;
    pixels[axis].step = map.per_position;
  }
  return activation_box(Region::output, conv_, pixels, groups, {conv_.filters, filters});
}

}  // namespace systole
