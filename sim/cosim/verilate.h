#pragma once

#include "mapper/hardware/hardware.h"
#include "sim/cosim/harness/harness.h"
#include "sim/cosim/rtl_engine.h"
#include "sim/cosim/sources.h"

namespace systole {

// The parameters of rtl/systolic_array.sv, by name. ws and is are the same hardware.
std::map<std::string, Int> rtl_parameters(const ArrayConfig& config);

// The paths of the files to compile, packages first, as they lie below `folder`.
std::vector<std::string> compile_order(const Sources& rtl, const std::filesystem::path& folder);

using HarnessMaker = decltype(&systole_make_harness);

// Loads the library for this array, which stays loaded. It is built unless the cache has it.
HarnessMaker load_verilated(const ArrayConfig& config, const RtlOptions& options);

}  // namespace systole
