#pragma once

#include "sim/io/workload/entry.h"

namespace systole {

// An entry that is a Layer, with the headers of its operands. An op's reader takes each size from
// its key or else from an operand; `attach` then checks that the operands agree with the result.
struct LayerEntry : Entry {
  LayerEntry(const Entry& entry, std::vector<std::string>& notices);

  // A weight or bias that `from` names has nothing to read.
  std::optional<StoredTensor> input, weight, bias;

  // The shape of the input tensor or of the producer's output. Empty without either, and where the
  // layer gives a product's output a shape of its own.
  Shape input_shape() const;
  Shape weight_shape() const { return weight ? weight->shape : Shape(); }

  // The outermost size, of items with the sizes `item`. Where `from` needs only equal numbers of
  // elements, it is by default the one that makes them equal.
  Int outer_size(std::string_view key, Int fallback, std::initializer_list<Int> item) const;
  Int batch_of(const Convolution& conv, Int fallback) const;

  void attach(Layer& layer) const;

 private:
  Shape shape_from(std::size_t operand) const;
  bool may_reshape() const;
};

// The Reader of an op whose entries `read` makes into Layers.
template <Layer (*read)(const LayerEntry&)>
Outputs add_layer(const Entry& entry, Workload& workload) {
  const Layer& layer = workload.layers.emplace_back(read(LayerEntry(entry, workload.notices)));
  return add_lone_node(workload, entry, {node::Product{workload.layers.size() - 1}},
                       {onnx_import::dims_of(layer.output_layout.shape), onnx_import::kFloat});
}

// An axis of a shape, if it has that axis.
inline std::optional<Int> axis_of(const Shape& shape, std::size_t axis) {
  return axis < shape.size() ? std::optional(shape[axis]) : std::nullopt;
}

}  // namespace systole
