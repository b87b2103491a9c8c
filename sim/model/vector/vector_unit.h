#pragma once

#include "mapper/isa/encoding.h"
#include "sim/model/machine.h"
#include "sim/model/vector/batch.h"

namespace systole {

// Takes the kernel words and vector commands of the DMA's queue. Its functions belong in the DMA's
// thread. Those that take an item wait for the command before it, and then for the item's issue.
class VectorUnit : public sc_core::sc_module {
 public:
  VectorUnit(const sc_core::sc_module_name& name, Machine& machine);

  void reset();  // it then has no kernel
  void begin_step() { events_.clear(); }
  void load(const KernelWord& word);
  // The command stays in place until the step has ended.
  void start(const VectorCommand& command);
  // A load beside it has taken the scratchpad's port for so many cycles.
  void stand_still(Int accesses);
  // Waits for the command in hand, whose values appear only now.
  void finish();

  const std::vector<Event>& events() const { return events_; }  // of the step

 private:
  bool claim(const VectorCommand& command);

  Machine& machine_;
  VectorBatch batch_;
  Kernel kernel_;
  std::vector<Event> events_;
  bool busy_ = false;  // with the last of those
  Int cycles_ = 0;     // which that takes without standing still
};

}  // namespace systole
