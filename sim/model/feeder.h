#pragma once

#include "mapper/isa/counters.h"
#include "sim/model/address_generator/address_generator.h"
#include "sim/model/scratchpad.h"
#include "sim/model/systolic_array/array.h"

namespace systole {

// Reads operands from the scratchpad onto the array's row port or its column port.
class Feeder {
 public:
  static constexpr Int kNoLine = kMaxCount;

  Feeder(AddressGenerator& addresses, OperandPort& port, Scratchpad& scratchpad,
         Counters& counters);

  void begin(const ArrayPass& pass);

  // Drives the port with the pass's index-th line, or with nothing if it has no such line. Returns
  // the cycles that this adds to the tick.
  Int feed(Int index, Sharing sharing);

 private:
  bool feeds_inputs() const { return addresses_.route().matrix() == Scratchpad::Port::inputs; }
  template <int kBytes>
  Int read(Int index);

  AddressGenerator& addresses_;
  OperandPort& port_;
  Scratchpad& scratchpad_;
  Int& reads_;
  Int element_bytes_;
};

}  // namespace systole
