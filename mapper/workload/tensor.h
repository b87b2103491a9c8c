#pragma once

#include <boost/container/static_vector.hpp>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "mapper/workload/format.h"
#include "mapper/workload/view.h"

namespace systole {

// Extents, outermost first.
using Shape = boost::container::static_vector<Int, 8>;

Int element_count(const Shape& shape);
std::string to_string(const Shape& shape);  // 1x3x64x64

// A row-major array of numbers.
class Tensor {
 public:
  Tensor() = default;
  Tensor(Format format, Shape shape);  // of zeros
  Tensor(Format format, Shape shape, std::span<const double> values);

  Format format() const { return format_; }
  const Shape& shape() const { return shape_; }
  Int size() const { return std::ssize(bytes_) / bytes_of(format_); }
  std::span<std::byte> bytes() { return bytes_; }
  std::span<const std::byte> bytes() const { return bytes_; }

  void read(Int first, std::span<double> values) const;
  std::vector<double> values() const;

  // Rounds to a floating-point format. Throws InputError, which names the element, for a finite
  // value that would overflow it, or one that an integer format cannot hold exactly.
  void write(Int first, std::span<const double> values);

  Tensor converted(Format format) const;  // as `write` does
  void reshape(Shape shape);              // to as many elements

  // Axis i of the result is axis order[i] of this tensor.
  Tensor permuted(const Shape& order) const;

  bool operator==(const Tensor&) const = default;

 private:
  Format format_ = Format::fp32;
  Shape shape_;
  std::vector<std::byte> bytes_;
};

// Relates a tensor as its op lays it out to the same tensor as the machine does.
struct Layout {
  Shape shape;  // the op's
  Shape split;  // the same elements, regrouped into the axes that move
  Shape order;  // machine axis i is split axis order[i]

  View machine_order() const;  // the op's tensor, as the machine orders it
  Tensor to_machine(Tensor tensor) const;
  Tensor from_machine(Tensor tensor) const;
};

}  // namespace systole
