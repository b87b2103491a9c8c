// The graphs that workload YAML describes.

#include <ctime>

#include "sim/golden/evaluate.h"
#include "sim/io/built_in.h"
#include "sim/io/tensor_file.h"
#include "sim/io/workload/op_table.h"
#include "sim/io/workload/workload_yaml.h"
#include "sim/io/workload_file.h"
#include "tests/sim/io/files.h"

namespace systole {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

auto is_near(const Numbers& expected) {
  return testing::Pointwise(testing::DoubleNear(1e-5), expected);
}

std::vector<std::string> outputs_of(const Workload& workload) {
  std::vector<std::string> lines;
  for (const GraphOutput& each : workload.graph.outputs) {
    lines.push_back(fmt::format("{} {}", each.name, to_string(checked_shape(each.shape))));
  }
  return lines;
}

// What the compiler relies on.
void expect_well_formed(const Workload& workload) {
  const Graph& graph = workload.graph;
  EXPECT_FALSE(graph.is_model);
  std::size_t products = 0;
  for (NodeId id = 0; const Node& node : graph.nodes) {
    EXPECT_THAT(node.arguments, testing::Each(testing::Lt(id++)));
    EXPECT_LT(node.owner, std::ssize(graph.operators));
    EXPECT_TRUE(node.owner >= 0 || node.as<node::Input>() || node.as<node::Constant>());
    products += node.as<node::Product>() != nullptr;
  }
  EXPECT_EQ(products, workload.layers.size());
  for (const Operator& each : graph.operators) {
    ASSERT_EQ(each.outputs.size(), each.output_shapes.size()) << each.name;
    for (std::size_t i = 0; i < each.outputs.size(); ++i) {
      EXPECT_EQ(graph[each.outputs[i]].size, volume(each.output_shapes[i])) << each.name;
    }
  }
}

// The numbers of the last output. Each operator is held to its definition on the way.
Numbers last_output(const Workload& workload) {
  expect_well_formed(workload);
  std::mt19937 random(1);
  const auto source = [&](NodeId id) {
    const Node& node = workload.graph[id];
    const auto* input = node.as<node::Input>();
    const auto* constant = node.as<node::Constant>();
    if (input != nullptr && input->numbers) return input->numbers();
    if (constant != nullptr && constant->only) return Numbers(node.size, *constant->only);
    if (constant != nullptr && constant->numbers) return constant->numbers();
    Numbers numbers(node.size);
    for (double& each : numbers) each = std::uniform_real_distribution<float>(-1, 1)(random);
    return numbers;
  };
  Numbers last;
  const auto visit = [&](NodeId id, const Numbers& numbers) {
    if (id == workload.graph.outputs.back().node) last = numbers;
  };
  EXPECT_EQ(evaluate_graph(workload, source, visit, true), std::nullopt);
  return last;
}

class WorkloadGraph : public WithFiles {
 protected:
  WorkloadGraph() {
    write_npy(path("x.npy"), Tensor(Format::fp32, {1, 2, 2, 2}, {{-4, 3, 2, -1, 0, 8, -2, 6}}));
    write_npy(path("two.npy"), Tensor(Format::int8, {2}, {{2, -1}}));
  }

  // The entries, which `;` separates, follow the input `x`. The first is on line 3.
  Workload load(const std::string& entries) {
    return load_workload(save("w.yaml", "layers:\n- {name: x, op: input, file: x.npy}\n- {" +
                                            replaced(entries, "; ", "}\n- {") + "}"));
  }
  void expect_values(const std::vector<std::pair<std::string, Numbers>>& cases) {
    for (const auto& [entries, expected] : cases) {
      SCOPED_TRACE(entries);
      EXPECT_THAT(last_output(load(entries)), is_near(expected));
    }
  }
};

TEST_F(WorkloadGraph, OutputsAreWhatNothingReads) {
  const Workload workload = load_workload(test_data("samples/graph.yaml"));
  expect_well_formed(workload);
  EXPECT_THAT(outputs_of(workload), ElementsAre("best 6x1", "classes 1x1x4"));
  EXPECT_EQ(workload.graph.operators.size(), 17);
  ASSERT_EQ(workload.unmodelled.size(), 1);
  EXPECT_EQ(workload.unmodelled[0].op, "top_k");
  EXPECT_THAT(outputs_of(load("name: s, op: split, from: x, axis: 3, num_outputs: 2")),
              ElementsAre("s 1x2x2x1", "s:1 1x2x2x1"));
}

TEST_F(WorkloadGraph, ALayerWithoutFromHasItsOwnInput) {
  const Workload workload = load_workload(test_data("samples/layers.yaml"));
  expect_well_formed(workload);
  std::vector<std::vector<NodeId>> arguments;
  for (const Node& node : workload.graph.nodes) arguments.push_back(node.arguments);
  EXPECT_EQ(arguments, (decltype(arguments){{}, {}, {0}, {2}, {}, {}, {}, {}, {}}));
  EXPECT_EQ(workload.graph.outputs.size(), 7);
  EXPECT_THAT(load_workload(test_data("samples/products.csv")).graph.nodes, IsEmpty());

  EXPECT_THAT(outputs_of(load("name: a, op: softmax, input: [3, 5]; "
                              "name: b, op: avg_pool, in_channels: 3, input: [4, 6], kernel: 2")),
              ElementsAre("x 1x2x2x2", "a 3x5", "b 1x3x2x3"));
  expect_values({{"op: neg, tensors: {input: two.npy}", {-2, 1}}});
}

TEST_F(WorkloadGraph, OperandsAreLayersNumbersOrFiles) {
  expect_values({
      {"op: sub, from: [1, x]", {5, -2, -1, 2, 1, -7, 3, -5}},
      {"name: 2, op: neg, from: x; op: add, from: [x, 2]", Numbers(8, 0)},
      {"op: add, from: [x, x, x]", {-12, 9, 6, -3, 0, 24, -6, 18}},
      {"op: clip, from: [x, ~, 2.5]", {-4, 2.5, 2, -1, 0, 2.5, -2, 2.5}},
      {"op: clip, from: x, min: -1, max: 4", {-1, 3, 2, -1, 0, 4, -1, 4}},
      {"op: prelu, from: x, slope: [0.5, 2]", {-2, 3, 2, -0.5, 0, 8, -4, 6}},
      {"op: prelu, from: x, tensors: {slope: two.npy}", {-8, 3, 2, -2, 0, 8, 2, 6}},
      {"name: c, op: constant, file: two.npy; op: div, from: [x, c]",
       {-2, -3, 1, 1, 0, -8, -1, -6}},
      {"name: c, op: constant, value: [1], type: int64; op: reduce_max, from: [x, c]",
       {0, 8, 2, 6}},
      {"op: gather, from: x, axis: 3, indices: [1]", {3, -1, 8, 6}},
      {"op: reduce_sum, from: x, axes: [2, 3], keepdims: false", {0, 12}},
      {"name: s, op: split, from: x, axis: 1, split: [1, 1]; op: concat, from: ['s:1', s]",
       {0, 8, -2, 6, -4, 3, 2, -1}},
      {"name: h, op: mul, from: [x, 0.4]; op: cast, from: h, to: int8", {-1, 1, 0, 0, 0, 3, 0, 2}},
      {"name: q, op: quantize_linear, from: x, y_scale: 2, y_zero_point: 125",
       {123, 127, 126, 125, 125, 127, 124, 127}},
      {"op: constant, shape: [2, 2], value: 1, step: -0.5", {1, 0.5, 0, -0.5}},
      {"name: m, op: less, from: [x, 0]; op: mul, from: [m, x]", {-4, 0, 0, -1, 0, 0, -2, 0}},
      {"name: c, op: constant, file: two.npy, type: int8; op: div, from: [c, 0.008]", {250, -125}},
      {"name: q, op: quantize_linear, from: x, y_scale: 0.5, y_zero_point: 5; name: f, op: "
       "flatten, from: q; op: dequantize_linear, from: f, x_scale: 0.5, x_zero_point: 5",
       {-4, 3, 2, -1, 0, 8, -2, 6}},
      {"op: constant, shape: 3, value: 7", {7, 7, 7}},
      {"op: as_strided, from: x, shape: [2, 3], strides: [4, -1], offset: 2", {2, 3, -4, -2, 8, 0}},
  });
}

TEST_F(WorkloadGraph, PoolsTakeTheKeysOfConv) {
  expect_values({
      {"op: max_pool, from: x, kernel: [1, 2]", {3, 2, 8, 6}},
      {"op: MaxPool, from: x, kernel_shape: [1, 1], strides: [2, 1]", {-4, 3, 0, 8}},
      {"op: avg_pool, from: x, kernel: 2, padding: [[1, 0], 0]", {-0.25, 2}},
      {"op: avg_pool, from: x, kernel: 2, padding: [[1, 0], 0], count_include_pad: 0", {-0.5, 4}},
      {"op: avg_pool, from: x, kernel: 2, stride: [2, 1], padding: same", {0, 1, 3, 7}},
  });
}

TEST_F(WorkloadGraph, ALayersOperandsMayAllBeTensorsOfTheGraph) {
  const std::string operands =
      "name: w, op: constant, value: [[[[1]], [[2]]]]; name: b, op: constant, value: [10]; ";
  expect_values({
      {operands + "op: conv, from: [x, w, b]", {6, 29, 8, 21}},
      {"op: matmul, from: [x, x]", {22, -15, -10, 7, -16, 48, -12, 20}},
      {"name: w, op: constant, value: [[1, 1]]; op: linear, from: [x, w], activation: leaky_relu, "
       "alpha: 0.25",
       {-0.25, 1, 8, 4}},
  });
}

TEST_F(WorkloadGraph, AnActivationIsAPartOfItsEntry) {
  for (const std::string activation :
       {"relu", "relu6", "leaky_relu, alpha: 0.3", "elu", "selu", "celu", "sigmoid", "tanh",
        "hard_sigmoid, beta: 0.1", "hardswish", "gelu, approximate: tanh", "silu", "softplus",
        "softsign", "mish"}) {
    const std::string first = "name: a, op: reduce_max, from: x, axes: [0]";
    const Workload joined = load(fmt::format("{}, activation: {}", first, activation));
    EXPECT_EQ(joined.graph.operators.size(), 2);
    EXPECT_EQ(joined.graph.operators[1].outputs[0], joined.graph.outputs[0].node);
    EXPECT_EQ(last_output(joined),
              last_output(load(fmt::format("{}; from: a, op: {}", first, activation))))
        << activation;
  }
  expect_values({{"op: neg, from: x, activation: relu6", {4, 0, 0, 1, 0, 0, 2, 0}}});
  for (const auto& [activation, clip] : {std::pair{"relu", 0}, {"ReLU6", 6}}) {
    const Workload workload =
        load(fmt::format("op: linear, from: x, n: 1, activation: {}", activation));
    EXPECT_EQ(workload.graph.nodes.size(), 2);
    EXPECT_TRUE(workload.layers[0].relu);
    EXPECT_EQ(workload.layers[0].clip, clip);
  }
}

TEST_F(WorkloadGraph, LearnedParametersAreGenerated) {
  for (const auto& [entry, elements] : std::vector<std::pair<std::string, Int>>{
           {"from: x, op: prelu", 8},
           {"from: x, op: batch_norm", 8},
           {"from: x, op: instance_norm", 8},
           {"from: x, op: group_norm, num_groups: 1", 8},
           {"from: x, op: layer_norm, axis: 2", 8},
           {"from: x, op: rms_norm", 8},
           {"op: lstm, input: [3, 1, 4], hidden_size: 5, direction: bidirectional", 30},
           {"op: gru, input: [3, 1, 4], hidden_size: 5", 15},
           {"op: rnn, input: [3, 2, 4], hidden_size: 5, outputs: 2", 10}}) {
    SCOPED_TRACE(entry);
    const Numbers output = last_output(load(entry));
    EXPECT_EQ(std::ssize(output), elements);
    EXPECT_TRUE(std::ranges::all_of(output, [](double each) { return std::isfinite(each); }));
  }
}

TEST(WorkloadOps, EveryOperatorHasAName) {
  for (const auto& each : expand::signatures()) {
    const Op* op = find_op(each.first);
    ASSERT_NE(op, nullptr) << each.first;
    EXPECT_EQ(find_op(op->name), op);
    const bool is_layer = op->name.starts_with("conv") || op->name == "matmul";
    EXPECT_TRUE(op->onnx == each.first || is_layer) << each.first;
  }
  for (const auto& [onnx, name] : Refusals{{"RMSNormalization", "rms_normalization"},
                                           {"PRelu", "prelu"},
                                           {"ScatterND", "scatter_nd"},
                                           {"QLinearConv", "qlinear_conv"}}) {
    EXPECT_EQ(find_op(onnx)->name, name);
  }
}

TEST_F(WorkloadGraph, RefusesWithThePlaceAndTheName) {
  const std::string three = "name: c, op: input, shape: [3, 4]; name: a, ";
  expect_refusals(
      {{"name: a, op: relu, from: b; name: b, op: relu, from: a",
        "w.yaml:3: layer 'a': no earlier layer is named 'b'; a layer comes after"},
       {"name: stem, op: relu, from: x; name: a, op: add, from: [x, stme]",
        "w.yaml:4: layer 'a': no earlier layer is named 'stme'; did you mean 'stem'?"},
       {three + "op: add, from: [x, c]", "w.yaml:4: layer 'a': the shapes"},
       {three + "op: concat, from: [x, c]", "w.yaml:4: layer 'a': "},
       {three + "op: matmul, from: [c, x]", "layer 'a': the outputs of 'c' and 'x' are 3x4 and"},
       {three + "op: conv, from: [x, c]", "the output of 'c' has the shape 3x4"},
       {"op: conv, from: [x, 2]", "no earlier layer is named '2'"},
       {"op: linear, from: [x, x, x, x]", "at most [input, weight, bias]"},
       {"op: linear, from: [~, x]", "leaves an operand out"},
       {"op: linear, from: [x, x], tensors: {weight: x.npy}", "both `from` and a tensor"},
       {"op: mul, from: [x, x, x]", "has 3 operands, and mul takes 2"},
       {"op: mul, from: x", "layer 'layer2': its input number 2 is missing"},
       {"op: not, from: x", "must be comparisons"},
       {"op: relu", "needs `from`"},
       {"op: softmx, from: x", "did you mean 'softmax'?"},
       {"op: softmax, from: x, axes: 1", "did you mean 'axis'?"},
       {"op: relu, from: x, activation: softmax", "activation: unknown value 'softmax'"},
       {"op: linear, from: x, n: 1, activation: tanh, alpha: 1", "unknown key 'alpha'"},
       {"op: elu, from: x, activation: elu, alpha: 1", "its own or its activation's"},
       {"op: clip, from: [x, 1], min: 0", "its min is given more than once"},
       {"op: reshape, from: [x, x]", "layer 'layer2': "},
       {"op: max_pool, from: x, kernel: 2, strides: [1, 1]", "give its window as"},
       {"op: slice, from: x, starts: [1], ends: [1]", "its output has no elements"},
       {"op: relu, from: x, outputs: 2", "layer 'layer2': "},
       {"name: s, op: split, from: x, axis: 1, outputs: 2; name: 's:1', op: relu, from: x",
        "the name of its part 's:1'"},
       {"op: constant, value: [[1, 2], [3]]", "its lists differ in length"},
       {"op: constant, value: [1, 2], shape: [3]", "that of its numbers is [2]"},
       {"op: constant, value: [200], type: int8", "a number that its type cannot hold"},
       {"op: input, shape: [99999999, 99999999]", "past the limit"},
       {"op: as_strided, from: x, shape: [3], strides: [4]", "from 0 to 8, and the output of 'x'"},
       {"op: as_strided, from: x, shape: [2], strides: [-1]", "from -1 to 0"}},
      [&](const std::string& entries) { load(entries); });
}

TEST(WorkloadGraphs, LoadInLinearTime) {
  const auto seconds = [](int count) {
    std::string text = "layers:\n- {name: n0, op: input, shape: [1, 4, 8, 8]}\n";
    for (int i = 1; i < count; i += 2) {
      text += fmt::format(
          "- {{name: n{1}, op: conv, from: n{0}, out_channels: 4, kernel: 1, activation: tanh}}\n"
          "- {{name: n{2}, op: add, from: [n{0}, n{1}]}}\n",
          i - 1, i, i + 1);
    }
    const Yaml document = Yaml::parse(text, "text");
    const std::clock_t start = std::clock();
    EXPECT_EQ(parse_workload(document, "long").graph.operators.size(), count + 1);
    return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  };
  const double few = seconds(2'000);
  EXPECT_LT(seconds(20'000), 30 * few);
}

TEST(BuiltInWorkloads, AreWholeGraphs) {
  const std::map<std::string, std::vector<std::string>> expected{
      {"dcgan", {"main.12 1x3x64x64"}},
      {"dispnet", {"conv_predict_flow1 1x1x192x384"}},
      {"flownet_c", {"predict_flow2 1x2x96x128"}},
      {"flownet_s", {"predict_flow2 1x2x96x128"}},
      {"fsrcnn_x3", {"last_part 1x1x1080x1920"}},
      {"gan3d_generator", {"layer5.0 1x1x64x64x64"}},
      {"gcnet", {"disparity 1x1x256x512"}},
      {"hifigan_v1", {"conv_post 1x1x22016"}},
      {"mobilenet_v2", {"classifier.1 1x1x1000"}},
      {"pix2pix_unet256", {"up1 1x3x256x256"}},
      {"psmnet", {"disparity 1x1x256x512"}},
      {"resnet18", {"fc 1x1x1000"}},
      {"sam_mask_decoder", {"masks 1x4x256x256", "iou_prediction_head.layers.2 1x1x4"}},
      {"unet_572", {"last 1x2x388x388"}}};
  for (const BuiltIn& each : built_ins(Catalog::workloads)) {
    SCOPED_TRACE(each.name);
    const Workload workload = load_workload(each.name);
    expect_well_formed(workload);
    EXPECT_EQ(outputs_of(workload), expected.at(each.name));
    EXPECT_EQ(workload.unmodelled.size(), each.name == "flownet_c" ? 1 : 0);
    for (const Node& node : workload.graph.nodes) {
      EXPECT_FALSE(node.as<node::Product>() && node.arguments.empty());
    }
  }
}

}  // namespace
}  // namespace systole
