#pragma once

#include "mapper/workload/integer.h"
#include "sim/cosim/harness/chip_harness.h"

namespace systole {

// An INCR burst, with what the chip's user bits say of it.
struct AxiBurst {
  explicit AxiBurst(const MemoryBus::Burst& wires)
      : beats(wires.len + 1),
        beat_bytes(Int{1} << wires.size),
        ends_move((wires.user & kEndsMove) != 0),
        is_fetch((wires.prot & kInstruction) != 0) {
    const auto address = static_cast<Int>(wires.address);
    aligned = address - address % beat_bytes;
    wanted = {address, aligned + beats * beat_bytes - (wires.user & ~kEndsMove)};
  }

  // The wanted bytes of a beat.
  Range bytes_of_beat(Int beat) const {
    const Int first = aligned + beat * beat_bytes;
    return wanted & Range{first, first + beat_bytes};
  }

  static constexpr int kEndsMove = 0x80, kInstruction = 4;

  Int beats;
  Int beat_bytes;
  bool ends_move;
  bool is_fetch;
  Int aligned;  // where the first beat starts
  Range wanted;
};

}  // namespace systole
