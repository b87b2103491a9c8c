#pragma once

#include "sim/io/onnx/call.h"
#include "sim/io/spelling.h"

namespace systole::onnx_import {

// Writes the nodes that a fused node stands for. They have its name, and tensors of their own.
class Parts {
 public:
  using Names = std::vector<std::string>;

  Parts(const Node& whole, UniqueNames& tensor_names) : whole_(whole), names_(tensor_names) {}

  // The fused node's input, or "" if it is left out.
  std::string input(std::size_t index) const {
    return index < whole_.inputs.size() ? whole_.inputs[index] : "";
  }

  // A node of ONNX's own. The reference lasts until the next one is added.
  Node& add(std::string op, Names inputs, Attributes attributes = {}, std::size_t outputs = 1);
  // The same, for its one output.
  std::string then(std::string op, Names inputs, Attributes attributes = {}) {
    return add(std::move(op), std::move(inputs), std::move(attributes)).outputs[0];
  }
  // Work of which only the outputs' shapes are stated. Its operator is `op`, or the fused node's.
  Names opaque(Names inputs, const std::vector<Dims>& shapes, const char* op = nullptr);

  // The last node gives the fused node's outputs.
  std::vector<Node> finish();

  std::string notice;  // about the model as a whole, so shown once

 private:
  const Node& whole_;
  UniqueNames& names_;
  std::vector<Node> nodes_;
};

// Writes nothing for a node that can stay whole.
using Splitter = std::function<void(const Call&, Parts&)>;
using Splitters = std::map<std::string, Splitter, std::less<>>;

// A part may itself have a splitter, so split the parts again until none writes anything.
Splitters all_splitters();

// For the nodes that hold a convolution or product and more.
Splitters product_splitters();
Splitters attention_splitters();

}  // namespace systole::onnx_import
