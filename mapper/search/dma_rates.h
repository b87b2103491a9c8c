#pragma once

#include <bit>

#include "mapper/cost/dma_cost.h"
#include "mapper/isa/encoding.h"

namespace systole {

// The DMA's rules without their rounding, in cycles, so that they add up over many moves.
struct DmaRates {
  explicit DmaRates(const Hardware& hardware) {
    const DramConfig& dram = hardware.dram;
    const DmaCost dma(hardware);
    const double refresh =
        1.0 * dram.refresh_interval_ps / (dram.refresh_interval_ps - dram.refresh_ps);
    load_unit = Geometry(hardware).bus_bytes;
    store_unit = dma.output_unit(hardware.output_format());
    aligned = std::has_single_bit(static_cast<std::uint64_t>(dram.burst));
    byte = refresh / dram.bandwidth.per_cycle();
    turnaround = refresh * dram.turnaround;
    command_byte = std::max(byte, 1.0 / std::min(load_unit, kHeaderBytes));
    step = dma.overhead(Cargo::commands) + kHeaderBytes * command_byte;
    load = dma.overhead(Cargo::input) + kMoveBytes * command_byte;
    store = dma.overhead(Cargo::output) + kMoveBytes * command_byte;
    zeros = dma.overhead(Cargo::zeros) + kMoveBytes * command_byte;
    zero_byte = 1.0 / (Geometry(hardware).output_lanes * kSumBytes);
    compute = kComputeBytes * command_byte;
  }

  Int load_unit, store_unit;  // the bytes of an access
  bool aligned;               // whether accesses and bursts nest
  double byte, turnaround;    // of the device
  double zero_byte, command_byte;
  double step, load, store, zeros,
      compute;  // the fixed part of each, with the fetch of its command
};

}  // namespace systole
