#pragma once

#include "mapper/cost/loop_tree.h"
#include "mapper/lower/vector/vector_pass.h"

namespace systole {

// The rounds of one part of a vector pass.
class VectorTree {
 public:
  // Keeps references.
  VectorTree(const VectorPass::Part& part, const VectorRounds& rounds, Format output,
             const Hardware& hardware);

  const LoopTree& loops() const { return tree_; }
  bool fits_queues() const;

 private:
  LoopTree::Node& nest(std::size_t level, bool first, Int times);
  LoopTree::Node& turns(std::size_t level, bool first, Int times);
  LoopTree::Node& round(bool first, Int times);
  Format format_of(std::size_t tensor) const;

  const VectorPass::Part& part_;
  const VectorRounds& rounds_;
  Format output_;
  LoopTree tree_;
  VectorTile extents_;  // of the part in hand
};

}  // namespace systole
