#pragma once

#include <filesystem>
#include <vector>

#include "sim/io/yaml.h"

namespace systole {

struct IniEntry {
  std::string section;
  Yaml value;
};

// The entries of all sections, in the file's order, without their comments and quotes.
std::vector<IniEntry> read_ini(const std::filesystem::path& path);

}  // namespace systole
