#include "sim/run/generate.h"

#include <xxhash.h>

#include <bit>
#include <cmath>

#include "mapper/workload/error.h"
#include "mapper/workload/vectorized.h"
#include "sim/run/outcome.h"

namespace systole {
namespace {

// How large a tensor's values are.
struct Level {
  double peak;
  double rms;
};

Level uniform_level(double peak) { return {peak, peak / std::sqrt(3.0)}; }

Level measured_level(const Tensor& tensor) {
  double peak = 0;
  double squares = 0;
  std::array<double, 4096> buffer;
  for (Int first = 0; first < tensor.size(); first += std::ssize(buffer)) {
    const std::span chunk(buffer.data(), std::min(std::ssize(buffer), tensor.size() - first));
    tensor.read(first, chunk);
    for (const double value : chunk) {
      if (!std::isfinite(value)) continue;
      peak = std::max(peak, std::abs(value));
      squares += value * value;
    }
  }
  return peak > 0 ? Level{peak, std::sqrt(squares / tensor.size())} : uniform_level(1);
}

// The levels of a layer's input and weights, and the spread of its sums.
class Levels {
 public:
  Levels(const Convolution& conv, Format format, std::optional<Level> given_input,
         std::optional<Level> given_weight)
      : terms_(conv.longest_sum()), format_(format) {
    input = given_input.value_or(given_weight ? beside(*given_weight) : balanced());
    weight = given_weight.value_or(beside(input));
  }

  double spread() const { return std::sqrt(terms_) * input.rms * weight.rms; }

  Level input{}, weight{};

 private:
  // The largest product of two peaks. Either no sum can pass 7/8 of the accumulator, or it would
  // have to lie eight deviations out. The rest is for the bias.
  double budget() const { return 0.875 * 0x1p31 / std::min(terms_, 4.62 * std::sqrt(terms_)); }
  Level whole(double peak) const {
    return uniform_level(std::clamp(std::floor(peak), 2.0, max_integer(format_) + 1.0));
  }
  Level balanced() const {
    return is_integer(format_) ? whole(std::sqrt(budget())) : uniform_level(1);
  }
  // Floating-point sums get a spread of 1.
  Level beside(Level other) const {
    return is_integer(format_) ? whole(budget() / other.peak)
                               : uniform_level(std::sqrt(3 / terms_) / other.rms);
  }

  double terms_;
  Format format_;
};

int fitting_shift(const Levels& levels, const Finish& finish) {
  double limit = max_integer(finish.format);
  if (finish.clip > 0) limit = std::min(limit, 4 * finish.clip);
  return std::clamp<int>(std::ceil(std::log2(5 * levels.spread() / limit)), 0, 31);
}

// Element i depends only on the seed and on i, so that the loop vectorises.
template <typename T, typename FromBits>
SYSTOLE_VECTORIZED Tensor random_tensor(Format format, Int size, std::uint64_t seed,
                                        FromBits from_bits) {
  Tensor tensor(format, {size});
  std::array<T, 4096> buffer;
  for (Int first = 0; first < size; first += std::ssize(buffer)) {
    const auto base = static_cast<std::uint32_t>(XXH3_64bits_withSeed(&first, sizeof first, seed));
    const std::span chunk(buffer.data(), std::min(std::ssize(buffer), size - first));
    for (std::uint32_t i = 0, count = chunk.size(); i < count; ++i) {
      std::uint32_t bits = base + i * 0x9E3779B9;
      bits = (bits ^ bits >> 16) * 0x85EBCA6B;  // MurmurHash3's final mix
      bits = (bits ^ bits >> 13) * 0xC2B2AE35;
      chunk[i] = from_bits(bits ^ bits >> 16);
    }
    encode<T>(chunk, format, tensor.bytes().data() + first * bytes_of(format));
  }
  return tensor;
}

// Integers lie in [-peak, peak), like a two's complement format. `centred` drops -peak, since a
// mean in both operands would add up over a long sum.
Tensor uniform_tensor(Format format, Int size, std::uint64_t seed, double peak, bool centred) {
  if (!is_integer(format)) {
    return random_tensor<float>(
        format, size, seed, [scale = static_cast<float>(peak * 0x1p-31)](std::uint32_t bits) {
          return scale * static_cast<float>(static_cast<std::int32_t>(bits));
        });
  }
  const auto low = static_cast<std::int32_t>(centred ? 1 - peak : -peak);
  const auto count = static_cast<std::uint32_t>(peak - low);
  return random_tensor<std::int32_t>(format, size, seed, [=](std::uint32_t bits) {
    return low + static_cast<std::int32_t>(std::uint64_t{bits} * count >> 32);
  });
}

std::optional<Tensor> read(const TensorSource& source, Format format) {
  return source ? source(format) : std::nullopt;
}

std::optional<Level> level_of(const std::optional<Tensor>& tensor) {
  return tensor ? std::optional(measured_level(*tensor)) : std::nullopt;
}

}  // namespace

std::vector<Operand> operands_of(const Convolution& conv) {
  if (conv.bias) return {Operand::input, Operand::weight, Operand::bias};
  return {Operand::input, Operand::weight};
}

Finish nominal_finish(const Layer& layer, const Hardware& hardware, bool has_fed_input) {
  const Hardware own = hardware_for(layer, hardware);
  Finish finish{layer.relu, 0, layer.clip, own.output_format(), own.output.rounding};
  if (is_integer(finish.format)) {
    const bool given = (layer.input || has_fed_input) && layer.weight;
    const Levels levels(layer.conv, hardware.array.format, {}, {});
    finish.shift = layer.shift.value_or(given ? 0 : fitting_shift(levels, finish));
  }
  return finish;
}

LayerData layer_data(const Layer& layer, const Hardware& hardware, std::uint64_t seed, Fed fed) {
  const Convolution& conv = layer.conv;
  const Format format = hardware.array.format;
  auto [input, weight, bias, feeds, spare_bits] = std::move(fed);
  LayerData data{{}, nominal_finish(layer, hardware)};
  if (input && (weight || layer.weight) && !layer.shift) data.finish.shift = 0;
  if (!input && (input = read(layer.input, format)))
    input = layer.input_layout.to_machine(std::move(*input));
  if (!weight && (weight = read(layer.weight, format)))
    weight = layer.weight_layout.to_machine(std::move(*weight));
  if (!bias) bias = read(layer.bias, sum_format(format));

  const std::array given{input.has_value(), weight.has_value(), bias.has_value()};
  for (const Operand each : operands_of(conv)) {
    if (!given[static_cast<int>(each)]) data.generated.push_back(each);
  }
  const Levels levels = data.generated.empty() && !spare_bits
                            ? Levels(conv, format, {}, {})
                            : Levels(conv, format, level_of(input), level_of(weight));
  if (is_integer(format) && !layer.shift && (spare_bits || !(input && weight))) {
    // Outputs wider than the array's format do not saturate to it, so they must surely fit.
    const Int spare_bytes =
        feeds && bytes_of(data.finish.format) > bytes_of(format) ? kSumBytes - bytes_of(format) : 0;
    data.finish.shift = std::max<int>(
        std::min(fitting_shift(levels, data.finish) + spare_bits.value_or(0), 31), 8 * spare_bytes);
  }

  seed = XXH3_64bits_withSeed(layer.name.data(), layer.name.size(), seed);
  const double bias_peak =
      is_integer(format) ? std::clamp(std::ceil(levels.spread()), 2.0, 0x1p27) : levels.spread();
  data.operands = {
      input ? std::move(*input)
            : uniform_tensor(format, conv.input_elements(), seed, levels.input.peak, false),
      weight ? std::move(*weight)
             : uniform_tensor(format, conv.weight_elements(), seed + 1, levels.weight.peak, true),
      bias ? std::move(*bias)
           : uniform_tensor(sum_format(format), conv.bias_elements(), seed + 2, bias_peak, false)};
  return data;
}

Numbers random_numbers(Int count, std::uint64_t seed, double least, double most, double step) {
  Numbers numbers = uniform_tensor(Format::fp32, count, seed, 1, true).values();
  for (double& number : numbers) {
    number = static_cast<float>(std::lerp(least, most, (number + 1) / 2));
    if (step > 0) number = std::rint(number / step) * step;
  }
  return numbers;
}

Tensor random_elements(Format format, Int count, std::uint64_t seed) {
  return uniform_tensor(format, count, seed, is_integer(format) ? 16 : 1, true);
}

Operands small_integers(const Convolution& conv, Format format, std::uint64_t seed) {
  const bool short_sums = conv.longest_sum() < (1 << 20);
  const auto small = [mask = short_sums ? 3U : 0U](std::uint32_t bits) {
    const auto size = static_cast<std::int32_t>((bits & mask) + 1);
    return bits >> 31 ? -size : size;
  };
  return {random_tensor<std::int32_t>(format, conv.input_elements(), seed, small),
          random_tensor<std::int32_t>(format, conv.weight_elements(), seed + 1, small),
          random_tensor<std::int32_t>(sum_format(format), conv.bias_elements(), seed + 2, small)};
}

}  // namespace systole
