#pragma once

#include "sim/io/workload_file.h"
#include "tests/sim/io/files.h"
#include "tests/sim/io/onnx_evaluation.h"
#include "tests/sim/io/onnx_model.h"

namespace systole {

inline std::vector<std::string> unmodelled_ops(const Workload& workload) {
  std::vector<std::string> ops;
  for (const Unmodelled& node : workload.unmodelled) ops.push_back(node.op);
  return ops;
}

class Onnx : public WithFiles {
 protected:
  Workload load(const onnx::ModelProto& model, const ImportOptions& options = {}) {
    return load_workload(save("model/m.onnx", model.SerializeAsString()), options);
  }
  Workload load(const std::string& graph, const ImportOptions& options = {}) {
    return load(onnx_model(graph), options);
  }
  // Nodes that make `t` from a 1x1x10x10 `x`, and a 1x1 convolution of `t`.
  static std::string before_conv(const std::string& constants, const std::string& nodes) {
    return "(float[1,1,10,10] x) => (float[] y) <float[1,1,1,1] w = {2}" + constants + "> {" +
           nodes + " y = Conv(t, w) }";
  }
};

}  // namespace systole
