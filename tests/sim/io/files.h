#pragma once

#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>

#include "sim/io/input_file.h"

namespace systole {

inline std::filesystem::path test_data(const std::string& name) {
  return std::filesystem::path(SYSTOLE_SOURCE_DIR) / "tests/data" / name;
}

// Debian's libonnx-testdata. A newer ONNX's can be tried by naming its folder `backend/test/data`.
inline std::filesystem::path onnx_test_data() {
  const char* other = std::getenv("SYSTOLE_ONNX_TEST_DATA");
  return other != nullptr ? other : "/usr/share/libonnx-testdata/data";
}

inline std::vector<std::filesystem::path> entries_of(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> entries(std::filesystem::directory_iterator(folder), {});
  std::ranges::sort(entries);
  return entries;
}

// The message of the InputError that an action throws.
inline std::string refusal(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(nothing was refused)";
}

inline std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

// Gives each test an empty folder.
class WithFiles : public testing::Test {
 protected:
  WithFiles() { create_directories(folder_); }
  ~WithFiles() override { remove_all(folder_); }

  std::filesystem::path path(const std::string& name = "") const { return folder_ / name; }
  std::filesystem::path save(const std::string& name, const std::string& bytes) const {
    create_directories(path(name).parent_path());
    std::ofstream(path(name), std::ios::binary) << bytes;
    return path(name);
  }

 private:
  std::filesystem::path folder_ =
      std::filesystem::temp_directory_path() / fmt::format("systole-io-{}", std::random_device()());
};

// An input, and a part of the message that must refuse it.
using Refusals = std::vector<std::pair<std::string, std::string>>;

inline void expect_refusals(const Refusals& cases,
                            const std::function<void(const std::string&)>& read) {
  for (const auto& each : cases) {
    EXPECT_THAT(refusal([&] { read(each.first); }), testing::HasSubstr(each.second))
        << each.first.substr(0, 200);
  }
}

}  // namespace systole
