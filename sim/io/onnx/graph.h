#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "mapper/workload/error.h"
#include "sim/io/onnx/value.h"

namespace systole::onnx_import {

// The parts of an ONNX file that importing needs.

struct Graph;

struct Attribute {
  Dims ints = {};  // one, or a list
  Numbers floats = {};
  std::string text = {};
  std::vector<std::string> texts = {};
  std::optional<Value> tensor = {};
  std::shared_ptr<const Graph> graph = {};
  std::string reference = {};  // in a function's body: the call's attribute that it stands for
};

using Attributes = std::map<std::string, Attribute, std::less<>>;

constexpr Int kNewestOpset = 25;

struct Node {
  std::string name;  // or that of its first output
  std::string op;    // with its domain in front, unless that is ONNX's own
  std::vector<std::string> inputs, outputs;
  Attributes attributes = {};
  std::string overload = {};
  // For a part of a fused node that no operator of ONNX stands for: what is known of its outputs.
  std::vector<Value> results = {};
  Int opset = kNewestOpset;  // the version of ONNX's own operators that it was written for
};

// A tensor as the file declares it.
struct Declaration {
  struct Axis {
    std::optional<Int> size;
    std::string symbol;
  };

  std::string name;
  Type type;
  std::optional<std::vector<Axis>> axes;
};

struct Graph {
  std::vector<Node> nodes;
  std::map<std::string, Value> initializers;
  std::vector<Declaration> inputs, outputs, intermediates;
};

inline std::string describe(const Node& node) {
  return fmt::format("node '{}' ({})", node.name, node.op);
}

// These take in the subgraphs at every depth.
void for_each_graph(const Graph& graph, const std::function<void(const Graph&)>& visit);
std::set<std::string> tensor_names(const Graph& graph);

}  // namespace systole::onnx_import
