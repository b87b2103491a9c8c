#pragma once

#include "sim/run/run.h"

namespace systole {

// A layer to simulate: one that was selected, or one whose output a selected one needs.
struct Task {
  const Layer* layer = nullptr;
  LayerResult* result = nullptr;  // if it was selected
  std::optional<Int> producer;    // the task whose output is the input
  Int readers = 0;                // later tasks that have yet to take its output
  bool feeds = false;             // some layer of the workload reads its output
  bool heard = false;             // by `on_output`
  bool must_be_true = false;      // an output of a model that is heard depends on it
  std::optional<Tensor> output;
};

// The tasks in the workload's order. Throws InputError if one that must be true has a gap.
std::vector<Task> tasks_of(Results& results, const Workload& workload,
                           const SimulateOptions& options);

}  // namespace systole
