#pragma once

#include <filesystem>
#include <functional>

namespace systole {

// The sole right to a name, held through the file NAME.lock. The system takes it back however a
// process ends, but only once its children have: they must not disturb the next holder.
class Lock {
 public:
  enum class Kind {
    firm,   // throws InputError where locks do not work
    light,  // does without there, and leaves no file behind
  };

  // Waits for the lock, calling `waiting` many times a second. That may throw to give up.
  Lock(const std::filesystem::path& name, Kind kind, const std::function<void()>& waiting = {});
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  ~Lock();

  // Removes what killed processes left in a folder: each NAME.EXTENSION that matches `pattern`,
  // unless NAME is locked.
  static void remove_abandoned(const std::filesystem::path& folder, const char* pattern);

 private:
  std::filesystem::path file_;
  Kind kind_;
  int descriptor_ = -1;  // unless the lock is held
};

}  // namespace systole
