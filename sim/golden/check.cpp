#include "sim/golden/check.h"

#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <vector>

#include "mapper/workload/error.h"
#include "sim/golden/reference.h"

namespace systole {
namespace {

// The outputs that are right, from the least to the greatest.
struct Allowed {
  double low;
  double high;

  bool admits(double value) const {
    return std::isnan(low) ? std::isnan(value) : value >= low && value <= high;
  }
};

class Checker {
 public:
  Checker(const Convolution& conv, const Operands& operands, const Finish& finish)
      : conv_(conv), operands_(operands), finish_(finish) {}

  std::optional<std::string> check(const Tensor& output, Tolerance tolerance) {
    Int wrong = 0;
    std::string first_wrong;
    std::vector<double> actual;
    for_each_row(tolerance, [&](const Row& row) {
      actual.resize(row.sums.size());
      output.read(row.index, actual);
      for (Int f = 0; f < std::ssize(actual); ++f) {
        const Allowed allowed = outputs(row, f);
        const bool right = allowed.admits(actual[f]);
        if (overflows(row, f, right) || right || wrong++ > 0) continue;
        const std::string expected = allowed.low < allowed.high
                                         ? fmt::format("{} to {}", allowed.low, allowed.high)
                                         : fmt::format("{}", allowed.low);
        first_wrong = fmt::format("{}: expected {}, got {}", place(row.pixel, row.channel + f),
                                  expected, actual[f]);
      }
    });
    if (overflows_ > 0) return overflow();
    if (wrong == 0) return std::nullopt;
    return fmt::format("{} of {} outputs differ from the golden reference, such as {}", wrong,
                       output.size(), first_wrong);
  }

  Bounds bounds(std::span<const double> scales) {
    constexpr double kScaleError = 0x1p-22;
    Bounds all(conv_.output_elements());
    for_each_row(Tolerance::rounding, [&](const Row& row) {
      for (Int f = 0; f < std::ssize(row.sums); ++f) {
        const auto [low, high] = outputs(row, f);
        const double scale = scales[(row.channel + f) % scales.size()];
        all[row.index + f] = Interval32::around(
            low * scale, high * scale, scale == 1 ? 0 : kScaleError * std::abs(low * scale));
        overflows(row, f, true);
      }
    });
    if (overflows_ > 0) throw CheckError("{}", overflow());
    return all;
  }

 private:
  // Neighbouring channels of one pixel, with their bias.
  struct Row {
    Int index = 0, pixel = 0, channel = 0;
    std::vector<double> sums, magnitudes;
  };

  template <typename Visit>
  void for_each_row(Tolerance tolerance, Visit visit) const {
    const std::vector<double> bias = operands_.bias.values();
    const bool rounds = !is_integer(finish_.format) && tolerance == Tolerance::rounding;
    Row row;
    reference_sums(conv_, operands_, rounds, [&](const Slab& slab) {
      const Int filters = slab.filters.size();
      row.channel = slab.group * conv_.filters + slab.filters.begin;
      row.sums.resize(filters);
      row.magnitudes.assign(filters, 0);
      for (Int p = 0; p < slab.pixels.size(); ++p) {
        row.pixel = slab.pixels.begin + p;
        row.index = activation_index(conv_, pixels_, conv_.filters, row.pixel, slab.group) +
                    slab.filters.begin;
        for (Int f = 0; f < filters; ++f) {
          const double added =
              bias.empty() ? 0 : bias[(conv_.matmul ? slab.filters.begin : row.channel) + f];
          row.sums[f] = slab.sums[p * filters + f] + added;
          if (rounds) row.magnitudes[f] = slab.magnitudes[p * filters + f] + std::abs(added);
        }
        visit(row);
      }
    });
  }

  Allowed outputs(const Row& row, Int f) const {
    return is_integer(finish_.format) ? integer_output(row.sums[f])
                                      : float_outputs(row.sums[f], row.magnitudes[f]);
  }

  // Counts it if it does.
  bool overflows(const Row& row, Int f, bool right) {
    const double sum = row.sums[f];
    const bool too_large =
        is_integer(finish_.format)
            ? sum < -0x1p31 || sum >= 0x1p31
            : !right && std::isfinite(sum) && row.magnitudes[f] > std::numeric_limits<float>::max();
    if (too_large && overflows_++ == 0) {
      first_overflow_ = fmt::format("{}, whose sum is {}", place(row.pixel, row.channel + f), sum);
    }
    return too_large;
  }

  std::string overflow() const {
    return fmt::format("the 32-bit accumulator overflows in {} of {} outputs, such as {}",
                       overflows_, conv_.output_elements(), first_overflow_);
  }

  double activated(double sum) const { return finish_.relu && sum < 0 ? 0 : sum; }
  static double clipped(double value, double clip) {
    return clip > 0 && value > clip ? clip : value;
  }

  Allowed integer_output(double sum) const {
    const double scaled = activated(sum) * scale_;
    const double rounded =
        finish_.rounding == Rounding::toward_zero ? std::trunc(scaled) : std::rint(scaled);
    const auto max = static_cast<double>(max_integer(finish_.format));
    const double value = std::clamp(std::trunc(clipped(rounded, finish_.clip)), -max - 1, max);
    return {value, value};
  }

  // Each product passes through at most `roundings_` additions, each off by a relative 2^-24 or,
  // among subnormals, by 2^-150. What follows the sum is monotonic, so it maps the interval's ends.
  Allowed float_outputs(double sum, double magnitude) const {
    const double error =
        magnitude > 0 && std::isfinite(sum) ? growth_ * magnitude + roundings_ * 0x1p-149 : 0;
    const auto finished = [this](double value) -> double {
      const auto result =
          static_cast<float>(clipped(activated(value), static_cast<float>(finish_.clip)));
      return float_value(float_bits(result, finish_.format, finish_.rounding), finish_.format);
    };
    return {finished(sum - error), finished(sum + error)};
  }

  std::string place(Int pixel, Int channel) const {
    const Int width = conv_.output(conv_.axes[2]), height = conv_.output(conv_.axes[1]);
    const Int depth = conv_.output(conv_.axes[0]);
    return fmt::format("batch {}, channel {}, at ({}, {}, {})", pixel / width / height / depth,
                       channel, pixel / width / height % depth, pixel / width % height,
                       pixel % width);
  }

  const Convolution& conv_;
  const Operands& operands_;
  const Finish& finish_;
  Int pixels_ = conv_.output_elements() / (conv_.groups * conv_.filters);
  double scale_ = std::ldexp(1.0, -finish_.shift);
  double roundings_ = conv_.longest_sum() + 2.0;
  double growth_ = std::expm1(roundings_ * 0x1p-24);
  Int overflows_ = 0;
  std::string first_overflow_;
};

}  // namespace

std::optional<std::string> check_output(const Convolution& conv, const Operands& operands,
                                        const Finish& finish, const Tensor& output,
                                        Tolerance tolerance) {
  return Checker(conv, operands, finish).check(output, tolerance);
}

Bounds output_bounds(const Convolution& conv, const Operands& operands, const Finish& finish,
                     std::span<const double> scales) {
  return Checker(conv, operands, finish).bounds(scales);
}

}  // namespace systole
