#include "sim/io/onnx/import.h"

#include <fmt/format.h>

#include "sim/io/input_file.h"
#include "sim/io/onnx/lineage.h"
#include "sim/io/onnx/model.h"
#include "sim/io/onnx/node_layer.h"
#include "sim/io/onnx/parts.h"
#include "sim/io/onnx/tensors.h"
#include "sim/io/spelling.h"

namespace systole {
namespace onnx_import {
namespace {

// An array whose format cannot hold a model's constants gets generated numbers instead. Those of a
// file that the user gave are never replaced.
TensorSource source_of(const std::optional<Value>& known, const Shape& shape, bool from_user,
                       const std::string& place) {
  if (!known || !known->has_numbers()) return {};
  return [value = *known, shape, from_user, place](Format format) -> std::optional<Tensor> {
    constexpr Int kChunk = 1 << 14;
    const Value::Reader read = at_place(place, [&] { return value.open(); });
    Tensor tensor(format, shape);
    Numbers chunk;
    for (Int first = 0; first < tensor.size(); first += kChunk) {
      chunk.resize(std::min(kChunk, tensor.size() - first));
      read(first, chunk);
      try {
        at_place(place, [&] { tensor.write(first, chunk); });
      } catch (const InputError&) {
        if (from_user) throw;
        return std::nullopt;
      }
    }
    return tensor;
  };
}

class Importer {
 public:
  Importer(const Graph& graph, const ImportOptions& options, Workload& workload)
      : workload_(workload), tensors_(graph, options, workload.notices) {
    splitters_.merge(attention_splitters());
    for (const std::string& name : tensor_names(graph)) tensor_names_.claim(name);
    for_each_graph(graph, [this](const Graph& each) {
      for (const Declaration& output : each.outputs) ++readers_[output.name];
      count_readers(each.nodes);
    });
    visit(graph);
    const auto is_open = [&](const Declaration& input) {
      return !graph.initializers.contains(input.name);
    };
    if (!options.inputs.empty() || std::ranges::none_of(graph.inputs, is_open)) {
      workload.output = first_output(graph);
    }
  }

  void finish(const std::string& source) {
    for (auto& [made, inputs] : layers_) {
      Layer& layer = made.layer;
      const auto operand = [&, &names = inputs](const std::optional<Value>& value,
                                                const Shape& shape, std::size_t input) {
        const std::string name = input < names.size() ? names[input] : "";
        const bool from_user = !name.empty() && !tensors_.at(name).constant;
        return source_of(value, shape, from_user, fmt::format("{}: tensor '{}'", source, name));
      };
      layer.input = operand(made.input, layer.input_layout.shape, 0);
      layer.weight = operand(made.weight, layer.weight_layout.shape, 1);
      layer.bias = operand(made.bias, {layer.conv.bias_elements()}, 2);
      workload_.layers.push_back(std::move(layer));
    }
    require_layers();
    note_generated_weights();
  }

 private:
  struct Entry {
    NodeLayer made;
    std::vector<std::string> inputs;
  };

  void require_layers() const {
    constexpr std::size_t kShown = 8;
    if (!layers_.empty()) return;
    std::set<std::string> ops;
    for (const Unmodelled& node : workload_.unmodelled) {
      if (ops.size() < kShown) ops.insert(node.op);
    }
    require(!ops.empty(), "has no convolution or matrix product to simulate");
    throw InputError("has no operator that becomes a layer, only such as {}{}",
                     fmt::join(ops, ", "),
                     ops.contains("If") ? fmt::format("; {}", kUndecidedBranch) : "");
  }

  void note_generated_weights() {
    if (!absent_.empty()) {
      workload_.notices.push_back(fmt::format(
          "the model comes without some or all of its weights, so they are generated; the first is "
          "{}",
          absent_));
    }
    if (!unreadable_.empty()) {
      const std::size_t more = unreadable_.size() - 1;
      workload_.notices.push_back(fmt::format(
          "{}{} weights cannot be read or worked out, so they are generated", unreadable_[0],
          more == 0 ? ": its" : fmt::format(" and {} more: their", more)));
    }
  }

  void note_absence(const Call& call) {
    for (const Value* input : call.inputs) {
      if (absent_.empty() && input != nullptr && input->absence()) absent_ = *input->absence();
    }
  }

  ModelOutput first_output(const Graph& graph) const {
    if (graph.outputs.empty()) return {"", "the model declares no output"};
    const std::string& name = graph.outputs.front().name;
    try {
      const auto [layer, gap] = lineage_.of(name);
      if (!gap.empty()) return {name, gap};
      const std::optional<Value>& value = tensors_.at(name).value;
      const Layer* source = layer ? &layers_[*layer].made.layer : nullptr;
      require(source != nullptr && value && value->size() == source->conv.output_elements(),
              "no layer gives it");
      return {name, "", source->name, checked_shape(value->shape())};
    } catch (const InputError& error) {
      return {name, error.what()};
    }
  }

  void count_readers(const std::vector<Node>& nodes) {
    for (const Node& node : nodes) {
      for (const std::string& name : node.inputs) readers_[name] += node.op == "Shape" ? 0 : 1;
    }
  }

  void visit(const Graph& graph) {
    for (const Node& node : graph.nodes) {
      at_place(describe(node), [&] {
        if (!(node.op == "If" && take_branch(node)) && !add_in_parts(node)) add(node);
      });
    }
  }

  void add(const Node& node) {
    if (makes_layer(node)) return add_layer(node);
    if (!join_layer(node)) {
      const bool idle = tensors_.is_view(node) || tensors_.is_constant(node);
      if (!idle) workload_.unmodelled.push_back({node.name, node.op});
      lineage_.follow(node);
      for (const std::string& name : node.outputs) producers_.erase(name);  // if it is reused
    }
    tensors_.infer(node);
  }

  bool add_in_parts(const Node& node) {
    const auto splitter = splitters_.find(node.op);
    if (splitter == splitters_.end()) return false;
    Parts parts(node, tensor_names_);
    splitter->second(layer_call(node), parts);
    const std::vector<Node> nodes = parts.finish();
    if (nodes.empty()) return false;
    if (!parts.notice.empty() && shown_.insert(parts.notice).second) {
      workload_.notices.push_back(parts.notice);
    }
    count_readers(nodes);
    const std::size_t first = layers_.size();
    for (const Node& part : nodes) add(part);
    // These layers bear the node's name, so they are true only if they do all of its work.
    for (Entry& entry : std::span(layers_).subspan(first)) {
      entry.made.layer.gap = lineage_.of(node.outputs[0]).gap;
    }
    return true;
  }

  Call layer_call(const Node& node) const {
    if (const Tensors::Known* input = tensors_.doubtful_input(node)) {
      throw InputError("the shape of its input is unknown, because {}", *input->doubt);
    }
    return tensors_.call(node);
  }

  // Exporters write an If for a choice that shapes decide.
  bool take_branch(const Node& node) {
    const Call call = tensors_.call(node);
    if (!call.has(0) || !call[0].has_numbers() || call[0].size() != 1) return false;
    const Attribute* branch = call.find(call[0].numbers()[0] != 0 ? "then_branch" : "else_branch");
    if (branch == nullptr || !branch->graph ||
        branch->graph->outputs.size() != node.outputs.size()) {
      throw InputError("a branch is missing, or has the wrong number of outputs");
    }
    tensors_.enter(*branch->graph);
    visit(*branch->graph);
    for (std::size_t i = 0; i < node.outputs.size(); ++i) {
      const std::string& inner = branch->graph->outputs[i].name;
      tensors_.set(node.outputs[i], tensors_.at(inner));
      lineage_.set(node.outputs[i], lineage_.of(inner));
    }
    return true;
  }

  bool join_layer(const Node& node) {
    if (node.inputs.empty() || readers_[node.inputs[0]] != 1) return false;
    const auto producer = producers_.find(node.inputs[0]);
    const auto is_fixed = [this](const std::string& name) {
      return name.empty() || (tensors_.at(name).constant && tensors_.at(name).value);
    };
    if (producer == producers_.end() ||
        !std::all_of(node.inputs.begin() + 1, node.inputs.end(), is_fixed) ||
        !layers_[producer->second].made.absorb(tensors_.call(node))) {
      return false;
    }
    note_absence(tensors_.call(node));
    producers_[node.outputs[0]] = producer->second;
    // A normalisation without numbers takes those of the weights with it.
    std::string& gap = layers_[producer->second].made.layer.gap;
    gap = lineage_.gap_of(node, "");
    lineage_.set(node.outputs[0], {producer->second, gap});
    return true;
  }

  void add_layer(const Node& node) {
    const Call call = layer_call(node);
    const std::size_t weight_at = weight_input(node);
    const bool constant_weight =
        call.has(weight_at) && tensors_.at(node.inputs[weight_at]).constant;
    NodeLayer made = make_layer(names_.claim(node.name), call, constant_weight);

    note_absence(call);
    if (made.weight && constant_weight && !made.weight->has_numbers() && !made.weight->absence()) {
      unreadable_.push_back(describe(node));
    }
    if (!made.notice.empty()) workload_.notices.push_back(describe(node) + ": " + made.notice);
    if (made.leaves_sum) workload_.unmodelled.push_back({node.name, "Add"});

    connect(made, node);

    const Shape& output = made.layer.output_layout.shape;
    tensors_.set_layer_output(node, Value(dims_of(output), made.input ? call[0].type() : Type()));
    lineage_.set(node.outputs[0], {layers_.size(), made.layer.gap});
    producers_[node.outputs[0]] = layers_.size();
    layers_.push_back({std::move(made), node.inputs});
  }

  // Sets the layer's `from`, and its `gap` unless it has the model's own values for every operand.
  void connect(NodeLayer& made, const Node& node) const {
    Layer& layer = made.layer;
    if (const auto [earlier, gap] = lineage_.of(node.inputs[0]); earlier && gap.empty()) {
      const Layer& from = layers_[*earlier].made.layer;
      if (made.input && element_count(from.output_layout.shape) == made.input->size()) {
        layer.from = from.name;
      }
    }
    const auto known = [](const std::optional<Value>& value) {
      return value && value->has_numbers();
    };
    if ((!layer.from.empty() || known(made.input)) && known(made.weight) &&
        (made.bias ? known(made.bias) : !made.leaves_sum)) {
      return;
    }
    layer.gap = lineage_.gap_of(
        node, describe(node) + (made.input ? " takes a layer's output as its second or third "
                                             "operand, or broadcasts it, which is not modelled"
                                           : " is modelled for its shapes only"));
  }

  Workload& workload_;
  Tensors tensors_;
  Lineage lineage_{tensors_};
  Splitters splitters_ = product_splitters();
  UniqueNames names_, tensor_names_;
  std::string absent_;  // the first constant that a layer needs and the model lacks
  std::vector<std::string> unreadable_;  // the nodes whose weights are there, but not known to us
  std::set<std::string> shown_;          // the notices of fused nodes
  std::vector<Entry> layers_;
  std::map<std::string, Int> readers_;
  std::map<std::string, std::size_t> producers_;  // the layer whose output a tensor is
};

}  // namespace
}  // namespace onnx_import

Workload import_onnx(const std::filesystem::path& path, const ImportOptions& options) {
  const onnx_import::Graph graph = onnx_import::read_model(path);
  Workload workload;
  workload.name = path.stem();
  at_place(path.string(), [&] { onnx_import::Importer(graph, options, workload).finish(path); });
  return workload;
}

}  // namespace systole
