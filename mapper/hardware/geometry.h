#pragma once

#include "mapper/hardware/hardware.h"

namespace systole {

// The sizes that follow from a hardware's keys. They are the RTL's parameters.
struct Geometry {
  explicit Geometry(const Hardware& hardware);

  Int operand_bytes;
  Int row_words;  // the sums in a row of a bank: a prime, so that few strides meet one lane twice
  Int lanes;      // a bank's SRAMs, each one operand wide
  Int banks;
  Int two_port_banks;  // the first ones
  Int bank_rows;
  Int bus_bytes;     // of the AXI data bus
  Int output_lanes;  // of the output stage
  Int vector_lanes;  // of the vector unit; at most as many

  Int row_bytes() const { return row_words * kSumBytes; }
  Int bank_bytes() const { return bank_rows * row_bytes(); }
  Int bytes() const { return banks * bank_bytes(); }  // `scratchpad.size`, up to whole rows
  Int two_port_bytes() const { return two_port_banks * bank_bytes(); }
};

// The addresses after which the DRAM's bursts and groups, and the bus's words, all repeat.
Int dram_period(const Hardware& hardware);

}  // namespace systole
