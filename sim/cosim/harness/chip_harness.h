#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <iosfwd>

// All that the program and a library with a Verilated chip know of each other.
namespace systole {

constexpr int kMaxBusBytes = 128, kChipCounters = 17;

// The wires between the chip and its memory, in one cycle.
struct MemoryBus {
  struct Burst {
    std::uint64_t address;
    std::uint8_t len, size, burst, prot, user;
  };
  struct AddressChannel {
    bool valid, ready;
    Burst burst;
  };
  struct Beat {
    std::array<std::byte, kMaxBusBytes> data;
    std::array<std::uint8_t, kMaxBusBytes / 8> strobes;  // of a write
    bool last;

    bool has_strobe(std::int64_t lane) const { return (strobes[lane / 8] >> lane % 8 & 1) != 0; }
  };
  struct Channel {
    bool valid, ready;
    std::uint8_t resp;
    Beat beat;
  };

  AddressChannel ar, aw;
  Channel r, w, b;
};

// The wires between the host and the registers. The host takes each answer at once.
struct HostBus {
  std::uint8_t address;
  std::uint32_t wdata, rdata;
  bool awvalid, awready, wvalid, wready, bvalid;
  bool arvalid, arready, rvalid;
  bool interrupt;
};

// The chip's trace_ ports.
struct ChipTrace {
  bool step, end, dma_idle, take, array_busy, vector_busy, access;
  std::array<std::int64_t, kChipCounters> counters;
};

struct ChipPins {
  MemoryBus memory;
  HostBus host;
  ChipTrace trace;
};

class ChipHarness {
 public:
  virtual ~ChipHarness() = default;

  // These set the chip's outputs for the next cycle, and throw std::runtime_error if the RTL stops
  // the simulation. `cycle` dates the waves.
  virtual void reset(ChipPins& pins) = 0;
  virtual void tick(ChipPins& pins, std::uint64_t cycle) = 0;

  // Repeats this cycle's writes to the scratchpad in a copy of it.
  virtual void mirror(std::byte* scratchpad, std::uint64_t bytes) = 0;

  virtual void flush_waves() = 0;
};

// `waves` is null unless the library was built for them. The caller owns the result.
extern "C" [[gnu::visibility("default")]] ChipHarness* systole_make_chip_harness(
    std::ostream* waves);

}  // namespace systole
