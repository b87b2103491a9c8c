#include "sim/model/feeder.h"

#include <cstring>

namespace systole {

Feeder::Feeder(AddressGenerator& addresses, OperandPort& port, Scratchpad& scratchpad,
               Counters& counters)
    : addresses_(addresses),
      port_(port),
      scratchpad_(scratchpad),
      reads_(feeds_inputs() ? counters.input_reads : counters.weight_reads),
      element_bytes_(std::ssize(port.elements) / std::ssize(port.valid)) {}

void Feeder::begin(const ArrayPass& pass) {
  addresses_.begin(pass);
  port_.zero = static_cast<std::int32_t>(feeds_inputs() ? pass.command->input_zero
                                                        : pass.command->weight_zero);
}

Int Feeder::feed(Int index, Sharing sharing) {
  std::ranges::fill(port_.valid, std::uint8_t{0});
  reads_ += element_bytes_ == 1   ? read<1>(index)
            : element_bytes_ == 2 ? read<2>(index)
                                  : read<4>(index);
  return addresses_.waits(index, sharing);
}

template <int kBytes>
Int Feeder::read(Int index) {
  const std::byte* tile = scratchpad_.at(addresses_.base());
  std::byte* elements = port_.elements.data();
  std::uint8_t* valid = port_.valid.data();
  return addresses_.for_each_real(index, [=](Int lane, Int element) {
    std::memcpy(elements + lane * kBytes, tile + element * kBytes, kBytes);
    valid[lane] = 1;
  });
}

}  // namespace systole
