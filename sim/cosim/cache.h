#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace systole {

// $XDG_CACHE_HOME/systole, or ~/.cache/systole.
std::filesystem::path user_cache_folder();

// Makes a file from the things it depends on, in an empty folder. Returns the file's name.
using Recipe = std::function<std::string(const std::filesystem::path& folder)>;

// The file in `cache` that is named for a hash of `ingredients`, made first if it is missing or
// damaged. Processes that want the same file wait for one of them to make it, and none sees half of
// it.
std::filesystem::path cached(const std::filesystem::path& cache, const std::string& extension,
                             const std::vector<std::string>& ingredients, const Recipe& recipe);

}  // namespace systole
