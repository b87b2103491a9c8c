#pragma once

#include <map>
#include <string>
#include <vector>

#include "mapper/hardware/hardware.h"

namespace systole {

using Numbers = std::map<std::string, Int>;

// A top level of the RTL with its parameters, and all else that tells its build from another.
struct RtlDesign {
  std::string top;
  Numbers parameters;
  Numbers ports;                   // their bits; a user's copy may add only outputs
  std::vector<std::string> flags;  // for Verilator

  std::string harness;  // a file of sim/cosim/harness
  Numbers macros;       // that it wants
  std::string maker;    // the function that it exports

  std::string title;
  std::string needed_by;
  std::string caution;  // about the time that the build takes, or empty
};

// The parameters of rtl/systolic_array.sv. ws and is are the same hardware.
Numbers rtl_parameters(const ArrayConfig& config);

RtlDesign array_design(const ArrayConfig& config);
RtlDesign chip_design(const Hardware& hardware);

}  // namespace systole
