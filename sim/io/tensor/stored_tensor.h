#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "mapper/workload/element_type.h"
#include "mapper/workload/tensor.h"

namespace systole {

// Reads little-endian elements.
void decode(const std::byte* elements, ElementType type, std::span<double> values);

// Writes them. A number for an integer type is rounded, and limited to its range.
void encode(std::span<const double> values, ElementType type, std::byte* elements);

// The product of extents from a file. Throws InputError for one below 0, or past kMaxElements.
Int checked_count(std::span<const Int> extents);
Shape checked_shape(std::span<const Int> extents);

// The elements at offset + the sum of index[i] * strides[i], for each index within `extents`.
std::vector<double> strided(std::span<const double> source, std::span<const Int> extents,
                            std::span<const Int> strides, Int offset = 0);

// A tensor in a file whose header has been read and checked. Its values are read on demand.
struct StoredTensor {
  std::string place;
  Shape shape;
  ElementType type;
  std::function<Tensor(Format)> read;
  std::function<std::vector<double>()> numbers{};  // for types wider than any format
};

}  // namespace systole
