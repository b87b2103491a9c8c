#include "sim/cosim/chip/step_observer.h"

#include <utility>

#include "mapper/isa/registers.h"

namespace systole {
namespace {

static_assert(kChipCounters == registers::kCounted.size() + 1 + registers::kVectorCounted.size());

Int counter_at(const ChipTrace& trace, Int offset) {
  return trace.counters[(offset - registers::kCounters) / sizeof(Int)];
}

std::string_view unit_of(const Move& move) {
  if (move.cargo == Cargo::commands) return unit::kFetch;
  return move.is_store() ? unit::kStore : unit::kLoad;
}

}  // namespace

std::string_view unit_of(const Event& event) {
  return event.move ? unit_of(*event.move) : event.vector ? unit::kVector : unit::kArray;
}

std::optional<ChipStep> StepObserver::watch(const ChipTrace& trace, const Counters& traffic) {
  array_cycles_ += trace.array_busy;
  accesses_after_ += trace.access && !trace.array_busy;
  vector_busy_ = trace.vector_busy;
  if (vector_ && (trace.vector_busy || trace.access)) {
    if (vector_->end == 0) vector_->start = vector_->end = trace.counters.front();
    ++vector_->end;
  }
  const bool move_ends = move_ && trace.dma_idle;
  if (!move_ends && !trace.take && !trace.step && !trace.end) return std::nullopt;

  Counters now = traffic;
  registers::for_each_counter([&](auto field, Int at) { now.*field = counter_at(trace, at); });
  if (move_ends) {
    step_.events.push_back({index_, at_move_.cycles, now.cycles, std::exchange(move_, nullptr),
                            now.dram_bytes() - at_move_.dram_bytes()});
  }
  if (trace.take) take(now);
  std::optional<ChipStep> ended;
  if (running_ && (trace.step || trace.end)) {
    ended = end(now, counter_at(trace, registers::kSaturated));
  }
  if (trace.step) begin(now);
  return ended;
}

std::string_view StepObserver::busy_unit() const {
  if (!running_) return unit::kSequencer;
  return move_ ? unit_of(*move_) : vector_busy_ ? unit::kVector : unit::kArray;
}

void StepObserver::begin(const Counters& now) {
  ++index_;
  running_ = true;
  at_start_ = now;
  array_cycles_ = accesses_after_ = 0;
  shares_dma_ = header_.sharing.dma;
  const Int address = header_.next_address, bytes = header_.next_bytes;
  step_.kernel = kernel_;
  step_.queue = read_queue(address, bytes);
  step_.queue.insert(step_.queue.begin(),
                     Move{.cargo = Cargo::commands, .dram_address = address, .run_bytes = bytes});
  places_.clear();
  for (const QueueItem& item : step_.queue)
    places_.insert(places_.end(), queue_places(item), &item);
  take(now);
}

// The chip stops at a block that is bad, and then its fetch is all that the step has.
std::vector<QueueItem> StepObserver::read_queue(Int address, Int bytes) {
  if (bytes < kHeaderBytes || address + bytes > std::ssize(memory_)) return {};
  const auto block = memory_.subspan(address, bytes);
  std::vector<QueueItem> queue;
  if (!decode(block, header_) || block_bytes(header_.moves, header_.computes) != bytes ||
      !decode(block.subspan(kHeaderBytes, header_.moves * kMoveBytes), queue)) {
    return {};
  }
  return queue;
}

void StepObserver::take(const Counters& now) {
  if (places_.empty()) return;
  const QueueItem* item = places_.front();
  places_.pop_front();
  move_ = std::get_if<Move>(item);
  at_move_ = now;
  if (!move_ || !move_->is_load()) end_vector(now);
  if (const auto* word = std::get_if<KernelWord>(item)) word->load_into(kernel_);
  if (const auto* command = std::get_if<VectorCommand>(item)) {
    vector_ = Event{.step = index_, .vector = command, .operations = now.vector_operations};
  }
}

void StepObserver::end_vector(const Counters& now) {
  if (vector_ && vector_->end > 0) {
    vector_->operations = now.vector_operations - vector_->operations;
    vector_events_.push_back(*vector_);
  }
  vector_.reset();
}

ChipStep StepObserver::end(const Counters& now, Int saturated) {
  running_ = false;
  move_ = nullptr;
  places_.clear();
  end_vector(now);
  step_.events.insert(step_.events.end(), vector_events_.begin(), vector_events_.end());
  vector_events_.clear();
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
