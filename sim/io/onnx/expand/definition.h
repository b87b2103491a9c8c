#pragma once

#include "sim/io/onnx/expand/operators.h"

namespace systole::expand {

// An Operator that reads and gives these tensors. With `defined`, it has the definition that the
// importer's rule gives, unless there is none or a constant lacks its numbers.
Operator make_operator(const onnx_import::Node& node,
                       const std::vector<std::optional<Argument>>& inputs,
                       const std::vector<Argument>& outputs, bool defined);

}  // namespace systole::expand
