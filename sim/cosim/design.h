#pragma once

#include <map>
#include <string>
#include <vector>

#include "mapper/hardware/hardware.h"

namespace systole {

using NamedNumbers = std::map<std::string, Int>;

// A top level of the RTL with its parameters, and all else that tells its build from another.
struct RtlDesign {
  std::string top;
  NamedNumbers parameters;
  NamedNumbers ports;              // their bits; a user's copy may add only outputs
  NamedNumbers optional_ports{};   // it may have all of these, or none
  std::vector<std::string> flags;  // for Verilator

  std::string harness;  // a file of sim/cosim/harness
  NamedNumbers macros;  // that it wants
  std::string maker;    // the function that it exports

  std::string title;
  std::string needed_by;
  std::string caution;  // about the time that the build takes, or empty
};

// The parameters of rtl/systolic_array.sv. ws and is are the same hardware.
NamedNumbers rtl_parameters(const ArrayConfig& config);

RtlDesign array_design(const ArrayConfig& config);
RtlDesign chip_design(const Hardware& hardware);

}  // namespace systole
