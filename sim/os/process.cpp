#include "sim/os/process.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "mapper/workload/error.h"

namespace systole {
namespace {

std::vector<char*> environment_without(const std::vector<std::string>& patterns) {
  std::vector<char*> kept;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string name(*variable, std::strcspn(*variable, "="));
    const auto matches = [&](auto& each) { return fnmatch(each.c_str(), name.c_str(), 0) == 0; };
    if (std::ranges::none_of(patterns, matches)) kept.push_back(*variable);
  }
  kept.push_back(nullptr);
  return kept;
}

bool ends_well(pid_t id) {
  int status = -1;
  while (waitpid(id, &status, 0) < 0 && errno == EINTR) {
  }
  return status == 0;
}

std::string text_of(std::FILE* log) {
  std::string text;
  std::rewind(log);
  for (int c = 0; (c = std::fgetc(log)) != EOF;) text += static_cast<char>(c);
  return text;
}

}  // namespace

Process::Process(std::vector<std::string> command, const Setting& setting) {
  if (!output_ || !errors_) {
    throw InputError("cannot make a temporary file: {}", std::strerror(errno));
  }
  std::vector<char*> arguments(command.size() + 1);
  for (std::size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(output_.get()), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(errors_.get()), STDERR_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  if (!setting.folder.empty()) {
    posix_spawn_file_actions_addchdir_np(&actions, setting.folder.c_str());
  }
  const int error = posix_spawnp(&id_, arguments[0], &actions, nullptr, arguments.data(),
                                 environment_without(setting.hidden).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw InputError("cannot run {}, which {} needs: {}. On Debian: apt install {}", command[0],
                     setting.needed_by, std::strerror(error),
                     setting.package.empty() ? command[0] : setting.package);
  }
}

Process::~Process() {
  if (id_ != 0) ends_well(id_);
}

Process::Result Process::wait() {
  return {ends_well(std::exchange(id_, 0)), text_of(output_.get()), text_of(errors_.get())};
}

}  // namespace systole
