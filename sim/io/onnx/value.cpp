#include "sim/io/onnx/value.h"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "mapper/workload/convolution.h"
#include "mapper/workload/error.h"

namespace systole::onnx_import {
namespace {

constexpr Int kMaxRank = 32;
constexpr Int kEagerCost = 1 << 10;
constexpr Int kMaxShapeCost = 1 << 20;
constexpr Int kMaxCost = Int{1} << 34;
constexpr Int kMaxDepth = 64;

Value::Reader reader_of(Numbers numbers) {
  return [all = std::make_shared<Numbers>(std::move(numbers))](Int first, std::span<double> out) {
    std::copy_n(all->begin() + first, out.size(), out.begin());
  };
}

}  // namespace

Value::Value(Dims shape, Type type)
    : shape_(std::move(shape)), size_(checked_count(shape_)), type_(type) {
  if (rank() > kMaxRank) throw InputError("a tensor has over {} axes", kMaxRank);
}

Value::Value(Dims shape, Type type, std::function<Reader()> open) : Value(std::move(shape), type) {
  open_ = std::make_shared<std::function<Reader()>>(std::move(open));
  cost_ = size_;
}

Value::Value(Dims shape, Type type, Numbers numbers)
    : Value(std::move(shape), type, [reader = reader_of(std::move(numbers))] { return reader; }) {}

Value::Value(Dims shape, Type type, const std::vector<Value>& operands, Formula formula)
    : Value(std::move(shape), type) {
  const auto is_lost = [](const Value& each) { return !each.has_numbers() && !each.absence_; };
  if (!type || std::ranges::any_of(operands, is_lost)) return;
  Int cost = size_, depth = 0;
  for (const Value& operand : operands) {
    cost += operand.cost_;
    depth = std::max(depth, operand.depth_ + 1);
    absence_ = operand.absence_;
    if (absence_ || cost > kMaxCost || depth > kMaxDepth) return;
  }
  // A model that computes floor(0.7 * height) does so in its own type.
  const auto evaluate = [operands, type, formula = std::move(formula)] {
    std::vector<Numbers> inputs(operands.size());
    std::ranges::transform(operands, inputs.begin(), &Value::all_numbers);
    Numbers result = formula(inputs);
    return fit_to(*type, result) ? std::optional(std::move(result)) : std::nullopt;
  };
  if (size_ > 0 && cost > kEagerCost) {
    *this = Value(shape_, type, [evaluate] {
      if (std::optional<Numbers> numbers = evaluate()) return reader_of(std::move(*numbers));
      throw InputError("it depends on an integer that is undefined, or too large to compute with");
    });
    cost_ = cost;
    depth_ = depth;
  } else if (std::optional<Numbers> numbers = size_ == 0 ? Numbers() : evaluate()) {
    *this = Value(shape_, type, std::move(*numbers));
  }
}

Value Value::absent(Dims shape, Type type, std::string which) {
  Value value(std::move(shape), type);
  value.absence_ = std::make_shared<std::string>(std::move(which));
  return value;
}

Numbers Value::all_numbers() const {
  Numbers all(size_);
  if (size_ > 0) open()(0, all);
  return all;
}

Numbers Value::numbers() const {
  if (absence_) throw InputError("it depends on {}", *absence_);
  if (!has_numbers()) throw InputError("it depends on numbers that only running the model gives");
  if (cost_ > kMaxShapeCost) throw InputError("it depends on over {} numbers", kMaxShapeCost);
  return all_numbers();
}

Dims Value::integers() const {
  const Numbers all = numbers();
  Dims result(all.size());
  std::ranges::transform(all, result.begin(), to_extent);
  return result;
}

Value Value::reshaped(Dims shape) const {
  if (Value(shape, type_).size() != size_) {
    throw InputError("the shape [{}] cannot become [{}]", fmt::join(shape_, ", "),
                     fmt::join(shape, ", "));
  }
  Value result = *this;
  result.shape_ = std::move(shape);
  return result;
}

Value Value::strided(const Dims& shape, const Dims& strides, Int offset) const {
  return {shape, type_, {*this}, [=](std::vector<Numbers>& in) {
            return systole::strided(in[0], shape, strides, offset);
          }};
}

Value Value::expanded(const Dims& shape) const {
  const Dims target = broadcast(shape_, shape);
  if (checked_count(target) == size_) return reshaped(target);
  Dims strides = strides_of(shape_);
  for (Int axis = 0; axis < rank(); ++axis) strides[axis] *= shape_[axis] == 1 ? 0 : 1;
  strides.insert(strides.begin(), target.size() - shape_.size(), 0);
  return strided(target, strides, 0);
}

Int to_extent(double number) {
  constexpr double kBound = 4.0 * kMaxElements;
  return static_cast<Int>(std::isnan(number) ? kBound : std::clamp(number, -kBound, kBound));
}

Dims broadcast(const Dims& a, const Dims& b) {
  if (a.size() < b.size()) return broadcast(b, a);
  Dims result = a;
  for (auto into = result.end() - std::ssize(b); const Int extent : b) {
    if (*into == 1) *into = extent;
    if (*into++ != extent && extent != 1) {
      throw InputError("the shapes [{}] and [{}] do not broadcast", fmt::join(a, ", "),
                       fmt::join(b, ", "));
    }
  }
  return result;
}

Value elementwise(std::vector<Value> operands, Type type, const Function& function) {
  Dims shape;
  for (const Value& operand : operands) shape = broadcast(shape, operand.shape());
  for (Value& operand : operands) {
    if (operand.size() != 1 || &operand == operands.data()) operand = operand.expanded(shape);
  }
  return {shape, type, operands, [function](std::vector<Numbers>& in) {
            const auto at = [&](std::size_t operand, std::size_t i) {
              return operand < in.size() ? in[operand][in[operand].size() == 1 ? 0 : i] : 0;
            };
            for (std::size_t i = 0; i < in[0].size(); ++i) {
              in[0][i] = function(in[0][i], at(1, i), at(2, i));
            }
            return std::move(in[0]);
          }};
}

Value scaled(const Value& value, const Value& factor) {
  return elementwise({value, factor}, kDouble, [](double x, double by, double) { return x * by; });
}

}  // namespace systole::onnx_import
