#pragma once

#include <array>

#include "mapper/hardware/hardware.h"
#include "mapper/isa/counters.h"
#include "sim/cosim/chip/axi_burst.h"

namespace systole {

// The DRAM behind the bus, by rules 5 and 6 of docs/timing.md. It knows only the requests, and on
// purpose shares no code with the other engines.
class DramDevice {
 public:
  explicit DramDevice(const DramConfig& config) : config_(config) {}

  // Returns the first cycle in which the device lets this burst's last answer go: at once, unless
  // it ends its move.
  Int request(const AxiBurst& burst, bool writes, Int cycle);

  void restart() { *this = DramDevice(config_); }

  const Counters& traffic() const { return traffic_; }  // its three counts of bytes

 private:
  struct MoveSoFar {
    Int start = -1;
    Int last_burst = -1;
    Int next_byte = 0;  // after the last request
    Int row_turns = 0, row_changes = 0;
    std::array<Int, kMaxBankGroups> bursts{};
  };

  Int busy_cycles(bool writes) const;

  DramConfig config_;
  MoveSoFar move_;
  Counters traffic_;
};

}  // namespace systole
