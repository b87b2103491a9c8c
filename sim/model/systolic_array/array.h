#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "mapper/hardware/hardware.h"

namespace systole {

// The bits of a sum: an integer that wraps, or a float.
using Word = std::uint32_t;

// One operand for each row, or for each column. Those that are not valid hold any bits.
struct OperandPort {
  OperandPort(Int lanes, Format format) : elements(lanes * bytes_of(format)), valid(lanes) {}

  std::vector<std::byte> elements;  // in the array's format
  std::vector<std::uint8_t> valid;
  std::int32_t zero = 0;  // of int8 only: each operand is its element less this, in nine bits
};

// The ports of rtl/systolic_array.sv, which docs/rtl.md describes.
struct ArrayInputs {
  explicit ArrayInputs(const ArrayConfig& config)
      : rows(config.rows, config.format), cols(config.cols, config.format) {}

  OperandPort rows, cols;
  bool beat = false;
  bool swap = false;
};

struct ArrayOutputs {
  explicit ArrayOutputs(const ArrayConfig& config) : sums(config.cols), valid(config.cols) {}

  std::vector<Word> sums;
  std::vector<std::uint8_t> valid;
};

// When a tick happens. This is for messages and waveforms: no array acts on it.
struct Moment {
  Int cycle = 0;
  Int round = 0;  // counts the steps that have computes, from 0
};

// A grid of PEs behind its ports.
class Array {
 public:
  virtual ~Array() = default;

  // Runs one cycle. Returns the outputs as they stand before the clock edge that ends it.
  virtual const ArrayOutputs& tick(const ArrayInputs& inputs, Moment moment) = 0;
  // The clock stops, until the next step.
  virtual void pause() {}
};

}  // namespace systole
