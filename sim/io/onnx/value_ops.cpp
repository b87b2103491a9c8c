#include "sim/io/onnx/value_ops.h"

#include <fmt/format.h>

namespace systole::onnx_import {
namespace {

Numbers sample_axis(const Numbers& source, Lines lines, const Sampling& sampling, double fill,
                    Blend blend) {
  std::vector<Sampling::Taps> all_taps(sampling.length);
  for (Int at = 0; at < sampling.length; ++at) all_taps[at] = sampling.taps(at);
  Numbers result(lines.outer * sampling.length * lines.inner);
  double* into = result.data();
  for (Int outer = 0; outer < lines.outer; ++outer) {
    for (const Sampling::Taps& taps : all_taps) {
      std::fill_n(into, lines.inner, taps.empty() ? fill : blend == Blend::maximum ? -HUGE_VAL : 0);
      for (const auto [index, weight] : taps) {
        const double* from = source.data() + (outer * lines.length + index) * lines.inner;
        for (Int i = 0; i < lines.inner; ++i) {
          into[i] = blend == Blend::maximum ? larger(into[i], from[i]) : into[i] + weight * from[i];
        }
      }
      into += lines.inner;
    }
  }
  return result;
}

}  // namespace

Value spread(const Value& value, const Dims& shape) {
  if (broadcast(value.shape(), shape) != shape) {
    throw InputError("the shape [{}] does not broadcast to [{}]", fmt::join(value.shape(), ", "),
                     fmt::join(shape, ", "));
  }
  return value.expanded(shape);
}

Value input_as(const Call& call, std::size_t input, const Dims& shape,
               std::optional<double> fallback) {
  if (fallback && !call.has(input)) return scalar(*fallback).expanded(shape);
  // One that is absent is generated anyway, so the size that an exporter left on it does not count.
  const Value& given = call[input];
  if (given.absence() != nullptr) return Value::absent(shape, given.type(), *given.absence());
  return given.reshaped(shape);
}

Value transposed(const Value& value, const Dims& order) {
  const Dims own_strides = strides_of(value.shape());
  Dims shape, strides;
  for (const Int axis : order) {
    shape.push_back(value.shape()[axis]);
    strides.push_back(own_strides[axis]);
  }
  return std::ranges::is_sorted(order) ? value : value.strided(shape, strides, 0);
}

Value joined(const Values& parts, Int axis) {
  Dims shape = parts[0].shape();
  Int total = 0;
  for (const Value& part : parts) {
    require(part.rank() == std::ssize(shape), "its inputs differ in their number of axes");
    shape[axis] = part.shape()[axis];
    require(part.shape() == shape, "its inputs differ on another axis than the joined one");
    total = checked_count(std::array{total + shape[axis]});
  }
  shape[axis] = total;
  const Int blocks = checked_count(std::span(shape).first(axis));
  return {shape, parts[0].type(), parts, [blocks](std::vector<Numbers>& in) {
            Numbers result;
            for (Int block = 0; block < blocks; ++block) {
              for (const Numbers& part : in) {
                const Int length = std::ssize(part) / blocks;
                result.insert(result.end(), part.begin() + block * length,
                              part.begin() + (block + 1) * length);
              }
            }
            return result;
          }};
}

Int place_of(double index, Int extent) {
  const Int place = to_extent(index < 0 ? index + extent : index);
  require(place >= 0 && place < extent, "an index is out of range");
  return place;
}

Value gathered(const Value& value, const Value& indices, Int axis) {
  axis = axis_index(axis, value.rank());
  Dims shape = value.shape();
  const Int extent = shape[axis], inner = strides_of(shape)[axis];
  require(extent > 0 || indices.size() == 0, "it gathers from an empty axis");
  shape.insert(shape.erase(shape.begin() + axis), indices.shape().begin(), indices.shape().end());
  return {shape, value.type(), {value, indices}, [=](std::vector<Numbers>& in) {
            Numbers chosen;
            for (auto block = in[0].begin(); block != in[0].end(); block += extent * inner) {
              for (const double index : in[1]) {
                const auto row = block + place_of(index, extent) * inner;
                chosen.insert(chosen.end(), row, row + inner);
              }
            }
            return chosen;
          }};
}

Value quantized(const Value& real, const Value& scale, const Value& zero, Type type) {
  if (!type || !is_integral(type)) return {real.shape(), type};
  const double count = std::exp2(8.0 * type->bytes);
  const double min = type->kind == ElementType::Kind::signed_integer ? -count / 2 : 0;
  const bool exact = real.type() == kDouble;
  return elementwise({real, scale, zero}, type, [=](double x, double step, double point) {
    const double steps = exact ? x / step : static_cast<float>(x / step);
    return std::clamp(std::nearbyint(steps) + point, min, min + count - 1);
  });
}

Lines::Lines(const Dims& shape, Int first, Int end)
    : outer(checked_count(std::span(shape).first(first))),
      length(checked_count(std::span(shape).subspan(first, end - first))),
      inner(checked_count(std::span(shape).subspan(end))) {}

Value map_lines(const Value& value, Lines lines, Type type,
                const std::function<void(std::span<double>)>& change) {
  return {value.shape(), type, {value}, [=](std::vector<Numbers>& in) {
            Numbers line(lines.length);
            for (Int outer = 0; outer < lines.outer; ++outer) {
              for (Int inner = 0; inner < lines.inner; ++inner) {
                double* first = &in[0][outer * lines.length * lines.inner + inner];
                for (Int i = 0; i < lines.length; ++i) line[i] = first[i * lines.inner];
                change(line);
                for (Int i = 0; i < lines.length; ++i) first[i * lines.inner] = line[i];
              }
            }
            return std::move(in[0]);
          }};
}

void softmax(std::span<double> line) {
  double peak = -HUGE_VAL, total = 0;
  for (const double x : line) peak = std::max(peak, x);
  for (double& x : line) total += x = std::exp(x - peak);
  for (double& x : line) x /= total;
}

Value reduced(const Value& value, const Dims& axes, Type type,
              const std::function<double(Run)>& finish) {
  // With those axes moved to the end, each result comes from one run of numbers.
  Dims shape = value.shape(), order;
  for (Int axis = 0; axis < value.rank(); ++axis) {
    if (std::ranges::count(axes, axis) == 0) order.push_back(axis);
  }
  for (const Int axis : axes) {
    order.push_back(axis);
    shape[axis] = 1;
  }
  const Int count = checked_count(shape);
  return {shape, type, {transposed(value, order)}, [=](std::vector<Numbers>& in) {
            const Int run = std::ssize(in[0]) / count;
            Numbers results(count);
            for (Int i = 0; i < count; ++i) results[i] = finish(Run(in[0]).subspan(i * run, run));
            return results;
          }};
}

Value resampled(const Value& value, std::vector<Sampling> axes, const Value& fill, Blend blend) {
  const Dims& input = value.shape();
  // Axes that shrink go first, so that no step is larger than both the source and the result.
  std::stable_partition(axes.begin(), axes.end(),
                        [&](const Sampling& each) { return each.length <= input[each.axis]; });
  Dims output = input;
  for (const Sampling& each : axes) output[each.axis] = each.length;
  return {output, value.type(), {value, fill.reshaped({})}, [=](std::vector<Numbers>& in) {
            Dims shape = input;
            for (const Sampling& each : axes) {
              in[0] = sample_axis(in[0], {shape, each.axis, each.axis + 1}, each, in[1][0], blend);
              shape[each.axis] = each.length;
            }
            return std::move(in[0]);
          }};
}

}  // namespace systole::onnx_import
