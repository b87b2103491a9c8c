#pragma once

#include "sim/io/onnx/graph.h"

namespace systole::onnx_import {

std::string axes_text(const Declaration& declared);  // [N, 3, ?, ?]
bool agrees(const Declaration& declared, const Dims& shape);

// The shapes that a model declares, and the sizes that their symbols have turned out to have.
class StoredShapes {
 public:
  void enter(const Graph& graph);  // but for its inputs
  const Declaration* find(const std::string& tensor) const;

  // Learns the symbols of a declaration that agrees with `shape`.
  void bind(const Declaration& declared, const Dims& shape);
  // Nothing unless every axis is known.
  std::optional<Value> value(const Declaration& declared) const;
  // An option that would give the tensor a shape: what is declared, or else `guess`.
  std::string option_for(const Declaration& declared, Dims guess = {}) const;

 private:
  std::optional<Int> size(const Declaration::Axis& axis) const;

  std::map<std::string, const Declaration*> declarations_;
  std::map<std::string, std::optional<Int>> symbols_;  // nothing for one with several sizes
};

}  // namespace systole::onnx_import
