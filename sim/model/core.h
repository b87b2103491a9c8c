#pragma once

#include <span>

#include "mapper/isa/compute.h"
#include "sim/model/machine.h"

namespace systole {

// The array with its feeders and accumulators, which takes a step's computes. Each engine has its
// own, which counts all that the array does.
class Core : public sc_core::sc_module {
 public:
  // There is at least one compute. They have claimed their tiles, and stay in place until the core
  // is no longer busy.
  void start(std::span<const Compute> computes);
  bool busy() const { return busy_; }
  const sc_core::sc_event& finished() const { return finished_; }
  Int finished_at() const { return finished_at_; }

 protected:
  Core(const sc_core::sc_module_name& name, Machine& machine);

  // Called before a step's first `advance`. The step before may have been stopped at any point.
  virtual void begin(std::span<const Compute> computes) = 0;
  // Does what is due now. Returns the cycles until more is due, or 0 if the step's work is over.
  virtual Int advance() = 0;

  Machine& machine_;

 private:
  SC_HAS_PROCESS(Core);
  void run();

  bool busy_ = false;
  Int finished_at_ = 0;
  sc_core::sc_event due_, finished_;
};

}  // namespace systole
