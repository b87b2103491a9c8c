#include "mapper/cost/program_cost.h"

#include "mapper/cost/array_cost.h"
#include "mapper/cost/dma_cost.h"
#include "mapper/isa/linker.h"

namespace systole {

Counters program_cost(const Program& program, const Hardware& hardware,
                      const EventListener& listener) {
  const Geometry geometry(hardware);
  const DmaCost dma(hardware);
  Linker linker(program, hardware);
  Counters counters;
  for (Int index = 0; const LinkedStep* step = linker.next(); ++index) {
    const Int start = counters.cycles;
    Int dma_end = start, accesses = 0;
    const auto add = [&](const Move& move) {
      const DmaCost::Cost cost = dma(move);
      count_move(move, cost, counters);
      if (listener)
        listener({index, dma_end, count_sum(dma_end, cost.cycles), &move, cost.dram_bytes});
      add_count(dma_end, cost.cycles);
      add_count(accesses, cost.accesses);
    };
    add(step->fetch);
    std::ranges::for_each(step->moves, add);
    counters.cycles = dma_end;
    if (step->computes.empty()) continue;

    ArrayWork work(hardware.array, geometry, linker.sharing());
    for (const Compute& product : step->computes) work.add(product, real_elements(product));
    const Counters before = counters;
    const Int array_end =
        count_sum(count_sum(start, work.count(counters)), linker.sharing().dma ? accesses : 0);
    if (listener) listener(array_event(index, start, array_end, before, counters));
    counters.cycles = std::max(dma_end, array_end);
  }
  require_uncapped(counters, "the program's");
  return counters;
}

}  // namespace systole
