#include "sim/model/transaction/multiplier.h"

#include <cmath>
#include <cstring>

#include "mapper/workload/vectorized.h"
#include "sim/model/transaction/kernel.h"

namespace systole {
namespace {

template <typename Visit>
void for_each_block(Int size, Int block, Visit visit) {
  for (Int first = 0; first < size; first += block)
    visit(Range{first, std::min(first + block, size)});
}

// The parts of a side's lines that lie in a range of its indices: visit(line, first index, count).
template <typename Visit>
void for_each_line(const AddressMap::Side& side, Range indices, Visit visit) {
  for (Int index = indices.begin, line = index / side.run; index < indices.end; ++line) {
    const Int count = std::min((line + 1) * side.run, indices.end) - index;
    AddressMap::Line part = side.lines[line];
    part.offset += (index - line * side.run) * side.stride;
    visit(part, index, count);
    index += count;
  }
}

// A copy of one element, as depthwise layers make, should be an instruction and not a call.
template <typename Action>
void with_constant_if_small(Int bytes, Action action) {
  if (bytes == 1) return action(std::integral_constant<Int, 1>());
  if (bytes == 2) return action(std::integral_constant<Int, 2>());
  if (bytes == 4) return action(std::integral_constant<Int, 4>());
  action(bytes);
}

SYSTOLE_VECTORIZED bool all_finite(std::span<const float> values) {
  std::uint32_t not_finite = 0;
  for (const float value : values)
    not_finite |= !(std::abs(value) <= std::numeric_limits<float>::max());
  return not_finite == 0;
}

template <typename Value>
void take_off(Int zero, std::span<Value> values) {
  if (zero == 0) return;
  for (Value& value : values) value -= static_cast<Value>(zero);
}

}  // namespace

template <typename Value>
Int Multiplier<Value>::chain(const Compute& command) const {
  return kFloat && array_.dataflow != Dataflow::os ? array_.rows : command.size(Dimension::k);
}

template <typename Value>
typename Multiplier<Value>::RealElements Multiplier<Value>::run(const Compute& command,
                                                                const TileWalks& tiles,
                                                                DenseProduct whole) {
  command_ = &command;
  tiles_ = &tiles;
  real_ = {};
  const bool ordered = kFloat && std::ranges::any_of(command.axes, &ComputeAxis::lanes_overlap);
  const auto take = [&](DenseProduct& product) {
    product_ = std::move(product);
    depth_ = ceil_div(product_.k(), kValuesInWord);
    for (repeat_ = 0; repeat_ < command.repeats; ++repeat_) {
      ordered ? run_pass_by_pass() : run_in_any_order();
    }
  };
  if (ordered || tiles.inputs.divisors == PerAxis<Int>{1, 1, 1, 1}) {
    take(whole);
  } else {
    for (DenseProduct& phase : phases_of(whole, chain(command))) take(phase);
  }
  return real_;
}

// Integer sums do not depend on order, and a float sum that only one lane reaches depends only on
// the order of K. So blocks can suit the cache, and need not be the array's passes.
template <typename Value>
void Multiplier<Value>::run_in_any_order() {
  constexpr Int kBlockWords = 32768;
  const Int rows =
      round_up(std::clamp<Int>(kBlockWords / (depth_ + product_.n()), 16, 256), 2 * kKernelRows);
  const Range n{0, product_.n()};
  const std::array<Int, 2> all_words{0, depth_};
  pack_weights(n);
  for_each_block(product_.m(), rows, [&](Range m) {
    gather_inputs(m);
    // Float chains are added to the stored sums in turn, and integer ones all at once.
    const bool accumulates = !command_->overwrite;
    multiply_block(m, kFloat ? std::span<const Int>(product_.chains) : all_words, n,
                   kFloat && accumulates);
    for_each_output(m, n, [&](Word* stored, const Word* block, Int count) {
      if (kFloat || !accumulates) {
        for (Int i = 0; i < count; ++i) stored[i] = block[i];
      } else {
        for (Int i = 0; i < count; ++i) stored[i] += block[i];
      }
      real_.outputs += count;
    });
  });
}

// Overlap-add in floating point: each pass's sums land in the order in which the array retires
// them. Passes that share their columns (`os`) or their positions (`is`) are taken as one, where
// that keeps the order.
template <typename Value>
void Multiplier<Value>::run_pass_by_pass() {
  const Int passes = std::ssize(product_.chains) - 1;
  const auto retire = [this](Range m, Int pass, Range n) {
    multiply_block(m, std::span(product_.chains).subspan(pass, 2), n, false);
    for_each_output(m, n, [&](Word* stored, const Word* block, Int count) {
      if (pass == 0 && command_->overwrite) std::fill_n(stored, count, 0);
      for (Int i = 0; i < count; ++i) stored[i] += block[i];
      if (pass == 0) real_.outputs += count;
    });
  };
  constexpr Int kCachedRows = 64;
  if (array_.dataflow == Dataflow::is) {
    pack_weights({0, product_.n()});
    for_each_block(product_.m(), array_.cols, [&](Range m) {
      gather_inputs(m);
      for (Int pass = 0; pass < passes; ++pass) retire(m, pass, {0, product_.n()});
    });
    return;
  }
  gather_inputs({0, product_.m()});
  for_each_block(product_.n(), array_.cols, [&](Range n) {
    pack_weights(n);
    for (Int pass = 0; pass < passes; ++pass)
      for_each_block(product_.m(), kCachedRows, [&](Range m) { retire(m, pass, n); });
  });
}

template <typename Value>
void Multiplier<Value>::gather_inputs(Range m) {
  const AddressMap& map = product_.input;
  const Int width = bytes_of(array_.format);
  const std::byte* tile = scratchpad_.at(tiles_->inputs.address_in(repeat_));
  const bool as_stored = width == sizeof(Value);
  const Int row_bytes = depth_ * kValuesInWord * width;
  first_input_ = m.begin;
  inputs_.resize(round_up(m.size(), kKernelRows) * depth_);
  stored_.resize(as_stored ? 0 : m.size() * row_bytes);
  std::byte* rows = as_stored ? reinterpret_cast<std::byte*>(inputs_.data()) : stored_.data();

  const Int groups = command_->groups, taps = std::ssize(map.cols.lines) / groups;
  const Int run_bytes = map.cols.run * width, group_bytes = command_->input.group_stride * width;
  const auto zero = static_cast<int>(command_->input_zero);
  with_constant_if_small(run_bytes, [&](auto bytes) {
    for (Int i = 0; i < m.size(); ++i) {
      const AddressMap::Line& position = map.rows.lines[m.begin + i];
      for (Int t = 0; t < taps; ++t) {  // a tap is padding in all groups or in none
        const AddressMap::Line& tap = map.cols.lines[t];
        std::byte* to = rows + i * row_bytes + t * bytes;
        if (map.is_real(position, tap)) {
          const std::byte* from = tile + (position.offset + tap.offset) * width;
          for (Int g = 0; g < groups; ++g)
            std::memcpy(to + g * taps * bytes, from + g * group_bytes, bytes);
          real_.inputs += groups * map.cols.run;
        } else {
          for (Int g = 0; g < groups; ++g) std::memset(to + g * taps * bytes, zero, bytes);
        }
      }
    }
  });
  if (!as_stored) {
    const std::span values(reinterpret_cast<Value*>(inputs_.data()),
                           m.size() * depth_ * kValuesInWord);
    decode(rows, array_.format, values);
    take_off(zero, values);
  }
}

template <typename Value>
void Multiplier<Value>::pack_weights(Range n) {
  const Int width = bytes_of(array_.format);
  const Int lanes = kernel_lanes();
  const Int padded = round_up(n.size(), lanes);
  const std::byte* tile = scratchpad_.at(tiles_->weights.address_in(repeat_));
  weights_.resize(padded * depth_);
  row_.resize(kValuesInWord * padded);

  for (Int word = 0; word < depth_; ++word) {
    std::ranges::fill(row_, 0);
    for (Int part = 0; part < kValuesInWord && word * kValuesInWord + part < product_.k(); ++part) {
      const AddressMap::Line row = product_.weight.rows.at(word * kValuesInWord + part);
      for_each_line(
          product_.weight.cols, n, [&](const AddressMap::Line& lane, Int first, Int count) {
            if (!product_.weight.is_real(row, lane)) return;
            const auto values = std::span(row_).subspan(part * padded + first - n.begin, count);
            decode(tile + (row.offset + lane.offset) * width, array_.format, values);
            take_off(command_->weight_zero, values);
            real_.weights += count;
          });
    }
    for (Int first = 0; first < padded; first += lanes) {
      Word* to = &weights_[first * depth_ + word * lanes];
      for (Int i = 0; i < lanes; ++i) {
        if constexpr (kFloat) {
          to[i] = row_[first + i];
        } else {
          to[i] = static_cast<std::uint16_t>(row_[first + i]) |
                  static_cast<Word>(row_[padded + first + i]) << 16;
        }
      }
    }
  }
}

template <typename Value>
void Multiplier<Value>::begin_sums(Range m, Range n, bool from_scratchpad) {
  sum_stride_ = round_up(n.size(), kernel_lanes());
  sums_.assign(round_up(m.size(), kKernelRows) * sum_stride_, 0);
  if (!from_scratchpad) return;
  for_each_output(m, n,
                  [](Word* stored, Word* block, Int count) { std::copy_n(stored, count, block); });
}

template <typename Value>
void Multiplier<Value>::multiply_block(Range m, std::span<const Int> chains, Range n,
                                       bool from_scratchpad) {
  begin_sums(m, n, from_scratchpad);
  const Int lanes = kernel_lanes();
  multiply(KernelCall<Word>{.inputs = inputs_.data() + (m.begin - first_input_) * depth_,
                            .input_stride = depth_,
                            .weights = weights_.data(),
                            .panel_stride = depth_ * lanes,
                            .sums = sums_.data(),
                            .sum_stride = sum_stride_,
                            .rows = round_up(m.size(), kKernelRows),
                            .panels = sum_stride_ / lanes,
                            .chains = chains});
  // A zero stands in for padding only beside finite values, and any other shows in the sums.
  if constexpr (kFloat) {
    if (all_finite(sums_)) return;
    begin_sums(m, n, from_scratchpad);
    run_with_valid_bits(m, chains, n);
  }
}

template <typename Value>
void Multiplier<Value>::run_with_valid_bits(Range m, std::span<const Int> chains, Range n) {
  const Int lanes = kernel_lanes();
  for (Int i = 0; i < m.size(); ++i) {
    for (Int j = 0; j < n.size(); ++j) {
      const AddressMap::Line lane = product_.weight.cols.at(n.begin + j);
      for (std::size_t chain = 1; chain < chains.size(); ++chain) {
        float sum = 0;
        for (Int at = chains[chain - 1]; at < chains[chain]; ++at) {
          if (product_.input.is_real(product_.input.rows.lines[m.begin + i],
                                     product_.input.cols.at(at)) &&
              product_.weight.is_real(product_.weight.rows.at(at), lane)) {
            sum = std::fma(inputs_[(m.begin + i - first_input_) * depth_ + at],
                           weights_[(j / lanes * depth_ + at) * lanes + j % lanes], sum);
          }
        }
        sums_[i * sum_stride_ + j] += sum;
      }
    }
  }
}

// Calls visit(sums in the scratchpad, sums in the block, count) for each run of real outputs. Of
// the sums for one address, `is` retires the earliest lane first, and the others the earliest
// position, which is the latest lane.
template <typename Value>
template <typename Visit>
void Multiplier<Value>::for_each_output(Range m, Range n, Visit visit) {
  parts_.clear();
  for_each_line(product_.output.cols, n, [&](const AddressMap::Line& lane, Int first, Int count) {
    parts_.push_back({lane, first - n.begin, count});
  });
  if (array_.dataflow != Dataflow::is) std::ranges::reverse(parts_);

  Word* tile = scratchpad_.sums_at<Word>(tiles_->sums.address_in(repeat_));
  for (const auto& [lane, column, count] : parts_) {
    for (Int i = 0; i < m.size(); ++i) {
      const AddressMap::Line& position = product_.output.rows.lines[m.begin + i];
      if (!product_.output.is_real(position, lane)) continue;
      visit(tile + (position.offset + lane.offset), &sums_[i * sum_stride_ + column], count);
    }
  }
}

template class Multiplier<std::int16_t>;
template class Multiplier<float>;

}  // namespace systole
