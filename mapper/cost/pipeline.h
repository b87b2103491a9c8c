#pragma once

#include "mapper/cost/timing.h"
#include "mapper/lower/mapping.h"

namespace systole {

// Times a sequence of rounds without listing them. A round's step lasts as long as its own computes
// or as its neighbours' store and load, so a sequence is summed up by the steps of its inner rounds
// and by what its two ends leave open. Such summaries join, and repeat in constant time.
class Pipeline {
 public:
  Pipeline() = default;

  // One round, with no loads or stores yet.
  Pipeline(Int array_cycles, Int latency, Buffering buffering)
      : rounds_(1), latency_(latency), buffering_(buffering) {
    if (buffering == Buffering::single) {
      inner_steps_ = array_cycles;
    } else {
      first_.array = last_.array = array_cycles;
    }
  }

  // Adds cycles of transfers before the first round, or after the last.
  Pipeline& load_first(Int cycles) {
    add_count(first_.outer, cycles);
    return *this;
  }
  Pipeline& store_last(Int cycles) {
    add_count(last_.outer, cycles);
    return *this;
  }

  Pipeline& operator+=(const Pipeline& next) {
    if (next.rounds_ == 0) return *this;
    if (rounds_ == 0) return *this = next;
    add_count(inner_steps_, next.inner_steps_);
    if (buffering_ == Buffering::single) return join_in_turn(next);
    if (rounds_ == 1) {
      first_.inner = next.first_.outer;
    } else {
      add_count(inner_steps_,
                step_cycles(last_.array, count_sum(last_.inner, next.first_.outer), latency_));
    }
    const Int store = last_.outer;
    last_ = next.last_;
    if (next.rounds_ == 1) {
      last_.inner = store;
    } else {
      add_count(inner_steps_,
                step_cycles(next.first_.array, count_sum(store, next.first_.inner), latency_));
    }
    rounds_ += next.rounds_;
    return *this;
  }

  // From the third copy on, each adds the same.
  Pipeline operator*(Int times) const {
    if (times < 2) return times == 1 ? *this : Pipeline();
    Pipeline result = *this;
    result += *this;
    Pipeline thrice = result;
    thrice += *this;
    add_count(result.inner_steps_, thrice.inner_steps_ - result.inner_steps_, times - 2);
    result.rounds_ = times * rounds_;
    return result;
  }

  // From the first load to the last store, which have steps of their own.
  Int cycles() const {
    const Pipeline margin = Pipeline(0, latency_, buffering_) * 2;
    Pipeline whole = margin;
    whole += *this;
    whole += margin;
    return whole.inner_steps_;
  }

 private:
  // The first round has its own load outside and the second round's load inside. The last has its
  // own store outside and the store of the round before it inside.
  struct End {
    Int array = 0;
    Int outer = 0;
    Int inner = 0;
  };

  // With a single buffer nothing overlaps: a store and the next load are a step of their own.
  Pipeline& join_in_turn(const Pipeline& next) {
    add_count(inner_steps_, step_cycles(0, count_sum(last_.outer, next.first_.outer), latency_));
    last_ = next.last_;
    rounds_ += next.rounds_;
    return *this;
  }

  Int rounds_ = 0;
  Int latency_ = 0;
  Buffering buffering_ = Buffering::twofold;
  End first_, last_;
  Int inner_steps_ = 0;
};

}  // namespace systole
