#include "sim/io/onnx/expand/definition.h"

#include "sim/io/input_file.h"
#include "sim/io/onnx/call.h"
#include "sim/io/onnx/expand/term.h"

namespace systole::expand {
namespace {

using onnx_import::kDouble;

// What a definition keeps of a tensor.
struct Slot {
  std::size_t index;  // among the node's inputs or outputs
  Value value;
  bool has_node;
  double zero;
};

// The parts do not round to the model's floating-point types, so neither may the rule.
onnx_import::Type unrounded(onnx_import::Type type) {
  return !type || type->is_floating() ? kDouble : type;
}

struct Definition {
  onnx_import::Node node;
  const onnx_import::Rule& rule;
  std::vector<Slot> inputs{}, outputs{};

  std::vector<Numbers> operator()(std::vector<Numbers> given) const {
    std::vector<std::optional<Value>> values(node.inputs.size());
    onnx_import::Call call{node, std::vector<const Value*>(values.size())};
    for (auto next = given.begin(); const Slot& slot : inputs) {
      Numbers numbers = slot.has_node            ? std::move(*next++)
                        : slot.value.size() == 0 ? Numbers()
                                                 : source_of(slot.value)();
      for (double& number : numbers) number += slot.zero;
      call.inputs[slot.index] = &values[slot.index].emplace(
          slot.value.shape(), unrounded(slot.value.type()), std::move(numbers));
    }
    const onnx_import::Values results = at_place(describe(node), [&] { return rule(call); });
    std::vector<Numbers> defined;
    for (const Slot& slot : outputs) {
      const bool known = slot.index < results.size() && results[slot.index].has_numbers();
      defined.push_back(known ? source_of(results[slot.index])() : Numbers());
      for (double& number : defined.back()) number -= slot.zero;
    }
    return defined;
  }
};

}  // namespace

Operator make_operator(const onnx_import::Node& node,
                       const std::vector<std::optional<Argument>>& inputs,
                       const std::vector<Argument>& outputs, bool defined) {
  static const onnx_import::Rules kRules = onnx_import::all_definitions();
  const auto slot = [](std::size_t index, const Argument& tensor) -> Slot {
    const Value& value = tensor.value;
    return {index, tensor.node ? Value(value.shape(), value.type()) : value,
            tensor.node.has_value(), tensor.zero};
  };
  Operator made{node.name, node.op};
  std::vector<Slot> read, given;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (!inputs[i]) continue;
    const Argument& input = *inputs[i];
    read.push_back(slot(i, input));
    if (input.node) made.inputs.push_back(*input.node);
    defined = defined && (input.node || input.value.has_numbers() || input.value.size() == 0);
  }
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    if (!outputs[i].node) continue;
    given.push_back(slot(i, outputs[i]));
    made.outputs.push_back(*outputs[i].node);
    made.output_shapes.push_back(outputs[i].value.shape());
  }
  if (const auto rule = kRules.find(node.op); defined && rule != kRules.end()) {
    Definition definition{node, rule->second, std::move(read), std::move(given)};
    definition.node.inputs.resize(inputs.size());
    made.definition = std::move(definition);
  }
  return made;
}

}  // namespace systole::expand
