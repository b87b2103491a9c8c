#pragma once

#include <unordered_map>

#include "sim/io/onnx/expand/operators.h"
#include "sim/io/onnx/tensors.h"
#include "sim/io/spelling.h"

namespace systole::onnx_import {

// Whether the node is always a layer, so that the model cannot run without its inputs' shapes.
bool makes_layer(const Node& node);

// Writes a model's nodes into a workload's graph, in order, and tells `tensors` what they give.
class GraphWriter {
 public:
  GraphWriter(const Graph& model, Tensors& tensors, Workload& workload);

  // A node becomes a constant, the parts that it expands to, or else Unknown ones.
  void add(const Node& node);
  // Makes the operators from `first` on the parts of one for this node.
  void join(const Node& node, std::size_t first);

  void enter(const Graph& branch);
  void pass_on(const std::string& from, const std::string& to);

  // Adds the outputs and the notices, and makes names unique. `file` is for later messages.
  void finish(const Graph& model, const std::string& file);

 private:
  using Arguments = std::vector<std::optional<expand::Argument>>;

  // Nothing if it is left out, or its shape is unknown.
  std::optional<expand::Argument> argument(const std::string& name);
  Arguments arguments(const std::vector<std::string>& names);
  // Gives a tensor that is no constant a node of this kind.
  std::optional<NodeId> add_source(const std::string& name, systole::Node source);

  void add_constant(const Node& node, const Arguments& inputs);
  void add_expanded(const Node& node, const Arguments& inputs);
  void add_unknown(const Node& node, const Arguments& inputs);
  void note_operands(const Node& node, const Arguments& inputs);
  void note_once(const std::string& topic, const std::string& notice);
  GraphOutput output(const Declaration& declared);

  Tensors& tensors_;
  Workload& workload_;
  Rules rules_ = all_rules();
  std::unordered_map<std::string, expand::Argument> arguments_;
  std::set<std::string> topics_;
  std::vector<std::string> unreadable_;  // the nodes whose weights are there, but not known to us
};

}  // namespace systole::onnx_import
