#include "mapper/isa/program.h"

#include <boost/icl/interval_set.hpp>

#include "mapper/hardware/geometry.h"
#include "mapper/isa/stream_use.h"

namespace systole {

Sharing sharing_of(const Program& program, const Hardware& hardware) {
  using Banks = boost::icl::interval_set<Int, std::less, boost::icl::right_open_interval<Int>>;
  const Geometry geometry(hardware);
  const auto add = [bank = geometry.bank_bytes()](Banks& banks, Int address, Int bytes) {
    if (bytes > 0) banks.add({address / bank, ceil_div(address + bytes, bank)});
  };

  Sharing sharing = program.sharing;
  const StepReader next = program.open();
  Kernel kernel;
  for (Step step; next(step);) {
    if (!step.kernel.empty()) kernel = step.kernel;
    Banks inputs, weights, sums, moved;
    for (const Compute& command : step.computes) {
      add(sums, command.output.address, command.output_span() * kSumBytes);
      if (command.macs() == 0) continue;
      add(inputs, command.input.address, command.input_span() * geometry.operand_bytes);
      add(weights, command.weight_address, command.weight_span() * geometry.operand_bytes);
    }
    for (const Transfer& transfer : step.transfers) {
      add(moved, transfer.address, transfer.span() * program.tile_width(transfer, hardware.array));
      if (transfer.bias) add(moved, transfer.bias->address, transfer.bias->count * kSumBytes);
    }
    for (const VectorCommand& command : step.vectors) {
      for (const StreamUse& use : stream_uses(command, kernel)) {
        add(moved, use.bytes.begin, use.bytes.size());
      }
    }
    const Banks operands = inputs + weights;
    sharing = sharing | Sharing{intersects(inputs, weights), intersects(operands, sums),
                                intersects(operands + sums, moved),
                                !sums.empty() && upper(sums) > geometry.two_port_banks};
  }
  return sharing;
}

}  // namespace systole
