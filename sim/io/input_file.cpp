#include "sim/io/input_file.h"

#include <array>
#include <cerrno>
#include <fstream>
#include <mutex>
#include <set>

#include "sim/io/spelling.h"

namespace systole {
namespace {

std::mutex inputs_mutex;
std::set<std::filesystem::path> inputs;

void note_input(const std::filesystem::path& path) {
  const std::scoped_lock lock(inputs_mutex);
  inputs.insert(path);
}

}  // namespace

Int input_size(const std::filesystem::path& path) {
  note_input(path);
  std::error_code error;
  const auto size = std::filesystem::file_size(path, error);
  if (error) throw InputError("{}: {}", path.string(), error.message());
  return static_cast<Int>(size);
}

std::string read_text_file(const std::filesystem::path& path, Int max_bytes) {
  note_input(path);
  std::ifstream stream(path, std::ios::binary);
  std::string text;
  std::array<char, 1 << 14> block;
  while (stream && std::ssize(text) <= max_bytes) {
    text.append(block.data(), stream.read(block.data(), block.size()).gcount());
  }
  if (std::ssize(text) > max_bytes) {
    throw InputError("{}: is past the limit of {} MiB for a text file", path.string(),
                     max_bytes >> 20);
  }
  if (!stream.eof()) {
    throw InputError("{}: {}", path.string(), std::generic_category().message(errno));
  }
  return text;
}

bool is_an_input(const std::filesystem::path& file) {
  const std::scoped_lock lock(inputs_mutex);
  return std::ranges::any_of(inputs, [&](const std::filesystem::path& input) {
    std::error_code absent;
    return equivalent(file, input, absent);
  });
}

void require_not_an_input(const std::filesystem::path& output) {
  if (!is_an_input(output)) return;
  throw InputError("{} is an input, and would be overwritten: write elsewhere", output.string());
}

bool has_extension(const std::filesystem::path& path, std::string_view extension) {
  return same_word(path.extension().string(), extension);
}

}  // namespace systole
