#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "sim/io/onnx/number_type.h"

namespace systole::onnx_import {

// What is known of a tensor without running the model: its shape, and perhaps its numbers. Few
// numbers are worked out at once; many only if a layer is simulated with them.
class Value {
 public:
  using Reader = std::function<void(Int first, std::span<double>)>;
  using Formula = std::function<Numbers(std::vector<Numbers>&)>;

  Value(Dims shape, Type type);  // without numbers
  Value(Dims shape, Type type, Numbers numbers);
  Value(Dims shape, Type type, std::function<Reader()> open);
  // Has numbers if all operands do. They are fitted to `type`; NaN marks an undefined integer.
  Value(Dims shape, Type type, const std::vector<Value>& operands, Formula formula);
  // A constant that the model was shipped without. `which` names the tensor, and its file.
  static Value absent(Dims shape, Type type, std::string which);

  const Dims& shape() const { return shape_; }
  Int rank() const { return std::ssize(shape_); }
  Int size() const { return size_; }
  Type type() const { return type_; }

  bool has_numbers() const { return open_ != nullptr; }
  // The absent constant, if only such ones keep the numbers from being known.
  const std::string* absence() const { return absence_.get(); }
  Reader open() const { return (*open_)(); }
  // For numbers that decide a shape. Throws InputError if they are unknown, or costly.
  Numbers numbers() const;
  Dims integers() const;

  Value reshaped(Dims shape) const;
  Value expanded(const Dims& shape) const;
  Value strided(const Dims& shape, const Dims& strides, Int offset) const;

 private:
  Numbers all_numbers() const;

  Dims shape_;
  Int size_;
  Type type_;
  std::shared_ptr<const std::function<Reader()>> open_;
  std::shared_ptr<const std::string> absence_;
  Int cost_ = 0;  // elements read and computed to get the numbers
  Int depth_ = 0;
};

// Whatever the number, one that is safe to add to an extent.
Int to_extent(double number);

inline Dims dims_of(const Shape& shape) { return {shape.begin(), shape.end()}; }
Dims broadcast(const Dims& a, const Dims& b);

// Applies a function to up to three operands, with NumPy's broadcasting.
using Function = std::function<double(double, double, double)>;
Value elementwise(std::vector<Value> operands, Type type, const Function& function);
Value scaled(const Value& value, const Value& factor);

}  // namespace systole::onnx_import
