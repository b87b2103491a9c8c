#pragma once

#include "mapper/isa/image.h"
#include "mapper/isa/registers.h"
#include "sim/cosim/bench.h"
#include "sim/cosim/chip/axi_checker.h"
#include "sim/cosim/chip/axi_memory.h"
#include "sim/cosim/chip/step_observer.h"

namespace systole {

// What the host finds after the interrupt, and the bytes that the memory has counted.
struct ChipOutcome {
  Counters counters;
  Int saturated = 0;
  Fault fault = Fault::none;
  Int step = 0;
};

struct ChipOptions {
  MemoryOptions memory{};
  Int cycle_limit = kMaxCount;        // for RTL that stays at work and never ends
  std::span<std::byte> scratchpad{};  // if given, gets each write to the chip's own
};

// The Verilated chip, fresh from its reset, with a host and a memory that holds an image. Any call
// throws CheckError if the chip breaks the bus's protocol, fails an assertion, or hangs.
class Chip {
 public:
  Chip(std::shared_ptr<Bench<ChipHarness>> bench, const Hardware& hardware, Image& image,
       const ChipOptions& options);
  Chip(const Chip&) = delete;
  Chip& operator=(const Chip&) = delete;
  ~Chip() { bench_->flush_waves(); }

  // A run is `start`, any number of `next_step`, and `finish`. Another may follow.
  void start();
  std::optional<ChipStep> next_step();  // nothing once the interrupt is high
  ChipOutcome finish(const EventListener& listener = {});

  std::uint32_t read(Int offset);
  void write(Int offset, Int value);
  bool interrupt() const { return pins_.host.interrupt; }

 private:
  void tick();
  void watch_for_deadlock();

  std::shared_ptr<Bench<ChipHarness>> bench_;
  Image& image_;
  ChipOptions options_;
  AxiMemory memory_;
  AxiChecker checker_;
  StepObserver observer_;
  ChipPins pins_{};
  std::optional<ChipStep> ended_;
  Int cycle_ = 0;
  Int last_progress_ = 0, beats_ = 0;
};

}  // namespace systole
