#pragma once

#include <boost/align/aligned_allocator.hpp>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

#include "sim/model/scratchpad.h"
#include "sim/model/transaction/dense_product.h"

namespace systole {

// Does the arithmetic of compute commands, with the result that the array's order of summation
// gives, and counts the operands and sums that move. Value is int16_t for the integer formats and
// float for the others.
template <typename Value>
class Multiplier {
 public:
  Multiplier(const ArrayConfig& array, Scratchpad& scratchpad)
      : array_(array), scratchpad_(scratchpad) {}

  // The elements of the command's three matrices that are not padding, over all repeats.
  struct RealElements {
    Int inputs = 0, weights = 0, outputs = 0;
  };

  // The length of the array's chains along a command's K.
  Int chain(const Compute& command) const;
  RealElements run(const Compute& command, const TileWalks& tiles, DenseProduct whole);

 private:
  static constexpr bool kFloat = std::is_same_v<Value, float>;
  using Word = std::conditional_t<kFloat, float, std::uint32_t>;
  using Words = std::vector<Word, boost::alignment::aligned_allocator<Word, 64>>;  // a cache line
  static constexpr Int kValuesInWord = kFloat ? 1 : 2;

  void run_in_any_order();
  void run_pass_by_pass();
  void run_with_valid_bits(Range m, std::span<const Int> chains, Range n);

  void gather_inputs(Range m);
  void pack_weights(Range n);
  void begin_sums(Range m, Range n, bool from_scratchpad);
  void multiply_block(Range m, std::span<const Int> chains, Range n, bool from_scratchpad);
  template <typename Visit>
  void for_each_output(Range m, Range n, Visit visit);

  const ArrayConfig& array_;
  Scratchpad& scratchpad_;

  // The command in hand, and the part of it.
  const Compute* command_ = nullptr;
  const TileWalks* tiles_ = nullptr;
  Int repeat_ = 0;
  DenseProduct product_;
  Int depth_ = 0;  // words in a row of K
  RealElements real_;

  // Some columns of the block in hand that lie in one lane.
  struct LanePart {
    AddressMap::Line lane;
    Int column, count;
  };

  std::vector<LanePart> parts_;
  std::vector<std::byte> stored_;  // gathered inputs that are yet to be widened
  std::vector<Value> row_;
  Words inputs_;   // the rows from `first_input_` on, with padding as zeros
  Words weights_;  // the columns in hand likewise, in the kernel's panels
  Words sums_;     // the block in hand
  Int first_input_ = 0;
  Int sum_stride_ = 0;
};

}  // namespace systole
