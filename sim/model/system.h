#pragma once

#include <functional>
#include <memory>

#include "mapper/isa/counters.h"
#include "mapper/isa/program.h"

namespace systole {

class Unit;
struct Machine;

// Makes the unit that runs compute commands, which is all that tells the engines apart. It counts
// compute_cycles, fill_drain_cycles, passes, issued_macs, input_reads, weight_reads, sums_retired.
using ArrayFactory = std::function<std::unique_ptr<Unit>(Machine&)>;

struct Simulation {
  Counters counters;
  Tensor output;  // in the machine's layout
  Int saturated = 0;
};

// Runs a valid program on the SystemC system. Throws CheckError on a deadlock. SystemC's kernel is
// global, so a process runs one simulation at a time.
Simulation simulate(const Program& program, const Hardware& hardware, const Operands& operands,
                    const ArrayFactory& make_array, const EventListener& listener = {});

}  // namespace systole
