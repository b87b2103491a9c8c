#pragma once

#include <filesystem>
#include <vector>

#include "sim/io/yaml.h"

namespace systole {

// The entries of all sections, in the file's order, without their comments and quotes.
std::vector<Yaml> read_ini(const std::filesystem::path& path);

}  // namespace systole
