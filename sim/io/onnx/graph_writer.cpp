#include "sim/io/onnx/graph_writer.h"

#include <fmt/format.h>

#include "sim/io/input_file.h"
#include "sim/io/onnx/expand/term.h"

namespace systole::onnx_import {
namespace {

using expand::Argument;

// A file's numbers in the input's own type. Floats are rounded, and integers must fit.
NumberSource given_numbers(const Value& input) {
  NumberSource read = expand::source_of(input);
  if (!read || !input.type()) return read;
  return [read, type = *input.type()] {
    const Numbers given = read();
    Numbers fitted = given;
    fit_to(type, fitted);
    const expand::Whole range = expand::range_of(type);
    for (std::size_t i = 0; range && i < given.size(); ++i) {
      if (fitted[i] == given[i] && given[i] >= range->least && given[i] <= range->most) continue;
      throw InputError("element {} is {}, which the input's type cannot hold", i, given[i]);
    }
    return fitted;
  };
}

void name_in_errors(NumberSource& source, const std::string& file, const std::string& tensor) {
  if (!source) return;
  source = [source, place = fmt::format("{}: tensor '{}'", file, tensor)] {
    return at_place(place, source);
  };
}

std::vector<NodeId> nodes_of(const std::vector<std::optional<Argument>>& tensors) {
  std::vector<NodeId> ids;
  for (const auto& each : tensors) {
    if (each && each->node) ids.push_back(*each->node);
  }
  return ids;
}

}  // namespace

bool makes_layer(const Node& node) {
  static const std::vector<std::string> kProducts =
      words("Conv ConvTranspose Gemm MatMul ConvInteger MatMulInteger QLinearConv QLinearMatMul");
  return std::ranges::count(kProducts, node.op) > 0;
}

GraphWriter::GraphWriter(const Graph& model, Tensors& tensors, Workload& workload)
    : tensors_(tensors), workload_(workload) {
  workload.graph.is_model = true;
  for (const Declaration& input : model.inputs) {
    const Tensors::Known& known = tensors.at(input.name);
    if (known.constant || !known.value || arguments_.contains(input.name)) continue;
    add_source(input.name, {.kind = node::Input{input.name, given_numbers(*known.value)}});
    arguments_.at(input.name).value = *known.value;
  }
}

std::optional<Argument> GraphWriter::argument(const std::string& name) {
  if (name.empty()) return std::nullopt;
  const std::optional<Value>& value = tensors_.at(name).value;
  if (!value) return std::nullopt;
  if (const auto found = arguments_.find(name); found != arguments_.end()) return found->second;
  return arguments_.emplace(name, expand::constant_argument(*value, name)).first->second;
}

GraphWriter::Arguments GraphWriter::arguments(const std::vector<std::string>& names) {
  Arguments all;
  for (const std::string& name : names) all.push_back(argument(name));
  return all;
}

std::optional<NodeId> GraphWriter::add_source(const std::string& name, systole::Node source) {
  const Value& value = *tensors_.at(name).value;
  Argument made{Value(value.shape(), value.type())};
  source.size = value.size();
  source.whole = expand::range_of(value.type());
  if (source.size > 0) made.node = workload_.graph.add(std::move(source));
  return arguments_.insert_or_assign(name, made).first->second.node;
}

void GraphWriter::add(const Node& node) {
  const Arguments inputs = arguments(node.inputs);
  if (tensors_.is_constant(node) && !makes_layer(node)) return add_constant(node, inputs);
  if (node.results.empty() && expand::signatures().contains(node.op) &&
      tensors_.doubtful_input(node) == nullptr) {
    try {
      return add_expanded(node, inputs);
    } catch (const expand::Refusal& refusal) {
      note_once(node.op, fmt::format("{} is not modelled: {}", describe(node), refusal.what()));
    }
  }
  add_unknown(node, inputs);
}

void GraphWriter::add_constant(const Node& node, const Arguments& inputs) {
  const bool is_plain = tensors_.doubtful_input(node) != nullptr || !node.results.empty();
  const auto quantized = is_plain ? nullptr : expand::quantized_constant(node, inputs);
  tensors_.infer(node);
  for (const std::string& name : node.outputs) arguments_.erase(name);
  if (quantized && argument(node.outputs[0])) arguments_.at(node.outputs[0]).quantized = quantized;
}

void GraphWriter::add_expanded(const Node& node, const Arguments& inputs) {
  std::vector<Argument> outputs = expand::add_operator(workload_, node, inputs);
  note_operands(node, inputs);
  // The numbers of a given input may decide later shapes, branches and indices.
  const auto is_known = [](const auto& each) { return !each || each->value.has_numbers(); };
  if (rules_.contains(node.op) && !makes_layer(node) && std::ranges::all_of(inputs, is_known)) {
    try {
      for (std::size_t i = 0; const Value& value : rules_.at(node.op)(tensors_.call(node))) {
        if (i < outputs.size() && value.shape() == outputs[i].value.shape())
          outputs[i].value = value;
        ++i;
      }
    } catch (const InputError&) {
      // They stay unknown until the model runs.
    }
  }
  Node sized{node.name, node.op, node.inputs, node.outputs};
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    sized.results.push_back(outputs[i].value);
    arguments_.insert_or_assign(node.outputs[i], outputs[i]);
  }
  makes_layer(node) ? tensors_.set_layer_output(node, sized.results[0]) : tensors_.infer(sized);
}

void GraphWriter::add_unknown(const Node& node, const Arguments& inputs) {
  tensors_.infer(node);
  Operator made{node.name, node.op, nodes_of(inputs)};
  const Int owner = std::ssize(workload_.graph.operators);
  Int elements = 0;
  for (const auto& input : inputs) add_count(elements, input ? input->value.size() : 0);
  for (const std::string& name : node.outputs) {
    arguments_.erase(name);
    if (name.empty() || !tensors_.at(name).value) continue;
    const Value& value = *tensors_.at(name).value;
    add_count(elements, value.size());
    if (const auto id =
            add_source(name, {.kind = node::Unknown{}, .arguments = made.inputs, .owner = owner})) {
      made.outputs.push_back(*id);
      made.output_shapes.push_back(value.shape());
    }
  }
  if (tensors_.is_view(node) && made.outputs.empty()) return;
  workload_.graph.operators.push_back(std::move(made));
  workload_.unmodelled.push_back({node.name, node.op, elements});
}

void GraphWriter::join(const Node& node, std::size_t first) {
  systole::Graph& graph = workload_.graph;
  if (first == graph.operators.size()) return;
  const auto is_part = [&](const systole::Node& each) {
    return each.owner >= static_cast<Int>(first);
  };
  const auto is_earlier = [&](const systole::Node& each) {
    return each.owner >= 0 && !is_part(each);
  };
  for (auto part = graph.nodes.rbegin(); part != graph.nodes.rend() && !is_earlier(*part); ++part) {
    if (is_part(*part)) part->owner = std::ssize(graph.operators);
  }
  for (Operator& part : std::span(graph.operators).subspan(first)) part.name += "/" + part.op;
  Operator whole{node.name, node.op, nodes_of(arguments(node.inputs))};
  for (const auto& each : arguments(node.outputs)) {
    if (!each || !each->node) continue;
    whole.outputs.push_back(*each->node);
    whole.output_shapes.push_back(each->value.shape());
  }
  graph.operators.push_back(std::move(whole));
}

void GraphWriter::enter(const Graph& branch) {
  tensors_.enter(branch);
  for (const auto& initializer : branch.initializers) arguments_.erase(initializer.first);
}

void GraphWriter::pass_on(const std::string& from, const std::string& to) {
  const std::optional<Argument> passed = argument(from);
  tensors_.set(to, tensors_.at(from));
  arguments_.erase(to);
  if (passed) {
    arguments_.emplace(to, *passed);
  } else if (tensors_.at(to).value && !tensors_.at(to).constant) {
    add_source(to, {.kind = node::Unknown{}});
  }
}

void GraphWriter::note_operands(const Node& node, const Arguments& inputs) {
  const auto& roles = expand::signatures().at(node.op).inputs;
  bool unreadable = false;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (!inputs[i] || inputs[i]->value.size() == 0) continue;
    const Value& value = inputs[i]->value;
    if (inputs[i]->node) {
      if (i >= roles.size() || !roles[i].is_parameter) continue;
      note_once("given parameter",
                fmt::format("{}: '{}' decides its addresses, so the program suits only the given "
                            "inputs",
                            describe(node), node.inputs[i]));
    } else if (value.absence() != nullptr) {
      note_once("absent weights",
                "the model comes without some or all of its weights, so they are generated; the "
                "first is " +
                    *value.absence());
    } else if (!value.has_numbers()) {
      unreadable = true;
    }
  }
  if (unreadable) unreadable_.push_back(describe(node));
}

void GraphWriter::note_once(const std::string& topic, const std::string& notice) {
  if (topics_.insert(topic).second) workload_.notices.push_back(notice);
}

GraphOutput GraphWriter::output(const Declaration& declared) {
  GraphOutput made{declared.name, std::nullopt};
  try {
    const std::optional<Argument> tensor = argument(declared.name);
    if (!tensor)
      throw InputError("its shape is unknown, because {}", *tensors_.at(declared.name).doubt);
    made.shape = tensor->value.shape();
    made.type = declared.type.value_or(tensor->value.type().value_or(kFloat));
    require(tensor->value.size() > 0, "it has no elements");
    made.node = expand::plain_node(workload_, *tensor);
  } catch (const InputError& error) {
    made.gap = error.what();
  }
  return made;
}

void GraphWriter::finish(const Graph& model, const std::string& file) {
  systole::Graph& graph = workload_.graph;
  for (const Declaration& declared : model.outputs) graph.outputs.push_back(output(declared));
  for (systole::Node& each : graph.nodes) {
    if (auto* input = std::get_if<node::Input>(&each.kind)) {
      name_in_errors(input->numbers, file, input->name);
    } else if (auto* constant = std::get_if<node::Constant>(&each.kind)) {
      name_in_errors(constant->numbers, file, constant->name);
    }
  }
  UniqueNames layer_names, operator_names;
  for (Layer& layer : workload_.layers) layer.name = layer_names.claim(layer.name);
  for (Operator& each : graph.operators) each.name = operator_names.claim(each.name);
  if (unreadable_.empty()) return;
  const std::size_t more = unreadable_.size() - 1;
  workload_.notices.push_back(
      fmt::format("{}{} weights cannot be read or worked out, so they are generated",
                  unreadable_[0], more == 0 ? ": its" : fmt::format(" and {} more: their", more)));
}

}  // namespace systole::onnx_import
