#include "sim/sweep/folder.h"

#include <fnmatch.h>
#include <unistd.h>

#include "sim/io/input_file.h"
#include "sim/os/output_file.h"

namespace systole {

namespace fs = std::filesystem;

namespace {

constexpr const char* kFingerprintFile = "fingerprint.txt";
constexpr const char* kStoreFile = "results.sqlite";
constexpr const char* kShardFiles = "shard-*-of-*.sqlite";

// With the stores' journals and locks.
constexpr std::array kOwnFiles{kFingerprintFile, "results.sqlite*", "shard-*-of-*.sqlite*",
                               "results.csv",    "report.html",     "slurm-queued.txt",
                               "slurm-*_*.log"};

bool matches(const fs::path& file, const char* pattern) {
  return fnmatch(pattern, file.filename().c_str(), 0) == 0;
}

std::vector<fs::path> files_like(const char* pattern, const fs::path& folder) {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (matches(entry, pattern)) files.push_back(entry);
  }
  std::ranges::sort(files);
  return files;
}

std::vector<fs::path> stores_in(const fs::path& folder) {
  std::vector<fs::path> stores = files_like(kShardFiles, folder);
  if (exists(folder / kStoreFile)) stores.push_back(folder / kStoreFile);
  return stores;
}

}  // namespace

Lock Folder::lock(const fs::path& folder, const std::function<void()>& waiting) {
  return {folder / ".systole", Lock::Kind::light, waiting};
}

void Folder::require_not_owned(const fs::path& file) {
  std::error_code unreachable;  // shows when it is written
  const fs::path target = weakly_canonical(absolute(file), unreachable);
  const fs::path folder = target.parent_path();
  const auto is_like = [&](const char* pattern) { return matches(target, pattern); };
  if (std::ranges::none_of(kOwnFiles, is_like) || access(folder.c_str(), R_OK | X_OK) != 0) return;
  if (!Fingerprint::is_in(folder / kFingerprintFile) && stores_in(folder).empty()) return;
  throw InputError("cannot write {}: {} holds a sweep, and {} is one of its files; write elsewhere",
                   file.string(), folder.string(), target.filename().string());
}

Folder::Folder(fs::path path, const Sweep& sweep, const Monitor& monitor)
    : path_(std::move(path)), sweep_(sweep), monitor_(monitor), fingerprint_(sweep) {
  std::error_code error;
  fs::create_directories(path_, error);
  if (error) throw InputError("cannot make the folder {}: {}", path_.string(), error.message());
  claim();
}

void Folder::claim() const {
  const fs::path file = path_ / kFingerprintFile;
  if (!exists(file)) {
    const Lock turn = lock(path_, monitor_.waiting_for(path_));
    if (!exists(file)) {
      // Stores that are here without that file were copied in, and vouch for themselves.
      const std::vector<fs::path> found = stores_in(path_);
      for (const fs::path& store : found) open_file(store);
      for (const fs::path& output : {csv(), page()}) {
        if (!found.empty() || !exists(output)) continue;
        throw InputError("{} is not from this sweep, and would be overwritten; give another --out",
                         output.string());
      }
      write_file(file, fingerprint_.text());
    }
  }
  fingerprint_.require(read_text_file(file), path_);
}

Store Folder::open() const { return open_file(path_ / kStoreFile); }

Store Folder::open(Shard shard) const {
  return open_file(path_ / fmt::format("shard-{}-of-{}.sqlite", shard.number, shard.count));
}

Store Folder::open_file(const fs::path& file) const {
  return {file, sweep_, fingerprint_, monitor_};
}

void Folder::merge_into(Store& store) const {
  const std::vector<fs::path> files = files_like(kShardFiles, path_);
  std::vector<bool> present = store.present();
  for (std::size_t i = 0; i < files.size(); ++i) {
    monitor_.progress("Merging", 1.0 * i / files.size());
    NumberedRows fresh;
    open_file(files[i]).for_each([&](Int index, Row row) {
      if (!present[index]) fresh.emplace_back(index, std::move(row));
      present[index] = true;
    });
    store.add(fresh);
  }
}

}  // namespace systole
