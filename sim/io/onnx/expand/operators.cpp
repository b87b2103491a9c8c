#include "sim/io/onnx/expand/operators.h"

#include "sim/io/onnx/expand/definition.h"
#include "sim/io/onnx/expand/expansion.h"
#include "sim/io/onnx/expand/formulas.h"

namespace systole::expand {
namespace {

const Expansions& expansions() {
  static const Expansions kAll = [] {
    Expansions all;
    for (const auto family :
         {activation_expansions, attention_expansions, einsum_expansions, elementwise_expansions,
          indexing_expansions, movement_expansions, norm_expansions, pool_expansions,
          product_expansions, quantization_expansions, recurrent_expansions, reduction_expansions,
          resize_expansions}) {
      all.merge(family());
    }
    return all;
  }();
  return kAll;
}

Signature signature_of(const Expansion& expansion) {
  using enum AttributeKind;
  static const std::map<std::string, AttributeKind> kKinds{
      {"i", integer}, {"is", integers}, {"f", number}, {"fs", numbers}, {"s", text}, {"ss", texts}};
  Signature signature;
  for (const std::string& word : onnx_import::words(expansion.inputs)) {
    const bool is_parameter = word.starts_with('#');
    signature.inputs.push_back({word.substr(is_parameter ? 1 : 0), is_parameter});
  }
  for (const std::string& word : onnx_import::words(expansion.attributes)) {
    const std::size_t colon = word.find(':');
    signature.attributes[word.substr(0, colon)] = kKinds.at(word.substr(colon + 1));
  }
  return signature;
}

// Selects from what the first input is made of: its centred numbers, or the integers that it is
// dequantised from. A scale for each channel survives only a new order of the axes.
Results selected(const Expansion& expansion, Use& use, bool folds) {
  const auto from = [&](const Term& source) {
    use.stand_in = folds || source.size() == 0 ? source : source.placed_in(use.workload);
    return expansion.expand(use);
  };
  const Argument& first = use.argument(0);
  const Quantized* source = first.quantized.get();
  const bool keeps_axes = use.node.op == "Transpose" || use.node.op == "Identity";
  const bool stays = source != nullptr && !source->zero && source->scale.is_constant() &&
                     (keeps_axes || source->scale.only() > 0);
  Results results = from(stays ? source->integers : use.stored(0));
  for (Result& result : results) {
    if (result.type) continue;
    result.zero = first.zero;
    if (!stays) continue;
    Quantized moved{result.term, std::nullopt, source->scale};
    use.stand_in = source->scale;
    moved.scale = moved.scale.size() > 1 ? expansion.expand(use)[0].term : moved.scale.reshaped({});
    const bool unmoved =
        !folds && moved.integers.size() > 0 &&
        moved.integers.node_in(use.workload) == source->integers.node_in(use.workload);
    result.term = unmoved ? use.stored(0).reshaped(moved.integers.shape()) : moved.real();
    result.quantized = std::make_shared<Quantized>(moved);
  }
  return results;
}

Results results_of(Use& use, bool folds) {
  const auto found = expansions().find(use.node.op);
  if (found == expansions().end()) throw Refusal("the machine has no such operator");
  for (std::size_t i = 0; const auto& input : signatures().at(use.node.op).inputs) {
    if (input.is_parameter && use.has(i)) use.parameter(i);
    ++i;
  }
  const Expansion& expansion = found->second;
  const bool selects = expansion.selects && expansion.selects(use);
  return selects ? selected(expansion, use, folds) : expansion.expand(use);
}

// Whether the parts do more than a lone Product, or than nothing.
bool needs_checking(const Graph& graph, NodeId first_part) {
  const auto parts = std::span(graph.nodes).subspan(first_part);
  const auto works = [](const Node& part) { return part.as<node::Constant>() == nullptr; };
  const Int count = std::ranges::count_if(parts, works);
  return count > 1 || (count == 1 && !std::ranges::find_if(parts, works)->as<node::Product>());
}

}  // namespace

const std::map<std::string, Signature, std::less<>>& signatures() {
  static const auto kAll = [] {
    std::map<std::string, Signature, std::less<>> all;
    for (const auto& [op, expansion] : expansions()) all[op] = signature_of(expansion);
    return all;
  }();
  return kAll;
}

Argument constant_argument(const Value& value, std::string name) {
  return {.value = value, .constant = std::make_shared<Term>(value, std::move(name))};
}

NodeId plain_node(Workload& workload, const Argument& tensor) {
  if (!tensor.node)
    return (tensor.constant ? *tensor.constant : Term(tensor.value)).node_in(workload);
  const NodeId plain =
      (Term(workload, *tensor.node, tensor.value.shape()) + tensor.zero).node_in(workload);
  workload.graph.nodes[plain].owner = workload.graph[*tensor.node].owner;
  return plain;
}

std::vector<Argument> add_operator(Workload& workload, const onnx_import::Node& node,
                                   const std::vector<std::optional<Argument>>& inputs) {
  const NodeId first_part = std::ssize(workload.graph.nodes);
  Use use(workload, node, inputs);
  const Results results = results_of(use, false);
  std::vector<Argument> outputs;
  for (std::size_t i = 0; i < node.outputs.size(); ++i) {
    if (!use.wants(i)) {
      outputs.push_back({Value({0}, std::nullopt)});
      continue;
    }
    if (i >= results.size()) throw InputError("it has no output number {}", i + 1);
    const Result& result = results[i];
    const Type type = result.type ? result.type : use[0].type();
    const Term term = result.zero == 0 ? fitted(result.term, type) : result.term;
    outputs.push_back({Value(term.shape(), type), std::nullopt, result.zero, result.quantized});
    if (term.size() > 0) outputs.back().node = term.node_in(workload);
  }
  workload.graph.operators.push_back(
      make_operator(node, inputs, outputs, needs_checking(workload.graph, first_part)));
  return outputs;
}

std::shared_ptr<const Quantized> quantized_constant(
    const onnx_import::Node& node, const std::vector<std::optional<Argument>>& inputs) {
  Workload unused;
  Use use(unused, node, inputs);
  const auto found = expansions().find(node.op);
  const bool passes_on =
      found != expansions().end() && found->second.selects && use.has(0) && inputs[0]->quantized;
  try {
    if (passes_on || node.op == "DequantizeLinear") return results_of(use, true).at(0).quantized;
  } catch (const InputError&) {
    // The node's rule has the say on constants.
  }
  return nullptr;
}

}  // namespace systole::expand
