#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sim/io/hardware_file.h"

namespace systole {

struct ScaleSimHardware {
  std::vector<Setting> settings;  // a value for every hardware key
  std::vector<std::string> notices;
};

ScaleSimHardware read_scalesim_config(const std::filesystem::path& path);

}  // namespace systole
