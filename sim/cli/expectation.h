#pragma once

#include <map>

#include "sim/cli/arguments.h"
#include "sim/io/tensor/stored_tensor.h"
#include "sim/run/results.h"

namespace systole {

// The user's own outputs, which --expect names, and how a run compares with them.
class Expectation {
 public:
  // `final` names the output that a .npy file is for, and `known` all that a .npz file may have.
  // Throws InputError for a file that cannot be read, or that has another name.
  Expectation(const Arguments& arguments, const Results& results, const std::string& final,
              const std::set<std::string>& known);

  bool wants(const std::string& name) const { return tensors_.contains(name); }
  // Throws InputError if the shapes differ.
  void compare(const std::string& name, const Dims& shape, const Numbers& numbers);

  // Of the element that is furthest out, among all that were compared.
  bool holds() const { return worst_ <= tolerance_; }
  std::string verdict() const;

 private:
  std::string file_;
  double tolerance_;
  std::map<std::string, StoredTensor> tensors_;
  double worst_ = 0;  // as a share of its tensor's largest expected value
  std::string where_;
};

}  // namespace systole
