// What operators expand to: the forms that the planner relies on, and their definitions.

#include <fmt/format.h>

#include <ctime>

#include "sim/io/onnx/expand/operators.h"
#include "sim/io/onnx/expand/runs.h"
#include "sim/io/tensor_file.h"
#include "tests/sim/io/onnx_fixture.h"

namespace systole {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class OnnxExpansion : public Onnx {
 protected:
  Workload model(const std::string& inputs, const std::string& constants, const std::string& nodes,
                 const ImportOptions& options = {}) {
    return load(fmt::format("({}) => (float[] y) <float unused = {{0}}{}{}> {{ {} }}", inputs,
                            constants.empty() ? "" : ", ", constants, nodes),
                options);
  }
  static const Node& output(const Workload& workload) {
    return workload.graph[workload.graph.outputs.at(0).node.value()];
  }
};

TEST(Runs, CoverEachCellOnceWithItsIndex) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const Int period = 1 + random() % 7, step = random() % 4, noise = 1 + random() % 40;
    expand::Listing listing{{Dims()}};
    Numbers cells;
    for (Int i = 0, count = 1 + random() % 90; i < count; ++i) {
      listing.sources[0].push_back(random() % noise == 0 ? random() % 400
                                                         : i / period * step + i % period / 2);
      listing.groups.push_back(trial % 2 == 0 ? 0 : i % 5 / 3);
    }
    for (int i = 0; i < 400; ++i) cells.push_back(i);
    Dims found(listing.groups.size(), -1);
    for (const expand::Run& run : expand::runs_of(listing)) {
      const Numbers from = run.sources[0].gather(cells);
      for (std::size_t i = 0; const double cell : run.place.gather(cells)) {
        EXPECT_EQ(std::exchange(found.at(cell), from[i++]), -1);
        EXPECT_EQ(listing.groups[cell], run.group);
      }
    }
    EXPECT_EQ(found, listing.sources[0]);
  }
}

TEST_F(OnnxExpansion, RegularIndicesAreOneView) {
  const Workload upsampled =
      model("float[1,2,3,4] x", "float[4] s = {1, 1, 2, 3}", "y = Resize(x, , s)");
  EXPECT_EQ(upsampled.graph.nodes.size(), 2);
  EXPECT_EQ(output(upsampled).as<node::Rearrange>()->view,
            (View{{1, 2, 3, 2, 4, 3}, {24, 12, 4, 0, 1, 0}}));
  const Workload gathered =
      model("float[20] x", "int64[2,3] i = {9, 7, 5, 19, -3, 15}", "y = Gather(x, i)");
  EXPECT_EQ(output(gathered).as<node::Rearrange>()->view, (View{{2, 3}, {10, -2}, 9}));
}

TEST_F(OnnxExpansion, LinearResizingTakesAsFewPartsAtAnySize) {
  const auto parts = [&](int side, const char* mode) {
    return model(
               fmt::format("float[1,2,{0},{0}] x", side), "float[4] s = {1, 1, 2, 2}",
               fmt::format(
                   R"(y = Resize<mode = "linear", coordinate_transformation_mode = "{}">(x, , s))",
                   mode))
        .graph.nodes.size();
  };
  for (const char* mode : {"half_pixel", "align_corners", "asymmetric"}) {
    EXPECT_EQ(parts(16, mode), parts(500, mode)) << mode;
    EXPECT_LT(parts(16, mode), 70) << mode;
  }
}

TEST_F(OnnxExpansion, ConstantsAreFoldedSharedAndBroadcastByViews) {
  const Workload workload =
      model("float[1,2,50] x",
            "float[2] p = {1, 4}, float[50] b = {" +
                fmt::format("{}", fmt::join(Dims(50, 1), ", ")) + "}",
            "n = BatchNormalization<epsilon = 0.0>(x, p, p, p, p) a = Add(n, b) y = Mul(a, b)");
  std::vector<Numbers> constants;
  for (const Node& each : workload.graph.nodes) {
    if (each.as<node::Constant>()) constants.push_back(given_numbers(each));
  }
  EXPECT_THAT(constants, ElementsAre(Numbers{1, 2}, Numbers{0, -4}, Numbers(50, 1)));
  EXPECT_EQ(count_of<node::Pointwise>(workload), 4);
}

TEST_F(OnnxExpansion, QuantisedTensorsAreCentredUntilTheirIntegersAreSeen) {
  const Workload workload =
      model("float[1,1,4] x",
            "float s = {0.5}, uint8 z = {3}, int8[2,1,1] q = {2, -4}, float[2] t = {1, 2}, int8[2] "
            "o = {0, 0}, "
            "int32[2] c = {5, 6}, float[2] u = {0.5, 1.0}",
            "a = QuantizeLinear(x, s, z) d = DequantizeLinear(a, s, z) p = MaxPool<kernel_shape = "
            "[2], pads = [1, 0]>(d) "
            "w = DequantizeLinear<axis = 0>(q, t, o) b = DequantizeLinear<axis = 0>(c, u) "
            "r = Conv(p, w, b) y = QuantizeLinear(r, s, z)");
  const Graph& graph = workload.graph;
  const Node& product = *std::ranges::find_if(graph.nodes, &Node::as<node::Product>);
  EXPECT_EQ(graph[product.arguments[0]].whole, (WholeRange{-3, 252}));
  EXPECT_EQ(graph[product.arguments[1]].whole, (WholeRange{-128, 127}));
  EXPECT_THAT(operand(workload, 0, 1), ElementsAre(2, -4));
  EXPECT_THAT(operand(workload, 0, 2), ElementsAre(5, 6));
  EXPECT_EQ(output(workload).whole, (WholeRange{0, 255}));
  evaluated(workload);
}

TEST_F(OnnxExpansion, AZeroPointThatRunningGivesStaysOutOfTheProduct) {
  const Workload workload = model("float[3,2] x", "int8[2,1] w = {1, -2}",
                                  "q, s, z = DynamicQuantizeLinear(x) y = MatMulInteger(q, w, z)");
  const Node& product = *std::ranges::find_if(workload.graph.nodes, &Node::as<node::Product>);
  EXPECT_EQ(workload.graph[product.arguments[0]].whole, (WholeRange{0, 255}));
  evaluated(workload);
}

TEST_F(OnnxExpansion, OnlyWhatHoldsAMaskIsWide) {
  const auto is_wide = [&](const std::string& scores) {
    const Workload workload =
        model("float[2,2] x, bool[2] keep, float[2] given",
              "float[2] mask = {0, -10000}, float[2] bias = {1, 2}, float huge = {-1e30}",
              "s = MatMul(x, x) m = " + scores + " y = Softmax(m)");
    const Graph& graph = workload.graph;
    EXPECT_FALSE(output(workload).wide || graph[graph.operators[0].outputs[0]].wide);
    return graph[graph.operators[1].outputs[0]].wide;
  };
  EXPECT_TRUE(is_wide("Add(s, mask)"));
  EXPECT_TRUE(is_wide("Add(s, given)"));
  EXPECT_TRUE(is_wide("Where(keep, s, huge)"));
  EXPECT_FALSE(is_wide("Add(s, bias)"));
}

TEST_F(OnnxExpansion, NoPartOfAnActivationOverflowsFp32) {
  write_npy(path("x.npy"), Tensor(Format::fp32, {5}, {{-1e6, -200, 0, 200, 1e6}}));
  for (const std::string op :
       {"Sigmoid", "Softplus", "Mish", "Elu", "Selu", "Celu", "Swish", "Gelu",
        R"(Gelu<approximate = "tanh">)", "Softmax", "LogSoftmax", "ReduceLogSumExp"}) {
    const Workload workload =
        model("float[5] x", "", "y = " + op + "(x)", {{}, {{"x", path("x.npy")}}});
    const auto visit = [&](NodeId, const Numbers& numbers) {
      for (const double x : numbers) EXPECT_TRUE(std::isfinite(static_cast<float>(x))) << op;
    };
    EXPECT_FALSE(evaluate_graph(
        workload, [&](NodeId id) { return given_numbers(workload.graph[id]); }, visit, true))
        << op;
  }
}

TEST_F(OnnxExpansion, WhatCannotRunIsUnknownAndListed) {
  const Workload workload =
      model("float[1,1,6] x", "int64[1] k = {2}",
            "a, i = TopK(x, k) b, j = MaxPool<kernel_shape = [2]>(a) y = Relu(b)");
  ASSERT_THAT(unmodelled_ops(workload), ElementsAre("TopK", "MaxPool"));
  EXPECT_EQ(workload.unmodelled[0].elements, 6 + 1 + 2 + 2);
  EXPECT_EQ(count_of<node::Unknown>(workload), 4);
  EXPECT_THAT(workload.notices,
              ElementsAre("node 'b' (MaxPool) is not modelled: its Indices are read"));

  const Workload lost = model("float[6] x", "", "r = Relu(x) y = NonZero(r)");
  EXPECT_FALSE(lost.graph.outputs[0].node);
  EXPECT_THAT(lost.graph.outputs[0].gap, HasSubstr("node 'y' (NonZero)"));
}

TEST_F(OnnxExpansion, GivenInputsMayBeIndicesAndMustFitTheirType) {
  const auto lookup = [&](const Numbers& ids) {
    ImportOptions options;
    if (!ids.empty())
      write_npy(options.inputs["i"] = path("i.npy"), Tensor(Format::fp32, {2}, ids));
    return model("int64[2] i", "float[3] t = {5, -6, 7}", "g = Gather(t, i) y = Relu(g)", options);
  };
  EXPECT_THAT(unmodelled_ops(lookup({})), ElementsAre("Gather"));
  EXPECT_THAT(evaluated(lookup({2, 1})), ElementsAre(Numbers{7, 0}));
  EXPECT_THAT(lookup({2, 1}).notices, ElementsAre(HasSubstr("suits only the given inputs")));
  EXPECT_THAT(refusal([&] {
                given_numbers(lookup({0, 0.5}).graph[0]);
              }),
              HasSubstr("m.onnx: tensor 'i': element 1 is 0.5"));
  EXPECT_THAT(refusal([&] { lookup({0, 3}); }), HasSubstr("(Gather): its index 3 lies outside"));
}

TEST_F(OnnxExpansion, AFusedNodeOwnsItsPartsAndNamesItsLayer) {
  const Workload workload =
      model("float[2,2] x", "", R"(y = com.microsoft.FusedMatMul<transA = 1, alpha = 2.0>(x, x))");
  EXPECT_EQ(workload.layers.at(0).name, "y");
  for (const Node& each : workload.graph.nodes) {
    if (each.arguments.empty()) continue;
    const Operator& owner = workload.graph.operators.at(each.owner);
    EXPECT_EQ(owner.name + " " + owner.op, "y com.microsoft.FusedMatMul");
  }
}

TEST_F(OnnxExpansion, ShapesThatDisagreeAreRefusedWithTheNode) {
  expect_refusals(
      {{"Add(x, v)", "node 'y' (Add): the shapes [1, 2, 4] and [3] do not broadcast"},
       {"Concat<axis = 0>(x, v)", "(Concat): its inputs differ"},
       {"Reshape(x, s)", "(Reshape): the shape [1, 2, 4] cannot become [5]"},
       {"InstanceNormalization(x, v, v)", "(InstanceNormalization): the shape [3] cannot"},
       {"AveragePool<kernel_shape = [5]>(x)", "(AveragePool): its window is larger"},
       {R"(Einsum<equation = "abc,c">(x, v))", "(Einsum): the shapes [4] and [3]"},
       {"RNN(x, x, x)", "(RNN): its input number 2 is [1, 2, 4], and must be [1, 4, 4]"},
       {"Softmax<axis = 3>(x)", "(Softmax): a tensor of 3 axes has no axis 3"}},
      [&](const std::string& node) {
        model("float[1,2,4] x, float[3] v", "int64[1] s = {5}", "y = " + node);
      });
}

TEST_F(OnnxExpansion, AnEinsumOfThreeOperandsIsTwoProducts) {
  const std::string inputs = "float[2,3] a, float[3,4] b, float[4,5] c";
  const Workload einsum = model(inputs, "", R"(y = Einsum<equation = "ij,jk,kl">(a, b, c))");
  EXPECT_EQ(einsum.layers.at(1).name, "y/2");
  EXPECT_EQ(evaluated(einsum), evaluated(model(inputs, "", "p = MatMul(a, b) y = MatMul(p, c)")));
}

TEST(OnnxOperators, LeaveLargeWeightsUnread) {
  using onnx_import::Value;
  int reads = 0;
  const auto stored = [&](const Dims& shape, ElementType type) -> expand::Argument {
    return {Value(shape, type, [&reads]() -> Value::Reader {
      ++reads;
      return [](Int, std::span<double> numbers) { std::ranges::fill(numbers, 1); };
    })};
  };
  const expand::Argument zero{Value({}, onnx_import::kUint8, Numbers{3})};
  Workload workload;
  const auto input = [&](const Dims& shape) -> expand::Argument {
    return {Value(shape, onnx_import::kFloat),
            workload.graph.add({.kind = node::Input{"x"}, .size = volume(shape)})};
  };
  const auto add = [&](const char* op, const std::vector<std::optional<expand::Argument>>& inputs) {
    expand::add_operator(workload, {op, op, {}, {"y"}, {{"alpha", {.floats = {2}}}}}, inputs);
  };
  add("Gemm", {input({1, 64}), stored({64, 64}, onnx_import::kFloat)});
  add("MatMulInteger", {input({1, 64}), stored({64, 64}, onnx_import::kUint8), input({}), zero});
  add("GRU", {input({2, 1, 64}), stored({1, 192, 64}, onnx_import::kFloat),
              stored({1, 192, 64}, onnx_import::kFloat)});
  EXPECT_EQ(reads, 0);
  EXPECT_EQ(operand(workload, 0, 1), Numbers(64 * 64, 2));
  EXPECT_EQ(reads, 1);
}

TEST_F(OnnxExpansion, LoadsInLinearTime) {
  const auto seconds = [&](int blocks) {
    std::string nodes;
    for (int i = 0; i < blocks; ++i) {
      nodes += fmt::format(
          "c{0} = Conv(x{0}, w) s{0} = Softmax(c{0}) f{0} = com.microsoft.QuickGelu(s{0}) "
          "x{1} = Add(f{0}, x{0}) ",
          i, i + 1);
    }
    const auto file =
        save("chain.onnx",
             onnx_model(
                 fmt::format("(float[1,1,4] x0) => (float[] x{}) <float[1,1,1] w = {{2}}> {{ {} }}",
                             blocks, nodes))
                 .SerializeAsString());
    const std::clock_t start = std::clock();
    EXPECT_EQ(std::ssize(load_workload(file).layers), blocks);
    return static_cast<double>(std::clock() - start);
  };
  EXPECT_LT(seconds(5000), 3 * 10 * seconds(500));
}

TEST(OnnxOperators, AreAllInTheManual) {
  const std::string page =
      read_text_file(std::filesystem::path(SYSTOLE_SOURCE_DIR) / "docs/operators.md");
  for (const auto& each : expand::signatures()) {
    EXPECT_THAT(page, testing::ContainsRegex(" " + each.first + "[ ,]")) << each.first;
  }
}

}  // namespace
}  // namespace systole
