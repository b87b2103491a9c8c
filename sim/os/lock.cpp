#include "sim/os/lock.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <thread>

#include "mapper/workload/error.h"

namespace systole {
namespace {

namespace fs = std::filesystem;

bool is_named(int descriptor, const fs::path& file) {
  struct stat opened = {}, named = {};
  return fstat(descriptor, &opened) == 0 && stat(file.c_str(), &named) == 0 &&
         opened.st_ino == named.st_ino;
}

// A descriptor that holds the lock, or -1 with the cause in errno.
int try_lock(const fs::path& file) {
  const int descriptor = open(file.c_str(), O_RDWR | O_CREAT, 0666);
  if (descriptor < 0) return -1;
  const bool locked = flock(descriptor, LOCK_EX | LOCK_NB) == 0;
  if (locked && is_named(descriptor, file)) return descriptor;
  // The last holder may have removed the file since we opened it.
  const int cause = locked || errno == ESTALE ? EWOULDBLOCK : errno;
  close(descriptor);
  if (cause != EWOULDBLOCK) unlink(file.c_str());
  errno = cause;
  return -1;
}

}  // namespace

Lock::Lock(const fs::path& name, Kind kind, const std::function<void()>& waiting)
    : file_(name.string() + ".lock"), kind_(kind) {
  while ((descriptor_ = try_lock(file_)) < 0 && errno == EWOULDBLOCK) {
    if (waiting) waiting();
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  if (descriptor_ < 0 && kind == Kind::firm) {
    throw InputError("cannot lock {}: {}", name.string(), std::strerror(errno));
  }
}

Lock::~Lock() {
  if (descriptor_ < 0) return;
  if (kind_ == Kind::light) unlink(file_.c_str());
  flock(descriptor_, LOCK_UN);  // also for a daemon that some child has left running
  close(descriptor_);
}

void Lock::remove_abandoned(const fs::path& folder, const char* pattern) {
  struct InUse {};
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    const fs::path& path = entry.path();
    if (fnmatch(pattern, path.filename().c_str(), 0) != 0) continue;
    try {
      const Lock lock(folder / path.stem(), Kind::light, [] { throw InUse(); });
      if (lock.descriptor_ >= 0) fs::remove_all(path, ignored);
    } catch (const InUse&) {
      continue;
    }
  }
}

}  // namespace systole
