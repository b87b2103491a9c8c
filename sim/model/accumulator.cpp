#include "sim/model/accumulator.h"

#include <bit>

namespace systole {

Accumulator::Accumulator(AddressGenerator& addresses, const ArrayConfig& config,
                         Scratchpad& scratchpad, Counters& counters)
    : config_(config), addresses_(addresses), scratchpad_(scratchpad), counters_(counters) {}

void Accumulator::clear() {
  expected_.clear();
  line_ = 0;
}

Int Accumulator::retire(const std::vector<Word>& sums, Sharing sharing) {
  const ArrayPass& pass = expected_.front();
  if (line_ == 0) addresses_.begin(pass);
  counters_.sums_retired += is_integer(config_.format) ? add<Word>(sums.data(), pass.overwrites())
                                                       : add<float>(sums.data(), pass.overwrites());
  const Int waits = addresses_.waits(line_, sharing);

  if (++line_ < (config_.dataflow == Dataflow::os ? config_.rows : pass.beats)) return waits;
  ++counters_.passes;
  counters_.issued_macs += pass.macs();
  expected_.pop_front();
  line_ = 0;
  return waits;
}

template <typename T>
Int Accumulator::add(const Word* sums, bool to_zero) {
  T* tile = scratchpad_.sums_at<T>(addresses_.base());
  return addresses_.for_each_real(line_, [=](Int lane, Int element) {
    tile[element] = (to_zero ? T{0} : tile[element]) + std::bit_cast<T>(sums[lane]);
  });
}

}  // namespace systole
