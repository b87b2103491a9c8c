#pragma once

#include <cstdio>
#include <filesystem>
#include <optional>

#include "sim/os/lock.h"

namespace systole {

// The bytes of an OutputFile until they take its name. Where the file system allows, they have no
// name at all, and so go with the process however that ends. Elsewhere they are a hidden .part
// file, which the next draft in that folder removes if it was abandoned.
class Draft {
 public:
  explicit Draft(std::filesystem::path path);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  const std::filesystem::path& path() const { return path_; }
  const std::filesystem::path& temporary_path() const { return temporary_; }
  std::FILE* stream() const { return stream_; }

  // In this order. Only the first two need room on the disk.
  void sync();
  void close();
  void publish();

  [[noreturn]] void fail() const;  // with the cause in errno

 private:
  void require_replaceable() const;
  bool open_nameless(const std::filesystem::path& folder);
  void lock_part();

  std::filesystem::path path_;
  std::filesystem::path target_;  // where its links lead
  std::filesystem::path part_;
  std::filesystem::path temporary_;
  std::optional<Lock> lock_;  // while the part exists
  std::FILE* stream_ = nullptr;
};

}  // namespace systole
