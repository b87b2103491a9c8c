#pragma once

#include <array>

#include "mapper/hardware/hardware.h"
#include "mapper/isa/counters.h"

namespace systole {

enum class EnergyPart {
  mac,
  registers,
  scratchpad_read,
  scratchpad_write,
  accumulate,
  output_stage,
  dram,
  leakage,
  command_queues,
  dram_background,
  vector_unit
};
constexpr auto names(EnergyPart) {
  return name_list("mac", "registers", "scratchpad_read", "scratchpad_write", "accumulate",
                   "output_stage", "dram", "leakage", "command_queues", "dram_background",
                   "vector_unit");
}

// Picojoules for each EnergyPart.
struct Energy {
  std::array<double, names(EnergyPart{}).size()> parts{};

  double operator[](EnergyPart part) const { return parts[static_cast<int>(part)]; }
  double total() const;
};

// Turns counters into energy. No part falls as a counter rises, which the search relies on.
class EnergyModel {
 public:
  explicit EnergyModel(const Hardware& hardware);
  Energy operator()(const Counters& counters) const;

 private:
  double operand_bytes_;
  // Picojoules for one event.
  double mac_, add_, input_forwarding_, weight_forwarding_, sum_register_;
  double read_byte_, write_byte_, command_byte_, dram_byte_, leakage_cycle_, background_cycle_;
  double vector_operation_, vector_byte_, vector_cycle_;
};

struct Area {
  double array_mm2 = 0;
  double scratchpad_mm2 = 0;
  double command_queues_mm2 = 0;
  double output_stage_mm2 = 0;
  double vector_unit_mm2 = 0;

  double logic() const { return array_mm2 + output_stage_mm2 + vector_unit_mm2; }
  double total() const { return logic() + scratchpad_mm2 + command_queues_mm2; }
};

Area area(const Hardware& hardware);

inline double dram_pj_per_bit(const Hardware& hardware) {
  return hardware.dram.pj_per_bit.value_or(hardware.technology.dram_pj_per_bit);
}

}  // namespace systole
