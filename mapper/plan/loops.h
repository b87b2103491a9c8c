#pragma once

#include "mapper/lower/vector/vector_pass.h"

// The order and grouping of a vector pass's loops. Tensors are numbered as VectorPass::Part has
// them.
namespace systole {

using PassLoops = std::vector<VectorPass::Loop>;

// The elements of a tensor that the loops visit, but for those along which it repeats.
View visited(const PassLoops& loops, std::size_t tensor, Int offset);

// Follows the result's order, and puts last the loop that best lies along the lanes: the innermost
// of tensor `main`. `movable` tensors are yet to be laid out, and have no say.
void order_loops(PassLoops& loops, PerStream<Int>& offsets, std::size_t main,
                 const PerStream<bool>& movable);

// If the last loop is too short for the lanes: one that continues it in the tensors that are not
// `small`.
std::optional<std::size_t> loop_to_widen(const PassLoops& loops, const PerStream<bool>& small,
                                         Int lanes);

void merge_loops(PassLoops& loops);

// Says when each leaf is read, and without a reduction, marks as inner the loops along which the
// most leaves stay the same. Leaves that are read after a reduction are already marked.
void hoist_leaves(PassLoops& loops, Expression& expression);

}  // namespace systole
