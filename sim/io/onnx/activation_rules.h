#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace systole::onnx_import {

// A function of one number and of up to two attributes.
struct Activation {
  struct Parameter {
    const char* name;
    double fallback;
  };

  double (*function)(double x, double first, double second);
  std::vector<Parameter> parameters = {};
};

// By their operators' names, which recurrent cells also use.
const std::map<std::string, Activation, std::less<>>& activations();

}  // namespace systole::onnx_import
