#include "sim/io/onnx/tensors.h"

#include <fmt/format.h>

#include <utility>

#include "sim/io/input_file.h"
#include "sim/io/onnx/model.h"
#include "sim/io/spelling.h"
#include "sim/io/tensor/npy.h"
#include "sim/io/tensor/npz.h"

namespace systole::onnx_import {
namespace {

Value read_input(const std::string& name, const std::filesystem::path& path, Type type) {
  if (has_extension(path, ".pb")) return read_tensor_proto(path);
  const StoredTensor stored =
      has_extension(path, ".npz") ? open_member(path, name) : open_npy(path);
  return {dims_of(stored.shape), type, [stored, type]() -> Value::Reader {
            if (!stored.type.format() && type != kFloat) {
              return Value(dims_of(stored.shape), type, stored.numbers()).open();
            }
            const Format format = stored.type.format().value_or(Format::fp32);
            return [tensor = std::make_shared<Tensor>(stored.read(format))](
                       Int first, std::span<double> numbers) { tensor->read(first, numbers); };
          }};
}

bool has_subgraph(const Node& node) {
  return std::ranges::any_of(node.attributes,
                             [](const auto& each) { return each.second.graph != nullptr; });
}

Tensors::Reason shared(std::string text) { return std::make_shared<std::string>(std::move(text)); }

}  // namespace

Tensors::Tensors(const Graph& graph, const ImportOptions& options,
                 std::vector<std::string>& notices)
    : options_(options), notices_(notices), rules_(all_rules()) {
  rules_["If"] = [](const Call&) -> Values { throw InputError("{}", kUndecidedBranch); };
  enter(graph);
  add_given_inputs(graph);
  add_other_inputs(graph);
}

void Tensors::enter(const Graph& graph) {
  for (const auto& [name, value] : graph.initializers) known_[name] = {value, nullptr, true};
  stored_.enter(graph);
}

void Tensors::add_given_inputs(const Graph& graph) {
  const auto input_named = [&](const std::string& name) -> const Declaration& {
    const auto found = std::ranges::find(graph.inputs, name, &Declaration::name);
    if (found != graph.inputs.end()) return *found;
    std::vector<std::string_view> names;
    for (const Declaration& input : graph.inputs) {
      if (!graph.initializers.contains(input.name)) names.push_back(input.name);
    }
    throw InputError("has no input named '{}'; {}", name, suggestion(name, names));
  };
  std::set<std::string> outputs;  // these get their shapes as they are set
  for_each_graph(graph, [&](const Graph& each) {
    for (const Node& node : each.nodes) outputs.insert(node.outputs.begin(), node.outputs.end());
  });
  for (const auto& [name, shape] : options_.input_shapes) {
    if (outputs.contains(name)) continue;
    const Declaration& input = input_named(name);
    give(input, Value(dims_of(shape), input.type));
  }
  for (const auto& [name, path] : options_.inputs) {
    const Declaration& input = input_named(name);
    const Value value = read_input(name, path, input.type);
    const auto shape = options_.input_shapes.find(name);
    if (shape != options_.input_shapes.end() && !std::ranges::equal(shape->second, value.shape())) {
      throw InputError("{} does not have the shape that --input-shape gives '{}'", path.string(),
                       name);
    }
    give(input, value);
  }
}

// A vector's one axis may be no batch, so it is known only through another input's symbol.
void Tensors::add_other_inputs(const Graph& graph) {
  for (const Declaration& input : graph.inputs) {
    if (known_.contains(input.name) || stored_.value(input)) continue;
    Declaration single = input;
    if (!single.axes || single.axes->size() < 2 || single.axes->front().size) continue;
    single.axes->front().size = 1;
    if (const std::optional<Value> value = stored_.value(single)) {
      give(input, *value);
      notices_.push_back(
          fmt::format("the input '{}' is {}; its batch is taken as 1, which "
                      "--input-shape changes",
                      input.name, axes_text(input)));
    }
  }
  for (const Declaration& input : graph.inputs) {
    if (known_.contains(input.name)) continue;
    known_[input.name] = {
        stored_.value(input),
        shared(fmt::format("the shape of the input '{}' is {}; give its sizes, as in {}",
                           input.name, axes_text(input), stored_.option_for(input)))};
  }
}

void Tensors::give(const Declaration& input, const Value& value) {
  if (!agrees(input, value.shape())) {
    throw InputError("the input '{}' is {}, and cannot be [{}]", input.name, axes_text(input),
                     fmt::join(value.shape(), ", "));
  }
  known_[input.name] = {value};
  stored_.bind(input, value.shape());
}

const Tensors::Known& Tensors::at(const std::string& name) const {
  const auto found = known_.find(name);
  if (found == known_.end()) throw InputError("nothing gives the tensor '{}'", name);
  return found->second;
}

void Tensors::set(const std::string& name, Known known) {
  const Declaration* declared = stored_.find(name);
  if (const auto given = options_.input_shapes.find(name); given != options_.input_shapes.end()) {
    const Dims shape = dims_of(given->second);
    if (!known.value) known.value = Value(shape, declared != nullptr ? declared->type : Type());
    if (known.value->shape() != shape) {
      throw InputError("its output '{}' is [{}], and --input-shape cannot make it [{}]", name,
                       fmt::join(known.value->shape(), ", "), fmt::join(shape, ", "));
    }
  }
  if (declared != nullptr) consult_stored_shape(*declared, known);
  known_[name] = std::move(known);
}

void Tensors::consult_stored_shape(const Declaration& declared, Known& known) {
  if (!known.value) {
    if (!known.stale) known.value = stored_.value(declared);
    if (known.value && any_stale_ && !std::exchange(warned_of_stale_, true)) {
      notices_.push_back(fmt::format("{}; that of '{}', which does not follow from it, is used",
                                     *any_stale_, declared.name));
    }
  } else if (agrees(declared, known.value->shape())) {
    // A constant may hold a shape, which its own shape does not vouch for.
    const bool whole = declared.axes && std::ranges::all_of(*declared.axes, [](const auto& axis) {
                         return axis.size.has_value();
                       });
    if (whole && !known.constant) known.stale = nullptr;
    stored_.bind(declared, known.value->shape());
  } else if (!known.stale) {
    any_stale_ = known.stale = shared(
        fmt::format("the model stores the shape {} for '{}', which is really [{}]",
                    axes_text(declared), declared.name, fmt::join(known.value->shape(), ", ")));
  }
}

Tensors::Reason Tensors::stale_input(const Node& node) const {
  for (const std::string& name : node.inputs) {
    if (!name.empty() && at(name).stale) return at(name).stale;
  }
  return has_subgraph(node) ? any_stale_ : nullptr;  // which may read any tensor
}

const Tensors::Known* Tensors::doubtful_input(const Node& node) const {
  for (const std::string& name : node.inputs) {
    if (!name.empty() && !at(name).value) return &at(name);
  }
  return nullptr;
}

Call Tensors::call(const Node& node) const {
  Call made{node, {}};
  for (const std::string& name : node.inputs) {
    const auto* value = name.empty() ? nullptr : &at(name).value;
    made.inputs.push_back(value != nullptr && *value ? &**value : nullptr);
  }
  return made;
}

bool Tensors::is_constant(const Node& node) const {
  if (node.op == "Shape" || node.op == "Size") return true;
  const auto varies = [this](const std::string& name) {
    return !name.empty() && !at(name).constant;
  };
  if (node.op == "CastLike" && !node.inputs.empty()) return !varies(node.inputs[0]);
  return !node.op.starts_with("Random") && !has_subgraph(node) &&
         std::ranges::none_of(node.inputs, varies);
}

Tensors::Reason Tensors::doubt_about(const std::string& output, const Node& node,
                                     std::string cause) const {
  const Declaration* declared = stored_.find(output);
  const Reason& stale = at(output).stale;
  if (stale && declared != nullptr && declared->axes) {
    cause += fmt::format(", and the stored one is not trusted, since {}", *stale);
  }
  const Call operands = call(node);
  const std::string option =
      stored_.option_for(declared != nullptr && !stale ? *declared : Declaration{output, {}, {}},
                         operands.has(0) ? operands.shape(0) : Dims());
  return shared(fmt::format("of {}: {}; give the shape of '{}', as in {} but with its true sizes",
                            describe(node), cause, output, option));
}

// A view keeps the number of elements, and a Resize the batch, which settles one open axis.
std::optional<Value> Tensors::completed_stored_value(const Node& node) const {
  const Declaration* declared = stored_.find(node.outputs[0]);
  const Call operands = call(node);
  if (declared == nullptr || !declared->axes || !operands.has(0) || stored_.value(*declared)) {
    return std::nullopt;
  }
  const bool resizes = (node.op == "Resize" || node.op == "Upsample") && operands[0].rank() > 2;
  for (std::size_t axis = 0; axis < (is_view(node) ? declared->axes->size() : resizes); ++axis) {
    Declaration trial = *declared;
    if (axis >= trial.axes->size() || (*trial.axes)[axis].size) continue;
    std::optional<Int>& open = (*trial.axes)[axis].size = 1;
    const std::optional<Value> rest = stored_.value(trial);
    if (!rest || rest->size() == 0) continue;
    if (!resizes && operands[0].size() % rest->size() != 0) continue;
    open = resizes ? operands.shape(0)[0] : operands[0].size() / rest->size();
    return stored_.value(trial);
  }
  return std::nullopt;
}

void Tensors::infer(const Node& node) {
  Values values = node.results;
  std::string cause = "there is no rule for its shape";
  Reason inherited;
  const Known* doubtful = doubtful_input(node);
  const auto rule = rules_.find(node.op);
  if (doubtful != nullptr) {
    // Without a rule or a stored shape, knowing the input would not help.
    if (rule != rules_.end() || stored_.find(node.outputs[0]) != nullptr)
      inherited = doubtful->doubt;
  } else if (rule != rules_.end() && values.empty()) {
    try {
      values = rule->second(call(node));
    } catch (const InputError& error) {
      cause = error.what();
    }
  }
  const Known common{std::nullopt, inherited, is_constant(node), stale_input(node)};
  for (std::size_t i = 0; i < node.outputs.size(); ++i) {
    const std::string& name = node.outputs[i];
    Known known = common;
    if (i < values.size()) known.value = values[i];
    if (i == 0 && !known.value && !known.stale && !options_.input_shapes.contains(name)) {
      known.value = completed_stored_value(node);
    }
    set(name, std::move(known));
    if (!at(name).value && !inherited) known_[name].doubt = doubt_about(name, node, cause);
  }
}

void Tensors::set_layer_output(const Node& node, Value value) {
  set(node.outputs[0], {std::move(value), nullptr, false, stale_input(node)});
}

}  // namespace systole::onnx_import
