#include "mapper/workload/tensor.h"

#include <cmath>
#include <cstring>
#include <functional>
#include <numeric>
#include <utility>

#include "mapper/workload/error.h"

namespace systole {
namespace {

struct CopyAxis {
  Int extent;
  Int from_stride;
  Int to_stride;
};
using CopyAxes = boost::container::static_vector<CopyAxis, Shape::static_capacity>;

template <Int Bytes>
void copy_nested(const std::byte* from, std::byte* to, std::span<const CopyAxis> axes) {
  const CopyAxis axis = axes.front();
  for (Int i = 0; i < axis.extent; ++i, from += axis.from_stride, to += axis.to_stride) {
    if (axes.size() == 1) {
      std::memcpy(to, from, Bytes);
    } else {
      copy_nested<Bytes>(from, to, axes.subspan(1));
    }
  }
}

// Halves the longest axis until a block fits the cache on both sides of the copy.
template <Int Bytes>
void copy_blocked(const std::byte* from, std::byte* to, CopyAxes axes) {
  constexpr Int kBlockElements = 4096;
  Int elements = 1;
  for (const CopyAxis& axis : axes) elements *= axis.extent;
  if (elements <= kBlockElements) return copy_nested<Bytes>(from, to, {axes.data(), axes.size()});

  CopyAxis& longest = *std::ranges::max_element(axes, {}, &CopyAxis::extent);
  const Int whole = longest.extent;
  const Int half = longest.extent = whole / 2;
  copy_blocked<Bytes>(from, to, axes);
  longest.extent = whole - half;
  copy_blocked<Bytes>(from + half * longest.from_stride, to + half * longest.to_stride, axes);
}

Shape byte_strides(const Tensor& tensor) {
  Shape strides(tensor.shape().size());
  std::exclusive_scan(tensor.shape().rbegin(), tensor.shape().rend(), strides.rbegin(),
                      bytes_of(tensor.format()), std::multiplies());
  return strides;
}

Shape reordered(const Shape& shape, const Shape& order) {
  Shape result;
  for (const Int axis : order) result.push_back(shape[axis]);
  return result;
}

}  // namespace

Int element_count(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), Int{1}, std::multiplies());
}

std::string to_string(const Shape& shape) {
  std::string text;
  for (const Int extent : shape) text += (text.empty() ? "" : "x") + std::to_string(extent);
  return text;
}

Tensor::Tensor(Format format, Shape shape)
    : format_(format), shape_(std::move(shape)), bytes_(element_count(shape_) * bytes_of(format)) {}

Tensor::Tensor(Format format, Shape shape, std::span<const double> values)
    : Tensor(format, std::move(shape)) {
  if (std::ssize(values) != size()) {
    throw InputError("{} values cannot fill the shape {}", values.size(), to_string(shape_));
  }
  write(0, values);
}

void Tensor::read(Int first, std::span<double> values) const {
  decode(bytes_.data() + first * bytes_of(format_), format_, values);
}

std::vector<double> Tensor::values() const {
  std::vector<double> all(size());
  read(0, all);
  return all;
}

void Tensor::write(Int first, std::span<const double> values) {
  if (is_integer(format_)) {
    const auto max = static_cast<double>(max_integer(format_));
    const auto misfit = std::ranges::find_if_not(values, [max](double value) {
      return value >= -max - 1 && value <= max && value == static_cast<std::int32_t>(value);
    });
    if (misfit != values.end()) {
      throw InputError(
          "element {} is {}, which {} cannot hold exactly; a floating-point format, as in --set "
          "array.format=fp32, would round it",
          first + (misfit - values.begin()), *misfit, name_of(format_));
    }
  }
  encode(values, format_, bytes_.data() + first * bytes_of(format_));
  if (is_integer(format_)) return;
  for (Int i = 0; i < std::ssize(values); ++i) {
    if (std::abs(values[i]) < kLeastOverflow || !std::isfinite(values[i])) continue;
    double stored = 0;
    read(first + i, {&stored, 1});
    if (std::isfinite(stored)) continue;
    throw InputError("element {} is {}, which overflows {}{}", first + i, values[i],
                     name_of(format_),
                     format_ == Format::fp16 ? "; bf16 and fp32 have a wider range" : "");
  }
}

Tensor Tensor::converted(Format format) const {
  Tensor result(format, shape_);
  std::array<double, 4096> buffer;
  for (Int first = 0; first < size(); first += std::ssize(buffer)) {
    const std::span chunk(buffer.data(), std::min(std::ssize(buffer), size() - first));
    read(first, chunk);
    result.write(first, chunk);
  }
  return result;
}

void Tensor::reshape(Shape shape) {
  if (element_count(shape) != size()) {
    throw InputError("a tensor of shape {} cannot become {}", to_string(shape_), to_string(shape));
  }
  shape_ = std::move(shape);
}

Tensor Tensor::permuted(const Shape& order) const {
  Tensor result(format_, reordered(shape_, order));
  const Shape from_strides = reordered(byte_strides(*this), order);
  const Shape to_strides = byte_strides(result);
  CopyAxes axes;
  for (std::size_t i = 0; i < order.size(); ++i) {
    if (result.shape_[i] != 1) axes.push_back({result.shape_[i], from_strides[i], to_strides[i]});
  }
  if (axes.empty()) axes.push_back({1, 0, 0});

  const Int width = bytes_of(format_);
  const auto copy = width == 1 ? copy_blocked<1> : width == 2 ? copy_blocked<2> : copy_blocked<4>;
  copy(bytes_.data(), result.bytes_.data(), axes);
  return result;
}

View Layout::machine_order() const {
  const Dims strides = strides_of({split.begin(), split.end()});
  View view;
  for (const Int axis : order) {
    view.extents.push_back(split[axis]);
    view.strides.push_back(strides[axis]);
  }
  return view;
}

Tensor Layout::to_machine(Tensor tensor) const {
  tensor.reshape(split);
  if (std::ranges::is_sorted(order)) return tensor;
  return tensor.permuted(order);
}

Tensor Layout::from_machine(Tensor tensor) const {
  Shape inverse(order.size());
  for (Int i = 0; i < std::ssize(order); ++i) inverse[order[i]] = i;
  tensor = Layout{{}, reordered(split, order), inverse}.to_machine(std::move(tensor));
  tensor.reshape(shape);
  return tensor;
}

}  // namespace systole
