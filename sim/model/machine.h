#pragma once

#include <exception>
#include <systemc>
#include <utility>

#include "mapper/hardware/geometry.h"
#include "mapper/isa/registers.h"
#include "sim/model/scratchpad.h"

namespace systole {

// Gives a unit that has no process of its own a name in SystemC's hierarchy.
template <typename Unit>
struct Module : sc_core::sc_module, Unit {
  template <typename... Arguments>
  explicit Module(const sc_core::sc_module_name& name, Arguments&&... arguments)
      : sc_module(name), Unit(std::forward<Arguments>(arguments)...) {}
};

// How far a program has come.
struct Progress {
  sc_core::sc_time start;
  Counters counters{};  // those of the registers; `cycles` only once it has ended
  Int saturated = 0;
  Int step = 0;
  Int round = -1;  // counts the steps that have computes
  bool stopped = false;
  Fault fault = Fault::none;
  std::exception_ptr error{};  // what a unit or an observer threw
};

// What the units of one accelerator share.
struct Machine : Progress {
  Machine(Hardware description, const sc_core::sc_time& clock_period)
      : hardware(std::move(description)), period(clock_period) {}

  // The program's cycles before a time, with a part of one counted whole.
  Int cycle_at(const sc_core::sc_time& time) const {
    if (time < start) return 0;
    return static_cast<Int>((time.value() - start.value() + period.value() - 1) / period.value());
  }
  Int now() const { return cycle_at(sc_core::sc_time_stamp()); }
  // Stays clear of the end of SystemC's time, where it would wrap.
  sc_core::sc_time cycles(Int count) const {
    const Int ticks = count_product(count, static_cast<Int>(period.value()));
    return sc_core::sc_time::from_value(std::min(ticks, kMaxCount / 4));
  }

  // In a thread. It returns at once when the machine stops.
  void wait_until(Int cycle) const {
    const sc_core::sc_time time = start + cycles(cycle);
    if (stopped || time <= sc_core::sc_time_stamp()) return;
    sc_core::wait(time - sc_core::sc_time_stamp(), stopping);
  }
  void use_dma_port(Int accesses) {
    if (sharing.dma) add_count(dma_accesses, accesses);
  }

  // Ends the program early. Only the first cause counts.
  void stop(Fault cause) {
    if (std::exchange(stopped, true)) return;
    fault = cause;
    stopping.notify(sc_core::SC_ZERO_TIME);
  }
  // Stops at a fault, and returns whether the program goes on.
  bool check(Fault found) {
    if (found != Fault::none) stop(found);
    return !stopped;
  }
  // Stops at an exception and keeps it, since SystemC would strip it of its type.
  template <typename Work>
  void guard(Work work) {
    try {
      work();
    } catch (const sc_core::sc_unwind_exception&) {
      throw;
    } catch (...) {
      if (!error) error = std::current_exception();
      stop(Fault::none);
    }
  }

  const Hardware hardware;
  const Geometry geometry{hardware};
  const sc_core::sc_time period;
  Module<Scratchpad> scratchpad{"scratchpad", geometry};
  Sharing sharing;       // of the step
  Int dma_accesses = 0;  // under sharing `dma`, those for which the array has yet to stand still
  sc_core::sc_event stopping;
};

}  // namespace systole
