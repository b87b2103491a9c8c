#include "sim/io/tensor/stored_tensor.h"

#include <bit>
#include <cmath>
#include <cstring>
#include <utility>

#include "mapper/workload/convolution.h"
#include "mapper/workload/error.h"

namespace systole {
namespace {

template <typename Stored>
void widen(const std::byte* elements, std::span<double> values) {
  for (double& value : values) {
    Stored stored;
    std::memcpy(&stored, elements, sizeof stored);
    value = static_cast<double>(stored);
    elements += sizeof stored;
  }
}

template <typename Stored>
void narrow(std::span<const double> values, std::byte* elements) {
  using Limits = std::numeric_limits<Stored>;
  for (const double value : values) {
    auto stored = static_cast<Stored>(Limits::is_integer ? 0 : value);
    if (Limits::is_integer && !std::isnan(value)) {
      stored = value >= static_cast<double>(Limits::max())
                   ? Limits::max()
                   : static_cast<Stored>(std::max<double>(std::rint(value), Limits::lowest()));
    }
    std::memcpy(elements, &stored, sizeof stored);
    elements += sizeof stored;
  }
}

}  // namespace

void encode(std::span<const double> values, ElementType type, std::byte* elements) {
  if (type.is_floating()) {
    return type.format() ? encode(values, *type.format(), elements)
                         : narrow<double>(values, elements);
  }
  constexpr std::array kSigned{narrow<std::int8_t>, narrow<std::int16_t>, narrow<std::int32_t>,
                               narrow<std::int64_t>};
  constexpr std::array kUnsigned{narrow<std::uint8_t>, narrow<std::uint16_t>, narrow<std::uint32_t>,
                                 narrow<std::uint64_t>};
  const auto& all = type.kind == ElementType::Kind::signed_integer ? kSigned : kUnsigned;
  all[std::countr_zero<std::uint64_t>(type.bytes)](values, elements);
}

void decode(const std::byte* elements, ElementType type, std::span<double> values) {
  using Kind = ElementType::Kind;
  if (const auto format = type.format()) return decode(elements, *format, values);
  if (type.kind == Kind::signed_integer) return widen<std::int64_t>(elements, values);
  if (type.kind == Kind::floating) {
    return (type.bytes == 8 ? widen<double> : widen<long double>)(elements, values);
  }
  switch (type.bytes) {
    case 1:
      return widen<std::uint8_t>(elements, values);
    case 2:
      return widen<std::uint16_t>(elements, values);
    case 4:
      return widen<std::uint32_t>(elements, values);
    default:
      return widen<std::uint64_t>(elements, values);
  }
}

Int checked_count(std::span<const Int> extents) {
  // An extent of zero must not hide the others, whose products are strides.
  Int room = kMaxElements;
  Int count = 1;
  for (const Int extent : extents) {
    if (extent < 0) throw InputError("a tensor has an axis of size {}", extent);
    room /= std::max<Int>(extent, 1);
    if (room == 0) throw InputError("a tensor is past the limit of {} elements", kMaxElements);
    count *= extent;
  }
  return count;
}

Shape checked_shape(std::span<const Int> extents) {
  if (extents.size() > Shape::static_capacity) {
    throw InputError("a tensor has {} axes, past the limit of {}", extents.size(),
                     Shape().capacity());
  }
  checked_count(extents);
  return {extents.begin(), extents.end()};
}

std::vector<double> strided(std::span<const double> source, std::span<const Int> extents,
                            std::span<const Int> strides, Int offset) {
  std::vector<double> result(checked_count(extents));
  std::vector<Int> index(extents.size());
  for (double& value : result) {
    value = source[offset];
    for (Int axis = std::ssize(extents) - 1; axis >= 0; --axis) {
      offset += strides[axis];
      if (++index[axis] < extents[axis]) break;
      offset -= std::exchange(index[axis], 0) * strides[axis];
    }
  }
  return result;
}

}  // namespace systole
