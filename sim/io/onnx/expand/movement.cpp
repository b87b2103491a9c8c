// Operators that give their input's elements another shape or order.

#include "sim/io/onnx/expand/expansion.h"
#include "sim/io/onnx/expand/runs.h"

namespace systole::expand {
namespace {

// Nothing moves, so the rule's shape is all that there is to it.
Results reshape(const Use& use) {
  static const onnx_import::Rules kRules = onnx_import::view_rules();
  return use.term(0).reshaped(kRules.at(use.node.op)(use)[0].shape());
}

Results dropout(const Use& use) {
  if (use.has(2) && use.parameter(2) != Numbers{0}) throw Refusal("it is in training mode");
  return {{use.term(0)}, {expanded(1, use.shape(0)), onnx_import::kBoolean}};
}

Results transpose(const Use& use) {
  Dims order = use.axes("perm", 1, use[0].rank());
  if (use.find("perm") == nullptr) std::ranges::reverse(order);
  require(std::ssize(order) == use[0].rank(), "its perm does not list every axis");
  return permuted(use.term(0), order);
}

Results slice(const Use& use) {
  const Dims starts = use.integers("starts", 1).value_or(Dims());
  const Dims ends = use.integers("ends", 2).value_or(Dims());
  const Dims axes = use.axes("axes", 3, use[0].rank());
  const Dims steps = use.integers("steps", 4).value_or(Dims(starts.size(), 1));
  require(ends.size() == starts.size() && steps.size() == starts.size() &&
              axes.size() >= starts.size() && std::ranges::count(steps, 0) == 0,
          "it needs a start, an end and a step other than 0 for each axis");
  std::map<Int, View> kept;
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const Int extent = use.shape(0)[axes[i]], step = steps[i];
    const auto from_front = [extent](Int index) { return index < 0 ? index + extent : index; };
    const Int start =
        std::min(std::max<Int>(from_front(starts[i]), 0), extent - (step < 0 ? 1 : 0));
    const Int end = from_front(ends[i]);
    const Range cells = step > 0 ? Range{start, end} : Range{end + 1, start + 1};
    const Int count = ceil_div((cells & Range{0, extent}).size(), std::abs(step));
    kept[axes[i]] = {{count}, {count > 1 ? step : 1}, start};
  }
  return viewed(use.term(0), view_along(use.shape(0), kept));
}

Results split(const Use& use) {
  const Int axis = use.axis(0), extent = use.shape(0)[axis], count = std::ssize(use.node.outputs);
  const Dims sizes = use.integers("split", 1).value_or(Dims());
  require(sizes.empty() || std::ssize(sizes) == count, "it needs one size for each output");
  Results parts;
  for (Int part = 0, first = 0; part < count; ++part) {
    const Int size =
        sizes.empty() ? std::min(ceil_div(extent, count), extent - first) : sizes[part];
    parts.push_back({use.wants(part) ? sliced(use.term(0), axis, first, size) : 0});
    first += size;
  }
  return parts;
}

Results concat(const Use& use) {
  const Int axis = use.axis(1);
  Terms parts;
  for (std::size_t i = 0; i < use.inputs.size(); ++i) parts.push_back(use.term(i));
  return concatenated(parts, axis);
}

Results tile(const Use& use) {
  const Dims repeats = use[1].integers();
  Dims shape = use.shape(0);
  require(repeats.size() == shape.size(), "it needs one count for each axis");
  std::map<Int, View> axes;
  for (Int axis = 0; axis < std::ssize(shape); ++axis) {
    axes[axis] = {{repeats[axis], shape[axis]}, {0, 1}};
    shape[axis] = checked_count(axes[axis].extents);
  }
  return viewed(use.term(0), view_along(use.shape(0), axes)).reshaped(shape);
}

Results depth_to_space(const Use& use) {
  const bool depth_last = use.choice("mode", "DCR CRD") == "DCR";
  const Dims& in = use.shape(0, 4);
  const Int side = use.sizes("blocksize", 1, 1, {})[0], depth = in[1] / (side * side);
  const Term blocks =
      use.term(0).reshaped(depth_last ? Dims{in[0], side, side, depth, in[2], in[3]}
                                      : Dims{in[0], depth, side, side, in[2], in[3]});
  return permuted(blocks, depth_last ? Dims{0, 3, 4, 1, 5, 2} : Dims{0, 1, 4, 2, 5, 3})
      .reshaped({in[0], depth, in[2] * side, in[3] * side});
}

Results space_to_depth(const Use& use) {
  const Dims& in = use.shape(0, 4);
  const Int side = use.sizes("blocksize", 1, 1, {})[0], rows = in[2] / side, columns = in[3] / side;
  const Term blocks = use.term(0).reshaped({in[0], in[1], rows, side, columns, side});
  return permuted(blocks, {0, 3, 5, 1, 2, 4}).reshaped({in[0], in[1] * side * side, rows, columns});
}

// The cells of one padded axis. Its inside is a group, and so stays in one piece.
Listing continued(const std::string& mode, Int extent, Int before, Int after) {
  require(extent > 0, "it continues an empty axis");
  require_listable(before + extent + after);
  const Int period = std::max<Int>(2 * extent - 2, 1);
  Listing listing{{Dims()}};
  for (Int cell = -before; cell < extent + after; ++cell) {
    const Int phase = floor_mod(cell, period);
    listing.sources[0].push_back(mode == "edge"   ? std::clamp<Int>(cell, 0, extent - 1)
                                 : mode == "wrap" ? floor_mod(cell, extent)
                                                  : std::min(phase, period - phase));
    listing.groups.push_back(cell < 0 ? 0 : cell < extent ? 1 : 2);
  }
  return listing;
}

// Negative pads cut cells off first.
Results pad(const Use& use) {
  const std::string mode = use.choice("mode", "constant reflect edge wrap");
  const Dims pads =
      use.integers(use.find("paddings") != nullptr ? "paddings" : "pads", 1).value_or(Dims());
  const Dims axes = use.axes("axes", 3, use[0].rank());
  require(pads.size() == 2 * axes.size(), "it needs two pads for each axis");
  Term x = use.term(0);
  Dims before(x.rank()), after(x.rank());
  std::map<Int, Listing> listings;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const Int axis = axes[i], front = pads[i], back = pads[axes.size() + i];
    before[axis] = std::max<Int>(front, 0);
    after[axis] = std::max<Int>(back, 0);
    const Int kept = x.shape()[axis] + (front - before[axis]) + (back - after[axis]);
    x = sliced(x, axis, before[axis] - front, kept);
    if (mode != "constant" && before[axis] + after[axis] > 0) {
      listings[axis] = continued(mode, kept, before[axis], after[axis]);
    }
  }
  if (mode != "constant") return taken(x, listings);
  const bool filled = use.has(2) && use[2].size() > 0;
  return padded(x, before, after, filled ? use.term(2).reshaped({}) : use.number("value", 0));
}

}  // namespace

Expansions movement_expansions() {
  const auto continues = [](const Use& use) { return use.text("mode", "constant") != "constant"; };
  return {
      {"Identity", {"input", "", [](const Use& use) { return use.term(0); }, always}},
      {"Dropout", {"data ratio #training_mode", "ratio:f seed:i", dropout, always}},
      {"Reshape", {"data #shape", "shape:is allowzero:i", reshape, always}},
      {"Flatten", {"input", "axis:i", reshape, always}},
      {"Squeeze", {"data #axes", "axes:is", reshape, always}},
      {"Unsqueeze", {"data #axes", "axes:is", reshape, always}},
      {"Transpose", {"data", "perm:is", transpose, always}},
      {"Slice",
       {"data #starts #ends #axes #steps", "starts:is ends:is axes:is steps:is", slice, always}},
      {"Split", {"input #split", "axis:i split:is num_outputs:i", split, always}},
      {"Concat", {"inputs", "axis:i", concat}},
      {"Expand",
       {"input #shape", "", [](const Use& use) { return expanded(use.term(0), use[1].integers()); },
        always}},
      {"Tile", {"input #repeats", "", tile, always}},
      {"DepthToSpace", {"input", "blocksize:i mode:s", depth_to_space, always}},
      {"SpaceToDepth", {"input", "blocksize:i", space_to_depth, always}},
      {"Pad", {"data #pads constant_value #axes", "mode:s pads:is value:f", pad, continues}},
  };
}

}  // namespace systole::expand
