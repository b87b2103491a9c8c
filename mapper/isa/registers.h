#pragma once

#include <array>
#include <string_view>

#include "mapper/isa/counters.h"
#include "mapper/workload/names.h"

// The host's view of the machine: registers of 32 bits, by their byte offsets. rtl/isa_pkg.sv and
// the table of docs/isa.md are made from these.
namespace systole {

// Why the machine stopped before the end of its program.
enum class Fault { none, bad_command, bad_address, bank_clash, bus_error };
constexpr auto names(Fault) {
  return name_list("none", "bad_command", "bad_address", "bank_clash", "bus_error");
}

namespace registers {

constexpr Int kId = 0x00, kControl = 0x04, kStatus = 0x08, kStep = 0x0C, kProgramLow = 0x10,
              kProgramHigh = 0x14, kProgramBytes = 0x18, kCounters = 0x40;

constexpr Int kIdValue = 0x5359'0001;  // "SY", and the version of the commands and registers
constexpr Int kStart = 1, kInterruptEnable = 2;  // of kControl
constexpr Int kBusy = 1, kDone = 2;              // of kStatus
constexpr Int kFaultShift = 4;

struct Description {
  std::string_view name;
  Int offset;
  std::string_view meaning;
};
inline constexpr auto kDescriptions = std::to_array<Description>({
    {"id", kId, "reads 0x53590001"},
    {"control", kControl,
     "writing bit 0 starts the program and zeroes the counters, unless it is busy; bit 1 enables "
     "the interrupt"},
    {"status", kStatus,
     "bit 0: busy; bit 1: done, until a start or until 1 is written to it; bits 4 to 7: the fault"},
    {"step", kStep, "the step that runs, or the last that ran, from 0"},
    {"program_low", kProgramLow, "the address of the first block"},
    {"program_high", kProgramHigh, "its upper 16 bits"},
    {"program_bytes", kProgramBytes, "the size of that block"},
});

// Each has 64 bits, low word first, from kCounters on. The rest of Counters is the memory's to
// count. After these comes one more, of the outputs that saturated.
inline constexpr std::array kCounted{
    &Counters::cycles,          &Counters::compute_cycles, &Counters::fill_drain_cycles,
    &Counters::conflict_cycles, &Counters::passes,         &Counters::issued_macs,
    &Counters::input_reads,     &Counters::weight_reads,   &Counters::sums_retired,
    &Counters::loaded_bytes,    &Counters::outputs,        &Counters::bias_reads};
constexpr Int kSaturated = kCounters + 8 * std::ssize(kCounted);
// And after that, the vector unit's.
inline constexpr std::array kVectorCounted{&Counters::vector_cycles, &Counters::vector_operations,
                                           &Counters::vector_read_bytes,
                                           &Counters::vector_write_bytes};

// Calls visit(member of Counters, offset) for each of both lists.
template <typename Visit>
void for_each_counter(Visit visit) {
  for (Int i = 0; const auto field : kCounted) visit(field, kCounters + 8 * i++);
  for (Int i = 0; const auto field : kVectorCounted) visit(field, kSaturated + 8 * ++i);
}

}  // namespace registers
}  // namespace systole
