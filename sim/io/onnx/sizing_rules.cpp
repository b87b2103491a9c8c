#include "sim/io/onnx/call.h"

namespace systole::onnx_import {
namespace {

Values broadcast_shape(const Call& call) {
  Dims shape;
  for (std::size_t i = 0; i < call.inputs.size(); ++i) shape = broadcast(shape, call.shape(i));
  return shaped(call, shape);
}

Values unpool(const Call& call) {
  if (call.has(2)) return shaped(call, call[2].integers());
  Dims shape = call.shape(0, 3);
  const Dims kernel = call.sizes("kernel_shape", std::ssize(shape) - 2, 1, {});
  Convolution spreading;
  spreading.transposed = true;
  for (Int i = 2; const ConvAxis& axis : call.windows(kernel, true))
    shape[i++] = spreading.output(axis);
  return shaped(call, shape);
}

Values grid_sample(const Call& call) {
  Dims shape = call.shape(1, 3);
  shape.pop_back();
  shape.insert(shape.begin() + 1, call.shape(0, 2)[1]);
  return shaped(call, shape);
}

Values top_k(const Call& call) {
  Dims shape = call.shape(0);
  const Dims k = call.integers("k", 1).value_or(Dims());
  require(k.size() == 1, "it needs one k");
  shape[axis_index(call.integer("axis", -1), call[0].rank())] = k[0];
  return {Value(shape, call[0].type()), Value(shape, kInt64)};
}

Values one_hot(const Call& call) {
  Dims shape = call.shape(0);
  const Int axis = axis_index(call.integer("axis", -1), call[0].rank() + 1);
  shape.insert(shape.begin() + axis, call[1].reshaped({}).integers()[0]);
  return {Value(shape, call[2].type())};
}

Values roi_align(const Call& call) {
  return shaped(call, {call.shape(1, 1)[0], call.shape(0, 2)[1], call.integer("output_height", 1),
                       call.integer("output_width", 1)});
}

Values random(const Call& call) { return shaped(call, call.integers("shape", 0).value_or(Dims())); }

}  // namespace

Rules sizing_rules() {
  Rules rules{
      {"BitShift", broadcast_shape},
      {"BitwiseAnd", broadcast_shape},
      {"BitwiseOr", broadcast_shape},
      {"BitwiseXor", broadcast_shape},
      {"MaxUnpool", unpool},
      {"GridSample", grid_sample},
      {"TopK", top_k},
      {"OneHot", one_hot},
      {"RoiAlign", roi_align},
      {"RandomNormal", random},
      {"RandomUniform", random},
  };
  for (const std::string& op : words("Bernoulli BitwiseNot EyeLike RandomNormalLike "
                                     "RandomUniformLike ReverseSequence")) {
    rules[op] = same_shape;
  }
  return rules;
}

}  // namespace systole::onnx_import
