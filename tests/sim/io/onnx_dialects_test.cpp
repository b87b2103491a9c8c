// The operators of ONNX Runtime, QONNX and old exporters, and the models that we export.

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "sim/io/tensor/npy.h"
#include "sim/io/tensor/npz.h"
#include "tests/sim/io/onnx_fixture.h"

namespace systole {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pointwise;

// Also holds each operator's parts to its definition.
std::map<std::string, Numbers> outputs_of(const Workload& workload) {
  EXPECT_THAT(unmodelled_ops(workload), IsEmpty());
  std::map<std::string, Numbers> outputs;
  for (std::size_t i = 0; const Numbers& numbers : evaluated(workload)) {
    outputs[workload.graph.outputs[i++].name] = numbers;
  }
  return outputs;
}

// Within so many steps, or else within a small share of the largest number.
void expect_like(const GraphOutput& output, const Numbers& made, const StoredTensor& stored,
                 double steps) {
  const Numbers expected = stored.read(Format::fp32).values();
  const auto [least, most] = std::ranges::minmax(expected);
  EXPECT_TRUE(std::ranges::equal(output.shape, stored.shape)) << output.name;
  EXPECT_THAT(made, Pointwise(DoubleNear(steps + 2e-5 * std::max(-least, most)), expected))
      << output.name;
}

TEST(OnnxExports, GiveOnnxRuntimesOutputs) {
  const auto folders = entries_of(test_data("exports"));
  ASSERT_GE(folders.size(), 20U);
  for (const auto& folder : folders) {
    SCOPED_TRACE(folder.filename());
    const Workload workload =
        load_workload(folder / "model.onnx", {{}, {{"input", folder / "input.npy"}}});
    const auto facts = nlohmann::json::parse(std::ifstream(folder / "expected.json"));
    expect_like(workload.graph.outputs.at(0), outputs_of(workload)["output"],
                open_npy(folder / "output.npy"), 3 * facts.value("output_step", 0.0));
  }
}

class OnnxDialects : public Onnx {
 protected:
  // MS stands for com.microsoft, and Q for QONNX's domain.
  static std::string spelled(const std::string& nodes) {
    return replaced(replaced(nodes, "MS.", "com.microsoft."), " Q.", " qonnx.custom_op.general.");
  }

  Workload on_input(const Shape& shape, const Numbers& x, const std::string& constants,
                    const std::string& nodes) {
    std::string bytes;
    emit_npy(Tensor(Format::fp32, shape, x), [&](std::string_view more) { bytes += more; });
    return load("(float[] x) => (float[] y) <" + constants + "> { " + spelled(nodes) + " }",
                {{}, {{"x", save("x.npy", bytes)}}});
  }

  // Each layer's MACs, the shape of `y`, and the operators that are unmodelled.
  std::string sizes(const std::string& inputs, const std::string& nodes) {
    const Workload workload = load("(float s, " + inputs + ") => (float[] y, float[] z) { " +
                                   spelled(nodes) + " z = Exp(s) }");
    std::string text;
    for (const Layer& layer : workload.layers) text += fmt::format("{} ", layer.conv.useful_macs());
    text += fmt::format("{}", fmt::join(workload.graph.outputs[0].shape, "x"));
    for (const std::string& op : unmodelled_ops(workload))
      text += " " + op.substr(op.rfind('.') + 1);
    return text;
  }
};

TEST_F(OnnxDialects, GiveOnnxRuntimesOutputs) {
  for (const std::string family : {"attention", "dropped", "fused", "integer"}) {
    const std::string stem = test_data("dialects/" + family);
    ImportOptions options;
    for (const auto& member : open_npz(stem + ".inputs.npz")) {
      options.inputs[member.first] = stem + ".inputs.npz";
    }
    const Workload workload = load_workload(stem + ".onnx", options);
    std::map<std::string, Numbers> made = outputs_of(workload);
    for (const GraphOutput& output : workload.graph.outputs) {
      expect_like(output, made[output.name], open_member(stem + ".outputs.npz", output.name),
                  output.name.starts_with("QLinear") ? 1 : 0);
    }
  }
}

// ONNX Runtime cannot run these on a CPU.
TEST_F(OnnxDialects, OthersEqualWhatTheyStandFor) {
  const std::string constants =
      "float[2] v = {0.5, -2}, float[2,2] m = {1, 2, -3, 0.5}, float[1,1,2,2] w = {1, 2, 3, 4}, "
      "float[1,2,1,2] turned = {1, 3, 2, 4}, float[2,1,1] column = {0.5, -2}, "
      "float[2,1,2] rows = {1, 2, -3, 0.5}";
  const auto numbers = [&](const std::string& nodes) {
    return outputs_of(on_input({1, 2, 2, 2}, {1, -2, 3, 0.5, -1, 2, 0, 4}, constants, nodes))["y"];
  };
  const auto turning = [](const std::string& nodes) {
    return "t = Transpose<perm = [0, 3, 1, 2]>(x) " + nodes +
           " y = Transpose<perm = [0, 2, 3, 1]>(u)";
  };
  for (const auto& [fused, plain] : std::vector<std::array<std::string, 2>>{
           {"y = MS.BiasAdd(x, v, x)", "y = Sum(x, v, x)"},
           {"y = MS.BiasSplitGelu(x, v)",
            "t = Add(x, v) a, b = Split<axis = 3>(t) g = Gelu(b) y = Mul(a, g)"},
           {"y = MS.BiasSoftmax<axis = 3, is_inner_broadcast = 0>(x, m)",
            "t = Add(x, m) y = Softmax(t)"},
           {"y = MS.BiasSoftmax<axis = 3, is_inner_broadcast = 1>(x, m)",
            "t = Add(x, rows) y = Softmax(t)"},
           {"y = MS.GemmFastGelu(x, m, v)",
            R"(p = MatMul(x, m) t = Add(p, v) y = Gelu<approximate = "tanh">(t))"},
           {"y = MS.GroupNorm<groups = 2, activation = 1>(x, v, v)",
            turning("n = InstanceNormalization(t, v, v) g = Sigmoid(n) u = Mul(n, g)")},
           {"y = MS.SkipGroupNorm<groups = 1, activation = 0, channels_last = 0>(x, v, v, x, v)",
            "t = Sum(x, x, column) y = LayerNormalization<axis = 1>(t, column, column)"},
           {"y = MS.NhwcConv(x, w)", turning("u = Conv(t, turned)")},
           {"y = qonnx.custom_op.channels_last.MaxPool<kernel_shape = [2, 1]>(x)",
            turning("u = MaxPool<kernel_shape = [2, 1]>(t)")}}) {
    EXPECT_THAT(numbers(fused), Pointwise(DoubleNear(1e-9), numbers(plain))) << fused;
  }
}

TEST_F(OnnxDialects, QonnxQuantizesAndTruncates) {
  const std::string constants =
      "float s = {0.5}, float z = {0}, float one = {1}, float two = {2}, float n = {4}, "
      "float[4] each = {4, 0.25, 1, 1}, float[4,1] bits = {1, 0, 0, 1}";
  for (const auto& [nodes, expected] : std::vector<std::pair<std::string, Numbers>>{
           {"y = Q.Quant<narrow = 0>(x, s, z, n)", {-4, -1, 1, 3.5}},
           {"y = Q.Quant(x, each, z, n)", {-8, -0.75, 1, 5}},
           {"y = Q.Quant<signed = 0, narrow = 0>(x, s, one, n)", {-0.5, -0.5, 1.5, 5}},
           {"y = Q.Quant(x, s, z, one)", {-0.5, -0.5, 0.5, 0.5}},
           {R"(y = Q.Quant<rounding_mode = "HALF_UP">(x, s, z, n))", {-3.5, -1, 1.5, 3.5}},
           {R"(y = Q.Quant<rounding_mode = "HALF_DOWN">(x, s, z, n))", {-3.5, -0.5, 1, 3.5}},
           {R"(y = Q.Quant<rounding_mode = "UP">(x, one, z, n))", {-7, -1, 2, 5}},
           {R"(y = Q.Quant<rounding_mode = "FLOOR">(x, one, z, n))", {-7, -1, 1, 5}},
           {"y = Q.BipolarQuant(x, n)", {-4, -4, 4, 4}},
           {"y = Q.Trunc(x, s, z, n, two)", {-2.5, -0.5, 0, 1}},
           {"y = Q.Trunc(x, s, z, n, two, two)", {-4, -2, 0, 2}},
           {"a = Less(z, x) b = Cast<to = 1>(a) y = Q.XnorPopcountMatMul(b, bits)", {2}}}) {
    EXPECT_EQ(outputs_of(on_input({1, 4}, {-9, -0.75, 1.25, 5}, constants, nodes))["y"], expected)
        << nodes;
  }
}

TEST_F(OnnxDialects, ALayerBetweenQonnxsQuantizersRunsOnTheirIntegers) {
  const Workload workload =
      on_input({1, 2}, {1, -2},
               "float s = {0.5}, float z = {0}, float n = {4}, float[2,2] w = {1, 2, 3, 9}, "
               "float[1,2] t = {1, 2}",
               "a = Q.Quant<narrow = 0>(x, s, z, n) b = Q.Quant(w, t, z, n) y = MatMul(a, b)");
  const Graph& graph = workload.graph;
  const auto product = std::ranges::find_if(
      graph.nodes, [](const Node& each) { return each.as<node::Product>() != nullptr; });
  EXPECT_EQ(graph[product->arguments[0]].whole, (WholeRange{-8, 7}));
  EXPECT_TRUE(graph[product->arguments[1]].whole);
  EXPECT_THAT(outputs_of(workload)["y"], ElementsAre(-5, -14));
}

TEST_F(OnnxDialects, LayersBearTheFusedNodesName) {
  const Workload workload = load(spelled(
      "(float[2,3,8] x, float[8,24] w) => (float[] y) { y = MS.Attention<num_heads = 2>(x, w) }"));
  std::vector<std::string> names;
  for (const Layer& layer : workload.layers) names.push_back(layer.name);
  EXPECT_THAT(names, ElementsAre("y", "y/scores", "y/values"));
}

TEST_F(OnnxDialects, BlockedConvolutionsGiveOnlyTheirSizes) {
  const Workload blocked = on_input({1, 1, 3}, {1, 2, 3}, "float[1,2,1] w = {2, 0}",
                                    "a = MS.nchwc.Conv(x, w) y = MS.nchwc.Conv(a, w)");
  EXPECT_THAT(blocked.notices, ElementsAre(HasSubstr("padded the channels"),
                                           HasSubstr("and 1 more: their weights cannot be read")));
}

TEST_F(OnnxDialects, WhatIsNotComputedKeepsItsSizesAndIsListed) {
  const std::string image = "float[1,2,6,8] x", tokens = "float[2,3,8] x, float[8,24] w";
  for (const auto& [inputs, nodes, expected] : std::vector<std::array<std::string, 3>>{
           {"float[2,3] a, uint8[11] b", "y = MS.MatMulBnb4<K = 3, N = 7>(a, b, s)",
            "42 2x7 MatMulBnb4"},
           {"float[1,5,5,4] x, float[8,8,1,1] w",
            "r = MS.nchwc.ReorderInput<channels_last = 1>(x) c = MS.nchwc.Conv(r, w) "
            "y = MS.nchwc.ReorderOutput<channels = 6>(c)",
            "1600 1x6x5x5 ReorderInput Pad Conv ReorderOutput"},
           {tokens, "y = MS.Attention<num_heads = 2, do_rotary = 1>(x, w)",
            "1152 144 144 2x3x8 Attention"},
           {tokens + ", float[2,2,2,9,4] past",
            "o, y = MS.Attention<num_heads = 2, past_present_share_buffer = 1>(x, w, , , past)",
            "1152 432 432 2x2x2x9x4 Attention"},
           {"float[1,3,64] q",
            "y = MS.GroupQueryAttention<num_heads = 4, kv_num_heads = 2, local_window_size = 2>(q)",
            "288 288 1x3x32 GroupQueryAttention"},
           {"float[4,2,3] x, int8[1,3,20] w, int8[1,5,20] r, int32[2] n",
            "y = MS.DynamicQuantizeLSTM(x, w, r, , n)", "4x1x2x5 DynamicQuantizeLSTM"},
           {image, "y = MS.nchwc.Upsample<scales = [1, 1, 2, 3]>(x)", "1x2x12x24 Upsample"},
           {image, "a = finn.MultiThreshold(x, s) y = Q.Quant(a, s, s, s)",
            "1x2x6x8 MultiThreshold Quant"},
           {image, "y = Q.Im2Col<kernel_size = [2, 2], stride = [1, 2]>(x)", "1x1x3x32 Im2Col"},
           {image, "y = Q.QuantAvgPool2d<kernel = 2, stride = 2>(x)", "1x2x3x4 QuantAvgPool2d"},
           {image, R"(y = ATen<operator = "layer_norm">(x))", "1x2x6x8 ATen"}}) {
    EXPECT_EQ(sizes(inputs, nodes), expected) << nodes;
  }
}

}  // namespace
}  // namespace systole
