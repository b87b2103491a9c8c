#pragma once

#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "mapper/isa/counters.h"
#include "mapper/isa/encoding.h"
#include "sim/cosim/harness/chip_harness.h"

namespace systole {

// A step as it ran on the chip.
struct ChipStep {
  std::vector<QueueItem> queue;  // the fetch first
  Kernel kernel;                 // at the step's start
  std::vector<Event> events;     // as an EventListener hears them; they point into `queue`
  Counters counters;             // from the program's start to the step's end
  Int saturated = 0;             // likewise
};

// Makes steps of what the chip's trace ports show. It has no effect on the chip.
class StepObserver {
 public:
  // It reads the blocks, to name the work that it sees.
  StepObserver(std::span<const std::byte> memory, Int program_address, Int program_bytes)
      : memory_(memory), header_{.next_address = program_address, .next_bytes = program_bytes} {}

  // In every cycle. `traffic` is the memory's. Returns a step when it has ended.
  std::optional<ChipStep> watch(const ChipTrace& trace, const Counters& traffic);

  Int step() const { return std::max<Int>(index_, 0); }
  std::string_view busy_unit() const;  // the first that has not finished the step

 private:
  void begin(const Counters& now);
  std::vector<QueueItem> read_queue(Int address, Int bytes);
  void take(const Counters& now);
  void end_vector(const Counters& now);
  ChipStep end(const Counters& now, Int saturated);

  std::span<const std::byte> memory_;
  Header header_;  // the last that was fetched
  Int index_ = -1;
  bool running_ = false;
  ChipStep step_;
  Kernel kernel_;
  std::deque<const QueueItem*> places_;  // of the queue, that are still to be taken
  const Move* move_ = nullptr;           // that the DMA is at
  std::optional<Event>
      vector_;  // until a word that is no load is taken; its end is 0 until it runs
  std::vector<Event> vector_events_;
  bool vector_busy_ = false;
  Counters at_start_, at_move_;
  bool shares_dma_ = false;
  Int array_cycles_ = 0;  // those in which it was busy
  Int accesses_after_ = 0;
};

// The units, as messages name them.
namespace unit {
constexpr std::string_view kSequencer = "the sequencer", kFetch = "the fetch",
                           kLoad = "the DMA's load", kStore = "the output stage's store",
                           kVector = "the vector unit", kArray = "the array";
}

std::string_view unit_of(const Event& event);

}  // namespace systole
