#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>

// All that the program and a library with a Verilated array know of each other. This folder is
// embedded in the program, and compiled when such a library is built.
namespace systole {

class Harness {
 public:
  // A valid bit takes a byte.
  struct Pins {
    const std::byte* row;
    const std::uint8_t* row_valid;
    std::int32_t row_zero;
    const std::byte* col;
    const std::uint8_t* col_valid;
    std::int32_t col_zero;
    bool beat;
    bool swap;
    std::uint32_t* sum;
    std::uint8_t* sum_valid;
  };

  virtual ~Harness() = default;

  // These throw std::runtime_error if the RTL stops the simulation. `cycle` dates the waves.
  virtual void reset() = 0;
  virtual void tick(const Pins& pins, std::uint64_t cycle) = 0;

  virtual void flush_waves() = 0;
};

// `waves` is null unless the library was built for them. The caller owns the result.
extern "C" [[gnu::visibility("default")]] Harness* systole_make_harness(std::ostream* waves);

}  // namespace systole
