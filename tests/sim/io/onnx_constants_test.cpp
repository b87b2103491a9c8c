#include "tests/sim/io/onnx_fixture.h"

namespace systole {
namespace {

class OnnxConstants : public Onnx {
 protected:
  // The two numbers of `c`, as a layer gets them for weights; none if they are unknown.
  std::vector<double> folded(const std::string& constants, const std::string& nodes) {
    const Workload workload = load("(float[1,2] x, float16[1] h) => (float[] y) <" + constants +
                                   "> { " + nodes + " w = Cast<to = 1>(c) y = MatMul(x, w) }");
    return operand(workload, 0, 1);
  }

  struct Case {
    std::string constants, nodes;
    std::vector<double> expected;
  };
  void expect_folded(const std::vector<Case>& cases) {
    for (const auto& [constants, nodes, expected] : cases) {
      EXPECT_EQ(folded(constants, nodes), expected) << constants << ": " << nodes;
    }
  }
};

TEST_F(OnnxConstants, CastsWrapAndRound) {
  expect_folded({
      {"uint8[2] a = {200, 127}", "c = Cast<to = 3>(a)", {-56, 127}},
      {"int32[2] a = {-1, 65537}", "c = Cast<to = 4>(a)", {65535, 1}},
      {"int64[2] a = {4294967301, -4294967297}", "c = Cast<to = 6>(a)", {5, -1}},
      {"int8[2] a = {-128, 1}", "c = Cast<to = 13>(a)", {0x1p64, 1}},
      {"float[2] a = {-2.9, 300.5}", "c = Cast<to = 3>(a)", {-2, 44}},
      {"float[2] a = {0.25, 0.0}", "c = Cast<to = 9>(a)", {1, 0}},
      {"float[2] a = {2049.0, 2051.0}", "c = Cast<to = 10>(a)", {2048, 2052}},
      {"float[2] a = {257.0, 259.0}", "c = Cast<to = 16>(a)", {256, 260}},
      {"float[2] a = {2049.0, 1.0}", "t = Tanh(h) c = CastLike(a, t)", {2048, 1}},
  });
}

TEST_F(OnnxConstants, IntegerArithmeticWrapsInEachWidth) {
  expect_folded({
      {"uint8[2] a = {200, 3}", "c = Add(a, a)", {144, 6}},
      {"uint16[2] a = {1, 3}, uint16 b = {2}", "c = Sub(a, b)", {65535, 1}},
      {"int8[2] a = {-128, 5}", "c = Neg(a)", {-128, -5}},
      {"int32[2] a = {2147483647, 65536}", "c = Mul(a, a)", {1, 0}},
      {"int64[2] a = {4294967296, -3}", "c = Mul(a, a)", {0, 9}},
      {"int64[2] a = {-7, 7}, int64 b = {2}", "c = Div(a, b)", {-3, 3}},
      {"int64[2] a = {-7, 7}, int64 b = {-3}", "c = Mod(a, b)", {-1, -2}},
      {"int32[2,2] a = {2147483647, 2147483647, 2, 3}",
       "c = ReduceProd<axes = [1], keepdims = 0>(a)",
       {1, 6}},
      {"int64[2] a = {9223372036854775807, 1}, int64 b = {4}", "c = Min(a, b)", {4, 1}},
  });
}

TEST_F(OnnxConstants, WhatCannotBeFoldedRightlyStaysUnknown) {
  const std::string floats = "float[2] a = {0.3, 100.0}";
  const std::string huge = "int64[2] a = {9007199254740993, 1}, int64 b = {9007199254740992}";
  expect_folded({
      {floats, "c = Cast<to = 17>(a)", {}},
      {floats, "f8 = Cast<to = 17>(a) c = CastLike(a, f8)", {}},
      {floats, "i4 = Cast<to = 22>(x) t = Transpose(i4) c = CastLike(a, t)", {}},
      {"float[2] a = {3000000000.0, 1.0}", "c = Cast<to = 6>(a)", {}},
      {"int32[2] a = {1, 0}", "c = Div(a, a)", {}},
      {"int32[2] a = {20, 2}", "c = Pow(a, a)", {}},
      {huge, "c = Sub(a, b)", {}},
      {huge, "c = Equal(a, b)", {}},
      {huge, "c = Cast<to = 3>(a)", {}},
  });
}

TEST_F(OnnxConstants, QonnxQuantizesWeights) {
  const std::string constants =
      "float[2] a = {-9.0, 1.25}, float s = {0.5}, float z = {0.0}, float one = {1.0}, "
      "float n = {4.0}";
  const auto quant = [](const std::string& rest) { return "c = onnx.brevitas.Quant" + rest; };
  expect_folded({
      {constants, quant("<signed = 1, narrow = 0>(a, s, z, n)"), {-4, 1}},
      {constants, quant(R"(<narrow = 1, rounding_mode = "HALF_UP">(a, s, z, n))"), {-3.5, 1.5}},
      {constants, quant("<signed = 0, narrow = 0>(a, s, one, n)"), {-0.5, 1.5}},
      {constants, quant("(a, s, z, one)"), {-0.5, 0.5}},
      {constants, quant(R"(<rounding_mode = "DICE">(a, s, z, n))"), {}},
      {constants, "c = qonnx.custom_op.general.BipolarQuant(a, n)", {-4, 4}},
  });
}

TEST_F(OnnxConstants, OldBroadcastingAlignsAtItsAxis) {
  EXPECT_EQ(folded("float[2,1] a = {1, 2}, float[2] b = {10, 20}",
                   "c = Add<broadcast = 1, axis = 0>(a, b)"),
            (std::vector<double>{11, 22}));
}

}  // namespace
}  // namespace systole
