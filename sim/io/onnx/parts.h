#pragma once

#include "sim/io/onnx/call.h"
#include "sim/io/spelling.h"

namespace systole::onnx_import {

// Writes the nodes that a fused node stands for. They have its name, and tensors of their own.
class Parts {
 public:
  using Name = std::string;  // of a tensor; empty for one that is left out
  using Names = std::vector<Name>;

  Parts(const Node& whole, UniqueNames& tensor_names) : whole_(whole), names_(tensor_names) {}

  Name input(std::size_t index) const {
    return index < whole_.inputs.size() ? whole_.inputs[index] : "";
  }

  // A node of ONNX's own. The reference lasts until the next one is added.
  Node& add(std::string op, Names inputs, Attributes attributes = {}, std::size_t outputs = 1);
  // The same, for its one output.
  Name then(std::string op, Names inputs, Attributes attributes = {}) {
    return add(std::move(op), std::move(inputs), std::move(attributes)).outputs[0];
  }
  // Work of which only the outputs' shapes are stated. Its operator is `op`, or the fused node's.
  Names opaque(Names inputs, const std::vector<Dims>& shapes, const char* op = nullptr);

  Name constant(Value value);
  Name number(double value, Type type = kFloat) { return constant({{}, type, Numbers{value}}); }
  Name list(const Dims& integers);
  Name range(Int count);

  Name reshape(const Name& tensor, const Dims& shape);
  Name transpose(const Name& tensor, const Dims& order);
  Name slice(const Name& tensor, Int axis, Int begin, Int end);
  Name pick(const Name& tensor, Int index);  // on the first axis, which goes
  Name times(const Name& tensor, double factor);
  Name plus(const Name& tensor, const Name& optional);

  // A fused node's one output is that of the last part. One with several names each of them.
  bool wants(std::size_t output) const {
    return output < whole_.outputs.size() && !whole_.outputs[output].empty();
  }
  void give(std::size_t output, const Name& tensor);
  std::vector<Node> finish();

  std::string notice;  // about the model as a whole, so shown once

 private:
  const Node& whole_;
  UniqueNames& names_;
  std::vector<Node> nodes_;
  bool has_given_ = false;
};

inline Attribute ints(Dims list) { return {.ints = std::move(list)}; }
inline Attribute floats(Numbers list) { return {.floats = std::move(list)}; }
// Those of the node's attributes that a list names.
Attributes attributes_of(const Call& call, std::string_view names);

Dims natural_order(Int rank);
// For a node that may have its channels last: a tensor like its first input with the channels
// second, and one like its output with them where the node has them.
Parts::Name channels_in(const Call& call, Parts& parts, const Parts::Name& tensor);
Parts::Name channels_out(const Call& call, Parts& parts, const Parts::Name& tensor);
// All the node's attributes but the one that says so.
Attributes standard_attributes(const Call& call);

// Writes nothing for a node that can stay whole.
using Splitter = std::function<void(const Call&, Parts&)>;
using Splitters = std::map<std::string, Splitter, std::less<>>;

// A part may itself have a splitter, so split the parts again until none writes anything.
Splitters all_splitters();

Splitters attention_splitters();
Splitters fused_splitters();  // activations and normalisations
Splitters lstm_splitters();
Splitters product_splitters();
Splitters qonnx_splitters();
Splitters quantized_splitters();
Splitters respelling_splitters();  // standard operators under other names, or in other layouts

}  // namespace systole::onnx_import
