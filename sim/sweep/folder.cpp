#include "sim/sweep/folder.h"

#include <fnmatch.h>

#include "sim/io/input_file.h"
#include "sim/io/output_file.h"

namespace systole {

namespace fs = std::filesystem;

namespace {

constexpr const char* kShardFiles = "shard-*-of-*.sqlite";

}  // namespace

Folder::Folder(fs::path path, const Sweep& sweep, const Monitor& monitor)
    : path_(std::move(path)), sweep_(sweep), monitor_(monitor), fingerprint_(sweep) {
  std::error_code error;
  fs::create_directories(path_, error);
  if (error) throw InputError("cannot make the folder {}: {}", path_.string(), error.message());
  claim();
}

void Folder::claim() const {
  const fs::path file = path_ / "fingerprint.txt";
  if (!exists(file)) {
    const Lock lock(file, Lock::Kind::firm);
    if (!exists(file)) {
      // Stores that are here without that file were copied in, and vouch for themselves.
      std::vector<fs::path> found = stores(kShardFiles);
      std::ranges::copy(stores(kStoreFile), std::back_inserter(found));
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

Store Folder::open(Shard shard) const {
  return open_file(path_ / fmt::format("shard-{}-of-{}.sqlite", shard.number, shard.count));
}

Store Folder::open_file(const fs::path& file) const {
  return {file, sweep_, fingerprint_, monitor_};
}

std::vector<fs::path> Folder::stores(const char* pattern) const {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(path_)) {
    if (fnmatch(pattern, entry.path().filename().c_str(), 0) == 0) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

void Folder::merge_into(Store& store) const {
  const std::vector<fs::path> files = stores(kShardFiles);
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
