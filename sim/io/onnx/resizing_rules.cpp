// Resize, Upsample and Pad.

#include "sim/io/onnx/value_ops.h"

namespace systole::onnx_import {
namespace {

// The place of an attribute's text among the names that it may be.
template <typename Choice>
Choice choice(const Call& call, std::string_view name, std::string_view names, Choice fallback) {
  const std::string given = call.text(name);
  if (given.empty()) return fallback;
  const std::vector<std::string> all = words(names);
  const auto found = std::ranges::find(all, given);
  if (found == all.end()) throw InputError("its attribute '{}' must be one of: {}", name, names);
  return static_cast<Choice>(found - all.begin());
}

struct Stretch {
  Int input, output;
  double scale;
  double from = 0, to = 1;  // the region of interest
};

class Interpolation {
 public:
  explicit Interpolation(const Call& call)
      : is_old_(call.node.op.ends_with("Upsample") || call.node.opset < 11),
        kernel_(choice(call, "mode", "nearest linear cubic bilinear", Kernel::nearest)),
        grid_(choice(call, "coordinate_transformation_mode",
                     "half_pixel half_pixel_symmetric pytorch_half_pixel align_corners asymmetric "
                     "tf_half_pixel_for_nn tf_crop_and_resize",
                     is_old_ ? Grid::asymmetric : Grid::half_pixel)),
        rounding_(choice(call, "nearest_mode", "round_prefer_floor round_prefer_ceil floor ceil",
                         is_old_ ? Rounding::floor : Rounding::half_down)),
        cubic_(call.number("cubic_coeff_a", -0.75)),
        antialias_(call.integer("antialias", 0) != 0),
        excludes_outside_(call.integer("exclude_outside", 0) != 0) {}

  bool crops() const { return grid_ == Grid::crop; }

  Sampling::Taps taps(const Stretch& axis, Int position) const {
    const auto inside = [&](Int cell) { return std::clamp<Int>(cell, 0, axis.input - 1); };
    const double centre = source<double>(axis, position);
    if (crops() && !(centre >= 0 && centre <= axis.input - 1)) return {};
    // Runtimes choose the nearest cell in fp32, which decides the ties.
    if (kernel_ == Kernel::nearest) return {{inside(nearest(axis, source<float>(axis, position)))}};

    const double squeeze = antialias_ ? std::min(axis.scale, 1.0) : 1;
    const double reach = (kernel_ == Kernel::cubic ? 2 : 1) / squeeze;
    Sampling::Taps taps;
    double total = 0;
    for (Int cell = to_extent(std::ceil(centre - reach)); cell < centre + reach; ++cell) {
      const double share = weight(std::abs(cell - centre) * squeeze);
      if (share == 0 || (excludes_outside_ && cell != inside(cell))) continue;
      taps.push_back({inside(cell), share});
      total += share;
    }
    for (Sampling::Tap& tap : taps) tap.weight /= total;
    return taps;
  }

 private:
  enum class Kernel { nearest, linear, cubic, bilinear };
  enum class Grid { half_pixel, symmetric, pytorch, corners, asymmetric, half_for_nearest, crop };
  enum class Rounding { half_down, half_up, floor, ceil };

  template <typename Real>
  Real source(const Stretch& axis, Real x) const {
    const Real half = 0.5, scale = axis.scale, input = axis.input, output = axis.output;
    const Real from = axis.from, to = axis.to, length = axis.scale * axis.input;
    const Real centred = (x + half) / scale - half;
    switch (grid_) {
      case Grid::half_pixel:
        return centred;
      case Grid::symmetric:
        return input / 2 * (1 - output / length) + (x + half) / scale - half;
      case Grid::pytorch:
        return axis.output > 1 ? centred : 0;
      case Grid::corners:
        // Runtimes align with the last cell. ONNX's own cases, which all shrink, do not round.
        return axis.output > 1 ? x * (input - 1) / ((scale < 1 ? length : output) - 1) : 0;
      case Grid::asymmetric:
        return x / scale;
      case Grid::half_for_nearest:
        return (x + half) / scale;
      default:
        return axis.output > 1 ? from * (input - 1) + x * (to - from) * (input - 1) / (output - 1)
                               : half * (from + to) * (input - 1);
    }
  }

  Int nearest(const Stretch& axis, double x) const {
    if (rounding_ == Rounding::ceil || (is_old_ && axis.scale < 1)) return to_extent(std::ceil(x));
    if (rounding_ == Rounding::half_down) return to_extent(std::ceil(x - 0.5));
    return to_extent(std::floor(rounding_ == Rounding::half_up ? x + 0.5 : x));
  }

  double weight(double distance) const {
    if (kernel_ != Kernel::cubic) return 1 - distance;
    if (distance <= 1) return ((cubic_ + 2) * distance - (cubic_ + 3)) * distance * distance + 1;
    return cubic_ * (((distance - 5) * distance + 8) * distance - 4);
  }

  bool is_old_;
  Kernel kernel_;
  Grid grid_;
  Rounding rounding_;
  double cubic_;
  bool antialias_, excludes_outside_;
};

// Each generation of Upsample and Resize has them in another place.
Numbers resize_scales(const Call& call) {
  if (call.find("height_scale") != nullptr) {
    return {1, 1, call.number("height_scale", 1), call.number("width_scale", 1)};
  }
  const Attribute* listed = call.find("scales");
  if (listed == nullptr) return call[call.inputs.size() == 2 ? 1 : 2].numbers();
  return listed->ints.empty() ? listed->floats : Numbers(listed->ints.begin(), listed->ints.end());
}

std::vector<Stretch> stretches(const Call& call, const Dims& axes, bool crops) {
  const bool sized = call.has(3) && call[3].size() > 0;
  const Numbers given = sized ? call[3].numbers() : resize_scales(call);
  require(given.size() == axes.size(), "it needs one scale or size for each axis");
  require(sized || !crops, "runtimes disagree on the size of a crop that is scaled");

  const std::string policy = call.text("keep_aspect_ratio_policy", "stretch");
  Numbers ratios;
  for (std::size_t i = 0; i < axes.size(); ++i) ratios.push_back(given[i] / call.shape(0)[axes[i]]);
  std::vector<Stretch> result;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const Int input = call.shape(0)[axes[i]];
    if (!sized) {
      const float output = static_cast<float>(given[i]) * static_cast<float>(input);
      result.push_back({input, to_extent(output), given[i]});
    } else if (policy == "stretch") {
      result.push_back({input, to_extent(given[i]), ratios[i]});
    } else {
      const auto [least, most] = std::ranges::minmax(ratios);
      const double scale = policy == "not_larger" ? least : most;
      result.push_back({input, to_extent(std::round(scale * input)), scale});
    }
    require(input > 0 || result.back().output == 0, "it stretches an empty axis");
  }
  return result;
}

Values resize(const Call& call) {
  const Interpolation how(call);
  const Dims axes = call.axes("axes", call.inputs.size(), call[0].rank());
  const bool has_region = how.crops() && call[1].has_numbers();
  const Numbers region =
      has_region ? input_as(call, 1, {2, std::ssize(axes)}).numbers() : Numbers();
  std::vector<Sampling> samplings;
  for (std::size_t i = 0; Stretch axis : stretches(call, axes, how.crops())) {
    if (has_region)
      axis = {axis.input, axis.output, axis.scale, region[i], region[axes.size() + i]};
    if (axis.scale != 1 || how.crops()) {
      samplings.push_back({axes[i], axis.output, std::bind_front(&Interpolation::taps, how, axis)});
    }
    ++i;
  }
  const Value result = resampled(call[0], samplings, scalar(call.number("extrapolation_value", 0)));
  return how.crops() && !has_region ? shaped(call, result.shape()) : Values{result};
}

enum class Border { constant, reflect, edge, wrap };

// A negative pad crops first, and what is left is mirrored or repeated.
Sampling padding(Int axis, Int length, Int before, Int after, Border border) {
  const Int first = std::max<Int>(-before, 0), kept = length - first + std::min<Int>(after, 0);
  require(kept > 0 || border == Border::constant || length + before + after == 0,
          "it has no cells to fill its border from");
  return {axis, length + before + after, [=](Int position) -> Sampling::Taps {
            const Int cell = position - before - first;
            const auto modulo = [cell](Int period) { return (cell % period + period) % period; };
            if (cell >= 0 && cell < kept) return {{first + cell}};
            if (border == Border::constant) return {};
            if (border == Border::wrap) return {{first + modulo(kept)}};
            if (border == Border::edge || kept == 1) return {{cell < 0 ? first : first + kept - 1}};
            return {{first + kept - 1 - std::abs(modulo(2 * kept - 2) - (kept - 1))}};
          }};
}

Values pad(const Call& call) {
  const Dims pads =
      call.integers(call.find("paddings") != nullptr ? "paddings" : "pads", 1).value_or(Dims());
  const Dims axes = call.axes("axes", 3, call[0].rank());
  require(pads.size() == 2 * axes.size(), "it needs two pads for each axis");
  const Border border = choice(call, "mode", "constant reflect edge wrap", Border::constant);
  std::vector<Sampling> samplings;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const Int before = pads[i], after = pads[axes.size() + i];
    if (before == 0 && after == 0) continue;
    samplings.push_back(padding(axes[i], call.shape(0)[axes[i]], before, after, border));
  }
  const bool has_fill = call.has(2) && call[2].size() > 0;
  return {resampled(call[0], samplings, has_fill ? call[2] : scalar(call.number("value", 0)))};
}

}  // namespace

Rules resizing_rules() { return {{"Resize", resize}, {"Upsample", resize}, {"Pad", pad}}; }

}  // namespace systole::onnx_import
