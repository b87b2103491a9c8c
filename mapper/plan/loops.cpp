#include "mapper/plan/loops.h"

namespace systole {

using Loop = VectorPass::Loop;

View visited(const PassLoops& loops, std::size_t tensor, Int offset) {
  View view{{}, {}, offset};
  for (const Loop& loop : loops) {
    if (loop.strides[tensor] == 0) continue;
    view.extents.push_back(loop.count);
    view.strides.push_back(loop.strides[tensor]);
  }
  return view;
}

void order_loops(PassLoops& loops, PerStream<Int>& offsets, std::size_t main,
                 const PerStream<bool>& movable) {
  for (Loop& loop : loops) {
    if (loop.strides[loop.inner ? main : 0] >= 0) continue;
    for (int tensor = 0; tensor < kStreams; ++tensor) {
      offsets[tensor] += (loop.count - 1) * loop.strides[tensor];
      loop.strides[tensor] = -loop.strides[tensor];
    }
  }
  std::ranges::stable_sort(loops, {}, [&](const Loop& loop) {
    return std::pair(loop.inner, -loop.strides[loop.inner ? main : 0]);
  });
  const auto rank = [&](const Loop& loop) {
    bool backwards = false;
    for (int tensor = 0; tensor < kStreams; ++tensor)
      backwards |= loop.strides[tensor] < 0 && !movable[tensor];
    return std::tuple(backwards, loop.strides[main] == 0, loop.strides[main], -loop.count);
  };
  const auto best = std::ranges::min_element(loops, {}, rank);
  if (best == loops.end() || std::get<0>(rank(*best))) {
    loops.emplace_back();
  } else {
    std::rotate(best, best + 1, loops.end());
  }
}

std::optional<std::size_t> loop_to_widen(const PassLoops& loops, const PerStream<bool>& small,
                                         Int lanes) {
  constexpr Int kWidest = 4096;
  const Loop& last = loops.back();
  for (std::size_t index = 0; index + 1 < loops.size() && last.count < lanes; ++index) {
    bool continues =
        !loops[index].inner && !last.inner && loops[index].count * last.count <= kWidest;
    for (int tensor = 0; tensor < kStreams; ++tensor) {
      continues &=
          small[tensor] || loops[index].strides[tensor] == last.count * last.strides[tensor];
    }
    if (continues) return index;
  }
  return std::nullopt;
}

void merge_loops(PassLoops& loops) {
  for (std::size_t inner = loops.size(); inner-- > 0;) {
    for (std::size_t outer = inner; outer-- > 0;) {
      Loop& kept = loops[inner];
      const auto continues = [&](Int stride, Int inside) { return stride == inside * kept.count; };
      if (loops[outer].inner != kept.inner ||
          !std::ranges::equal(loops[outer].strides, kept.strides, continues))
        continue;
      kept.count *= loops[outer].count;
      loops.erase(loops.begin() + outer);
      --inner;
    }
  }
}

void hoist_leaves(PassLoops& loops, Expression& expression) {
  constexpr Int kFewestTurns = 8;
  const std::size_t leaves = expression.leaves.size();
  const auto stays = [&](std::size_t leaf) {
    return std::ranges::none_of(
        loops, [&](const Loop& loop) { return loop.inner && loop.strides[1 + leaf] != 0; });
  };
  // The loops along which that leaf stays; past the leaves, all.
  const auto mark = [&](std::size_t model) {
    std::pair<Int, Int> gain{0, 1};
    for (Loop& loop : std::span(loops).first(loops.size() - 1)) {
      loop.inner = loop.strides[1 + model] == 0;
      gain.second *= loop.inner ? loop.count : 1;
    }
    for (std::size_t leaf = 0; leaf < leaves; ++leaf)
      gain.first += stays(leaf) && gain.second >= kFewestTurns;
    return gain;
  };
  if (!expression.reduces()) {
    std::size_t best = leaves;
    for (std::size_t leaf = 0; leaf < leaves; ++leaf) best = mark(leaf) > mark(best) ? leaf : best;
    mark(best);
  }
  for (std::size_t leaf = 0; leaf < leaves; ++leaf) {
    Section& section = expression.leaves[leaf].section;
    if (section == Section::body && stays(leaf)) section = Section::opening;
  }
}

}  // namespace systole
