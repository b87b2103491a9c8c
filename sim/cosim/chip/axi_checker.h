#pragma once

#include <deque>
#include <string_view>

#include "sim/cosim/chip/axi_burst.h"

namespace systole {

// Holds a master to the rules of AXI4, and to what docs/isa.md promises of its bursts. Both
// functions throw CheckError at a breach.
class AxiChecker {
 public:
  explicit AxiChecker(Int bus_bytes) : bus_bytes_(bus_bytes) {}

  void watch(const MemoryBus& bus);  // in every cycle
  void require_quiet(const MemoryBus& bus) const;

 private:
  void watch_address(std::string_view name, const MemoryBus::AddressChannel& now,
                     MemoryBus::AddressChannel& before);
  void watch_write_data(const MemoryBus::Channel& now);
  void pair_writes();

  Int bus_bytes_;
  MemoryBus before_{};
  Int answers_owed_ = 0;
  // A write's address and its data may come in either order.
  std::deque<AxiBurst> write_bursts_;
  std::deque<MemoryBus::Beat> write_beats_;
  Int beats_paired_ = 0;  // of the first of those bursts
};

}  // namespace systole
