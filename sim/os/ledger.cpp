#include "sim/os/ledger.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <fstream>

namespace systole {
namespace {

namespace fs = std::filesystem;

std::string line_for(const fs::path& file, const struct stat& status) {
  return fmt::format("{} {} {}.{:09}", file.filename().string(), status.st_size,
                     status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

}  // namespace

Ledger::Ledger(const fs::path& stored) {
  std::ifstream stream(stored);
  for (std::string line; std::getline(stream, line);) lines_.insert(line);
}

void Ledger::add(const fs::path& file, const fs::path& bytes) {
  if (struct stat status = {}; stat(bytes.c_str(), &status) == 0)
    lines_.insert(line_for(file, status));
}

// A link is the user's, whatever it leads to.
bool Ledger::lists(const fs::path& file) const {
  struct stat status = {};
  return lstat(file.c_str(), &status) == 0 && lines_.contains(line_for(file, status));
}

std::string Ledger::text() const {
  std::string text;
  for (const std::string& line : lines_) text += line + '\n';
  return text;
}

}  // namespace systole
