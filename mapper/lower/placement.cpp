#include "mapper/lower/placement.h"

namespace systole {

BankPlan::BankPlan(const Footprint<Int>& bytes, const Footprint<Int>& slots, Buffering buffering,
                   const Geometry& geometry) {
  enum Apart { each_slot, each_tensor, only_sums, nothing };
  const Int bank = geometry.bank_bytes(), sum_bytes = bytes.output + bytes.bias;
  used_bytes = sum_bytes * slots.output + bytes.input * slots.input + bytes.weight * slots.weight;
  sharing.one_port = sum_bytes * slots.output > geometry.two_port_bytes();

  for (const Apart apart : {each_slot, each_tensor, only_sums, nothing}) {
    end = 0;
    const auto place = [&](Int size, Int count, bool in_new_bank) {
      const Slots placed{in_new_bank ? round_up(end, bank) : end,
                         apart == each_slot ? round_up(size, bank) : size, count};
      end = placed.address(count - 1) + size;
      return placed;
    };
    sums = place(sum_bytes, slots.output, false);
    if (apart == each_slot && geometry.two_port_banks > 0 && end > geometry.two_port_bytes())
      continue;
    input = place(bytes.input, slots.input, apart <= only_sums);
    weight = place(bytes.weight, slots.weight, apart <= each_tensor);
    sharing.dma = apart > each_slot && buffering == Buffering::twofold;
    sharing.operands = apart > each_tensor;
    sharing.sums = apart > only_sums;
    if (end <= geometry.bytes()) return;
  }
}

}  // namespace systole
