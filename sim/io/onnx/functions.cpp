#include "sim/io/onnx/functions.h"

#include <utility>

#include "sim/io/spelling.h"

namespace systole::onnx_import {
namespace {

constexpr Int kMaxDepth = 64;  // of calls and subgraphs together
constexpr Int kMaxNodes = Int{1} << 18;
constexpr Int kMaxBytes = Int{256} << 20;  // of names and attributes

// Functions that call each other twice grow exponentially, so all that is copied is counted.
class Budget {
 public:
  void spend(Int nodes, std::size_t bytes) {
    nodes_ += nodes;
    bytes_ += static_cast<Int>(bytes);
    if (nodes_ > kMaxNodes || bytes_ > kMaxBytes) {
      throw InputError("its functions expand past the limit of {} nodes or {} MiB", kMaxNodes,
                       kMaxBytes >> 20);
    }
  }

 private:
  Int nodes_ = 0, bytes_ = 0;
};

// A copy of a function's body with the tensors and attributes of one call.
class Instance {
 public:
  Instance(const Node& call, const Definition& definition, UniqueNames& names, Budget& budget)
      : call_(call), definition_(definition), names_(names), budget_(budget) {}

  Graph body() {
    const Graph& formal = definition_.body;
    if (call_.inputs.size() > formal.inputs.size() ||
        call_.outputs.size() > formal.outputs.size()) {
      throw InputError("{}: it has more inputs or outputs than its function", describe(call_));
    }
    for (std::size_t i = 0; i < formal.inputs.size(); ++i) {
      renamed_[formal.inputs[i].name] = i < call_.inputs.size() ? call_.inputs[i] : "";
    }
    std::vector<Node> aliases;  // for an output that is also an input, or another output
    for (std::size_t i = 0; i < call_.outputs.size(); ++i) {
      const std::string& output = call_.outputs[i];
      if (output.empty()) continue;
      const auto [entry, is_new] = renamed_.emplace(formal.outputs[i].name, output);
      if (!is_new) aliases.push_back({call_.name, "Identity", {entry->second}, {output}});
    }
    Graph made = copy(formal);
    made.nodes.insert(made.nodes.end(), aliases.begin(), aliases.end());
    return made;
  }

 private:
  void rename(std::string& tensor) {
    const auto [entry, is_new] = renamed_.try_emplace(tensor);
    if (is_new) entry->second = names_.claim(call_.name + "/" + tensor);
    budget_.spend(0, sizeof(std::string) + tensor.size() + entry->second.size());
    tensor = entry->second;
  }

  const Attribute* argument(const std::string& name) const {
    for (const Attributes* each : {&call_.attributes, &definition_.defaults}) {
      if (each->contains(name)) return &each->at(name);
    }
    return nullptr;
  }

  void bind(Node& node) {
    node.name = call_.name + "/" + node.name;
    budget_.spend(1, node.name.size() + node.op.size() + node.overload.size());
    for (std::string& tensor : node.inputs) rename(tensor);
    for (std::string& tensor : node.outputs) rename(tensor);
    for (auto& [name, attribute] : std::exchange(node.attributes, {})) {
      const Attribute* given =
          attribute.reference.empty() ? &attribute : argument(attribute.reference);
      budget_.spend(0, sizeof attribute + name.size() + attribute.reference.size());
      if (given == nullptr) continue;
      if (attribute.graph) attribute.graph = std::make_shared<Graph>(copy(*attribute.graph));
      // A graph that the caller gives has the caller's names already.
      if (given != &attribute && given->graph) spend_on(*given->graph);
      budget_.spend(0, given->text.size() + 8 * (given->ints.size() + given->floats.size()));
      node.attributes[name] = *given;
    }
  }

  void spend_on(const Graph& graph) {
    for_each_graph(graph, [this](const Graph& each) { budget_.spend(std::ssize(each.nodes), 0); });
  }

  Graph copy(Graph graph) {
    for (Node& node : graph.nodes) bind(node);
    for (const auto& initializer : std::exchange(graph.initializers, {})) {
      std::string name = initializer.first;
      rename(name);
      graph.initializers.emplace(name, initializer.second);
    }
    for (auto* list : {&graph.inputs, &graph.outputs, &graph.intermediates}) {
      for (Declaration& declared : *list) {
        rename(declared.name);
        if (declared.axes) budget_.spend(0, declared.axes->size() * sizeof(Declaration::Axis));
      }
    }
    return graph;
  }

  const Node& call_;
  const Definition& definition_;
  UniqueNames& names_;
  Budget& budget_;
  std::map<std::string, std::string> renamed_{{"", ""}};
};

class Inliner {
 public:
  Inliner(const Graph& graph, const Definitions& definitions) : definitions_(definitions) {
    for (const std::string& name : tensor_names(graph)) names_.claim(name);
  }

  Graph inlined(Graph graph, Int depth) {
    append(std::exchange(graph.nodes, {}), graph, depth);
    return graph;
  }

 private:
  void append(std::vector<Node> nodes, Graph& graph, Int depth) {
    if (depth > kMaxDepth) throw InputError("nests functions past {} levels", kMaxDepth);
    for (Node& node : nodes) {
      for (auto& attribute : node.attributes) {
        std::shared_ptr<const Graph>& inner = attribute.second.graph;
        if (inner) inner = std::make_shared<Graph>(inlined(*inner, depth + 1));
      }
      const auto found = definitions_.find({node.op, node.overload});
      if (found == definitions_.end()) {
        graph.nodes.push_back(std::move(node));
        continue;
      }
      if (!active_.insert(&found->second).second) {
        throw InputError("{}: its function calls itself", describe(node));
      }
      Graph body = Instance(node, found->second, names_, budget_).body();
      std::ranges::move(body.intermediates, std::back_inserter(graph.intermediates));
      append(std::move(body.nodes), graph, depth + 1);
      active_.erase(&found->second);
    }
  }

  const Definitions& definitions_;
  UniqueNames names_;
  Budget budget_;
  std::set<const Definition*> active_;
};

}  // namespace

void inline_functions(Graph& graph, const Definitions& definitions) {
  if (definitions.empty()) return;
  Inliner inliner(graph, definitions);
  graph = inliner.inlined(std::move(graph), 0);
}

}  // namespace systole::onnx_import
