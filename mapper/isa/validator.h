#pragma once

#include "mapper/isa/program.h"
#include "mapper/workload/error.h"

namespace systole {

constexpr auto names(CommandPlace::Kind) {
  return name_list("step", "transfer", "compute", "vector", "instruction");
}

class CommandError : public InputError {
 public:
  CommandError(CommandPlace where, std::string_view message)
      : InputError("step {}, {}", where.step, message), place(where) {}

  CommandPlace place;
};

// Throws InputError, naming the step, the command and the cause, unless the program is well formed,
// fits the scratchpad and its partitions, has no hazard within a step, reads only what it has
// written, and stores every output. Engines rely on this.
void validate(const Program& program, const Hardware& hardware);

}  // namespace systole
