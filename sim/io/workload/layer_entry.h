#pragma once

#include <optional>
#include <string>

#include "mapper/workload/layer.h"
#include "sim/io/input_file.h"
#include "sim/io/tensor/stored_tensor.h"
#include "sim/io/yaml.h"

namespace systole {

// One item under `layers`, with the headers of its tensors. An op's reader takes each size from its
// key or else from a tensor; `attach` then checks that the tensors agree with the result.
struct LayerEntry {
  const Yaml& keys;
  std::string name;
  const Layer* producer = nullptr;  // what `from` names
  std::optional<StoredTensor> input = {}, weight = {}, bias = {};

  void open_tensors(std::vector<std::string>& notices);

  // The shape of the input tensor or of the producer's output. Empty without either, and where the
  // layer gives a product's output a shape of its own.
  Shape input_shape() const;
  Shape weight_shape() const { return weight ? weight->shape : Shape(); }

  Int size(std::string_view key, std::optional<Int> fallback) const {
    return keys.integer_at(key, fallback, 1, kMaxExtent);
  }

  // The outermost size, of items with the sizes `item`. Where `from` needs only equal numbers of
  // elements, it is by default the one that makes them equal.
  Int outer_size(std::string_view key, Int fallback, std::initializer_list<Int> item) const;
  Int batch_of(const Convolution& conv, Int fallback) const;

  // Sets a field of each axis from one number or a list, or else from `fallback` if that has one
  // for each.
  void read_per_axis(std::string_view key, std::span<ConvAxis> axes, Int ConvAxis::*field,
                     const Shape& fallback) const;

  void attach(Layer& layer) const;

  // Calls `action`, and gives its errors this layer's place and name.
  template <typename Action>
  auto here(Action action) const {
    return at_place(fmt::format("{}: layer '{}'", keys.place(), name), action);
  }
  [[noreturn]] void fail(const std::string& message) const {
    throw InputError("{}: layer '{}': {}", keys.place(), name, message);
  }
};

// An axis of a shape, if it has that axis.
inline std::optional<Int> axis_of(const Shape& shape, std::size_t axis) {
  return axis < shape.size() ? std::optional(shape[axis]) : std::nullopt;
}

// The items of a list with one for each axis, or one value as often.
std::vector<const Yaml*> per_axis(const Yaml& value, std::size_t rank);

}  // namespace systole
