#include "sim/model/address_generator/turns.h"

namespace systole {

Int Turns::of(const AddressMap::Side& across, Range block) {
  const AddressMap::Line* line = &across.lines[block.begin / across.run];
  Int in_run = block.begin % across.run;
  const Int first = line->offset + in_run * across.stride;
  offsets_.resize(block.size());
  for (Int& offset : offsets_) {
    offset = line->offset + in_run * across.stride - first;
    if (++in_run < across.run) continue;
    in_run = 0;
    ++line;
  }
  // Most blocks are the one before, moved along.
  if (offsets_ != last_offsets_) {
    last_offsets_ = offsets_;
    last_turns_ = busiest_lane();
  }
  return last_turns_;
}

Int Turns::busiest_lane() {
  std::sort(offsets_.begin(), offsets_.end());
  offsets_.erase(std::unique(offsets_.begin(), offsets_.end()), offsets_.end());
  if (offsets_.back() - offsets_.front() < lanes_) return 1;
  uses_.assign(lanes_, 0);
  Int most = 0;
  for (const Int offset : offsets_) most = std::max(most, ++uses_[floor_mod(offset, lanes_)]);
  return most;
}

}  // namespace systole
