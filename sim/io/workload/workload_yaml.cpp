#include "sim/io/workload/workload_yaml.h"

#include <set>

#include "sim/io/text.h"
#include "sim/io/workload/activation.h"
#include "sim/io/workload/entry_tensors.h"
#include "sim/io/workload/op_table.h"

namespace systole {
namespace {

// Reads the entries in order. Each may read only earlier ones, so the graph has no cycle.
class ListReader {
 public:
  explicit ListReader(Workload& workload) : workload_(workload) {}

  void read(std::span<const Yaml> list) {
    std::vector<Entry> entries;
    for (const Yaml& keys : list) {
      const Yaml* given = keys.find("name");
      entries.push_back(
          {keys, given != nullptr ? given->text() : fmt::format("layer{}", entries.size() + 1)});
      if (entries.back().name.empty()) keys.fail("a layer's name is empty");
      claim(entries.back().name, entries.back());
    }
    for (const Entry& entry : entries) add(entry);
    for (const auto& [source, is_read] : tensors_) {
      if (is_read) continue;
      const onnx_import::Value& value = source.tensor.value;
      workload_.graph.outputs.push_back({source.name, expand::plain_node(workload_, source.tensor),
                                         value.shape(),
                                         value.type().value_or(onnx_import::kFloat)});
    }
  }

 private:
  struct Made {
    NamedTensor source;
    bool is_read = false;
  };

  void claim(const std::string& name, const Entry& entry) {
    if (names_.insert(name).second) return;
    entry.fail(name == entry.name ? "an earlier layer has that name"
                                  : fmt::format("a layer has the name of its part '{}'", name));
  }

  std::optional<NamedTensor> read_source(const Yaml& item, const Entry& entry) {
    if (!item.is_scalar() && !item.is_list() && !item.is_map()) return std::nullopt;
    const std::string& name = item.text();
    if (const auto found = places_.find(name); found != places_.end()) {
      tensors_[found->second].is_read = true;
      return tensors_[found->second].source;
    }
    if (names_.contains(name)) {
      entry.fail(
          fmt::format("no earlier layer is named '{}'; a layer comes after those that it "
                      "reads, so they cannot form a cycle",
                      name));
    }
    if (to_number(name)) return NamedTensor{name, {}, {literal_value(item, onnx_import::kFloat)}};
    entry.fail(fmt::format("no earlier layer is named '{}'; {}", name,
                           suggestion(name, keys_of(places_))));
  }

  void add(Entry entry) {
    const Op& op = read_op(entry.keys.at("op"));
    entry.op = op.name;
    if (const Yaml* from = entry.keys.find("from")) {
      for (const Yaml& item : one_or_more(*from)) entry.from.push_back(read_source(item, entry));
    }
    Activation activation(entry);
    entry.activation_keys = activation.keys();
    const std::size_t first_layer = workload_.layers.size();
    Outputs outputs = op.read(entry, workload_);
    activation.apply(workload_, outputs[0]);

    for (const Layer& layer : std::span(workload_.layers).subspan(first_layer)) {
      if (layer.name != entry.name) claim(layer.name, entry);
    }
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      const std::string name = output_name(entry.name, i);
      if (i > 0) claim(name, entry);

      places_[name] = tensors_.size();
      tensors_.push_back({{name, entry.op, std::move(outputs[i])}});
    }
  }

  Workload& workload_;
  std::set<std::string> names_;  // of all entries, and of the parts and outputs so far
  std::vector<Made> tensors_;
  std::map<std::string, std::size_t> places_;  // in tensors_
};

}  // namespace

Workload parse_workload(const Yaml& document, const std::string& default_name) {
  document.allow_keys({"name", "layers"});
  Workload workload;
  const Yaml* name = document.find("name");
  workload.name = name != nullptr ? name->text() : default_name;
  const Yaml& list = document.at("layers");
  if (list.items().empty()) list.fail("the list is empty");
  ListReader(workload).read(list.items());
  return workload;
}

}  // namespace systole
