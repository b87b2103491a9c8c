#pragma once

#include "sim/run/host.h"
#include "sim/run/run.h"

namespace systole {

// A pass to simulate: one that was selected, or one whose output such a pass or a wanted output
// needs.
struct Task {
  const Pass* pass = nullptr;
  Layer layer;
  LayerResult* result = nullptr;       // if it was selected
  Int after = -1;                      // the last task that writes what it reads
  bool feeds = false;                  // some pass of the plan reads its output
  std::optional<std::string> heard{};  // the name by which `on_output` hears of it
  std::vector<Int> last_to_use{};      // buffers
};

// The tasks in the plan's order. For a model that was given inputs, throws InputError if an output
// that is to be heard has no true numbers.
std::vector<Task> tasks_of(Results& results, const SimulateOptions& options,
                           const HostNumbers& host);

}  // namespace systole
