#pragma once

#include <filesystem>

#include "sim/sweep/store.h"

namespace systole {

// Shard I of N has every Nth point, from the Ith. The only shard of one has them all.
struct Shard {
  Int number = 1;
  Int count = 1;

  static Int of(Int point, Int count) { return point % count + 1; }
};

// The folder of a sweep's results. Shards on several machines share nothing in it but a file with
// the fingerprint, which is written once.
class Folder {
 public:
  // Held by any command while it decides whose a folder is, and by a run while its files appear.
  static Lock lock(const std::filesystem::path& folder, const std::function<void()>& waiting);

  // Throws InputError if writing this file would harm a sweep, finished or not.
  static void require_not_owned(const std::filesystem::path& file);

  // Makes or claims the folder. Throws InputError if it holds anything from other inputs.
  Folder(std::filesystem::path path, const Sweep& sweep, const Monitor& monitor);

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path csv() const { return path_ / "results.csv"; }
  std::filesystem::path page() const { return path_ / "report.html"; }

  Store open() const;
  Store open(Shard shard) const;

  // Adds the shards' rows, after waiting for the shards that are running.
  void merge_into(Store& store) const;

 private:
  Store open_file(const std::filesystem::path& file) const;
  void claim() const;

  std::filesystem::path path_;
  const Sweep& sweep_;
  const Monitor& monitor_;
  Fingerprint fingerprint_;
};

}  // namespace systole
