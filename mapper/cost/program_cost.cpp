#include "mapper/cost/program_cost.h"

#include <utility>

#include "mapper/cost/array_cost.h"
#include "mapper/cost/dma_cost.h"
#include "mapper/cost/vector_cost.h"
#include "mapper/hardware/latencies.h"
#include "mapper/isa/linker.h"

namespace systole {
namespace {

// Times the queues of a program's steps, on the DMA and the vector unit.
class QueueCost {
 public:
  QueueCost(const Hardware& hardware, Counters& counters, const EventListener& listener)
      : geometry_(hardware), dma_(hardware), counters_(counters), listener_(listener) {}

  // Moves `cycles` on to the end of the queue, and returns its accesses of the scratchpad.
  Int run(const LinkedStep& step, Int index) {
    index_ = index;
    accesses_ = 0;
    vectors_.clear();
    (*this)(step.fetch);
    for (const QueueItem& item : step.queue) std::visit(*this, item);
    wait_for_vector();
    if (listener_) std::ranges::for_each(vectors_, std::cref(listener_));
    return accesses_;
  }

  void operator()(const Move& move) {
    const DmaCost::Cost cost = dma_(move);
    count_move(move, cost, counters_);
    if (!move.is_load()) wait_for_vector();
    if (vector_runs_) add_count(vectors_.back().end, cost.accesses);
    const Int start = counters_.cycles;
    add_count(counters_.cycles, cost.cycles);
    add_count(accesses_, cost.accesses);
    if (listener_) listener_({index_, start, counters_.cycles, &move, cost.dram_bytes});
  }

  void operator()(const VectorCommand& command) {
    const VectorCost cost = vector_cost(command, kernel_, geometry_);
    const Int operations = counters_.vector_operations;
    count_vector(command, kernel_, geometry_, counters_);
    wait_for_vector();
    add_count(counters_.cycles, cost.issue);
    add_count(accesses_, cost.accesses);
    vectors_.push_back({.step = index_,
                        .start = counters_.cycles,
                        .end = count_sum(counters_.cycles, cost.cycles),
                        .vector = &command,
                        .operations = counters_.vector_operations - operations});
    vector_runs_ = true;
  }

  void operator()(const KernelWord& word) {
    wait_for_vector();
    add_count(counters_.cycles, kWordCycles);
    word.load_into(kernel_);
  }

 private:
  void wait_for_vector() {
    if (std::exchange(vector_runs_, false)) {
      counters_.cycles = std::max(counters_.cycles, vectors_.back().end);
    }
  }

  const Geometry geometry_;
  const DmaCost dma_;
  Counters& counters_;
  const EventListener& listener_;
  Kernel kernel_;
  Int index_ = 0, accesses_ = 0;
  std::vector<Event> vectors_;  // of this step
  bool vector_runs_ = false;
};

}  // namespace

Counters program_cost(const Program& program, const Hardware& hardware,
                      const EventListener& listener) {
  const Geometry geometry(hardware);
  Linker linker(program, hardware);
  Counters counters;
  QueueCost queue(hardware, counters, listener);
  for (Int index = 0; const LinkedStep* step = linker.next(); ++index) {
    const Int start = counters.cycles;
    const Int accesses = queue.run(*step, index);
    if (step->computes.empty()) continue;

    ArrayWork work(hardware.array, geometry, linker.sharing());
    for (const Compute& product : step->computes) work.add(product, real_elements(product));
    const Counters before = counters;
    const Int array_end =
        count_sum(count_sum(start, work.count(counters)), linker.sharing().dma ? accesses : 0);
    if (listener) listener(array_event(index, start, array_end, before, counters));
    counters.cycles = std::max(counters.cycles, array_end);
  }
  require_uncapped(counters, "the program's");
  return counters;
}

}  // namespace systole
