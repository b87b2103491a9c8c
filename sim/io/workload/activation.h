#pragma once

#include "sim/io/workload/entry.h"

namespace systole {

// The function that an entry's `activation` puts after its op.
class Activation {
 public:
  explicit Activation(const Entry& entry);

  // Those of its parameters.
  const std::vector<std::string>& keys() const { return keys_; }

  // Makes it a part of the workload's last Operator, whose first output is `output`.
  void apply(Workload& workload, expand::Argument& output);

 private:
  Entry call_;  // without an op if there is none
  std::vector<std::string> keys_;
};

}  // namespace systole
