#pragma once

#include <string>

#include "mapper/hardware/technology.h"
#include "sim/io/yaml.h"

namespace systole {

Technology parse_technology(const Yaml& document);

// Reads back equal. Each line starts with `indent`.
std::string technology_yaml(const Technology& technology, std::string_view indent = "");

}  // namespace systole
