#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "mapper/workload/error.h"
#include "mapper/workload/integer.h"

namespace systole {

constexpr Int kMaxTextBytes = Int{4} << 20;

// The size of a regular file. Anything else is an InputError that says what it is.
Int input_size(const std::filesystem::path& path);

// The bytes of a file of at most `max_bytes`, which may be a pipe.
std::string read_text_file(const std::filesystem::path& path, Int max_bytes = kMaxTextBytes);

// Whether this process has opened the file with one of the two functions above. One file names the
// next, through bases, technologies and tensors, so only the readers know them all.
bool is_an_input(const std::filesystem::path& file);
void require_not_an_input(const std::filesystem::path& output);

bool has_extension(const std::filesystem::path& path, std::string_view extension);

// Calls `action`, and starts the message of an InputError that it throws with `place`.
template <typename Action>
auto at_place(std::string_view place, Action action) {
  try {
    return action();
  } catch (const InputError& error) {
    throw InputError("{}: {}", place, error.what());
  }
}

}  // namespace systole
