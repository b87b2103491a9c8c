#include "sim/io/onnx/lineage.h"

namespace systole::onnx_import {

Lineage::Source Lineage::of(const std::string& tensor) const {
  const Tensors::Known& known = tensors_.at(tensor);
  if (known.value && known.value->has_numbers()) return {};
  if (const auto found = sources_.find(tensor); found != sources_.end()) return found->second;
  if (known.value && known.value->absence() != nullptr) {
    return {std::nullopt, "it needs " + *known.value->absence()};
  }
  return {std::nullopt, known.constant
                            ? fmt::format("the values of tensor '{}' cannot be read", tensor)
                            : fmt::format("the input '{}' was not given", tensor)};
}

std::string Lineage::gap_of(const Node& node, std::string own) const {
  for (const std::string& input : node.inputs) {
    if (input.empty()) continue;
    if (std::string gap = of(input).gap; !gap.empty()) return gap;
  }
  return own;
}

void Lineage::follow(const Node& node) {
  const bool constant = tensors_.is_constant(node);
  const std::string gap =
      gap_of(node, describe(node) + (constant ? " cannot be worked out" : " is not modelled"));
  for (const std::string& output : node.outputs) set(output, {std::nullopt, gap});
  if (!constant && passes_on(node)) set(node.outputs[0], of(node.inputs[0]));
}

// In training, Dropout changes its input. A Reshape to an unknown shape has only an assumed one.
bool Lineage::passes_on(const Node& node) const {
  if (!tensors_.is_view(node) || node.inputs.empty() || node.inputs[0].empty()) return false;
  const std::size_t decisive = node.op == "Dropout" ? 2 : 1;
  if (node.inputs.size() <= decisive || node.inputs[decisive].empty()) return true;
  const std::optional<Value>& value = tensors_.at(node.inputs[decisive]).value;
  return value && value->has_numbers() && (node.op != "Dropout" || value->numbers() == Numbers{0});
}

}  // namespace systole::onnx_import
