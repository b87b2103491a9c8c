#pragma once

#include <sys/types.h>

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace systole {

// A program that runs beside this one, with nothing to read. No shell sees its arguments.
class Process {
 public:
  struct Setting {
    // These two are for the message about a program that is not installed.
    std::string needed_by;
    std::string package{};  // Debian's; empty if it has the program's name

    std::filesystem::path folder{};     // empty: ours
    std::vector<std::string> hidden{};  // patterns for the environment variables that it lacks
  };

  struct Result {
    bool succeeded = false;
    std::string output;
    std::string errors;
  };

  // Throws InputError if the program is not installed.
  Process(std::vector<std::string> command, const Setting& setting);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  Result wait();

 private:
  using Log = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  Log output_{std::tmpfile(), std::fclose};
  Log errors_{std::tmpfile(), std::fclose};
  pid_t id_ = 0;
};

}  // namespace systole
