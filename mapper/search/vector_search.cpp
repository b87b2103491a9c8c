#include "mapper/search/vector_search.h"

#include <cmath>

#include "mapper/cost/program_cost.h"
#include "mapper/cost/schedule_cost.h"
#include "mapper/cost/vector_cost.h"
#include "mapper/cost/vector_tree.h"
#include "mapper/isa/encoding.h"
#include "mapper/workload/error.h"

namespace systole {
namespace {

constexpr Int kMostCostingWork = 20'000'000;

// Grows a tile from one element, by always doubling the side that promises the fewest cycles.
class TileSearch {
 public:
  TileSearch(const VectorPass::Part& part, const PartKernels& kernels, Format output,
             const Hardware& hardware)
      : part_(part), kernels_(kernels), output_(output), hardware_(hardware) {}

  VectorTile run() const {
    constexpr Int kTiny = 256;  // elements, which no cut makes quicker
    VectorTile tile;
    for (const VectorPass::Loop& loop : part_.loops) tile.push_back(loop.count);
    if (volume(tile) <= kTiny && std::isfinite(estimate(tile))) return tile;

    std::ranges::fill(tile, 1);
    std::pair best(estimate(tile), tile);
    if (!std::isfinite(best.first)) {
      throw InputError("it does not fit: its smallest round {}",
                       capacity_.shortfall(footprint(VectorRounds(part_, kernels_, tile))));
    }
    while (true) {
      std::pair<double, VectorTile> next(INFINITY, {});
      for (std::size_t loop = 0; loop < tile.size(); ++loop) {
        VectorTile larger = tile;
        larger[loop] = grown(loop, tile[loop]);
        if (larger != tile) next = std::min(next, {estimate(larger), larger});
      }
      if (!std::isfinite(next.first)) return best.second;
      tile = next.second;
      best = std::min(best, next);
    }
  }

 private:
  // Tiles fill the lanes, and cut the other loops evenly.
  Int grown(std::size_t loop, Int size) const {
    const Int count = part_.loops[loop].count;
    if (loop + 1 == part_.loops.size()) return std::min(2 * size, count);
    Int larger = count;
    for (Int tiles = 2; ceil_div(count, tiles) > size; tiles *= 2) larger = ceil_div(count, tiles);
    return larger;
  }

  static Footprint<Int> footprint(const VectorRounds& rounds) {
    return {.weight = rounds.leaf_bytes(), .output = rounds.result_bytes()};
  }

  // As if all rounds were the first. Infinite for a tile that the machine cannot take.
  double estimate(const VectorTile& tile) const {
    if (!has_loops_for(part_, tile)) return INFINITY;
    const VectorRounds rounds(part_, kernels_, tile);
    if (!capacity_.holds(footprint(rounds))) return INFINITY;
    const VectorRound round = rounds.round(tile, true);
    const VectorCost vector =
        vector_cost(round.command, rounds.kernel(true).instructions, geometry_);
    DmaCost::Cost loads;
    for (std::size_t leaf = 0; leaf < round.loads.size(); ++leaf) {
      const DmaCost::Cost cost =
          dma_(move_of(round.loads[leaf], part_.expression.leaves[leaf].coding.format));
      loads.cycles += cost.cycles;
      loads.accesses += cost.accesses;
    }
    double stores = 1, share = 1;
    for (std::size_t loop = 0; loop < tile.size(); ++loop) {
      if (!rounds.is_reduced(loop)) stores *= rounds.tiles_along(loop);
      share *= 1.0 * part_.loops[loop].count / (tile[loop] * rounds.tiles_along(loop));
    }
    const double fetch = dma_.fetch(block_bytes(2 + std::ssize(round.loads), 0)).cycles;
    const double step = std::max(loads.cycles, vector.cycles + loads.accesses);
    const double work = loads.cycles + (rounds.count() - 1) * step + vector.cycles +
                        stores * dma_(move_of(round.store, output_)).cycles;
    // A ragged tile does less, but waits as long.
    return rounds.count() * fetch + (1 + share) / 2 * work;
  }

  const VectorPass::Part& part_;
  const PartKernels& kernels_;
  Format output_;
  const Hardware& hardware_;
  Geometry geometry_{hardware_};
  DmaCost dma_{hardware_};
  Capacity capacity_{hardware_.scratchpad, Buffering::single};
};

}  // namespace

MappedLayer map_vector_pass(const VectorPass& pass, const Hardware& hardware) {
  MappedLayer mapped;
  bool closed = true;
  for (const VectorPass::Part& part : pass.parts) {
    const PartKernels kernels(part, Geometry(hardware).vector_lanes);
    const VectorTile& tile =
        mapped.tiles.emplace_back(TileSearch(part, kernels, pass.finish.format, hardware).run());
    const VectorRounds rounds(part, kernels, tile);
    const VectorTree tree(part, rounds, pass.finish.format, hardware);
    Int work_left = kMostCostingWork;
    const std::optional<Counters> counters = schedule_cost(tree.loops(), work_left);
    closed &= counters && tree.fits_queues();
    mapped.counters += counters.value_or(Counters{});
    mapped.rounds += rounds.count();
    mapped.scratchpad_peak_bytes =
        std::max(mapped.scratchpad_peak_bytes, rounds.scratchpad_bytes());
  }
  if (!closed) mapped.counters = program_cost(emit(pass, mapped.tiles, hardware), hardware);
  require_uncapped(mapped.counters, "its");
  return mapped;
}

}  // namespace systole
