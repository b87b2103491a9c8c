#include "sim/model/core.h"

#include "mapper/hardware/latencies.h"

namespace systole {

Core::Core(const sc_core::sc_module_name& name, Machine& machine)
    : sc_module(name), machine_(machine) {
  SC_METHOD(run);
  sensitive << due_ << machine.stopping;
  dont_initialize();
}

// The first pass's addresses are found a row at a time.
void Core::start(std::span<const Compute> computes) {
  ++machine_.round;
  begin(computes);
  busy_ = true;
  due_.notify(machine_.cycles(machine_.hardware.array.rows + kArrayCycles));
}

void Core::run() {
  if (!busy_) return;
  Int delay = std::exchange(machine_.dma_accesses, 0);
  if (delay == 0 && !machine_.stopped) machine_.guard([&] { delay = advance(); });
  if (delay > 0 && !machine_.stopped) return due_.notify(machine_.cycles(delay));
  due_.cancel();
  busy_ = false;
  finished_at_ = machine_.now();
  finished_.notify();
}

}  // namespace systole
