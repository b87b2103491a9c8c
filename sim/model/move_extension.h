#pragma once

#include <tlm>

#include "mapper/workload/integer.h"

namespace systole {

// Rides on each of the accelerator's transactions, as `arprot` and `aruser` do on the chip's bus.
// A memory may ignore it.
struct MoveExtension : tlm::tlm_extension<MoveExtension> {
  bool fetches_commands = false;
  bool begins_move = true;
  bool ends_move = true;

  // A memory may fill these in, by the end of the move.
  sc_core::sc_time latency;  // the part of its delay before any data moves
  Int device_bytes = 0;      // in whole bursts

  tlm_extension_base* clone() const override { return new MoveExtension(*this); }
  void copy_from(const tlm_extension_base& other) override {
    *this = static_cast<const MoveExtension&>(other);
  }
};

}  // namespace systole
