#include "mapper/hardware/capacity.h"

#include <fmt/core.h>

namespace systole {

Capacity::Capacity(const ScratchpadConfig& scratchpad, Buffering buffering)
    : total(scratchpad.bytes / (buffering == Buffering::twofold ? 2 : 1)),
      input(total),
      weight(total),
      output(total) {
  if (!scratchpad.partition) return;
  // The margin keeps a share such as 0.29 of 100 bytes from rounding down to 28.
  const auto part = [this](double share) { return static_cast<Int>(share * total + 1e-4); };
  input = part(scratchpad.partition->input);
  weight = part(scratchpad.partition->weight);
  output = part(scratchpad.partition->output);
}

std::string Capacity::shortfall(const Footprint<Int>& need) const {
  const auto text = [](Int needed, std::string_view where, Int present) {
    return fmt::format("needs {} bytes of {}, and there are {}", needed, where, present);
  };
  if (need.total() > total) return text(need.total(), "scratchpad", total);
  if (need.input > input) return text(need.input, "the input partition", input);
  if (need.output > output) return text(need.output, "the output partition", output);
  return text(need.weight + need.bias, "the weight partition", weight);
}

}  // namespace systole
