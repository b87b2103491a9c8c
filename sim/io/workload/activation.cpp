#include "sim/io/workload/activation.h"

#include "sim/io/workload/op_table.h"
#include "sim/io/workload/operator_call.h"

namespace systole {
namespace {

constexpr auto kActivations = name_list("none", "relu", "relu6", "leaky_relu", "elu", "selu",
                                        "celu", "sigmoid", "tanh", "hard_sigmoid", "hard_swish",
                                        "gelu", "silu", "swish", "softplus", "softsign", "mish");

// `next` reads only the first output of `first`.
void extend(Operator& first, const Operator& next) {
  first.outputs[0] = next.outputs[0];
  if (!first.definition || !next.definition) {
    first.definition = nullptr;
    return;
  }
  first.definition = [before = first.definition,
                      after = next.definition](std::vector<Numbers> inputs) {
    std::vector<Numbers> outputs = before(std::move(inputs));
    if (!outputs[0].empty()) outputs[0] = std::move(after({std::move(outputs[0])})[0]);
    return outputs;
  };
}

}  // namespace

Activation::Activation(const Entry& entry) : call_{entry.keys, entry.name} {
  const Yaml* given = entry.keys.find("activation");
  if (given == nullptr || given->is("none")) return;
  const Op* op = find_op(given->text());
  if (op == nullptr || !find_word(op->name, kActivations)) {
    given->fail("unknown value '{}'; {}", given->text(), suggestion(given->text(), kActivations));
  }
  call_.op = op->name;
  keys_ = OperatorCall(call_).attribute_keys();
}

void Activation::apply(Workload& workload, expand::Argument& output) {
  if (call_.op.empty()) return;
  Graph& graph = workload.graph;
  const auto* product = graph[*output.node].as<node::Product>();
  const bool is_in_layer = product != nullptr &&
                           workload.layers[product->layer].name == call_.name &&
                           workload.layers[product->layer].relu;
  if (is_in_layer) return;

  const auto first_part = std::ssize(graph.nodes);
  call_.from = {NamedTensor{call_.name, {}, output}};
  OperatorCall call(call_);
  call.read_attributes();
  output = call.add_to(workload)[0];
  const Int owner = std::ssize(graph.operators) - 2;
  extend(graph.operators[owner], graph.operators.back());
  graph.operators.pop_back();
  for (Node& part : std::span(graph.nodes).subspan(first_part)) {
    part.owner = std::min(part.owner, owner);
  }
}

}  // namespace systole
