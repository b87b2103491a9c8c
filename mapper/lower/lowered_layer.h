#pragma once

#include <optional>

#include "mapper/lower/epilogue.h"
#include "mapper/lower/lowered_axis.h"

namespace systole {

// One sub-kernel, as its phase along each axis; or nothing, for all of them.
using SubKernel = std::optional<PerAxis<Int>>;

// A layer under a lowering: its sub-convolutions are the product of the axes' phases.
class LoweredLayer {
 public:
  // Sub-kernels that cost the same in every tile.
  struct KernelClass {
    PerAxis<Int> classes{};  // of its phases
    Int count = 1;
    Int taps = 1;
    Int lanes = 1;
    Int real_weights = 1;  // for one channel and filter
  };

  // Throws InputError if the lowering is not one of this kind of layer.
  LoweredLayer(PlacedLayer placed, Lowering lowering, Int scatter_axes = 3);

  const PlacedLayer& placed() const { return placed_; }
  const Convolution& conv() const { return placed_.conv; }
  Lowering lowering() const { return lowering_; }
  Int scatter_axes() const { return scatter_axes_; }
  // Whether a round may take different filters from different sub-kernels.
  bool has_separate_kernels() const {
    return (lowering_ == Lowering::subconv || lowering_ == Lowering::shared) && sub_kernels() > 1;
  }
  const PerAxis<LoweredAxis>& axes() const { return axes_; }

  Int sub_kernels() const;
  // Sub-kernels are numbered row-major by the residues of their outputs.
  PerAxis<Int> sub_kernel(Int index) const;
  const std::vector<KernelClass>& classes() const { return classes_; }
  const KernelClass& class_of(const PerAxis<Int>& phases) const;
  Int class_runs() const;  // of neighbouring sub-kernels of one class; an upper limit
  Int stored_taps(const SubKernel& kernel) const;
  // If so, the first round of a tile overwrites its sums, which then need not be emptied.
  bool reaches_each_output_once(const SubKernel& kernel) const;
  // The inputs along an axis that one sub-kernel, or all, read for some outputs.
  Range inputs(int axis, const SubKernel& kernel, Range outputs) const {
    return kernel ? axes_[axis].inputs((*kernel)[axis], outputs) : axes_[axis].inputs(outputs);
  }

  // The DRAM side of a tile's transfer. Inputs are counted in each axis's view; the outputs of one
  // sub-kernel are counted in its positions.
  Transfer input_box(Range groups, const PerAxis<Range>& inputs, Range channels) const;
  Transfer weight_box(Range groups, const SubKernel& kernel, Range channels, Range filters) const;
  Transfer bias_box(Range groups, Range filters) const;
  Transfer output_box(Range groups, const SubKernel& kernel, const PerAxis<Range>& outputs,
                      Range filters) const;
  // For a store of that box, which has its address and pitches. Its operands go to `address`.
  EpilogueCommands epilogue(const Transfer& store, Range groups, const SubKernel& kernel,
                            const PerAxis<Range>& outputs, Range filters, Int address,
                            Int lanes) const;

 private:
  Transfer like_output(Region region, const Storage& storage, Range groups, const SubKernel& kernel,
                       const PerAxis<Range>& outputs, Range filters) const;
  LoweredAxis lowered(int axis) const;

  PlacedLayer placed_;
  Lowering lowering_;
  Int scatter_axes_;
  PerAxis<ConvAxis> shape_;
  PerAxis<LoweredAxis> axes_;
  std::vector<KernelClass> classes_;
};

}  // namespace systole
