#include "mapper/hardware/geometry.h"

#include <bit>
#include <numeric>

namespace systole {
namespace {

Int floor_power(Int value) { return static_cast<Int>(std::bit_floor<std::uint64_t>(value)); }

Int odd_prime_from(Int least) {
  for (Int number = std::max<Int>(least, 3) | 1;; number += 2) {
    Int factor = 3;
    while (factor * factor <= number && number % factor != 0) factor += 2;
    if (factor * factor > number) return number;
  }
}

// Wide enough for the DRAM's peak and for a common burst, if a row of the scratchpad holds that.
Int bus_width(const DramConfig& dram, Int row_bytes) {
  constexpr Int kCommonBurst = 32;
  const Int wanted = std::max({ceil_div(dram.bandwidth.bytes, dram.bandwidth.cycles),
                               std::min(dram.burst, kCommonBurst), kSumBytes});
  return floor_power(std::min(2 * std::min(wanted, row_bytes) - 1, row_bytes));
}

// A lane is as large as tens of PEs, so a small array has few unless it asks for more.
Int vector_lanes_of(const Hardware& hardware, Int most) {
  constexpr Int kPesForALane = 16;
  if (hardware.vector.lanes) return most;
  return floor_power(
      std::clamp<Int>(hardware.array.rows * hardware.array.cols / kPesForALane, 1, most));
}

}  // namespace

Geometry::Geometry(const Hardware& hardware)
    : operand_bytes(bytes_of(hardware.array.format)),
      row_words(odd_prime_from(std::max(hardware.array.rows, hardware.array.cols))),
      lanes(row_bytes() / operand_bytes),
      banks(hardware.scratchpad.banks),
      two_port_banks(std::min(banks, hardware.scratchpad.two_port_banks.value_or(
                                         2 * std::max<Int>((banks + 3) / 6, 1)))),
      bank_rows(ceil_div(hardware.scratchpad.bytes, banks * row_bytes())),
      bus_bytes(bus_width(hardware.dram, row_bytes())),
      output_lanes(
          floor_power(std::min(hardware.vector.lanes.value_or(hardware.array.cols), row_words))),
      vector_lanes(vector_lanes_of(hardware, output_lanes)) {}

Int dram_period(const Hardware& hardware) {
  return std::lcm(hardware.dram.burst * hardware.dram.bank_groups, Geometry(hardware).bus_bytes);
}

}  // namespace systole
