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

// What a valid model may ask for, but the machine cannot run.
class Refusal : public InputError {
  using InputError::InputError;
};

class Term;
struct Quantized;

// A tensor of the graph, with the shape and type of `value`. Without a node, it is the constant
// `value`, or is empty. A parameter that has a node needs numbers in `value` too.
struct Argument {
  onnx_import::Value value;
  std::optional<NodeId> node{};
  double zero = 0;  // of a quantised tensor, whose node holds its numbers minus this
  std::shared_ptr<const Quantized> quantized{};  // the integers that it is dequantised from
  std::shared_ptr<const Term> constant{};        // lets a constant's readers share one node
};

Argument constant_argument(const onnx_import::Value& value, std::string name);

// A node with the tensor's own numbers, which has elements.
NodeId plain_node(Workload& workload, const Argument& tensor);

// Adds one Operator with the node's name, its parts, and any layers, whose names start with it.
// `inputs` has nothing for one that is left out. Of `node.inputs` and `node.outputs`, which name
// the tensors in messages, an empty output is not computed. Each other result that has elements has
// a node. Throws InputError, without a place, if the shapes disagree, and Refusal, before it has
// added a layer, for an attribute or a type. Results hold on to the workload, which must not move.
std::vector<Argument> add_operator(Workload& workload, const onnx_import::Node& node,
                                   const std::vector<std::optional<Argument>>& inputs);

// For a node of constants: the integers that its first output is dequantised from, if any.
std::shared_ptr<const Quantized> quantized_constant(
    const onnx_import::Node& node, const std::vector<std::optional<Argument>>& inputs);

}  // namespace systole::expand
