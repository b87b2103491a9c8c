#pragma once

#include <filesystem>
#include <optional>

#include "sim/cosim/design.h"

namespace systole {

// How the ports in the header of a Verilated module differ from those of its design.
std::optional<std::string> wrong_port(const std::filesystem::path& header, const RtlDesign& design);

}  // namespace systole
