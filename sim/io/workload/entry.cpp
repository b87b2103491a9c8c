#include "sim/io/workload/entry.h"

#include "sim/io/workload/shapes.h"

namespace systole {
namespace {

// The items of a list with one for each axis, or one value as often.
std::vector<const Yaml*> per_axis(const Yaml& value, std::size_t rank) {
  std::vector<const Yaml*> values(rank, &value);
  if (!value.is_list()) return values;
  if (value.items().size() != rank) {
    value.fail("has {} values, for a layer with {} spatial axes", value.items().size(), rank);
  }
  for (std::size_t i = 0; i < rank; ++i) values[i] = &value.items()[i];
  return values;
}

}  // namespace

void Entry::allow_keys(std::vector<std::string_view> own) const {
  for (const std::string& key : activation_keys) {
    if (find_word(key, own) && keys.find(key) != nullptr) {
      fail(fmt::format("'{}' may be its own or its activation's; make that a layer", key));
    }
  }
  own.insert(own.begin(), {"name", "op"});
  own.insert(own.end(), activation_keys.begin(), activation_keys.end());
  keys.allow_keys(own);
}

void Entry::require_only_layers() const {
  for (const std::optional<NamedTensor>& source : from) {
    if (!source) fail("its `from` leaves an operand out");
    if (source->op.empty()) fail(fmt::format("no earlier layer is named '{}'", source->name));
  }
}

Dims Entry::shape(std::string_view key) const {
  Dims extents;
  for (const Yaml& each : one_or_more(keys.at(key))) extents.push_back(each.integer(1, kMaxExtent));
  here([&] { checked_shape(extents); });
  return extents;
}

void Entry::read_per_axis(std::string_view key, std::span<ConvAxis> axes, Int ConvAxis::*field,
                          const Shape& fallback) const {
  const bool given = keys.find(key) != nullptr || fallback.size() != axes.size();
  const auto values = given ? per_axis(keys.at(key), axes.size()) : std::vector<const Yaml*>();
  const Int min = field == &ConvAxis::output_padding ? 0 : 1;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    axes[i].*field = given ? values[i]->integer(min, kMaxExtent) : fallback[i];
    if (axes[i].*field > kMaxExtent) fail(fmt::format("'{}' is past {}", key, kMaxExtent));
  }
}

void Entry::read_padding(std::span<ConvAxis> axes, bool transposed) const {
  const Yaml* padding = keys.find("padding");
  if (padding == nullptr || padding->is("valid")) return;
  const auto values = per_axis(*padding, axes.size());
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const Yaml& value = *values[i];
    if (value.is("same")) {
      here([&] { pad_to_same(axes[i], transposed, OddCell::at_end); });
      continue;
    }
    if (value.is_list() && value.items().size() != 2) value.fail("expected [before, after]");
    const auto sides = per_axis(value, 2);
    axes[i].pad_before = sides[0]->integer(0, kMaxExtent);
    axes[i].pad_after = sides[1]->integer(0, kMaxExtent);
  }
}

Outputs add_lone_node(Workload& workload, const Entry& entry, Node node, onnx_import::Value value) {
  Graph& graph = workload.graph;
  for (const auto& source : entry.from) {
    node.arguments.push_back(expand::plain_node(workload, source->tensor));
  }
  node.size = value.size();
  node.owner = std::ssize(graph.operators);
  const NodeId id = graph.add(std::move(node));
  graph.operators.push_back(
      {entry.name, std::string(entry.op), graph[id].arguments, {id}, {}, {value.shape()}});
  return {{std::move(value), id}};
}

}  // namespace systole
