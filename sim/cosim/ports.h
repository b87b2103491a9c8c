#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "mapper/hardware/hardware.h"

namespace systole {

// How the ports in the header of a Verilated systolic_array differ from those of docs/rtl.md.
std::optional<std::string> wrong_port(const std::filesystem::path& header,
                                      const ArrayConfig& config);

}  // namespace systole
