#pragma once

#include "sim/cosim/design.h"
#include "sim/cosim/rtl_engine.h"
#include "sim/cosim/sources.h"

namespace systole {

// The paths of the files to compile, as they lie below `folder`. Packages come first, and of those
// the ones nearest the top.
std::vector<std::string> compile_order(const Sources& rtl, const std::filesystem::path& folder);

// Loads the design's library, which stays loaded, and gives its `maker`. It is built unless the
// cache has it.
void* load_verilated(const RtlDesign& design, const RtlOptions& options);

}  // namespace systole
