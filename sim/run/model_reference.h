#pragma once

#include "mapper/plan/scales.h"
#include "sim/run/host.h"
#include "sim/run/results.h"

namespace systole {

// A whole model, evaluated in float64.
struct ModelReference {
  std::vector<Spread> spreads{};  // of each node
  std::vector<Numbers> outputs{};
  std::optional<std::string> failure{};  // the first operator whose parts are not its definition
};

// Only with `check` are the operators held to their definitions. `on_node` may throw to stop.
ModelReference model_reference(const Workload& workload, const HostNumbers& host, bool check,
                               const std::function<void()>& on_node);

// Adds up the error of a model's outputs.
class ErrorSum {
 public:
  void add(const Numbers& reference, const Numbers& actual);
  std::optional<Accuracy> accuracy() const;

 private:
  double signal_ = 0, noise_ = 0, largest_ = 0;
  bool any_ = false;
};

}  // namespace systole
