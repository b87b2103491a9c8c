#include "sim/io/onnx/import.h"

#include <fmt/format.h>

#include "sim/io/input_file.h"
#include "sim/io/onnx/graph_writer.h"
#include "sim/io/onnx/model.h"
#include "sim/io/onnx/parts.h"

namespace systole {
namespace onnx_import {
namespace {

// Goes through a model's nodes, into the branches that are taken and the parts of fused nodes.
class Importer {
 public:
  Importer(const Graph& model, const ImportOptions& options, Workload& workload)
      : workload_(workload),
        tensors_(model, options, workload.notices),
        writer_(model, tensors_, workload) {
    for (const std::string& name : tensor_names(model)) tensor_names_.claim(name);
    const auto is_open = [&](const Declaration& input) {
      return !model.initializers.contains(input.name);
    };
    workload.has_given_inputs =
        !options.inputs.empty() || std::ranges::none_of(model.inputs, is_open);
  }

  void read(const Graph& model, const std::string& file) {
    visit(model);
    writer_.finish(model, file);
    require_work();
  }

 private:
  void visit(const Graph& graph) {
    for (const Node& node : graph.nodes) {
      at_place(describe(node), [&] {
        if (node.op == "If" && take_branch(node)) return;
        const std::size_t first = workload_.graph.operators.size();
        if (add(node)) writer_.join(node, first);
      });
    }
  }

  // Returns whether it was added in parts.
  bool add(const Node& node) {
    const auto splitter = splitters_.find(node.op);
    const bool splits = splitter != splitters_.end();
    const Tensors::Known* doubtful = tensors_.doubtful_input(node);
    if (doubtful != nullptr && (makes_layer(node) || (splits && holds_product(node)))) {
      throw InputError("the shape of its input is unknown, because {}", *doubtful->doubt);
    }
    Parts parts(node, tensor_names_);
    if (splits && doubtful == nullptr) splitter->second(tensors_.call(node), parts);
    const std::vector<Node> nodes = parts.finish();
    if (!parts.notice.empty() && shown_.insert(parts.notice).second) {
      workload_.notices.push_back(parts.notice);
    }
    if (nodes.empty()) writer_.add(node);
    for (const Node& part : nodes) add(part);
    return !nodes.empty();
  }

  static bool holds_product(const Node& node) {
    return std::ranges::any_of(words("Attention Conv Gemm MatMul"), [&](const std::string& kind) {
      return node.op.find(kind) != std::string::npos;
    });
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
    writer_.enter(*branch->graph);
    visit(*branch->graph);
    for (std::size_t i = 0; i < node.outputs.size(); ++i) {
      writer_.pass_on(branch->graph->outputs[i].name, node.outputs[i]);
    }
    return true;
  }

  // Totals that leave out all of a model's work would say nothing.
  void require_work() const {
    constexpr std::size_t kShown = 8;
    const systole::Graph& graph = workload_.graph;
    const auto works = [](const systole::Node& each) {
      return !each.arguments.empty() && each.as<node::Unknown>() == nullptr;
    };
    const auto is_known = [](const GraphOutput& output) { return output.node.has_value(); };
    if (std::ranges::any_of(graph.nodes, works)) return;
    if (workload_.unmodelled.empty() && std::ranges::any_of(graph.outputs, is_known)) return;
    std::set<std::string> ops;
    for (const Unmodelled& node : workload_.unmodelled) {
      if (ops.size() < kShown) ops.insert(node.op);
    }
    std::vector<std::string> causes{
        ops.empty()
            ? "has nothing to run"
            : fmt::format("has no operator that can run, only such as {}", fmt::join(ops, ", "))};
    if (ops.contains("If")) causes.emplace_back(kUndecidedBranch);
    causes.insert(causes.end(), workload_.notices.begin(), workload_.notices.end());
    if (const auto lost = std::ranges::find_if_not(graph.outputs, is_known);
        lost != graph.outputs.end()) {
      causes.push_back(fmt::format("output '{}': {}", lost->name, lost->gap));
    }
    throw InputError("{}", fmt::join(causes, "; "));
  }

  Workload& workload_;
  Tensors tensors_;
  GraphWriter writer_;
  Splitters splitters_ = all_splitters();
  UniqueNames tensor_names_;
  std::set<std::string> shown_;  // the notices of fused nodes
};

}  // namespace
}  // namespace onnx_import

Workload import_onnx(const std::filesystem::path& path, const ImportOptions& options) {
  const onnx_import::Graph model = onnx_import::read_model(path);
  Workload workload;
  workload.name = path.stem();
  at_place(path.string(),
           [&] { onnx_import::Importer(model, options, workload).read(model, path); });
  return workload;
}

}  // namespace systole
