#pragma once

#include "sim/io/workload/layer_entry.h"

namespace systole {

// PyTorch's attributes and layouts.
Layer read_conv(const LayerEntry& entry);
Layer read_conv_transpose(const LayerEntry& entry);
Layer read_linear(const LayerEntry& entry);
Layer read_matmul(const LayerEntry& entry);

Layer read_ggml_conv_transpose_2d(const LayerEntry& entry);
Layer read_ggml_mul_mat(const LayerEntry& entry);

Layer read_zdnn_conv2d(const LayerEntry& entry);

// The graph's own ops.
Outputs add_input(const Entry& entry, Workload& workload);
Outputs add_constant(const Entry& entry, Workload& workload);
Outputs add_as_strided(const Entry& entry, Workload& workload);
Outputs add_unmodelled(const Entry& entry, Workload& workload);

// Any of ONNX's operators that can be expanded.
Outputs add_onnx_operator(const Entry& entry, Workload& workload);

}  // namespace systole
