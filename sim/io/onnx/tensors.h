#pragma once

#include "sim/io/onnx/call.h"
#include "sim/io/onnx/stored_shapes.h"
#include "sim/io/workload_file.h"

namespace systole::onnx_import {

constexpr std::string_view kUndecidedBranch =
    "an If's branch is known only if shapes, constants or an input given with --input decide it";

// What is known of each tensor of a model, as its nodes are visited in order.
class Tensors {
 public:
  using Reason = std::shared_ptr<const std::string>;

  struct Known {
    std::optional<Value> value;
    Reason doubt = {};      // without a value: why its shape is unknown, and what to give
    bool constant = false;  // the same for any numbers in the model's inputs
    Reason stale = {};  // the wrong stored shape, here or before, that discredits those after it
  };

  // Starts with the initializers and the inputs.
  Tensors(const Graph& graph, const ImportOptions& options, std::vector<std::string>& notices);

  const Known& at(const std::string& name) const;
  // Falls back on the shape that the user gave, or else the stored one.
  void set(const std::string& name, Known known);
  void enter(const Graph& graph);  // takes its initializers and declarations

  // The first input whose shape is unknown, if any.
  const Known* doubtful_input(const Node& node) const;
  Call call(const Node& node) const;
  bool is_constant(const Node& node) const;

  // Sets a node's outputs by its rule. One that has none, or fails, stops no import by itself:
  // only a layer needs the shape of its input.
  void infer(const Node& node);
  void set_layer_output(const Node& node, Value value);
  bool is_view(const Node& node) const { return views_.contains(node.op); }

 private:
  void add_given_inputs(const Graph& graph);
  void add_other_inputs(const Graph& graph);
  std::optional<Value> completed_stored_value(const Node& node) const;
  void give(const Declaration& input, const Value& value);
  void consult_stored_shape(const Declaration& declared, Known& known);
  Reason stale_input(const Node& node) const;
  Reason doubt_about(const std::string& output, const Node& node, std::string cause) const;

  const ImportOptions& options_;
  std::vector<std::string>& notices_;
  Rules views_ = view_rules();
  Rules rules_;
  std::map<std::string, Known> known_;
  StoredShapes stored_;
  Reason any_stale_;
  bool warned_of_stale_ = false;
};

}  // namespace systole::onnx_import
