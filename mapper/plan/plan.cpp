#include <stdexcept>
#include <utility>

#include "mapper/hardware/geometry.h"
#include "mapper/plan/layer_passes.h"
#include "mapper/plan/vector_passes.h"
#include "mapper/rewrite/facts.h"
#include "mapper/workload/view_algebra.h"

namespace systole {
namespace {

// One attempt at a plan. Where a pass cannot take all its nodes, it notes a cut for the next.
class Planner {
 public:
  Planner(Planning& planning, std::set<NodeId>& cuts) : planning_(planning), cuts_(cuts) {}

  void run() && {
    for (NodeId id = std::ssize(roles_) - 1; id >= 0; --id) {
      if (is_stored(id) && graph_[id].as<node::Assemble>()) offer_homes(id);
    }
    for (NodeId id = 0; id < std::ssize(roles_); ++id) {
      if (is_stored(id)) planning_.found[id] = make(id);
    }
    place_outputs();
  }

 private:
  bool is_stored(NodeId id) const {
    return roles_[id].needed && roles_[id].stored && !roles_[id].offline;
  }

  Place home_of(NodeId id) {
    if (homes_[id]) return *homes_[id];
    Coding coding = roles_[id].coding;
    const bool for_host =
        !roles_[id].is_read && !graph_[id].arguments.empty() && !graph_[id].as<node::Assemble>();
    if (for_host && coding.format == planning_.hardware.array.format && coding.zero == 0) {
      coding.format = planning_.hardware.output_format();
    }
    const Int size = graph_[id].size;
    return homes_[id].emplace(Place{planning_.add_buffer(size, planning_.add_coding(coding, id)),
                                    layout_with(digits_[id], size)});
  }

  // A part that is stored anyway is stored in its place, unless that would change its numbers, or
  // keep them from a layer.
  void offer_homes(NodeId id) {
    const Place home = home_of(id);
    const Coding coding = plan_.coding_of(home.buffer);
    const std::vector<View>& places = graph_[id].as<node::Assemble>()->places;
    for (std::size_t i = 0; i < places.size(); ++i) {
      const NodeId part = graph_[id].arguments[i];
      const Node& node = graph_[part];
      if (!is_stored(part) || homes_[part] || node.size != places[i].size()) continue;
      const bool suits =
          coding == roles_[part].coding ||
          (!node.whole && !node.wide && !graph_[id].whole && !roles_[part].feeds_layer);
      const std::optional<View> view = suits ? compose(home.view, places[i]) : std::nullopt;
      if (view && is_orderly(*view)) homes_[part] = {home.buffer, *view};
    }
  }

  Place made_at(NodeId id, const Place& place) { return plan_.places[id].emplace(place); }

  Place make(NodeId id) {
    const Node& node = graph_[id];
    if (node.as<node::Assemble>()) return assemble(id);
    if (node.as<node::Input>() || node.as<node::Unknown>()) {
      const Place home = home_of(id);
      plan_.buffers[home.buffer].fills.push_back({id, identity(node.size), home.view});
      return made_at(id, home);
    }
    ExpressionDraft draft(planning_);
    if (const std::optional<NodeId> anchor = roles_[id].anchor;
        anchor && graph_[*anchor].as<node::Product>()) {
      const std::optional<Place> place = add_layer_pass(planning_, draft, id, homes_[id]);
      return place ? made_at(id, *place) : cut(draft.nodes, id);
    }
    if (!draft.build(id)) {
      if (draft.nodes.size() > 1) return cut(draft.nodes, id);
      // Any view of a dense tensor is a view.
      const NodeId argument = node.arguments[0];
      const Place place = planning_.found[argument].value();
      const Place dense = copy_of(planning_, argument, place, identity(graph_[argument].size),
                                  plan_.buffers[place.buffer].coding);
      return made_at(id, {dense.buffer, node.as<node::Rearrange>()->view});
    }
    const auto is_view = [this](NodeId each) { return graph_[each].as<node::Rearrange>(); };
    if (std::ranges::all_of(draft.nodes, is_view)) return draft.leaves.front().place;
    const Place home = home_of(id);
    VectorPassMaker maker(planning_, id);
    if (!maker.add(draft, {id, home})) return cut(draft.nodes, id);
    std::move(maker).finish();
    return made_at(id, home);
  }

  // The host writes constant parts, once. One pass writes all others that are not in place.
  Place assemble(NodeId id) {
    const Place home = home_of(id);
    const std::vector<View>& places = graph_[id].as<node::Assemble>()->places;
    const auto fits = [&](const View& place) { return compose(home.view, place).has_value(); };
    const bool direct = std::ranges::all_of(places, fits);
    const Int size = graph_[id].size, coding = plan_.buffers[home.buffer].coding;
    const Place all = direct ? home : Place{planning_.add_buffer(size, coding), identity(size)};

    VectorPassMaker maker(planning_, id);
    for (std::size_t i = 0; i < places.size(); ++i) {
      const NodeId part = graph_[id].arguments[i];
      const Place to{all.buffer, compose(all.view, places[i]).value()};
      const View each{{to.view.size()}, {graph_[part].size > 1}};
      if (roles_[part].offline) {
        plan_.buffers[to.buffer].fills.push_back({part, each, to.view});
      } else if (const std::optional<Place>& from = planning_.found[part]) {
        if (*from != to)
          maker.add_copy(part, {from->buffer, compose(from->view, each).value()}, to);
      } else if (ExpressionDraft draft(planning_);
                 !draft.build(part) || !maker.add(draft, {part, to})) {
        cut(draft.nodes, id);
      }
    }
    std::move(maker).finish();
    return made_at(id, all);
  }

  // Returns a place that lets this attempt go on.
  Place cut(std::vector<NodeId> nodes, NodeId root) {
    std::erase(nodes, root);
    if (nodes.empty()) throw std::logic_error("a lone node fits no pass");
    cuts_.insert(nodes[nodes.size() / 2]);
    return home_of(root);
  }

  // The host reads an output where it lies, but makes none: a view of an input, or one that repeats
  // or reverses, is copied.
  void place_outputs() {
    std::vector<bool> is_written(plan_.buffers.size());
    for (const Pass& pass : plan_.passes) is_written[pass.output.buffer] = true;
    for (const GraphOutput& output : graph_.outputs) {
      std::optional<Place>& place = plan_.outputs.emplace_back();
      if (!output.node || output.name.empty() || !(place = planning_.found[*output.node])) continue;
      if (graph_[*output.node].as<node::Unknown>() ||
          (is_written[place->buffer] && is_orderly(place->view)))
        continue;
      place = copy_of(planning_, *output.node, *place, identity(place->view.size()),
                      plan_.buffers[place->buffer].coding);
    }
  }

  Planning& planning_;
  std::set<NodeId>& cuts_;
  Plan& plan_ = planning_.plan;
  const Graph& graph_ = planning_.graph();
  const std::vector<Role>& roles_ = planning_.roles;
  const std::vector<std::optional<Digit>> digits_ = channel_digits(plan_.workload);
  std::vector<std::optional<Place>> homes_{roles_.size()};
};

void add_floors(Plan& plan, Format format) {
  const Graph& graph = plan.workload.graph;
  std::vector<bool> counted(plan.buffers.size());
  std::vector<Pass*> writers(plan.buffers.size());
  for (Pass& pass : plan.passes) {
    writers[pass.output.buffer] = &pass;
    for (const Int buffer : pass.reads) {
      if (counted[buffer]) continue;
      counted[buffer] = true;
      for (const auto& [node, from, to] : plan.buffers[buffer].fills) {
        if (only_number(graph[node]) || graph[node].as<node::Unknown>()) continue;
        pass.floor_bytes +=
            std::min(from.size(), graph[node].size) * bytes_of(plan.coding_of(buffer).format);
      }
    }
    if (const LayerPass* layer = pass.layer()) {
      const Convolution& conv = plan.layer_of(layer->product).conv;
      const Int own =
          (layer->input ? 0 : conv.input_elements()) + (layer->weight ? 0 : conv.weight_elements());
      pass.floor_bytes += own * bytes_of(format) + conv.bias_elements() * kSumBytes;
    }
  }
  for (const std::optional<Place>& output : plan.outputs) {
    if (Pass* writer = output ? writers[output->buffer] : nullptr) {
      writer->floor_bytes += output->view.size() * bytes_of(writer->finish().format);
    }
  }
}

}  // namespace

Plan plan_of(Workload workload, const Hardware& hardware, const std::set<std::string>& bare) {
  const double unit = unit_of(workload, hardware.array.format);
  const std::size_t count = workload.graph.nodes.size();
  std::set<NodeId> cuts;
  for (NodeId id = 0; id < std::ssize(workload.graph.nodes); ++id) {
    const auto* product = workload.graph[id].as<node::Product>();
    if (!product) continue;
    const Layer& layer = workload.layers[product->layer];
    if (layer.output_format || bare.contains(layer.name)) cuts.insert(id);
  }
  while (true) {
    std::vector<Role> roles = roles_of(workload, hardware, cuts, unit);
    Planning planning{
        {.workload = std::move(workload), .unit = unit}, hardware, bare, std::move(roles)};
    planning.period = dram_period(hardware);
    planning.lanes = Geometry(hardware).vector_lanes;
    planning.found.resize(count);
    planning.plan.places.resize(count);
    planning.plan.offline = offline_nodes(planning.graph());
    const std::size_t known = cuts.size();
    Planner(planning, cuts).run();
    if (cuts.size() == known) {
      add_floors(planning.plan, hardware.array.format);
      return std::move(planning.plan);
    }
    workload = std::move(planning.plan.workload);
  }
}

}  // namespace systole
