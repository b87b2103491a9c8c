#pragma once

#include "sim/model/block.h"
#include "sim/model/core.h"
#include "sim/model/dma.h"
#include "sim/model/observers.h"
#include "sim/model/vector/vector_unit.h"

namespace systole {

// Runs a program. In each step it starts the core, has the DMA fetch a block and take its queue,
// and waits for the vector unit and the core.
class Sequencer : public sc_core::sc_module {
 public:
  Sequencer(const sc_core::sc_module_name& name, Machine& machine, Dma& dma,
            VectorUnit& vector_unit, Core& core, Observers observers);

  // Must not be busy.
  void start(Int address, Int bytes, const sc_core::sc_time& delay);
  bool busy() const { return busy_; }
  bool done() const { return done_; }
  void clear_done() { done_ = false; }
  const sc_core::sc_event& finished() const { return finished_; }

 private:
  SC_HAS_PROCESS(Sequencer);
  void launch();
  void run_program();
  void run_steps();
  void run_step();
  void start_core();
  void run_dma();
  void take(const Move& move);
  void take(const VectorCommand& command) { vector_unit_.start(command); }
  void take(const KernelWord& word) { vector_unit_.load(word); }
  void report();
  void tell_observers();

  Machine& machine_;
  Dma& dma_;
  VectorUnit& vector_unit_;
  Core& core_;
  Observers observers_;
  sc_core::sc_event started_, step_ended_, reported_, finished_;
  bool busy_ = false, done_ = false;

  Block block_;  // the last that was fetched
  Move fetch_;
  std::vector<std::byte> fetched_;
  std::vector<Compute> computes_;  // which the core has
  Counters before_step_;
  std::vector<Event> events_;  // of the step, on the DMA
};

}  // namespace systole
