#pragma once

#include <filesystem>
#include <memory>
#include <string_view>
#include <vector>

#include "sim/os/draft.h"

namespace systole {

// A file that appears whole on `commit`, or not at all. Any failure, such as a full disk, throws
// InputError.
class OutputFile {
 public:
  explicit OutputFile(const std::filesystem::path& path) : draft_(std::make_unique<Draft>(path)) {}

  void write(std::string_view bytes);  // buffered
  void commit();                       // the last call

  // For a library that writes by file name, in place of `write`.
  const std::filesystem::path& temporary_path() const { return draft_->temporary_path(); }
  [[noreturn]] void fail() const { draft_->fail(); }  // with the cause in errno

 private:
  std::unique_ptr<Draft> draft_;
};

void write_file(const std::filesystem::path& path, std::string_view bytes);

// A transaction over files. While it lives, those that this thread commits are held back. They all
// appear on its own `commit`, or none does.
class OutputSet {
 public:
  OutputSet();
  OutputSet(const OutputSet&) = delete;
  OutputSet& operator=(const OutputSet&) = delete;
  ~OutputSet();

  // Where the bytes of a file that is held back are.
  const std::filesystem::path& temporary_path(const std::filesystem::path& path) const;

  // `obsolete` are files that go as these appear.
  void commit(const std::vector<std::filesystem::path>& obsolete = {});

 private:
  friend OutputFile;

  std::vector<std::unique_ptr<Draft>> drafts_;
  OutputSet* outer_;
};

}  // namespace systole
