#pragma once

#include "sim/io/workload/entry.h"

namespace systole {

// What an entry's `op` may be.
struct Op {
  std::string name;  // as the manual spells it
  Reader read;
  std::string_view onnx{};  // of one of ONNX's operators, its name there
};

// Letter case, `_` and `-` do not matter, so ONNX's own spelling is found too.
const Op* find_op(std::string_view spelling);
const Op& read_op(const Yaml& spelling);

std::string snake_case(std::string_view name);  // of RMSNormalization, rms_normalization

}  // namespace systole
