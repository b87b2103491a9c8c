// Resize and Upsample, one axis after another.

#include "sim/io/onnx/expand/expansion.h"
#include "sim/io/onnx/expand/runs.h"

namespace systole::expand {
namespace {

struct Stretch {
  Int axis, input, output;
  double scale;
  double from = 0, to = 1;  // the part of the input that a crop keeps
};

// Upsample, and Resize in opset 10, have scales as their second input and no choice of coordinates.
bool is_old(const Use& use) { return use.node.op == "Upsample" || use.node.opset < 11; }

constexpr std::string_view kCrop = "tf_crop_and_resize";

std::string coordinate_mode(const Use& use) {
  return is_old(use)
             ? "asymmetric"
             : use.choice("coordinate_transformation_mode",
                          "half_pixel half_pixel_symmetric pytorch_half_pixel align_corners "
                          "asymmetric tf_half_pixel_for_nn tf_crop_and_resize");
}

Numbers scales_of(const Use& use) {
  if (use.find("height_scale") != nullptr) {
    return {1, 1, use.number("height_scale", 1), use.number("width_scale", 1)};
  }
  if (const onnx_import::Attribute* listed = use.find("scales")) {
    return listed->ints.empty() ? listed->floats
                                : Numbers(listed->ints.begin(), listed->ints.end());
  }
  return use.parameter(use.inputs.size() == 2 ? 1 : 2);
}

// The axes that change.
std::vector<Stretch> stretches_of(const Use& use) {
  const Dims axes = use.axes("axes", use.inputs.size(), use[0].rank());
  const bool sized = use.has(3) && use[3].size() > 0;
  const Numbers given = sized ? use.parameter(3) : scales_of(use);
  require(given.size() == axes.size(), "it needs one scale or size for each axis");
  require(use[0].size() > 0, "its input is empty");
  std::vector<Stretch> all;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const Int input = use.shape(0)[axes[i]];
    const double output =
        sized ? given[i] : static_cast<float>(given[i]) * static_cast<float>(input);
    all.push_back(
        {axes[i], input, onnx_import::to_extent(output), sized ? output / input : given[i]});
  }
  const std::string policy =
      use.choice("keep_aspect_ratio_policy", "stretch not_larger not_smaller");
  if (sized && policy != "stretch") {
    const auto [least, most] = std::ranges::minmax(all, {}, &Stretch::scale);
    for (Stretch& each : all) {
      each.scale = (policy == "not_larger" ? least : most).scale;
      each.output = onnx_import::to_extent(std::round(each.scale * each.input));
    }
  }
  if (coordinate_mode(use) == kCrop) {
    if (!sized) throw Refusal("runtimes disagree on the size of a crop that is scaled");
    const Numbers region = use.parameter(1);
    require(region.size() == 2 * all.size(), "its roi needs a start and an end for each axis");
    for (std::size_t i = 0; i < all.size(); ++i) {
      all[i].from = region[i];
      all[i].to = region[all.size() + i];
    }
  }
  std::erase_if(
      all, [](const Stretch& each) { return each.scale == 1 && each.from == 0 && each.to == 1; });
  for (const Stretch& each : all) {
    require(each.output > 0, "it leaves nothing of an axis");
    require_listable(each.output);
  }
  return all;
}

// Where a cell of the output lies in the input.
template <typename Real>
Real coordinate(std::string_view mode, const Stretch& stretch, Real cell) {
  const Real scale = stretch.scale, input = stretch.input, half = 0.5;
  const Real length = stretch.scale * stretch.input;  // before it is rounded
  if (mode == "asymmetric") return cell / scale;
  if (mode == "align_corners") {
    const Real span = scale < 1 ? length : stretch.output;
    return stretch.output == 1 ? 0 : cell * (input - 1) / (span - 1);
  }
  if (mode == kCrop) {
    const Real from = stretch.from, to = stretch.to;
    if (stretch.output == 1) return half * (from + to) * (input - 1);
    return from * (input - 1) + cell * (to - from) * (input - 1) / (stretch.output - 1);
  }
  if (mode == "tf_half_pixel_for_nn") return (cell + half) / scale;
  if (mode == "pytorch_half_pixel" && stretch.output == 1) return 0;
  const Real shift = mode == "half_pixel_symmetric" ? input / 2 * (1 - stretch.output / length) : 0;
  return shift + (cell + half) / scale - half;
}

// Coordinates are in fp32, where ONNX Runtime decides the ties.
Term nearest(const Use& use, const std::vector<Stretch>& stretches) {
  const std::string mode = coordinate_mode(use);
  const std::string chosen =
      use.choice("nearest_mode", "round_prefer_floor round_prefer_ceil floor ceil");
  std::map<Int, Listing> listings;
  for (const Stretch& stretch : stretches) {
    const std::string rounding = !is_old(use) ? chosen : stretch.scale < 1 ? "ceil" : "floor";
    Dims cells(stretch.output);
    for (Int i = 0; i < stretch.output; ++i) {
      const double at = coordinate<float>(mode, stretch, i);
      const double cell = rounding == "floor"               ? std::floor(at)
                          : rounding == "ceil"              ? std::ceil(at)
                          : rounding == "round_prefer_ceil" ? std::floor(at + 0.5)
                                                            : std::ceil(at - 0.5);
      cells[i] = std::clamp<Int>(onnx_import::to_extent(cell), 0, stretch.input - 1);
    }
    listings[stretch.axis] = {{cells}};
  }
  return taken(use.term(0), listings);
}

// For each tap, the cell and the weight of each output.
struct Taps {
  Listing cells;
  std::vector<Numbers> weights;
};

Taps taps_of(const Use& use, const Stretch& stretch, bool cubic) {
  const double a = use.number("cubic_coeff_a", -0.75);
  const auto filter = [=](double distance) {
    const double d = std::abs(distance);
    if (!cubic) return std::max(1 - d, 0.0);
    return d <= 1  ? ((a + 2) * d - (a + 3)) * d * d + 1
           : d < 2 ? a * (d - 1) * (d - 2) * (d - 2)
                   : 0;
  };
  const std::string mode = coordinate_mode(use);
  const bool inside_only = use.flag("exclude_outside");
  const double narrowing = use.flag("antialias") ? std::min(stretch.scale, 1.0) : 1;
  const Int reach = onnx_import::to_extent(std::ceil((cubic ? 2 : 1) / narrowing));
  require_listable(count_product(2 * reach, stretch.output));
  Taps taps{{std::vector<Dims>(2 * reach)}, std::vector<Numbers>(2 * reach)};
  for (Int i = 0; i < stretch.output; ++i) {
    const auto at = coordinate<double>(mode, stretch, i);
    double total = 0;
    for (Int tap = 0; tap < 2 * reach; ++tap) {
      const Int cell = onnx_import::to_extent(std::floor(at)) - reach + 1 + tap;
      const Int inside = std::clamp<Int>(cell, 0, stretch.input - 1);
      taps.cells.sources[tap].push_back(inside);
      total += taps.weights[tap].emplace_back(
          inside_only && cell != inside ? 0 : filter((cell - at) * narrowing));
    }
    for (Numbers& weights : taps.weights) weights.back() /= total;
  }
  return taps;
}

// Each run of outputs is a weighted sum of one view for each tap.
Term interpolated(const Term& x, const Stretch& stretch, const Taps& taps) {
  Dims shape = x.shape();
  shape[stretch.axis] = stretch.output;
  checked_count(shape);
  Terms parts;
  std::vector<View> places;
  for (const Run& run : runs_of(taps.cells)) {
    Term part = 0;
    for (std::size_t tap = 0; tap < taps.weights.size(); ++tap) {
      const Term weights = simplified({run.place.extents, run.place.gather(taps.weights[tap])});
      if (weights.only() == 0) continue;
      const Term cells = viewed(x, view_along(x.shape(), {{stretch.axis, run.sources[tap]}}));
      part = part + cells * with_axes_behind(weights, cells.rank() - stretch.axis);
    }
    parts.push_back(part);
    places.push_back(view_along(shape, {{stretch.axis, run.place}}));
  }
  return assembled(shape, parts, places);
}

// A crop may reach past the input.
Term extrapolated(const Use& use, const Term& x, const Stretch& stretch) {
  Numbers inside(stretch.output);
  for (Int i = 0; i < stretch.output; ++i) {
    const auto at = coordinate<double>(kCrop, stretch, i);
    inside[i] = at >= 0 && at <= stretch.input - 1 ? 1 : 0;
  }
  const Term mask = simplified({{stretch.output}, inside});
  return select(with_axes_behind(mask, x.rank() - stretch.axis), x,
                use.number("extrapolation_value", 0));
}

Results resize(const Use& use) {
  const std::string mode = use.choice("mode", "nearest linear bilinear cubic");
  std::vector<Stretch> stretches = stretches_of(use);
  // Shrinking first and growing last makes the passes before the last small.
  std::ranges::stable_sort(stretches, {}, &Stretch::scale);
  Term x = mode == "nearest" ? nearest(use, stretches) : use.term(0);
  for (const Stretch& each : stretches) {
    if (mode != "nearest") x = interpolated(x, each, taps_of(use, each, mode == "cubic"));
    if (coordinate_mode(use) == kCrop) x = extrapolated(use, x, each);
  }
  return x;
}

bool is_nearest(const Use& use) {
  return use.text("mode", "nearest") == "nearest" && coordinate_mode(use) != kCrop;
}

}  // namespace

Expansions resize_expansions() {
  return {
      {"Resize",
       {"X roi #scales #sizes",
        "antialias:i axes:is coordinate_transformation_mode:s cubic_coeff_a:f exclude_outside:i "
        "extrapolation_value:f keep_aspect_ratio_policy:s mode:s nearest_mode:s",
        resize, is_nearest}},
      {"Upsample", {"X #scales", "mode:s scales:fs", resize, is_nearest}},
  };
}

}  // namespace systole::expand
