#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <utility>

#include "mapper/workload/error.h"
#include "mapper/workload/integer.h"

namespace systole {

// The events of a run. All engines count them alike.
struct Counters {
  Int cycles = 0;
  Int compute_cycles = 0;     // the array takes a beat, blank ones included
  Int fill_drain_cycles = 0;  // the array is at work, but takes no beat
  Int conflict_cycles = 0;    // the array waits for a lane or a port of the scratchpad
  Int passes = 0;
  Int issued_macs = 0;   // M x K x N of every command, padding included
  Int input_reads = 0;   // valid input operands that the feeders read from the scratchpad
  Int weight_reads = 0;  // valid weights likewise
  Int sums_retired = 0;  // sums that land in an output tile: one read-modify-write each
  Int loaded_bytes = 0;  // written to the scratchpad by loads
  Int outputs = 0;       // sums that went through the output stage
  Int bias_reads = 0;
  Int dram_read_bytes = 0;  // in whole bursts
  Int dram_write_bytes = 0;
  Int command_bytes = 0;      // the part of dram_read_bytes that fetches commands
  Int vector_cycles = 0;      // the vector unit is at work, and does not stand still
  Int vector_operations = 0;  // of its lanes, other than `none`
  Int vector_read_bytes = 0;  // of the scratchpad
  Int vector_write_bytes = 0;

  Int working_cycles() const { return compute_cycles + fill_drain_cycles; }
  Int memory_stall_cycles() const { return cycles - working_cycles(); }
  Int dram_bytes() const { return count_sum(dram_read_bytes, dram_write_bytes); }
  Counters& operator+=(const Counters& other);
  bool operator==(const Counters&) const = default;
};

inline constexpr auto kCounterFields = std::to_array<std::pair<std::string_view, Int Counters::*>>({
    {"cycles", &Counters::cycles},
    {"compute_cycles", &Counters::compute_cycles},
    {"fill_drain_cycles", &Counters::fill_drain_cycles},
    {"conflict_cycles", &Counters::conflict_cycles},
    {"passes", &Counters::passes},
    {"issued_macs", &Counters::issued_macs},
    {"input_reads", &Counters::input_reads},
    {"weight_reads", &Counters::weight_reads},
    {"sums_retired", &Counters::sums_retired},
    {"loaded_bytes", &Counters::loaded_bytes},
    {"outputs", &Counters::outputs},
    {"bias_reads", &Counters::bias_reads},
    {"dram_read_bytes", &Counters::dram_read_bytes},
    {"dram_write_bytes", &Counters::dram_write_bytes},
    {"command_bytes", &Counters::command_bytes},
    {"vector_cycles", &Counters::vector_cycles},
    {"vector_operations", &Counters::vector_operations},
    {"vector_read_bytes", &Counters::vector_read_bytes},
    {"vector_write_bytes", &Counters::vector_write_bytes},
});

inline Counters& Counters::operator+=(const Counters& other) {
  for (const auto& [name, field] : kCounterFields) add_count(this->*field, other.*field);
  return *this;
}

// The name of a counter that has reached kMaxCount, if one has.
inline std::optional<std::string_view> capped_counter(const Counters& counters) {
  for (const auto& [name, field] : kCounterFields) {
    if (counters.*field == kMaxCount) return name;
  }
  if (counters.dram_bytes() == kMaxCount) return "DRAM bytes";
  return std::nullopt;
}

inline void require_uncapped(const Counters& counters, std::string_view whose) {
  if (const auto name = capped_counter(counters)) {
    throw InputError("{} {} would pass {}, which is the limit of any count", whose, *name,
                     kMaxCount - 1);
  }
}

}  // namespace systole
