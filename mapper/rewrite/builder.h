#pragma once

#include "mapper/rewrite/facts.h"

namespace systole {

// Adds nodes to a workload's graph, for one operator at a time.
class GraphBuilder {
 public:
  explicit GraphBuilder(Workload& target) : workload(target) {}

  const Node& operator[](NodeId id) const { return workload.graph[id]; }
  bool is_offline(NodeId id) const { return offline_[id]; }

  NodeId add(Node node) {
    offline_.push_back(systole::is_offline(node, offline_));
    node.owner = owner;
    return workload.graph.add(std::move(node));
  }
  NodeId constant(double number, Int size = 1) {
    return add({node::Constant{[=] { return Numbers(size, number); }, number}, {}, size});
  }
  NodeId apply(Function function, NodeId a, NodeId b) {
    return add({node::Pointwise{function}, {a, b}, std::max((*this)[a].size, (*this)[b].size)});
  }
  NodeId rearrange(NodeId id, const View& view) {
    return add({node::Rearrange{view}, {id}, view.size(), (*this)[id].whole, (*this)[id].wide});
  }
  NodeId reduce(Function function, NodeId id, Int run) {
    return add({node::Reduce{function}, {id}, (*this)[id].size / run});
  }

  Workload& workload;
  Int owner = -1;

 private:
  std::vector<bool> offline_;
};

}  // namespace systole
