#include "sim/cli/console.h"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <sstream>

#include "mapper/workload/error.h"
#include "sim/report/escape.h"

namespace systole {

void print_result(std::string_view text) {
  const std::string shown = printable_lines(text);
  if (std::fputs(shown.c_str(), stdout) == EOF || std::fflush(stdout) != 0) {
    throw InputError("cannot write to standard output: {}", std::strerror(errno));
  }
}

void print_message(std::string_view kind, std::string_view text) {
  std::istringstream lines(fmt::format("systole: {}: {}", kind, text));
  std::string message;
  for (std::string line; std::getline(lines, line);) {
    message += fmt::format("{}{}\n", message.empty() ? "" : "  ", printable(line));
  }
  std::fputs(message.c_str(), stderr);
}

}  // namespace systole
