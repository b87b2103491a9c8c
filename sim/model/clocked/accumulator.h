#pragma once

#include <deque>

#include "mapper/isa/counters.h"
#include "sim/model/clocked/address_generator.h"
#include "sim/model/clocked/array.h"
#include "sim/model/scratchpad.h"

namespace systole {

// Adds the sums that leave the array to the scratchpad. It knows how many lines of sums each pass
// gives, but not when.
class Accumulator {
 public:
  Accumulator(Route route, const ArrayConfig& config, Scratchpad& scratchpad, Counters& counters);

  void begin_step(std::span<const Compute> commands) { unopened_ = commands; }
  void end_step();

  void expect(const Pass& pass) { expected_.push_back(pass); }
  Int passes_expected() const { return std::ssize(expected_); }

  // Takes the next line of the oldest pass that is expected.
  void retire(const std::vector<Word>& sums);

 private:
  void open_command();
  template <typename T>
  Int add(const Word* sums);

  ArrayConfig config_;
  AddressGenerator addresses_;
  Scratchpad& scratchpad_;
  Counters& counters_;
  std::span<const Compute> unopened_;
  std::deque<Pass> expected_;
  Int line_ = 0;
};

}  // namespace systole
