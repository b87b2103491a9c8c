#pragma once

#include <string>

#include "mapper/hardware/hardware.h"
#include "sim/io/yaml.h"

namespace systole {

// Numbers with units, in exact arithmetic: 25.6 GB/s at 1 GHz is 128 bytes in every 5 cycles.

Int read_bytes(const Yaml& value, Int max);             // rounded down
Int read_hertz(const Yaml& value);                      // rounded down
Int read_latency(const Yaml& value, Int clock_hz);      // in cycles, rounded up
Int read_picoseconds(const Yaml& value, Int clock_hz);  // rounded down
DramConfig::Bandwidth read_bandwidth(const Yaml& value, Int clock_hz);

// These read back equal.
std::string bytes_text(Int bytes);
std::string hertz_text(Int hertz);
std::string picoseconds_text(Int picoseconds);
// In physical units where those are exact, so that they hold under another clock.
std::string latency_text(Int cycles, Int clock_hz);
std::string bandwidth_text(DramConfig::Bandwidth bandwidth, Int clock_hz);

}  // namespace systole
