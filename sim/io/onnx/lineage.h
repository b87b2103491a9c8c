#pragma once

#include "sim/io/onnx/tensors.h"

namespace systole::onnx_import {

// Whether a run has the model's own values for each tensor, and from which layer.
class Lineage {
 public:
  // With neither field, the numbers are known without running anything.
  struct Source {
    std::optional<std::size_t> layer;  // whose output has these elements, in this order
    std::string gap;                   // why no run has them: the earliest cause
  };

  explicit Lineage(const Tensors& tensors) : tensors_(tensors) {}

  Source of(const std::string& tensor) const;
  void set(const std::string& tensor, Source source) { sources_[tensor] = std::move(source); }

  // The gap of the first input that has one, or else `own`.
  std::string gap_of(const Node& node, std::string own) const;
  // Sets the outputs of a node that is no layer's. A view passes its input's source on.
  void follow(const Node& node);

 private:
  bool passes_on(const Node& node) const;

  const Tensors& tensors_;
  std::map<std::string, Source> sources_;
};

}  // namespace systole::onnx_import
