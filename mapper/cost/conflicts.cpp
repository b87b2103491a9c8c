#include "mapper/cost/conflicts.h"

#include <boost/container/small_vector.hpp>
#include <boost/container/static_vector.hpp>
#include <numeric>

namespace systole {
namespace {

// Turn i of a loop adds floor((origin + step * i) / divisor) * pitch to the address.
struct Loop {
  Int count, pitch, step = 1, origin = 0, divisor = 1;

  Int offset(Int i) const {
    return (divisor == 1 ? step * i : floor_div(origin + step * i, divisor)) * pitch;
  }
};
using Loops = boost::container::static_vector<Loop, kAxes + 2>;

void add(Loops& loops, const Loop& loop) {
  if (loop.count == 1) return;
  if (loops.empty() || loops.back().divisor > 1 || loop.divisor > 1 ||
      loops.back().offset(1) != loop.offset(loop.count)) {
    return loops.push_back(loop);
  }
  loops.back() = {loops.back().count * loop.count, loop.pitch, loop.step};
}

// A dimension's loops, outermost first.
Loops loops_of(const Compute& command, Matrix matrix, Dimension dimension) {
  const bool is_weight = matrix == Matrix::weights;
  const Pitches pitches = is_weight                  ? command.weight_pitches()
                          : matrix == Matrix::inputs ? command.input_pitches()
                                                     : command.output_pitches();
  Loops loops;
  if (dimension != Dimension::m) {
    add(loops, {command.groups, is_weight && dimension == Dimension::n ? 0 : pitches.group});
  }
  for (int index = 0; index < kAxes; ++index) {
    const auto& [positions, taps, lanes, input, weight, output] = command.axes[index];
    const Int pitch = pitches.axes[index];
    if (dimension == Dimension::n) {
      add(loops, {lanes, pitch, is_weight ? 1 : output.per_lane});
    } else if (matrix == Matrix::outputs) {
      add(loops, {positions, pitch, output.per_position});
    } else if (is_weight) {
      add(loops, {taps, pitch, weight.per_tap});
    } else if (dimension == Dimension::m) {
      add(loops, {positions, pitch, input.per_position, input.origin, input.divisor});
    } else {
      add(loops, {taps, pitch, input.per_tap, input.divisor - 1, input.divisor});
    }
  }
  if (dimension == Dimension::k) add(loops, {command.channels, is_weight ? pitches.channel : 1});
  if (dimension == Dimension::n) add(loops, {command.filters, 1});
  return loops;
}

// The blocks of a dimension, as they fall on the lanes.
class Blocks {
 public:
  Blocks(const Loops& loops, Int block, Int lanes, Int& listed)
      : loops_(loops), block_(block), lanes_(lanes), listed_(listed) {
    for (const Loop& loop : loops) size_ *= loop.count;
  }

  // Whether each index moves on by the same number of lanes, modulo a prime that no block exceeds.
  bool go_round(Int prime) const {
    Int expected = floor_mod(loops_.back().offset(1), prime);
    if (expected == 0) return false;
    for (auto loop = loops_.rbegin(); loop != loops_.rend(); ++loop) {
      if (loop->divisor > 1 || floor_mod(loop->offset(1), prime) != expected) return false;
      expected = expected * (loop->count % prime) % prime;
    }
    return true;
  }

  // The blocks repeat once the outermost loop is back at the start of one.
  Int extra_turns() {
    const Int inner = size_ / loops_[0].count;
    const Int period = std::lcm(block_ / std::gcd(block_, inner), loops_[0].divisor) * inner;
    if (size_ < 2 * period) return extra_turns(size_);
    return extra_turns(period) * (size_ / period) + extra_turns(size_ % period);
  }

 private:
  // Of the blocks below an index. Those within one run of the innermost loop are all alike.
  Int extra_turns(Int end) {
    const Loop& run = loops_.back();
    Int extra = 0;
    std::optional<Int> within;
    for (Int first = 0; first < end;) {
      const Int alike =
          run.divisor > 1 ? 0 : std::min(run.count - first % run.count, end - first) / block_;
      if (alike == 0) {
        extra += turns(first, std::min(block_, end - first)) - 1;
      } else {
        if (!within) within = turns(first, block_) - 1;
        extra += alike * *within;
      }
      first += std::max<Int>(alike, 1) * block_;
    }
    return extra;
  }

  Int turns(Int first, Int count) {
    listed_ += count;
    entries_.clear();
    newest_.assign(lanes_, -1);
    Int most = 1;
    const Loop& run = loops_.back();
    const Int lane_step = floor_mod(run.offset(1), lanes_);
    for (Int index = first; index < first + count;) {
      Int base = 0, rest = index / run.count;
      for (auto loop = loops_.rbegin() + 1; loop != loops_.rend(); rest /= loop++->count) {
        base += loop->offset(rest % loop->count);
      }
      const Int begin = index % run.count, end = std::min(run.count, begin + first + count - index);
      for (Int i = begin, lane = 0; i < end; ++i) {
        const Int offset = base + run.offset(i);
        lane = i == begin || run.divisor > 1
                   ? floor_mod(offset, lanes_)
                   : lane + lane_step - (lane + lane_step >= lanes_ ? lanes_ : 0);
        most = std::max(most, enter(offset, lane));
      }
      index += end - begin;
    }
    return most;
  }

  // Returns the turn that an offset adds to its lane, or 0 if the lane already has it.
  Int enter(Int offset, Int lane) {
    Int turn = 1;
    for (int at = newest_[lane]; at >= 0; at = entries_[at].older, ++turn) {
      if (entries_[at].offset == offset) return 0;
    }
    entries_.push_back({offset, newest_[lane]});
    newest_[lane] = static_cast<int>(entries_.size()) - 1;
    return turn;
  }

  struct Entry {
    Int offset;
    int older;  // in the same lane
  };

  const Loops& loops_;
  Int block_, lanes_;
  Int& listed_;
  Int size_ = 1;
  boost::container::small_vector<Entry, 128> entries_;
  boost::container::small_vector<int, 512> newest_;  // by lane
};

}  // namespace

Int extra_turns(const Compute& command, Matrix matrix, const ArrayConfig& array,
                const Geometry& geometry, Int& listed) {
  const Placement place = placement(array.dataflow);
  const bool on_rows = static_cast<Dimension>(matrix) == place.cols;
  const Loops loops = loops_of(command, matrix, on_rows ? place.rows : place.cols);
  if (loops.empty()) return 0;
  Blocks blocks(loops, on_rows ? array.rows : array.cols,
                matrix == Matrix::outputs ? geometry.row_words : geometry.lanes, listed);
  return blocks.go_round(geometry.row_words) ? 0 : blocks.extra_turns();
}

}  // namespace systole
