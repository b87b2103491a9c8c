#pragma once

#include "mapper/plan/plan.h"
#include "mapper/plan/roles.h"

namespace systole {

// A plan as it grows.
struct Planning {
  Plan plan;
  const Hardware& hardware;
  const std::set<std::string>& bare;
  std::vector<Role> roles{};
  // Of each stored node so far, also those that are only a view of another.
  std::vector<std::optional<Place>> found{};
  // Windows start at multiples of this, so that their addresses meet the bursts as the buffer's do.
  Int period = 1;
  Int lanes = 1;

  const Graph& graph() const { return plan.workload.graph; }
  Int add_coding(const Coding& coding, NodeId node);
  Int add_buffer(Int elements, Int coding);
  Window window(Int buffer, Range elements) const;
  // A buffer for the elements `from` of an offline node, in that order.
  Int add_constant(NodeId node, const View& from, const Coding& coding = {});
};

// The expression of a node, over an index that counts its elements.
class ExpressionDraft {
 public:
  struct Leaf {
    Place place;                       // of each index; for a constant, the view is into its node
    std::optional<NodeId> constant{};  // it has no buffer yet
    bool reduced = false;              // its index is that of the reduction's argument
  };

  // Keeps a reference.
  explicit ExpressionDraft(const Planning& planning) : planning_(planning) {}

  // Adds the terms of `top`, which is computed unless it already lies somewhere. Returns false if
  // its views do not combine, or it is too large.
  bool build(NodeId top);
  // A term for a leaf; the same again for the same leaf.
  int leaf(const Leaf& leaf);

  Expression expression;
  std::vector<Leaf> leaves;
  std::vector<NodeId> nodes;  // that it computes
  int sum = -1;               // the term that stands for a Product, if the expression has one
  std::optional<View> to_product;
  Int run = 1;  // the elements that a reduction combines

 private:
  int term(NodeId id, const View& at, bool reduced);
  int computed(NodeId id, const View& at, bool reduced);
  int fail();

  const Planning& planning_;
  struct Known {
    NodeId id;
    View at;
    bool reduced;
    int term;
  };
  std::vector<Known> known_;
  std::vector<int> leaf_terms_;
  bool failed_ = false;
};

}  // namespace systole
