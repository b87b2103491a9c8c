#pragma once

#include <unistd.h>

#include "sim/run/children.h"
#include "sim/run/run.h"

namespace systole {

// Adds up the work of this process and its children, and tells the user from this process only.
class RunProgress {
 public:
  explicit RunProgress(const SimulateOptions& options) : options_(options) {}

  void expect(Int work) { total_ += work; }
  void add(Int work) const {
    const Int done = *done_ += work;
    if (options_.on_progress && getpid() == owner_)
      options_.on_progress(std::min(1.0 * done / total_, 1.0));
  }

 private:
  const SimulateOptions& options_;
  pid_t owner_ = getpid();
  SharedCount done_;
  Int total_ = 1;
};

}  // namespace systole
