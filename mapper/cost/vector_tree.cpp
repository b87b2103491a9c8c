#include "mapper/cost/vector_tree.h"

#include "mapper/isa/encoding.h"

namespace systole {

VectorTree::VectorTree(const VectorPass::Part& part, const VectorRounds& rounds, Format output,
                       const Hardware& hardware)
    : part_(part), rounds_(rounds), output_(output), tree_{hardware}, extents_(rounds.tile()) {
  tree_.tensors = 1 + static_cast<int>(part.operands.size());
  if (!rounds.carries()) tree_.first_kernel = kernel_traffic(rounds.kernel(true).instructions);
  tree_.root = &nest(0, true, 1);
}

bool VectorTree::fits_queues() const {
  const Int words = kernel_traffic(rounds_.kernel(false).instructions).command_bytes / kMoveBytes;
  return !rounds_.carries() || words + 2 + tree_.tensors <= kQueueDepth;
}

Format VectorTree::format_of(std::size_t tensor) const {
  return tensor == 0 ? output_ : part_.expression.leaves[tensor - 1].coding.format;
}

// The store follows all the loops that are reduced.
LoopTree::Node& VectorTree::nest(std::size_t level, bool first, Int times) {
  const auto is_kept = [this](std::size_t at) {
    return at < extents_.size() && !rounds_.is_reduced(rounds_.order()[at]);
  };
  LoopTree::Node& node = level < extents_.size() ? turns(level, first, times) : round(first, times);
  if (!is_kept(level) && (level == 0 || is_kept(level - 1))) {
    Transfer store = tile_of(part_, 0, extents_).box;
    store.region = Region::output;
    tree_.add_move(node, false, move_of(store, output_), 0, times);
  }
  return node;
}

LoopTree::Node& VectorTree::turns(std::size_t level, bool first, Int times) {
  const std::size_t loop = rounds_.order()[level];
  const auto& [count, inner, strides] = part_.loops[loop];
  const Int size = rounds_.tile()[loop];
  Shift each;
  for (int tensor = 0; tensor < tree_.tensors; ++tensor) {
    each.bytes[tensor] = strides[tensor] * bytes_of(format_of(tensor));
  }
  LoopTree::Node& all = tree_.nodes.emplace_back();
  Int done = 0;
  const auto add = [&](Int extent, Int tiles) {
    if (extent * tiles == 0) return;
    extents_[loop] = extent;
    const bool opens = first && (done == 0 || !rounds_.is_reduced(loop));
    all.turns.push_back({&nest(level + 1, opens, times * tiles), tiles, Shift().plus(each, done),
                         Shift().plus(each, extent)});
    done += extent * tiles;
  };
  if (first && rounds_.is_reduced(loop)) add(size, 1);
  add(size, (count - done) / size);
  add(count - done, 1);
  return all;
}

LoopTree::Node& VectorTree::round(bool first, Int times) {
  LoopTree::Node& node = tree_.nodes.emplace_back();
  const VectorRound commands = rounds_.round(extents_, first);
  for (int tensor = 1; const Transfer& load : commands.loads) {
    tree_.add_move(node, true, move_of(load, format_of(tensor)), tensor, times);
    ++tensor;
  }
  const Kernel& kernel = rounds_.kernel(first).instructions;
  tree_.add_vector(node, commands.command, kernel, times);
  if (rounds_.carries()) tree_.add_kernel(node, kernel);
  return node;
}

}  // namespace systole
