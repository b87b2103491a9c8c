#include "mapper/lower/vector/arrange.h"

namespace systole {
namespace {

bool continues(const TileLoop& outer, const TileLoop& inner) {
  return std::ranges::equal(outer.steps, inner.steps,
                            [&](Int step, Int inside) { return step == inside * inner.count; });
}

// Takes the width off the loops, and makes it as long as can be.
TileLoop take_width(TileLoops& loops, bool reduces) {
  TileLoop width = loops.back();
  for (loops.pop_back(); !loops.empty(); loops.pop_back()) {
    const TileLoop& next = loops.back();
    if (next.count == 1) continue;
    if (reduces && next.inner != width.inner) break;
    if (width.count == 1 && next.steps[0] == (reduces && next.inner ? 0 : 1) &&
        std::ranges::all_of(next.steps, [](Int step) { return step == 0 || step == 1; })) {
      width = next;
    } else if (continues(next, width)) {
      width.count *= next.count;
    } else {
      break;
    }
  }
  return width;
}

Int turns_of(const TileLoops& loops) {
  Int turns = 1;
  for (const TileLoop& loop : loops) turns *= loop.count;
  return turns;
}

// Pieces run in fours, and each runs the opening. So a factor of an inner loop may do better
// outside.
void fill_pieces(const VectorKernel& kernel, Int blocks, TileLoops& outer, TileLoops& inner) {
  constexpr Int kLargestFactor = 16;
  const Int pieces = blocks * turns_of(outer), turns = turns_of(inner);
  if (pieces % kPiecesInFlight == 0 || outer.size() == kVectorLoops) return;
  const auto cycles = [&](Int factor) {
    return round_up(pieces * factor, kPiecesInFlight) *
           (kernel.opening + turns / factor * kernel.body);
  };
  TileLoop* chosen = nullptr;
  Int best = 1;
  for (TileLoop& loop : inner) {
    for (Int tried = 2; tried <= kLargestFactor + 1; ++tried) {
      const Int factor = tried > kLargestFactor ? loop.count : tried;
      if (loop.count % factor != 0 || cycles(factor) >= cycles(best)) continue;
      chosen = &loop;
      best = factor;
    }
  }
  if (!chosen) return;
  chosen->count /= best;
  outer.push_back({best, false, chosen->steps});
  for (Int& step : outer.back().steps) step *= chosen->count;
}

}  // namespace

VectorCommand arrange(const VectorKernel& kernel, const TileLoops& loops,
                      const PerStream<Int>& addresses, Int lanes) {
  TileLoops rest = loops, outer, inner;
  const TileLoop width = take_width(rest, kernel.reduces);
  for (const TileLoop& loop : rest) {
    if (loop.count == 1) continue;
    TileLoops& own = loop.inner ? inner : outer;
    if (!own.empty() && continues(own.back(), loop)) {
      own.back() = {own.back().count * loop.count, loop.inner, loop.steps};
    } else {
      own.push_back(loop);
    }
  }
  for (; inner.size() > kVectorLoops; inner.erase(inner.begin())) outer.push_back(inner.front());
  if (!kernel.reduces) fill_pieces(kernel, ceil_div(width.count, lanes), outer, inner);
  for (TileLoops* each : {&outer, &inner})
    each->insert(each->begin(), kVectorLoops - each->size(), {});

  VectorCommand command;
  command.width = width.count;
  command.across = kernel.across;
  command.opening = kernel.opening;
  command.body = kernel.body;
  command.closing = kernel.closing;
  for (const auto& [format, zero_point, shift, rounding] : kernel.streams) {
    const std::size_t stream = command.streams.size();
    command.streams.push_back(
        {addresses[stream], format, width.steps[stream] == 0, {}, {}, zero_point, shift, rounding});
    for (int i = 0; i < kVectorLoops; ++i) {
      command.outer[i] = outer[i].count;
      command.inner[i] = inner[i].count;
      command.streams.back().outer[i] = outer[i].steps[stream];
      command.streams.back().inner[i] = inner[i].steps[stream];
    }
  }
  return command;
}

}  // namespace systole
