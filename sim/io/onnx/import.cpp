#include "sim/io/onnx/import.h"

#include "sim/io/input_file.h"
#include "sim/io/onnx/lineage.h"
#include "sim/io/onnx/node_layer.h"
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
    count_readers(graph);
    visit(graph);
    const auto is_open = [&](const Declaration& input) {
      return !graph.initializers.contains(input.name);
    };
    if (!options.inputs.empty() || std::ranges::none_of(graph.inputs, is_open)) {
      workload.output = first_output(graph);
    }
  }

  void finish(const std::string& source) {
    for (auto& [made, node] : layers_) {
      Layer& layer = made.layer;
      const auto operand = [&, &each = *node](const std::optional<Value>& value, const Shape& shape,
                                              std::size_t input) {
        const std::string name = input < each.inputs.size() ? each.inputs[input] : "";
        const bool from_user = !name.empty() && !tensors_.at(name).constant;
        return source_of(value, shape, from_user, fmt::format("{}: tensor '{}'", source, name));
      };
      layer.input = operand(made.input, layer.input_layout.shape, 0);
      layer.weight = operand(made.weight, layer.weight_layout.shape, 1);
      layer.bias = operand(made.bias, {layer.conv.bias_elements()}, 2);
      workload_.layers.push_back(std::move(layer));
    }
    require(!layers_.empty(), "has no Conv, ConvTranspose, Gemm or MatMul node to simulate");
  }

 private:
  struct Entry {
    NodeLayer made;
    const Node* node;
  };

  ModelOutput first_output(const Graph& graph) const {
    if (graph.outputs.empty()) return {"", "the model declares no output"};
    const std::string& name = graph.outputs.front().name;
    try {
      const auto [layer, gap] = lineage_.of(name);
      if (!gap.empty()) return {name, gap};
      require(layer && tensors_.at(name).value, "no layer gives it");
      return {name, "", layers_[*layer].made.layer.name,
              checked_shape(tensors_.at(name).value->shape())};
    } catch (const InputError& error) {
      return {name, error.what()};
    }
  }

  void count_readers(const Graph& graph) {
    for (const Declaration& output : graph.outputs) ++readers_[output.name];
    for (const Node& node : graph.nodes) {
      for (const std::string& name : node.inputs) readers_[name] += node.op == "Shape" ? 0 : 1;
      for (const auto& attribute : node.attributes) {
        if (attribute.second.graph) count_readers(*attribute.second.graph);
      }
    }
  }

  void visit(const Graph& graph) {
    for (const Node& node : graph.nodes) {
      at_place(describe(node), [&] {
        if (makes_layer(node)) return add_layer(node);
        if (node.op == "If" && take_branch(node)) return;
        if (!join_layer(node)) {
          const bool idle = tensors_.is_view(node) || tensors_.is_constant(node);
          if (!idle) workload_.unmodelled.push_back({node.name, node.op});
          lineage_.follow(node);
        }
        tensors_.infer(node);
      });
    }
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
    producers_[node.outputs[0]] = producer->second;
    lineage_.set(node.outputs[0], lineage_.of(node.inputs[0]));
    return true;
  }

  void add_layer(const Node& node) {
    if (const Tensors::Known* input = tensors_.doubtful_input(node)) {
      throw InputError("the shape of its input is unknown, because {}", *input->doubt);
    }
    const Call call = tensors_.call(node);
    const std::size_t weight_at = weight_input(node);
    const bool constant_weight =
        call.has(weight_at) && tensors_.at(node.inputs[weight_at]).constant;
    NodeLayer made = make_layer(names_.claim(node.name), call, constant_weight);

    const bool has_weights = made.weight && made.weight->has_numbers();
    if (made.weight && constant_weight && !has_weights) {
      made.notice = "its weights cannot be read or worked out, so they are generated";
    }
    if (!made.notice.empty()) workload_.notices.push_back(describe(node) + ": " + made.notice);
    if (made.leaves_sum) workload_.unmodelled.push_back({node.name, "Add"});

    connect(made, node);

    const Shape& output = made.layer.output_layout.shape;
    tensors_.set(node.outputs[0], {Value(dims_of(output)), nullptr, false});
    lineage_.set(node.outputs[0], {layers_.size(), made.layer.gap});
    producers_[node.outputs[0]] = layers_.size();
    layers_.push_back({std::move(made), &node});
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
  UniqueNames names_;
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
