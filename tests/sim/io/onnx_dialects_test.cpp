// The operators of ONNX Runtime, QONNX and old exporters.

#include "sim/io/tensor_file.h"
#include "tests/sim/io/onnx_fixture.h"

namespace systole {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class OnnxDialects : public Onnx {
 protected:
  // With numbers for `x`, so that only the nodes can leave a gap. MS stands for com.microsoft.
  Workload run(const Shape& x, const std::string& constants, const std::string& nodes) {
    write_npy(path("x.npy"), Tensor(Format::fp32, x));
    return load("(float[] x) => (float[] y) <" + constants + "> { " +
                    replaced(nodes, "MS", "com.microsoft") + " }",
                {{}, {{"x", path("x.npy")}}});
  }
  // Each layer's MACs, and then the shape of `t`. The operands are inputs.
  std::string sizes(const std::string& inputs, const std::string& nodes) {
    const Workload workload = load(
        "(float s, " + inputs + ") => (float[] y) { " + replaced(nodes, "MS", "com.microsoft") +
        " turned = Einsum<equation = \"...ij->...ji\">(t) y = MatMul(t, turned) }");
    std::string text;
    for (const Layer& layer : std::span(workload.layers).first(workload.layers.size() - 1)) {
      text += fmt::format("{} ", layer.conv.useful_macs());
    }
    return text + to_string(workload.layers.back().input_layout.shape);
  }
};

TEST_F(OnnxDialects, AFusedLayerIsTrueOnlyIfItDoesAllTheWork) {
  const auto conv = [&](const std::string& rest) {
    return run({1, 1, 3}, "float[1,1,1] w = {2}, float[1] b = {1}", "y = MS.FusedConv" + rest);
  };
  const Workload clipped =
      conv(R"(<activation = "Clip", activation_params = [0.0, 6.0]>(x, w, b))");
  EXPECT_EQ(std::pair(clipped.layers[0].relu, clipped.layers[0].clip), std::pair(true, 6.0));
  EXPECT_THAT(values(clipped.layers[0].bias), ElementsAre(1));
  EXPECT_EQ(clipped.output->layer, "y");
  EXPECT_THAT(clipped.unmodelled, IsEmpty());

  const Workload leaky = conv(R"(<activation = "LeakyRelu", activation_params = [0.1]>(x, w))");
  EXPECT_THAT(unmodelled_ops(leaky), ElementsAre("LeakyRelu"));
  EXPECT_THAT(leaky.layers[0].gap, HasSubstr("(LeakyRelu) is not modelled"));

  const Workload summed = conv(R"(<activation = "Relu">(x, w, b, x))");
  EXPECT_THAT(unmodelled_ops(summed), ElementsAre("Add", "Relu"));
  EXPECT_THAT(summed.output->gap, HasSubstr("(Add) is not modelled"));

  const Workload blocked =
      run({1, 1, 3}, "float[1,2,1] w = {2, 0}", "a = MS.nchwc.Conv(x, w) y = MS.nchwc.Conv(a, w)");
  EXPECT_FALSE(blocked.layers[0].weight || blocked.layers[0].gap.empty());
  EXPECT_THAT(blocked.notices, ElementsAre(HasSubstr("padded the channels"),
                                           HasSubstr("and 1 more: their weights cannot be read")));
}

TEST_F(OnnxDialects, FusedProductsFoldIntoTheirWeights) {
  const std::string w = "float[2,2] w = {1, 2, 3, 4}";
  const Workload product = run({1, 2}, w, "y = MS.FusedMatMul<transB = 1, alpha = 2.0>(x, w)");
  EXPECT_THAT(values(product.layers[0].weight), ElementsAre(2, 6, 4, 8));
  EXPECT_EQ(product.output->layer, "y");
  EXPECT_TRUE(run({1, 2}, w, R"(y = MS.FusedGemm<activation = "Relu">(x, w))").layers[0].relu);
}

TEST_F(OnnxDialects, ChannelsLastConvolutionsMoveNothing) {
  const Workload workload =
      run({1, 3, 2}, "float[1,2,2] w = {1, 2, 3, 4}, float[1] p = {1}",
          "c = qonnx.custom_op.channels_last.Conv(x, w) "
          "y = qonnx.custom_op.channels_last.BatchNormalization<epsilon = 0.0>(c, p, p, p, p)");
  const Layer& layer = workload.layers[0];
  const Tensor input(Format::fp32, {1, 3, 2}, {{1, 2, 3, 4, 5, 6}});
  EXPECT_EQ(layer.input_layout.to_machine(input).values(), input.values());
  EXPECT_THAT(values(layer.weight), ElementsAre(1, 3, 2, 4));
  EXPECT_EQ(to_string(workload.output->shape), "1x2x1");

  // The second axis is not the channels here, though it is as long.
  const Workload crossed = run({1, 1, 1}, "float[1,1,1] w = {1}, float[1] p = {1}",
                               "c = MS.NhwcConv(x, w) y = BatchNormalization(c, p, p, p, p)");
  EXPECT_THAT(unmodelled_ops(crossed), ElementsAre("BatchNormalization"));
}

TEST_F(OnnxDialects, ProductsBecomeLayers) {
  const std::string ab = "float[2,3] a, float[3,5] b";
  const std::string qkv = "float[2,3,8] q, float[2,7,8] k, float[2,7,12] v, float[2,2,5,4] past";
  for (const auto& [inputs, nodes, expected] : std::vector<std::array<std::string, 3>>{
           {ab, "t = MS.QGemm<transA = 1, transB = 1>(b, s, s, a, s, s)", "30 5x2"},
           {ab, "t = MS.DynamicQuantizeMatMul(a, b, s)", "30 2x5"},
           {ab, "t = MS.MatMulIntegerToFloat(a, b, s, s)", "30 2x5"},
           {ab, "t = MS.GemmFastGelu(a, b)", "30 2x5"},
           {ab, "t = MS.MatMulNBits<K = 3, N = 7>(a, b, s)", "42 2x7"},
           {"float[4,2,3] a, float[2,5,3] b",
            "t = MS.FusedMatMul<transBatchA = 1, transB = 1>(a, b)", "120 2x4x5"},
           {"float[1,4,5,2] x, float[3,2,2,2] w",
            "t = MS.QLinearConv<channels_last = 1>(x, s, s, w, s, s, s, s)", "288 1x3x4x3"},
           {"float[1,5,5,4] x, float[8,8,1,1] w",
            "r = MS.nchwc.ReorderInput<channels_last = 1>(x) c = MS.nchwc.Conv(r, w) "
            "t = MS.nchwc.ReorderOutput<channels = 6>(c)",
            "1600 1x6x5x5"},
           {"float[1,2,5,5] x, float[2,3,1,1] w",
            "t = ConvTranspose<strides = [2, 2], output_shape = [11, 10]>(x, w)", "150 1x3x11x10"},
           {"float[2,3,6] x, float[6,20] w",
            "t = MS.Attention<num_heads = 2, qkv_hidden_sizes = [8, 8, 4]>(x, w)",
            "720 144 72 2x3x4"},
           {qkv, "t = MS.MultiHeadAttention<num_heads = 2>(q, k, v)", "336 504 2x3x12"},
           {qkv, "o, t = MS.MultiHeadAttention<num_heads = 2>(q, k, k, , , , past, past)",
            "576 576 2x2x12x4"},
           {"float[1,3,64] q", "t = MS.GroupQueryAttention<num_heads = 4, kv_num_heads = 2>(q)",
            "288 288 1x3x32"}}) {
    EXPECT_EQ(sizes(inputs, nodes), expected) << nodes;
  }
}

TEST_F(OnnxDialects, OthersGiveTheirShapes) {
  for (const auto& [nodes, expected] :
       Refusals{{"t = MS.QLinearAdd(s, s, s, x, s, s, s, s)", "1x2x6x8"},
                {"t = MS.QLinearConcat<axis = 1>(s, s, x, s, s, x, s, s)", "1x4x6x8"},
                {"t = MS.QLinearGlobalAveragePool<channels_last = 1>(x, s, s, s, s)", "1x1x1x8"},
                {"t = MS.QLinearAveragePool<kernel_shape = [2, 3]>(x, s, s, s, s)", "1x2x5x6"},
                {"t = MS.NhwcMaxPool<kernel_shape = [2, 3]>(x)", "1x1x4x8"},
                {"t = MS.nchwc.Upsample<scales = [1, 1, 2, 3]>(x)", "1x2x12x24"},
                {"a, t = MS.SkipLayerNormalization(x, x, s)", "1x2x6x1"},
                {"a, b, t = LayerNormalization<axis = 2>(x, s)", "1x2x1x1"},
                {"a = MS.BiasGelu(x, s) t = MS.BiasSplitGelu(a, s)", "1x2x6x4"},
                {"a = finn.MultiThreshold(x, s) t = qonnx.custom_op.general.Trunc(a)", "1x2x6x8"},
                {"t = qonnx.custom_op.general.Im2Col<kernel_size = [2, 2], stride = [1, 2]>(x)",
                 "1x1x3x32"},
                {"t = finn.custom_op.general.QuantAvgPool2d<kernel = 2, stride = 2>(x)", "1x2x3x4"},
                {"a = ImageScaler(x) b = Affine(a) t = Crop<border = [1, 0, 2, 1]>(b)", "1x2x5x5"},
                {"t = Crop<border = [1, 0, 0, 0], scale = [2, 3]>(x)", "1x2x2x3"},
                {"t = Upsample<height_scale = 2.0, width_scale = 1.5>(x)", "1x2x12x12"},
                {"t = Pad<paddings = [0, 0, 1, 0, 0, 0, 1, 0]>(x)", "1x2x8x8"},
                {R"(t = ATen<operator = "layer_norm">(x))", "1x2x6x8"}}) {
    EXPECT_EQ(sizes("float[1,2,6,8] x", nodes), expected) << nodes;
  }
}

}  // namespace
}  // namespace systole
