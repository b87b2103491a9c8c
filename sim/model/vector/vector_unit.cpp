#include "sim/model/vector/vector_unit.h"

#include "mapper/hardware/latencies.h"
#include "mapper/isa/stream_use.h"

namespace systole {
namespace {

bool can_run(const VectorCommand& command, const Kernel& kernel) {
  if (command.instructions() == 0 || command.instructions() > std::ssize(kernel)) return false;
  for (Int index = 0; index < command.instructions(); ++index) {
    const Instruction& instruction = kernel[index];
    if (instruction.access == Instruction::Access::none) continue;
    if (instruction.stream >= std::ssize(command.streams)) return false;
    const Stream& stream = command.streams[instruction.stream];
    if (instruction.access == Instruction::Access::write && bytes_of(stream.format) != kSumBytes) {
      return false;
    }
    if (command.across && !command.in_body(index) && !stream.broadcast) return false;
  }
  return true;
}

}  // namespace

VectorUnit::VectorUnit(const sc_core::sc_module_name& name, Machine& machine)
    : sc_module(name),
      machine_(machine),
      batch_(machine.geometry.vector_lanes, machine.scratchpad, machine.counters) {}

void VectorUnit::reset() {
  kernel_.clear();
  busy_ = false;
}

void VectorUnit::load(const KernelWord& word) {
  finish();
  if (word.index * kWordInstructions > std::ssize(kernel_))
    return machine_.stop(Fault::bad_command);
  word.load_into(kernel_);
  machine_.wait_until(machine_.now() + kWordCycles);
}

// Each instruction takes a cycle for each piece in flight, whether or not a piece is left for it.
void VectorUnit::start(const VectorCommand& command) {
  finish();
  if (!claim(command)) return;
  machine_.wait_until(machine_.now() + queue_places(command) * kWordCycles);

  Int pieces = 1, turns = 1, accesses = 0;
  (command.across ? turns : pieces) = ceil_div(command.width, machine_.geometry.vector_lanes);
  for (const Int count : command.outer) pieces = count_product(pieces, count);
  for (const Int count : command.inner) turns = count_product(turns, count);
  const Int slots = count_product(ceil_div(pieces, kPiecesInFlight), kPiecesInFlight);
  cycles_ = kVectorCycles;
  for (Int index = 0; index < command.instructions(); ++index) {
    const Int times = command.in_body(index) ? turns : 1;
    add_count(cycles_, slots, times);
    if (kernel_[index].access != Instruction::Access::none) add_count(accesses, pieces, times);
  }
  machine_.use_dma_port(accesses);
  const Int now = machine_.now();
  events_.push_back(
      {.step = machine_.step, .start = now, .end = count_sum(now, cycles_), .vector = &command});
  busy_ = true;
}

bool VectorUnit::claim(const VectorCommand& command) {
  if (!machine_.check(can_run(command, kernel_) ? Fault::none : Fault::bad_command)) return false;
  return std::ranges::all_of(stream_uses(command, kernel_), [this](const StreamUse& use) {
    return machine_.check(machine_.scratchpad.claim(Scratchpad::Port::dma, use.bytes));
  });
}

void VectorUnit::stand_still(Int accesses) {
  if (busy_) add_count(events_.back().end, accesses);
}

void VectorUnit::finish() {
  if (!std::exchange(busy_, false)) return;
  Event& event = events_.back();
  machine_.wait_until(event.end);
  if (machine_.stopped) return;
  Counters& counters = machine_.counters;
  const Int before = counters.vector_operations;
  batch_.run(*event.vector, kernel_);
  event.operations = counters.vector_operations - before;
  counters.vector_cycles += cycles_;
}

}  // namespace systole
