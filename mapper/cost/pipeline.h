#pragma once

#include <boost/container/small_vector.hpp>

#include "mapper/cost/dma_cost.h"
#include "mapper/hardware/capacity.h"

namespace systole {

// Some of what the DMA does in a step: moves, vector commands, and the fetch of the next step's
// computes.
struct Traffic {
  Int cycles = 0;  // for which they hold up the DMA
  Int accesses = 0;
  Int read_bytes = 0, write_bytes = 0;
  Int command_bytes = 0;
  Int background = 0;  // the cycles of the step's last vector command
  Int idle_port = 0;   // those that the loads after it leave to it

  Traffic operator+(const Traffic& other) const {
    return {count_sum(cycles, other.cycles),      accesses + other.accesses,
            read_bytes + other.read_bytes,        write_bytes + other.write_bytes,
            command_bytes + other.command_bytes,  background + other.background,
            count_sum(idle_port, other.idle_port)};
  }
};

// The sums over some steps.
struct StepTotals {
  Int cycles = 0, read_bytes = 0, write_bytes = 0, command_bytes = 0;

  void add(const StepTotals& other, Int times = 1) {
    add_count(cycles, other.cycles, times);
    add_count(read_bytes, other.read_bytes, times);
    add_count(write_bytes, other.write_bytes, times);
    add_count(command_bytes, other.command_bytes, times);
  }
};

// What all steps of a schedule have in common.
struct StepRule {
  const DmaCost& dma;
  Buffering buffering;
  bool dma_shares_banks;
  mutable boost::container::small_vector<DmaCost::Cost, 32> fetches{};  // by size, once known

  StepTotals operator()(Int array_cycles, const Traffic& traffic) const;
};

// Times a sequence of rounds without listing them. A round's step lasts as long as its own computes
// or as its neighbours' store and load, so a sequence is summed up by the steps of its inner rounds
// and by what its two ends leave open. Such summaries join, and repeat in constant time.
class Pipeline {
 public:
  Pipeline() = default;
  // One round, with no loads or stores yet. Keeps a reference.
  Pipeline(Int array_cycles, const StepRule& rule);

  // Adds traffic before the first round, or after the last.
  void load_first(const Traffic& traffic) { first_.outer = first_.outer + traffic; }
  void store_last(const Traffic& traffic) { last_.outer = last_.outer + traffic; }

  Pipeline& operator+=(const Pipeline& next);
  Pipeline operator*(Int times) const;

  // From the first load to the last store, which have steps of their own.
  StepTotals totals() const;

 private:
  // The first round has its own load outside and the second round's load inside. The last has its
  // own store outside and the store of the round before it inside.
  struct End {
    Int array = 0;
    Traffic outer, inner;
  };

  // The steps that joining `next` would complete.
  StepTotals seam(const Pipeline& next) const;

  const StepRule* rule_ = nullptr;  // null: no rounds
  bool one_round_ = true;
  End first_, last_;
  StepTotals inner_steps_;
};

}  // namespace systole
