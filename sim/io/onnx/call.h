#pragma once

#include <string_view>

#include "mapper/workload/convolution.h"
#include "mapper/workload/error.h"
#include "sim/io/onnx/graph.h"

namespace systole::onnx_import {

// A node with the values of its inputs. Whatever is missing or out of range throws InputError.
struct Call {
  const Node& node;
  std::vector<const Value*> inputs;  // null for one that is left out

  bool has(std::size_t input) const { return input < inputs.size() && inputs[input] != nullptr; }
  const Value& operator[](std::size_t input) const;
  const Dims& shape(std::size_t input, Int min_rank = 0) const;

  const Attribute* find(std::string_view name) const;
  Int integer(std::string_view name, std::optional<Int> fallback = std::nullopt) const;
  double number(std::string_view name, double fallback) const;
  std::string text(std::string_view name, const std::string& fallback = "") const;
  // `count` sizes from `min` up. With a fallback, the attribute may be absent.
  Dims sizes(std::string_view name, Int count, Int min, std::optional<Int> fallback) const;
  // What older opsets give as an attribute and newer ones as an input.
  std::optional<Dims> integers(std::string_view name, std::size_t input) const;
  // The same, as distinct axes of a tensor; all of them if absent.
  Dims axes(std::string_view name, std::size_t input, Int rank) const;

  // Whether input 0 and the output have their channels on the last axis, not on the second.
  bool channels_last() const;
  // The spatial axes of a convolution or pooling of input 0.
  std::vector<ConvAxis> windows(const Dims& kernel, bool transposed) const;
};

// From 0 to rank - 1, for an axis that may count from the end.
Int axis_index(Int axis, Int rank);

inline void require(bool holds, std::string_view otherwise) {
  if (!holds) throw InputError("{}", otherwise);
}

// A rule gives the values of a node's outputs, or of the first of them.
using Values = std::vector<Value>;
using Rule = std::function<Values(const Call&)>;
using Rules = std::map<std::string, Rule, std::less<>>;

Rules all_rules();
// With those of convolutions and matrix products, which run as layers even on constants.
Rules all_definitions();

Rules activation_rules();
Rules arithmetic_rules();  // number by number, and reductions
Rules attention_rules();
Rules einsum_rules();
Rules indexing_rules();  // those that select and rearrange numbers
Rules lookup_rules();    // gathers and scatters
Rules normalization_rules();
Rules pooling_rules();
Rules product_rules();
Rules quantization_rules();
Rules recurrent_rules();
Rules resizing_rules();
Rules sizing_rules();                        // those of which we need only the shapes
Rules view_rules();                          // those that do no work
Rules dialect_rules(const Rules& standard);  // the shapes of other tools' that have no splitter

// An output of which only the shape is known. It has the type of input 0.
Values shaped(const Call& call, Dims shape);
inline Values same_shape(const Call& call) { return shaped(call, call.shape(0)); }

// The names in a list that spaces separate.
std::vector<std::string> words(std::string_view list);

// An operator's name in each domain in which QONNX, FINN and Brevitas have written it.
std::vector<std::string> qonnx_names(std::string_view op);

// The same axes, with the channels moved from the last to the second, and back.
Dims to_channels_first(Dims shape);
Dims to_channels_last(Dims shape);

}  // namespace systole::onnx_import
