#pragma once

#include <deque>

#include "mapper/isa/counters.h"
#include "sim/model/address_generator/address_generator.h"
#include "sim/model/scratchpad.h"
#include "sim/model/systolic_array/array.h"

namespace systole {

// Adds the sums that leave the array to the scratchpad. It knows how many lines of sums each pass
// gives, but not when.
class Accumulator {
 public:
  Accumulator(AddressGenerator& addresses, const ArrayConfig& config, Scratchpad& scratchpad,
              Counters& counters);

  void clear();
  void expect(const ArrayPass& pass) { expected_.push_back(pass); }
  Int passes_expected() const { return std::ssize(expected_); }

  // Takes the next line of the oldest pass that is expected. Returns the cycles that this adds to
  // the tick.
  Int retire(const std::vector<Word>& sums, Sharing sharing);

 private:
  template <typename T>
  Int add(const Word* sums, bool to_zero);

  ArrayConfig config_;
  AddressGenerator& addresses_;
  Scratchpad& scratchpad_;
  Counters& counters_;
  std::deque<ArrayPass> expected_;
  Int line_ = 0;
};

}  // namespace systole
