#include "tests/support/random_kernel.h"

#include <bit>
#include <cmath>

namespace systole {
namespace {

using Op = Instruction::Op;
using Access = Instruction::Access;

constexpr float kInfinity = std::numeric_limits<float>::infinity();

std::uint32_t bits(float value) { return std::bit_cast<std::uint32_t>(value); }

class KernelMaker {
 public:
  KernelMaker(RandomCase& random, Format array_format) : random_(random) {
    VectorCommand& pattern = made_.pattern;
    pattern.across = random.one_in(3);
    // The first stream takes the last result, and the second gives the first value.
    for (Int i = 0, count = random.between(2, kStreams); i < count; ++i) {
      Stream& stream = pattern.streams.emplace_back();
      made_.written[i] = i == 0 || random.one_in(3);
      stream.format = !made_.written[i] && random.one_in(2) ? array_format
                      : random.one_in(3)                    ? Format::int32
                                                            : Format::fp32;
      stream.broadcast = pattern.across ? random.one_in(2) : !made_.written[i] && random.one_in(4);
    }
    const Int longest = random.one_in(20) ? kMaxInstructions / 3 : 5;
    const bool ends_in_body = pattern.across && !pattern.streams[0].broadcast;
    pattern.opening = random.between(0, longest);
    pattern.body = random.between(ends_in_body ? 2 : 0, longest);
    pattern.closing = ends_in_body ? 0 : random.between(pattern.body > 0 ? 0 : 2, longest);
  }

  RandomKernel run() && {
    const VectorCommand& pattern = made_.pattern;
    std::vector<int> on_all_lanes;
    for (Int index = 0; index < pattern.instructions(); ++index) {
      if (index == pattern.opening) on_all_lanes = held_;
      if (pattern.across && index == pattern.opening + pattern.body) held_ = on_all_lanes;
      made_.kernel.push_back(instruction(index));
    }
    return std::move(made_);
  }

 private:
  int any(int count) { return static_cast<int>(random_.between(0, count - 1)); }
  int any_held() { return random_.one_in(2) ? held_.back() : random_.pick(held_); }

  Instruction instruction(Int index) {
    Instruction made;
    made.constants = {random_float(random_), random_float(random_)};
    made.op = random_.one_in(4) ? Op::multiply_add : random_.pick(values_of<Op>());
    made.target = any(kRegisters);
    made.bit = any(random_.one_in(8) ? 16 : 3);
    for (Source& source : made.sources) {
      source = {held_.empty() || random_.one_in(5) ? kRegisters + any(4) : any_held(),
                random_.one_in(4)};
    }
    add_access(made, index);
    if (made.access == Access::read || made.access == Access::read_plus) held_.push_back(made.data);
    if (made.op != Op::none) held_.push_back(made.target);
    return made;
  }

  void add_access(Instruction& made, Int index) {
    const VectorCommand& pattern = made_.pattern;
    const bool is_last = index + 1 == pattern.instructions();
    made.stream = is_last ? 0 : held_.empty() ? 1 : any(static_cast<int>(pattern.streams.size()));
    const bool reaches =
        !pattern.across || pattern.in_body(index) || pattern.streams[made.stream].broadcast;
    if (!reaches || (!is_last && !held_.empty() && random_.one_in(4))) return;
    if (made_.written[made.stream] && !held_.empty() && (is_last || !random_.one_in(3))) {
      made.access = Access::write;
      made.data = any_held();
      if (!random_.one_in(6)) made.constants = {bits(-kInfinity), bits(kInfinity)};
      return;
    }
    made.access = !held_.empty() && random_.one_in(4) ? Access::read_plus : Access::read;
    made.data = (made.target + 1 + any(kRegisters - 1)) % kRegisters;
    if (made.access == Access::read_plus) made.addend = any_held();
  }

  RandomCase& random_;
  RandomKernel made_;
  std::vector<int> held_;  // the registers written so far, in that order
};

}  // namespace

RandomKernel random_kernel(RandomCase& random, Format array_format) {
  return KernelMaker(random, array_format).run();
}

std::uint32_t random_float(RandomCase& random) {
  constexpr std::array kSpecial{
      0.0F,    1.0F,           0.5F,    kInfinity, 0x1p-149F, 0x1p-126F, 0x1.fffffep127F,
      0x1p31F, 0x1.fffffep30F, 0x1p23F, 126.5F,    127.0F,    128.0F,    149.0F,
      149.5F,  0x1.fffffep22F};
  const std::uint32_t sign = random.one_in(2) ? bits(-0.0F) : 0;
  const Int fraction = random.between(0, (1 << 23) - 1);
  switch (random.between(0, 11)) {
    case 0:
      return sign | bits(random.pick(kSpecial));
    case 1:
      return sign | random.between(0, 255) << 23 | fraction;
    case 2:
      return sign | (random.one_in(8) ? bits(kInfinity) : 0) | fraction >> random.between(0, 22);
    case 3:
    case 4:
      return sign | bits(random.between(0, 9) / 2.0F);
    default:
      return sign | random.between(122, 134) << 23 | fraction;
  }
}

}  // namespace systole
