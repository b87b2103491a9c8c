#include "sim/model/sequencer.h"

#include <sysc/kernel/sc_spawn.h>

#include "sim/model/address_generator/tile_walk.h"

namespace systole {

Sequencer::Sequencer(const sc_core::sc_module_name& name, Machine& machine, Dma& dma,
                     VectorUnit& vector_unit, Core& core, Observers observers)
    : sc_module(name),
      machine_(machine),
      dma_(dma),
      vector_unit_(vector_unit),
      core_(core),
      observers_(std::move(observers)) {
  SC_METHOD(launch);
  sensitive << started_;
  dont_initialize();
  SC_METHOD(report);
  sensitive << step_ended_;
  dont_initialize();
}

void Sequencer::start(Int address, Int bytes, const sc_core::sc_time& delay) {
  static_cast<Progress&>(machine_) = {.start = sc_core::sc_time_stamp() + delay};
  block_ = {.header = {.next_address = address, .next_bytes = bytes}, .queue = {}, .computes = {}};
  vector_unit_.reset();
  busy_ = true;
  done_ = false;
  started_.notify(delay);
}

// A memory may wait, so a program needs a thread. It ends with the program, because SystemC cannot
// dispose of one that is suspended.
void Sequencer::launch() {
  constexpr int kStackBytes = 1 << 20;  // the memory runs on it too
  sc_core::sc_spawn_options options;
  options.set_stack_size(kStackBytes);
  sc_core::sc_spawn([this] { run_program(); }, sc_core::sc_gen_unique_name("program"), &options);
}

void Sequencer::run_program() {
  machine_.guard([this] { run_steps(); });
  while (core_.busy()) wait(core_.finished());
  machine_.counters.cycles = machine_.now();
  busy_ = false;
  done_ = true;
  finished_.notify();
  if (!machine_.error) return;
  if (!observers_.on_error) std::rethrow_exception(machine_.error);
  observers_.on_error(machine_.error);
}

void Sequencer::run_steps() {
  const Header& header = block_.header;
  for (Int step = 0; !machine_.stopped && (step == 0 || header.next_bytes > 0); ++step) {
    if (!is_block(header.next_address, header.next_bytes)) return machine_.stop(Fault::bad_command);
    machine_.step = step;
    run_step();
  }
}

void Sequencer::run_step() {
  before_step_ = machine_.counters;
  start_core();
  run_dma();
  while (core_.busy()) wait(core_.finished());
  if (machine_.stopped) return;
  step_ended_.notify();
  wait(reported_);
}

void Sequencer::start_core() {
  computes_ = std::exchange(block_.computes, {});
  machine_.sharing = block_.header.sharing;
  machine_.dma_accesses = 0;
  machine_.scratchpad.begin_step(machine_.sharing);
  for (const Compute& command : computes_) {
    using enum Scratchpad::Port;
    for (const Scratchpad::Port port : {inputs, weights, sums}) {
      const TileWalk tile = tile_walk(command, port, machine_.geometry.operand_bytes);
      if (!machine_.check(machine_.scratchpad.claim(port, tile.footprint()))) return;
    }
  }
  if (!computes_.empty()) core_.start(computes_);
}

void Sequencer::run_dma() {
  events_.clear();
  vector_unit_.begin_step();
  fetch_ = {.cargo = Cargo::commands,
            .dram_address = block_.header.next_address,
            .run_bytes = block_.header.next_bytes};
  fetched_.resize(fetch_.run_bytes);
  take(fetch_);

  auto block = decode_block(fetched_, machine_.hardware.array.format, machine_.geometry);
  if (!block) return machine_.stop(Fault::bad_command);
  block_ = std::move(*block);
  for (const QueueItem& item : block_.queue) {
    if (!machine_.stopped) std::visit([this](const auto& each) { take(each); }, item);
  }
  vector_unit_.finish();
}

void Sequencer::take(const Move& move) {
  if (!move.is_load()) vector_unit_.finish();
  const Int start = machine_.now();
  const Int bytes = &move == &fetch_ ? dma_.fetch(move.dram_address, fetched_) : dma_.move(move);
  vector_unit_.stand_still(dma_.accesses());
  events_.push_back({machine_.step, start, machine_.now(), &move, bytes});
}

// A method, so that observers run on the main stack.
void Sequencer::report() {
  machine_.guard([this] { tell_observers(); });
  reported_.notify();
}

void Sequencer::tell_observers() {
  if (observers_.on_event) {
    for (const Event& event : events_) observers_.on_event(event);
    for (const Event& event : vector_unit_.events()) observers_.on_event(event);
    if (!computes_.empty()) {
      observers_.on_event(array_event(machine_.step, events_.front().start,
                                      core_.finished_at() + machine_.dma_accesses, before_step_,
                                      machine_.counters));
    }
  }
  if (observers_.on_step) observers_.on_step(machine_.step, machine_.scratchpad.contents());
}

}  // namespace systole
