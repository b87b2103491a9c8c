#include "sim/os/draft.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <utility>

#include "mapper/workload/error.h"

namespace systole {

namespace fs = std::filesystem;

Draft::Draft(fs::path path) : path_(std::move(path)) {
  // Renaming would replace a link, instead of writing to it.
  std::error_code absent;
  target_ = fs::canonical(path_, absent);
  if (absent) target_ = path_;
  require_replaceable();

  const fs::path folder = target_.has_parent_path() ? target_.parent_path() : ".";
  Lock::remove_abandoned(folder, ".systole-????????.part");
  part_ = folder / fmt::format(".systole-{:08x}.part", std::random_device()());
  if (open_nameless(folder)) return;
  lock_part();
  temporary_ = part_;
  stream_ = std::fopen(part_.c_str(), "wbxe");
  if (stream_ == nullptr) fail();
}

Draft::~Draft() {
  if (stream_ != nullptr) std::fclose(stream_);
  if (lock_) unlink(part_.c_str());
}

void Draft::require_replaceable() const {
  if (std::error_code absent; exists(target_, absent) && !is_regular_file(target_, absent)) {
    throw InputError("cannot write {}: it is not a regular file", path_.string());
  }
}

bool Draft::open_nameless(const fs::path& folder) {
  const int descriptor = open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  if (descriptor < 0) return false;
  temporary_ = fmt::format("/proc/self/fd/{}", descriptor);
  if (access(temporary_.c_str(), W_OK) == 0) stream_ = fdopen(descriptor, "wb");
  if (stream_ == nullptr) ::close(descriptor);
  return stream_ != nullptr;
}

void Draft::lock_part() { lock_.emplace(fs::path(part_).replace_extension(), Lock::Kind::light); }

void Draft::sync() {
  if (std::fflush(stream_) != 0 || fdatasync(fileno(stream_)) != 0) fail();
}

void Draft::close() {
  require_replaceable();
  if (temporary_ != part_) {  // a link cannot replace a file, as renaming can
    lock_part();
    if (linkat(AT_FDCWD, temporary_.c_str(), AT_FDCWD, part_.c_str(), AT_SYMLINK_FOLLOW) != 0) {
      fail();
    }
  }
  if (std::fclose(std::exchange(stream_, nullptr)) != 0) fail();
}

void Draft::publish() {
  if (std::rename(part_.c_str(), target_.c_str()) != 0) fail();
}

void Draft::fail() const {
  throw InputError("cannot write {}: {}", path_.string(), std::generic_category().message(errno));
}

}  // namespace systole
