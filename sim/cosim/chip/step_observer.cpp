#include "sim/cosim/chip/step_observer.h"

#include <utility>

#include "mapper/isa/registers.h"

namespace systole {

static_assert(kChipCounters == registers::kCounted.size() + 1);

std::string_view unit_of(const Move* move) {
  if (!move) return unit::kArray;
  if (move->cargo == Cargo::commands) return unit::kFetch;
  return move->is_store() ? unit::kStore : unit::kLoad;
}

std::optional<ChipStep> StepObserver::watch(const ChipTrace& trace, const Counters& traffic) {
  array_cycles_ += trace.array_busy;
  accesses_after_ += trace.access && !trace.array_busy;
  const bool move_ends = running_ && trace.dma_idle && step_.events.size() < step_.moves.size();
  if (!move_ends && !trace.step && !trace.end) return std::nullopt;

  Counters now = traffic;
  for (std::size_t i = 0; i < registers::kCounted.size(); ++i) {
    now.*registers::kCounted[i] = trace.counters[i];
  }
  if (move_ends) {
    step_.events.push_back({index_, at_last_move_.cycles, now.cycles,
                            &step_.moves[step_.events.size()],
                            now.dram_bytes() - at_last_move_.dram_bytes()});
    at_last_move_ = now;
  }
  std::optional<ChipStep> ended;
  if (running_ && (trace.step || trace.end)) ended = end(now, trace.counters.back());
  if (trace.step) begin(now);
  return ended;
}

std::string_view StepObserver::busy_unit() const {
  const std::size_t done = step_.events.size();
  if (!running_) return unit::kSequencer;
  return unit_of(done < step_.moves.size() ? &step_.moves[done] : nullptr);
}

void StepObserver::begin(const Counters& now) {
  ++index_;
  running_ = true;
  at_start_ = at_last_move_ = now;
  array_cycles_ = accesses_after_ = 0;
  shares_dma_ = header_.sharing.dma;
  const Int address = header_.next_address, bytes = header_.next_bytes;
  step_.moves = {{.cargo = Cargo::commands, .dram_address = address, .run_bytes = bytes}};

  // The chip stops at a block that is bad, and then its fetch is all that the step has.
  if (bytes < kHeaderBytes || address + bytes > std::ssize(memory_)) return;
  const auto block = memory_.subspan(address, bytes);
  if (!decode(block, header_) || block_bytes(header_.moves, header_.computes) != bytes) return;
  for (Int i = 0; i < header_.moves; ++i) {
    if (decode(block.subspan(block_bytes(i, 0)), step_.moves.emplace_back())) continue;
    step_.moves.resize(1);
    return;
  }
}

ChipStep StepObserver::end(const Counters& now, Int saturated) {
  running_ = false;
  if (array_cycles_ > 0) {
    // The array is busy from the step's second cycle. Its event includes all that the DMA may take.
    const Int cycles = 1 + array_cycles_ + (shares_dma_ ? accesses_after_ : 0);
    step_.events.push_back(
        array_event(index_, at_start_.cycles, at_start_.cycles + cycles, at_start_, now));
  }
  step_.counters = now;
  step_.saturated = saturated;
  return std::exchange(step_, {});
}

}  // namespace systole
