#include "sim/io/onnx/call.h"
#include "sim/io/workload/operator_call.h"

namespace systole {
namespace {

using onnx_import::kFloat;
using onnx_import::Value;

// The shapes of an operator's learned parameters, which are its operands from the second on.
std::vector<Dims> parameter_shapes(const onnx_import::Call& call) {
  const std::string& op = call.node.op;
  const auto channels = [&] { return Dims{call.shape(0, 2)[1]}; };
  if (op == "BatchNormalization") return {4, channels()};
  if (op == "InstanceNormalization" || op == "GroupNormalization") return {2, channels()};
  if (op == "PRelu") return {call[0].rank() < 2 ? Dims{1} : channels()};
  if (op == "LayerNormalization" || op == "RMSNormalization") {
    const Dims& input = call.shape(0);
    const Int axis = onnx_import::axis_index(call.integer("axis", -1), call[0].rank());
    return {op == "LayerNormalization" ? 2U : 1U, Dims(input.begin() + axis, input.end())};
  }
  const Int gates = op == "LSTM" ? 4 : op == "GRU" ? 3 : op == "RNN" ? 1 : 0;
  if (gates == 0 || (call.has(1) && call.has(2))) return {};
  const Int directions = call.text("direction") == "bidirectional" ? 2 : 1;
  const Int hidden = call.sizes("hidden_size", 1, 1, {})[0];
  return {{directions, gates * hidden, call.shape(0, 3)[2]},
          {directions, gates * hidden, hidden},
          {directions, 2 * gates * hidden}};
}

}  // namespace

void add_defaults(std::string_view op, onnx_import::Node& node,
                  std::vector<std::optional<expand::Argument>>& operands) {
  const auto set_default = [&](std::size_t index, const Value& value) {
    if (!operands[index]) operands[index] = {value};
  };
  if (op == "relu6") {
    set_default(1, Value({}, kFloat, Numbers{0}));
    set_default(2, Value({}, kFloat, Numbers{6}));
  }
  if (node.op == "Concat") node.attributes.emplace("axis", onnx_import::Attribute{.ints = {1}});

  onnx_import::Call call{node, {}};
  for (const auto& each : operands) call.inputs.push_back(each ? &each->value : nullptr);
  const std::vector<Dims> shapes = parameter_shapes(call);
  // A generated variance could be negative.
  if (node.op == "BatchNormalization") {
    set_default(4, Value({}, kFloat, Numbers{1}).expanded(shapes[3]));
  }
  for (std::size_t index = 1; index <= shapes.size(); ++index) {
    set_default(index,
                Value::absent(shapes[index - 1], kFloat, node.name + "." + node.inputs[index]));
  }

  // A list of slopes has one for each channel, as in PyTorch, and not for each column.
  if (node.op == "PRelu" && operands[1]->value.rank() == 1 && call[0].rank() > 2) {
    Dims by_channel(call[0].rank() - 1, 1);
    by_channel[0] = operands[1]->value.size();
    operands[1]->value = operands[1]->value.reshaped(by_channel);
  }
}

}  // namespace systole
