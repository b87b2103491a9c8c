#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>

#include "mapper/workload/element_type.h"
#include "mapper/workload/names.h"
#include "mapper/workload/view.h"

namespace systole {

// A node's place in Graph::nodes. Each node gives one tensor, so this names that too.
using NodeId = Int;

// Reads a tensor's numbers, in row-major order, when a run needs them.
using NumberSource = std::function<Numbers()>;

// What a vector lane can compute. Comparisons give 0 or 1; `select` is a != 0 ? b : c; `round`
// takes ties to even; `maximum` and `minimum` pass a NaN on.
enum class Function {
  add,
  subtract,
  multiply,
  divide,
  maximum,
  minimum,
  less,
  equal,   // of two
  select,  // of three
  round,
  floor,
  exp,
  log,
  sqrt,
  sin,
  cos,
  tanh,
  erf  // of one
};

// The kinds of node. Each reads its arguments as flat lists of numbers in row-major order.
namespace node {

// Differs from run to run. Without numbers, they are generated.
struct Input {
  std::string name;
  NumberSource numbers{};
};

// Known offline, and so laid out as its readers like. Without numbers, they are generated.
struct Constant {
  NumberSource numbers{};
  std::optional<double> only{};  // the number, if all are that one
  std::string name{};            // for saying that it was generated
};

// A layer of the workload, on its input, weights and bias in the layer's own layouts. A model's
// layer has all its operands as arguments. Another has the first few, and takes the others from its
// TensorSources.
struct Product {
  std::size_t layer;
};

// Each argument has as many elements as the result, or one.
struct Pointwise {
  Function function;
};

// Each element comes from as many consecutive ones of the argument, by `add` or `maximum`.
struct Reduce {
  Function function;
};

// The argument's elements in another order or shape, some of them, or repeated.
struct Rearrange {
  View view;
};

// Argument i goes to places[i] of the result. Those cover each element exactly once. An argument
// of one element fills its place.
struct Assemble {
  std::vector<View> places;
};

// What an operator gives that the machine cannot run. Its numbers are generated.
struct Unknown {};

}  // namespace node

// Whole numbers from `least` to `most`, which may be infinite.
struct WholeRange {
  double least, most;
  bool operator==(const WholeRange&) const = default;
};

struct Node {
  std::variant<node::Input, node::Constant, node::Product, node::Pointwise, node::Reduce,
               node::Rearrange, node::Assemble, node::Unknown>
      kind;
  std::vector<NodeId> arguments{};  // all earlier
  Int size = 1;                     // at least 1
  // Set if all its numbers are whole. They are then kept exactly, and never scaled to fit a format.
  // A Product whose operands both have ranges that the array holds runs on those integers.
  std::optional<WholeRange> whole{};
  bool wide = false;  // no narrow format can hold it, as it has a mask added
  Int owner = -1;     // the Operator that it is a part of; inputs and constants may have none

  template <typename Kind>
  const Kind* as() const {
    return std::get_if<Kind>(&kind);
  }
};

// What the user wrote: a model's node, or a layer of a list. The graph's nodes are its parts.
struct Operator {
  // From the numbers of `inputs` to those of `outputs`, in float64.
  using Definition = std::function<std::vector<Numbers>(std::vector<Numbers>)>;

  std::string name;  // unique
  std::string op;    // as its file spells it
  std::vector<NodeId> inputs{}, outputs{};
  // The operator by its definition, to which the golden reference holds the parts. Empty where
  // they are the definition, as for a lone Product or Pointwise, and where they are Unknown.
  Definition definition{};
  std::vector<Dims> output_shapes{};  // in a list of layers, one for each of `outputs`
};

struct GraphOutput {
  std::string name;
  std::optional<NodeId> node;  // nothing: not even its shape is known
  Dims shape{};
  ElementType type{};
  std::string gap{};  // without a node: why
};

// A network, in the few kinds of node that the machine runs. Readers make one, and all that
// follows reads only this.
struct Graph {
  std::vector<Node> nodes;
  std::vector<Operator> operators;
  std::vector<GraphOutput> outputs;  // a model's; in a list, each layer that nothing reads is one
  // A model's numbers are real, and an integer array scales them to fit. Those of a list of layers
  // are the array's own.
  bool is_model = false;

  const Node& operator[](NodeId id) const { return nodes[id]; }
  NodeId add(Node node) {
    nodes.push_back(std::move(node));
    return std::ssize(nodes) - 1;
  }
};

}  // namespace systole
