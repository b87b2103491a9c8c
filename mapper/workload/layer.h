#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "mapper/workload/convolution.h"
#include "mapper/workload/graph.h"
#include "mapper/workload/tensor.h"

namespace systole {

// Reads a tensor when a run needs it, in the op's layout and the given format. A source that is
// empty, or that returns nothing, leaves the tensor to be generated.
using TensorSource = std::function<std::optional<Tensor>(Format)>;

// What the user asked for. Every file format and library contract becomes this at the edge.
struct Layer {
  std::string name;
  std::string op;  // as workload YAML spells it
  Convolution conv;

  bool relu = false;
  double clip = 0;                      // the upper limit that goes with ReLU; 0: none
  std::optional<int> shift;             // nothing: 0 for given tensors, else chosen to fit
  std::optional<Format> array_format;   // the only one that gives the op's arithmetic
  std::optional<Format> output_format;  // replaces the hardware's

  Layout input_layout, weight_layout, output_layout;
  TensorSource input, weight, bias;

  // Otherwise it only names a pass of the vector unit, and gives its output's shape.
  bool has_products() const { return conv.filters > 0; }
};

enum class Operand { input, weight, bias };
constexpr auto names(Operand) { return name_list("input", "weight", "bias"); }

// These validate the shape and set PyTorch's layouts. `rank` counts the spatial axes, which are the
// last of conv.axes.
Layer conv_layer(std::string name, const Convolution& conv, int rank);
Layer linear_layer(std::string name, Int batch, Int m, Int k, Int n, bool bias = false);
Layer matmul_layer(std::string name, Int batch, Int m, Int k, Int n, bool bias = false);

Layer vector_layer(std::string name, std::string op, const Shape& output);

// A node of a model that does work which no layer stands for.
struct Unmodelled {
  std::string name;
  std::string op;
  Int elements = 0;  // of its inputs and outputs, as far as their shapes are known
};

struct Workload {
  std::string name;
  std::vector<Layer> layers;
  std::vector<Unmodelled> unmodelled{};
  std::vector<std::string> notices{};  // what the user should know of how the file was read
  Graph graph{};                       // if it is empty, each layer stands alone
  // Of a model. No generated tensor may then stand in for its values.
  bool has_given_inputs = false;
};

}  // namespace systole
