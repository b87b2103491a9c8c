#include "mapper/cost/vector_cost.h"

#include "mapper/hardware/latencies.h"
#include "mapper/isa/encoding.h"
#include "mapper/isa/stream_use.h"

namespace systole {
namespace {

// How often an instruction runs in all pieces together, and on how many lanes in all.
struct Runs {
  Int times, lanes;
};

Runs runs_of(const VectorCommand& command, bool in_body, Int lanes) {
  const Int turns = count_product(all_turns(command.outer), in_body ? all_turns(command.inner) : 1);
  if (command.across && !in_body) return {turns, count_product(turns, lanes)};
  return {count_product(turns, ceil_div(command.width, lanes)),
          count_product(turns, command.width)};
}

}  // namespace

VectorCost vector_cost(const VectorCommand& command, const Kernel& kernel,
                       const Geometry& geometry) {
  const Int lanes = geometry.vector_lanes, places = queue_places(command);
  const Int pieces = runs_of(command, false, lanes).times;
  const Int inner_turns =
      count_product(all_turns(command.inner), command.across ? ceil_div(command.width, lanes) : 1);
  const Int instructions = count_sum(command.opening + command.closing, command.body, inner_turns);
  const Int slots = count_product(ceil_div(pieces, kPiecesInFlight), kPiecesInFlight);

  VectorCost cost{places * kWordCycles, count_sum(kVectorCycles, slots, instructions), 0,
                  places * kMoveBytes};
  for (Int index = 0; index < command.instructions(); ++index) {
    if (kernel[index].access == Instruction::Access::none) continue;
    add_count(cost.accesses, pieces, command.in_body(index) ? inner_turns : 1);
  }
  return cost;
}

VectorCost kernel_cost(const Kernel& kernel) {
  const Int words = ceil_div(std::ssize(kernel), kWordInstructions);
  return {.issue = words * kWordCycles, .command_bytes = words * kMoveBytes};
}

void count_vector(const VectorCommand& command, const Kernel& kernel, const Geometry& geometry,
                  Counters& counters, Int times) {
  add_count(counters.vector_cycles, vector_cost(command, kernel, geometry).cycles, times);
  const std::array runs{runs_of(command, false, geometry.vector_lanes),
                        runs_of(command, true, geometry.vector_lanes)};
  for (Int index = 0; index < command.instructions(); ++index) {
    const Instruction& instruction = kernel[index];
    const Runs& run = runs[command.in_body(index)];
    if (instruction.op != Instruction::Op::none)
      add_count(counters.vector_operations, run.lanes, times);
    if (instruction.access == Instruction::Access::none) continue;
    const Stream& stream = command.streams[instruction.stream];
    add_count(instruction.access == Instruction::Access::write ? counters.vector_write_bytes
                                                               : counters.vector_read_bytes,
              count_product(stream.broadcast ? run.times : run.lanes, bytes_of(stream.format)),
              times);
  }
}

}  // namespace systole
