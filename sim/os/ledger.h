#pragma once

#include <filesystem>
#include <set>
#include <string>

namespace systole {

// A list of the files in a folder that this program wrote. Each has its size and time, so one that
// a user has since edited or replaced is no longer listed.
class Ledger {
 public:
  Ledger() = default;
  // What is missing or damaged lists nothing.
  explicit Ledger(const std::filesystem::path& stored);

  // The bytes of `file` may still be at another path.
  void add(const std::filesystem::path& file, const std::filesystem::path& bytes);
  bool lists(const std::filesystem::path& file) const;
  std::string text() const;

 private:
  std::set<std::string> lines_;
};

}  // namespace systole
