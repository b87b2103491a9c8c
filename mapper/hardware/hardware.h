#pragma once

#include <optional>
#include <string>

#include "mapper/hardware/technology.h"
#include "mapper/workload/format.h"

namespace systole {

enum class Dataflow { ws, os, is };
constexpr auto names(Dataflow) { return name_list("ws", "os", "is"); }

// A compute command is a product of an M x K input matrix and a K x N weight matrix.
enum class Dimension { m, k, n };

// Where a dataflow puts each dimension. This is all that tells the three apart.
struct Placement {
  Dimension rows, cols, time;
};

constexpr Placement placement(Dataflow dataflow) {
  using enum Dimension;
  if (dataflow == Dataflow::ws) return {k, n, m};
  return dataflow == Dataflow::os ? Placement{m, n, k} : Placement{k, m, n};
}

struct ArrayConfig {
  Int rows = 1;
  Int cols = 1;
  Dataflow dataflow = Dataflow::ws;
  Format format = Format::int16;
  bool overlap = true;
  Int mac_latency = 1;
};

struct OutputConfig {
  std::optional<Format> format;  // nothing: the array's
  Rounding rounding = Rounding::nearest_even;
};

struct VectorConfig {
  std::optional<Int> lanes;  // nothing: the array's columns
};

struct ScratchpadConfig {
  struct Partition {
    double input = 0, weight = 0, output = 0;  // shares of the size; the bias counts as weight
  };

  Int bytes = 0;
  Int banks = 1;
  bool double_buffer = true;
  std::optional<Partition> partition;   // nothing: unified
  std::optional<Int> two_port_banks{};  // nothing: about a third of the banks
};

struct DramConfig {
  // Exactly `bytes` in every `cycles` cycles.
  struct Bandwidth {
    Int bytes = 1;
    Int cycles = 1;

    double per_cycle() const { return static_cast<double>(bytes) / static_cast<double>(cycles); }
    Int cycles_for(Int moved) const {
      if (Int scaled = 0; !__builtin_mul_overflow(moved, cycles, &scaled)) {
        return scaled / bytes + static_cast<Int>(scaled % bytes != 0);
      }
      const __int128_t exact = (static_cast<__int128_t>(moved) * cycles + bytes - 1) / bytes;
      return static_cast<Int>(std::min<__int128_t>(exact, kMaxCount));
    }
  };

  Bandwidth bandwidth;
  Int latency = 0;  // cycles
  Int burst = 1;    // bytes

  Int turnaround = 0;  // cycles from the last write to the next read
  // Bursts take the bank groups in turn by address. Two in one group lie `group_gap` bursts apart.
  Int bank_groups = 1;
  Int group_gap = 1;
  // Rows take a group's banks in turn by address. A bank opens one in `row_cycle` cycles at most,
  // and moves nothing for `row_change` cycles between two.
  Int row_bytes = 1;  // of all groups together
  Int banks = 1;
  Int row_cycle = 0;
  Int row_change = 0;
  // In every interval, the device moves nothing for so long.
  Int refresh_ps = 0;
  Int refresh_interval_ps = 1;

  std::optional<double> pj_per_bit{};  // nothing: the technology's
  double background_mw = 0;
};

struct Hardware {
  std::string name;
  Int clock_hz = 1'000'000'000;
  ArrayConfig array;
  OutputConfig output;
  VectorConfig vector;
  ScratchpadConfig scratchpad;
  DramConfig dram;
  Technology technology;

  Format output_format() const { return output.format.value_or(array.format); }
};

// Limits that readers of hardware enforce.
constexpr Int kMaxArraySide = 4096;
constexpr Int kMaxMacLatency = 64;
constexpr Int kMaxScratchpadBytes = Int{1} << 36;
constexpr Int kUnlimitedBandwidth = kMaxScratchpadBytes;  // B/cycle: the device never limits
constexpr Int kMaxBurstBytes = Int{1} << 16;
constexpr Int kMaxBankGroups = 16;
constexpr Int kMaxDramBanks = 256;
constexpr Int kMaxLatencyCycles = Int{1} << 24;

}  // namespace systole
