#include "mapper/cost/program_cost.h"

#include "mapper/cost/timing.h"

namespace systole {
namespace {

Product product_of(const Compute& command) {
  const auto real = [&](Int (ComputeAxis::*pairs)() const) {
    return command.groups * product(command.axes, std::mem_fn(pairs));
  };
  return {command.size(Dimension::m),
          command.size(Dimension::k),
          command.size(Dimension::n),
          real(&ComputeAxis::real_inputs) * command.channels,
          real(&ComputeAxis::real_weights) * command.channels * command.filters,
          real(&ComputeAxis::real_outputs) * command.filters};
}

}  // namespace

Counters program_cost(const Program& program, const Hardware& hardware,
                      const EventListener& listener) {
  const DramConfig& dram = hardware.dram;
  const StepReader next = program.open();
  Counters counters;
  Step step;
  for (Int index = 0; next(step); ++index) {
    const Int start = counters.cycles;
    Int transfer_cycles = 0;
    for (const Transfer& transfer : step.transfers) {
      const Int width = bytes_of(program.format(transfer.region, hardware.array));
      const Int begin = count_sum(count_sum(start, dram.latency), transfer_cycles);
      const Int cycles = count_transfer(transfer, width, dram, counters);
      add_count(transfer_cycles, cycles);
      if (listener) {
        listener(
            {index, begin, count_sum(begin, cycles), &transfer, bus_bytes(transfer, width, dram)});
      }
    }

    ArrayWork work(hardware.array);
    for (const Compute& command : step.computes) work.add(product_of(command));
    const Int macs_before = counters.issued_macs;
    const Int array_cycles = work.count(counters);
    if (listener && array_cycles > 0) {
      listener({index, start, count_sum(start, array_cycles), nullptr, 0,
                counters.issued_macs - macs_before});
    }
    add_count(counters.cycles, step_cycles(array_cycles, transfer_cycles, dram.latency));
  }
  require_uncapped(counters, "the program's");
  return counters;
}

}  // namespace systole
