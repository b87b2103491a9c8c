#pragma once

#include <string>
#include <vector>

#include "mapper/workload/names.h"
#include "sim/io/yaml.h"

namespace systole {

// The folders of configs/ that are compiled into the program.
enum class Catalog { workloads, hardware, technology, dram };
constexpr auto names(Catalog) { return name_list("workloads", "hardware", "technology", "dram"); }

struct BuiltIn {
  std::string name;
  std::string description;  // one line
};

// In order of name.
std::vector<BuiltIn> built_ins(Catalog catalog);

bool is_built_in(Catalog catalog, const std::string& name);

// The built-in of that name, or else the file at that path from `folder`.
Yaml load_config(Catalog catalog, const std::string& name_or_path,
                 const std::filesystem::path& folder = {});

}  // namespace systole
