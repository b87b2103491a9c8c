#include "sim/cli/expectation.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "sim/cli/options.h"
#include "sim/io/input_file.h"
#include "sim/io/spelling.h"
#include "sim/io/tensor/npy.h"
#include "sim/io/tensor/npz.h"

namespace systole {
namespace {

double usual_tolerance(const Results& results) {
  const Format format = results.hardware.array.format;
  if (is_integer(format) && !results.plan->workload.graph.is_model) return 0;
  if (format == Format::fp32) return 1e-4;
  return format == Format::int16 || format == Format::fp16 ? 1e-2 : 5e-2;
}

double tolerance_of(const std::string& text) {
  double tolerance = -1;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), tolerance).ptr;
  if (end == text.data() + text.size() && tolerance >= 0 && std::isfinite(tolerance))
    return tolerance;
  throw InputError(
      "--tolerance takes a share of the largest expected value, such as 1e-4, not '{}'", text);
}

Dims without_ones(Dims shape) {
  std::erase(shape, 1);
  return shape;
}

Dims index_of(Int element, const Dims& shape) {
  Dims index(shape.size());
  for (std::size_t axis = shape.size(); axis-- > 0; element /= shape[axis])
    index[axis] = element % shape[axis];
  return index;
}

}  // namespace

Expectation::Expectation(const Arguments& arguments, const Results& results,
                         const std::string& final, const std::set<std::string>& known)
    : file_(arguments.value(option::kExpect).value()),
      tolerance_(arguments.has(option::kTolerance)
                     ? tolerance_of(*arguments.value(option::kTolerance))
                     : usual_tolerance(results)) {
  if (!has_extension(file_, ".npz")) {
    tensors_.emplace(final, open_npy(file_));
    return;
  }
  const Bundle bundle = open_npz(file_);
  if (bundle.empty()) throw InputError("{}: has no tensors", file_);
  for (const auto& [name, open] : bundle) {
    if (!known.contains(name)) {
      const std::vector<std::string_view> names(known.begin(), known.end());
      throw InputError("{}: {} has no output '{}'; {}", file_, results.workload, name,
                       suggestion(name, names));
    }
    tensors_.emplace(name, open());
  }
}

void Expectation::compare(const std::string& name, const Dims& shape, const Numbers& numbers) {
  const StoredTensor& tensor = tensors_.at(name);
  if (without_ones({tensor.shape.begin(), tensor.shape.end()}) != without_ones(shape)) {
    throw InputError("{}: has the shape {}, and the output '{}' has {}", tensor.place,
                     to_string(tensor.shape), name, fmt::join(shape, "x"));
  }
  const Numbers expected = tensor.numbers();
  double largest = 0;
  for (const double each : expected)
    largest = std::max(largest, std::isfinite(each) ? std::abs(each) : 0);
  for (Int i = 0; i < std::ssize(expected); ++i) {
    if (numbers[i] == expected[i] || (std::isnan(numbers[i]) && std::isnan(expected[i]))) continue;
    double share = std::abs(numbers[i] - expected[i]) / (largest > 0 ? largest : 1);
    if (std::isnan(share)) share = INFINITY;
    if (share <= worst_) continue;
    worst_ = share;
    where_ = fmt::format("'{}'[{}] is {:.7g}, and {:.7g} is expected", name,
                         fmt::join(index_of(i, shape), ", "), numbers[i], expected[i]);
  }
}

std::string Expectation::verdict() const {
  if (worst_ == 0) return fmt::format("The outputs equal those of {}.", file_);
  return fmt::format(
      "The outputs {} {}: at worst, {}. That is {:.2g} of the largest value, and the tolerance is "
      "{}.",
      holds() ? "match" : "differ from", file_, where_, worst_, tolerance_);
}

}  // namespace systole
