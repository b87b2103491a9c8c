#pragma once

#include <exception>
#include <systemc>

#include "mapper/isa/counters.h"
#include "mapper/isa/program.h"
#include "sim/model/scratchpad.h"

namespace systole {

// What the modules of one simulation share.
struct Machine {
  const Hardware& hardware;
  Scratchpad scratchpad;
  Counters counters{};
  Int step = 0;                // the one being run, from 0
  std::exception_ptr fault{};  // SystemC would strip an exception of its type
};

// One cycle is one tick of SystemC's clockless time.
inline sc_core::sc_time cycles(Int count) { return sc_core::sc_time::from_value(count); }
inline Int now() { return static_cast<Int>(sc_core::sc_time_stamp().value()); }

// A module that works through its share of a step: the DMA, or the array with its feeders.
class Unit : public sc_core::sc_module {
 public:
  // The step stays in place until the unit is no longer busy.
  void start(const Step& step);
  bool busy() const { return step_ != nullptr; }
  Int finished_at() const { return finished_at_; }
  const sc_core::sc_event& finished() const { return finished_; }

 protected:
  Unit(const sc_core::sc_module_name& name, Machine& machine);

  // Called in the cycle in which a step starts, before the first `advance`.
  virtual void begin(const Step& step) = 0;
  // Does what is due now. Returns the cycles until more is due, or 0 if the step's work is over.
  virtual Int advance(const Step& step) = 0;

  Machine& machine_;

 private:
  SC_HAS_PROCESS(Unit);
  void run();

  const Step* step_ = nullptr;
  bool begun_ = false;
  Int finished_at_ = 0;
  sc_core::sc_event started_;
  sc_core::sc_event finished_;
};

}  // namespace systole
