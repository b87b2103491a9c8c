#pragma once

#include "mapper/workload/layer.h"
#include "sim/io/onnx/graph.h"

// Expands ONNX's operators into the graph's few kinds of node, for any reader.
namespace systole::expand {

enum class AttributeKind { integer, integers, number, numbers, text, texts };

struct Signature {
  struct Input {
    std::string name;
    bool is_parameter;  // it decides shapes or addresses, so its numbers must be known
  };

  std::vector<Input> inputs;  // of an operator that takes any number, the first
  // Those of all opsets, so a parameter that once was an attribute may be given as either.
  std::map<std::string, AttributeKind, std::less<>> attributes;
};

// The operators that can be expanded, as ONNX spells them.
const std::map<std::string, Signature, std::less<>>& signatures();

// A tensor of the graph, with the shape and type of `value`. Without a node, it is the constant
// `value`, or is empty.
struct Argument {
  onnx_import::Value value;
  std::optional<NodeId> node{};
};

// Adds one Operator with the node's name, its parts, and any layers, whose names start with it.
// `inputs` has nothing for one that is left out. Of `node.inputs` and `node.outputs`, which name
// the tensors in messages, an empty output is not computed. Each other result that has elements has
// a node. Throws InputError, without a place, if the shapes disagree or an attribute is refused.
std::vector<Argument> add_operator(Workload& workload, const onnx_import::Node& node,
                                   const std::vector<std::optional<Argument>>& inputs);

}  // namespace systole::expand
