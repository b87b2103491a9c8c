#include "sim/os/output_file.h"

#include <utility>

#include "mapper/workload/error.h"

namespace systole {
namespace {

namespace fs = std::filesystem;

thread_local OutputSet* open_set = nullptr;

}  // namespace

void OutputFile::write(std::string_view bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), bytes.size(), 1, draft_->stream()) != 1) fail();
}

void OutputFile::commit() {
  draft_->sync();
  if (open_set != nullptr) return open_set->drafts_.push_back(std::move(draft_));
  draft_->close();
  draft_->publish();
  draft_.reset();
}

void write_file(const fs::path& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

OutputSet::OutputSet() : outer_(std::exchange(open_set, this)) {}
OutputSet::~OutputSet() { open_set = outer_; }

const fs::path& OutputSet::temporary_path(const fs::path& path) const {
  for (const auto& draft : drafts_) {
    if (draft->path() == path) return draft->temporary_path();
  }
  throw std::logic_error(path.string() + " has not been written");
}

void OutputSet::commit(const std::vector<fs::path>& obsolete) {
  for (const auto& draft : drafts_) draft->close();
  for (const fs::path& file : obsolete) {
    std::error_code error;
    fs::remove(file, error);
    if (error) throw InputError("cannot remove {}: {}", file.string(), error.message());
  }
  for (const auto& draft : drafts_) draft->publish();
  drafts_.clear();
}

}  // namespace systole
