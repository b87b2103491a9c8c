#pragma once

#include "mapper/hardware/hardware.h"
#include "mapper/isa/move.h"

namespace systole {

// The aligned units of `unit` bytes that a move's runs touch, each run on its own.
Int units_touched(const Move& move, Int unit);

// An upper limit of the residues modulo `period` that the functions here visit for a move.
Int residue_work(const Move& move, Int period);

// A move as the DRAM device sees it. A burst that equals the one before it counts once.
struct DeviceWork {
  Int bursts = 0;
  Int busiest_group = 0;  // its bursts
  Int row_turns = 0;      // for each jump to another row, the banks over those that such jumps use
  Int row_changes = 0;    // the jumps that stay in their bank
};
DeviceWork device_work(const Move& move, const DramConfig& dram);

// The cycles for which that work holds the device, with its share of refresh, and with the
// turnaround if it writes. The latency is not among them.
Int device_cycles(DeviceWork work, bool writes, const DramConfig& dram);

}  // namespace systole
