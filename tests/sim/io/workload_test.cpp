// Workloads from YAML and SCALE-Sim files, and their tensors.

#include <sys/resource.h>

#include <csignal>
#include <numeric>

#include "sim/io/built_in.h"
#include "sim/io/hardware_file.h"
#include "sim/io/tensor/npy.h"
#include "sim/io/tensor/npz.h"
#include "sim/io/tensor_file.h"
#include "sim/io/workload_file.h"
#include "sim/os/output_file.h"
#include "sim/run/run.h"
#include "tests/sim/io/files.h"

namespace systole {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Topology = WithFiles;
using TensorFile = WithFiles;

Tensor counting(const Shape& shape, Format format = Format::fp32) {
  std::vector<double> values(element_count(shape));
  std::iota(values.begin(), values.end(), 0);
  return {format, shape, values};
}

std::vector<std::string> summary(const Workload& workload) {
  std::vector<std::string> lines;
  for (const Layer& layer : workload.layers) {
    lines.push_back(
        fmt::format("{} {} {} * {} = {}", layer.name, layer.op, to_string(layer.input_layout.shape),
                    to_string(layer.weight_layout.shape), to_string(layer.output_layout.shape)));
  }
  return lines;
}

std::filesystem::path numpy(const std::string& name) { return test_data("samples/numpy/" + name); }

class WorkloadYaml : public WithFiles {
 protected:
  // Saves a tensor, and gives its file's name.
  std::string tensor(const Shape& shape, Format format = Format::fp32) {
    std::string name = fmt::format("{}_{}.npy", to_string(shape), name_of(format));
    write_npy(path(name), counting(shape, format));
    return name;
  }
  std::string tensors(const Shape& input, const Shape& weight) {
    return fmt::format("tensors: {{input: {}, weight: {}}}", tensor(input), tensor(weight));
  }
  Workload load(const std::string& keys) {
    return load_workload(save("w.yaml", "layers:\n- {name: a, " + keys + "}"));
  }
  void expect_refused(const Refusals& cases) {
    expect_refusals(cases, [&](const std::string& keys) { load(keys); });
  }
};

TEST(BuiltInWorkloads, HaveTheMacsThatPyTorchCounts) {
  const std::map<std::string, std::pair<Int, Int>> expected{
      {"dcgan", {5, 90'538'752}},
      {"flownet_s", {23, 15'193'276'384}},
      {"flownet_c", {27, 21'668'193'248}},
      {"dispnet", {31, 29'779'546'660}},
      {"psmnet", {150, 179'149'673'920}},
      {"gcnet", {58, 491'705'864'864}},
      {"unet_572", {23, 150'428'424'448}},
      {"pix2pix_unet256", {16, 5'699'897'600}},
      {"fsrcnn_x3", {8, 2'863'048'664}},
      {"gan3d_generator", {5, 3'331'358'208}},
      {"sam_mask_decoder", {64, 1'811'302'400}},
      {"hifigan_v1", {78, 26'358'738'560}},
      {"resnet18", {21, 1'680'390'912}},
      {"mobilenet_v2", {53, 299'676'304}}};
  std::map<std::string, std::pair<Int, Int>> found;
  for (const BuiltIn& each : built_ins(Catalog::workloads)) {
    const Workload workload = load_workload(each.name);
    found[workload.name].first = std::ssize(workload.layers);
    for (const Layer& layer : workload.layers) found[each.name].second += layer.conv.useful_macs();
  }
  EXPECT_EQ(found, expected);
  EXPECT_THAT(refusal([] { load_workload("resnet_18"); }), HasSubstr("did you mean 'resnet18'?"));
}

TEST_F(WorkloadYaml, ReadsEveryOp) {
  const Workload workload = load_workload(test_data("samples/layers.yaml"));
  EXPECT_THAT(
      summary(workload),
      ElementsAre("up conv_transpose 2x4x3x5 * 4x3x3x2 = 2x6x7x15",
                  "up_same conv_transpose 2x4x3x5 * 4x3x4x4 = 2x6x6x15",
                  "down conv 2x6x7x15 * 3x6x3x3 = 2x3x4x8", "fc linear 2x1x96 * 5x96 = 2x1x5",
                  "qk matmul 8x7x32 * 8x32x7 = 8x7x7", "given conv 2x2x3x4 * 3x2x2x2 = 2x3x2x3",
                  "ggml_up ggml_conv_transpose_2d 2x2x3x4 * 2x2x3x4 = 2x2x7x10",
                  "ggml_product ggml_mul_mat 2x3x4 * 3x4 = 2x3x3",
                  "zdnn zdnn_conv2d 1x5x6x3 * 2x2x3x2 = 1x3x6x2"));
  const Layer& up = workload.layers[0];
  EXPECT_EQ(up.conv.axes[1], (ConvAxis{3, 3, 2, 1, 1, 0, 1}));
  EXPECT_EQ(up.conv.axes[2], (ConvAxis{5, 2, 3, 2, 1, 1, 2}));
  EXPECT_EQ(std::tuple(up.conv.bias, up.relu, up.clip, up.shift), std::tuple(true, true, 6, 3));
  EXPECT_EQ(workload.layers[1].conv.axes[1], (ConvAxis{3, 4, 2, 1, 1, 2, 1}));
  EXPECT_EQ(workload.layers[5].bias(Format::int32), Tensor(Format::int32, {3}, {{1, -2, 3}}));
  EXPECT_EQ(workload.layers[7].weight(Format::fp16),
            Tensor(Format::fp16, {3, 4}, {{0, 1, 2, 3, 8, 9, 10, 11, 16, 17, 18, 19}}));
  EXPECT_EQ(workload.layers[7].array_format, Format::fp16);
  EXPECT_EQ(workload.layers[8].clip, 2.69921875);
}

TEST_F(WorkloadYaml, TakesShapesFromTensors) {
  for (const auto& [keys, expected] : Refusals{
           {"op: conv, groups: 2, " + tensors({1, 4, 9}, {6, 2, 3}), "conv 1x4x9 * 6x2x3 = 1x6x7"},
           {"op: conv_transpose, groups: 2, input: [2], tensors: {weight: " + tensor({6, 2, 3}) +
                "}",
            "conv_transpose 1x6x2 * 6x2x3 = 1x4x4"},
           {"op: linear, " + tensors({5, 3}, {2, 3}), "linear 5x3 * 2x3 = 5x2"},
           {"op: linear, " + tensors({3}, {2, 3}), "linear 3 * 2x3 = 2"},
           {"op: matmul, " + tensors({5, 3}, {3, 2}), "matmul 5x3 * 3x2 = 5x2"},
           {"op: matmul, " + tensors({2, 3, 5, 4}, {2, 3, 4, 6}),
            "matmul 2x3x5x4 * 2x3x4x6 = 2x3x5x6"}}) {
    EXPECT_THAT(summary(load(keys)), ElementsAre("a " + expected));
  }
}

TEST_F(WorkloadYaml, FromNeedsOnlyEqualCountsBesideAProduct) {
  const std::string conv =
      "op: conv, batch: 2, in_channels: 1, out_channels: 4, input: [3, 3], kernel: 1}\n- {from: "
      "a, ";
  const std::string linear = "op: linear, batch: 3, m: 2, k: 1, n: 12}\n- {from: a, ";
  const std::string image = linear + "in_channels: 4, out_channels: 1, kernel: 1, input: ";
  for (const auto& [keys, elements] : std::vector<std::pair<std::string, Int>>{
           {conv + "op: linear, m: 24, k: 3, n: 5", 120},
           {conv + "op: linear, m: 1, k: 36, n: 5", 10},
           {conv + "op: matmul, m: 6, k: 3, n: 5", 120},
           {linear + "op: linear, m: 6, k: 12, n: 1", 6},
           {image + "[18], op: conv", 18},
           {image + "[3, 3], op: conv_transpose", 18},
           {image + "[3, 3], op: zdnn_conv2d", 18},
           {image + "[3, 3], op: ggml_conv_transpose_2d", 18},
           {linear + "op: ggml_mul_mat, m: 5, n: 6, k: 12", 30}}) {
    const Layer layer = load(keys).layers[1];
    EXPECT_EQ(element_count(layer.input_layout.shape), 72) << keys;
    EXPECT_EQ(element_count(layer.output_layout.shape), elements) << keys;
  }
  expect_refused({{conv + "op: linear, m: 25, k: 3, n: 5", "the output of 'a' is 2x4x3x3"},
                  {conv + "op: linear, batch: 2, m: 24, k: 3, n: 5", "its input is 2x24x3"},
                  {conv + "op: conv, in_channels: 4, out_channels: 1, kernel: 1, input: [9]",
                   "the output of 'a' is 2x4x3x3"}});
}

TEST_F(WorkloadYaml, FromKeepsTheOrderOfElements) {
  write_npy(path("ones.npy"), Tensor(Format::fp32, {1, 2}, {{1, 1}}));
  write_npy(path("same.npy"), Tensor(Format::fp32, {2, 2, 1}, {{1, 0, 0, 1}}));
  const Workload workload =
      load("op: conv, tensors: {weight: same.npy, input: " + tensor({4, 2, 2}) +
           "}}\n- {name: b, from: a, op: linear, m: 8, tensors: {weight: ones.npy}}\n"
           "- {name: c, from: b, op: conv, input: [2], tensors: {weight: same.npy}");
  Results results = map_workload(workload, load_hardware("asv"));
  std::vector<double> last;
  SimulateOptions options;
  options.engines = {Engine::transaction};
  options.on_output = [&](const Layer&, const Tensor& output) { last = output.values(); };
  simulate_workload(results, workload, options);
  EXPECT_THAT(last, ElementsAre(1, 5, 9, 13, 17, 21, 25, 29));
}

TEST_F(WorkloadYaml, NoTensorIsGeneratedBesideAnUnknownMember) {
  const auto bundle = [&](const std::string& name, const std::vector<std::string>& members) {
    NpzWriter writer(path(name));
    for (const std::string& member : members) writer.add(member, counting({2, 2}));
    writer.commit();
    return "op: linear, m: 2, k: 2, n: 2, tensors: " + name;
  };
  const std::string extra = bundle("extra.npz", {"Input", "weight", "biases"});
  expect_refused({{bundle("a.npz", {"input", "weights"}), "did you mean 'weight'?"},
                  {bundle("b.npz", {"x", "weight"}), "unknown member 'x'"},
                  {bundle("c.npz", {"Weight", "weight"}), "two members for the weight"},
                  {bundle("d.npz", {}), "d.npz: "},
                  {extra + ", bias: true", "did you mean 'bias'?"}});
  EXPECT_THAT(load(extra).notices, ElementsAre(HasSubstr("the member 'biases' is not used")));
}

TEST_F(WorkloadYaml, BroadcastWeightsAreOneProductEach) {
  const Convolution conv =
      load("op: ggml_mul_mat, " + tensors({4, 6, 3, 9}, {2, 2, 5, 9})).layers[0].conv;
  EXPECT_EQ(conv.weight_elements(), 2 * 2 * 5 * 9);
  EXPECT_EQ(conv.useful_macs(), 4 * 6 * 3 * 9 * 5);
}

TEST_F(WorkloadYaml, RefusesWithThePlaceAndTheCause) {
  const std::string conv = "op: conv, in_channels: 4, out_channels: 6, input: [5, 5], ";
  const std::string first = conv + "kernel: 3}\n- {";
  expect_refused({
      {conv + "kernal: 3", "w.yaml:2: unknown key 'kernal'; did you mean 'kernel'?"},
      {conv + "stride: 1", "w.yaml:2: 'kernel' is missing"},
      {conv + "kernel: 6", "w.yaml:2: layer 'a': no output is left"},
      {conv + "kernel: [3, 3, 3]", "has 3 values, for a layer with 2 spatial axes"},
      {conv + "kernel: 3, stride: 0", "stride: is 0"},
      {conv + "kernel: 3, groups: 4", "4 groups do not divide"},
      {conv + "kernel: 3, padding: [[1, 2, 3], 1]", "expected [before, after]"},
      {conv + "kernel: 3, clip: 6", "needs `activation: relu`"},
      {conv + "kernel: 3, shift: 32", "past the limit of 31"},
      {conv + "kernel: 3, tensors: {input: " + tensor({1, 4, 5, 6}) + "}",
       "has the shape 1x4x5x6, and the layer's input is 1x4x5x5"},
      {conv + "kernel: 3, bias: false, tensors: {bias: " + tensor({6}) + "}", "but no bias"},
      {conv + "kernel: 3, tensors: {input: absent.npy}", "absent.npy: No such file"},
      {first + "name: a, op: linear", "w.yaml:3: layer 'a': an earlier layer has that name"},
      {first + "name: b, op: linear, from: b", "no earlier layer is named 'b'"},
      {first + "name: b, from: a, kernel: 1, " + conv,
       "its input is 1x4x5x5, and the output of 'a' is 1x6x3x3"},
      {first + "name: b, op: linear, from: a, k: 5, n: 1", "the output of 'a' is 1x6x3x3"},
      {"op: deconv", "op: unknown value 'deconv'"},
      {"op: conv_transpose, in_channels: 1, out_channels: 1, input: [2], kernel: 1, stride: 2, "
       "padding: same",
       "give explicit pads"},
      {"op: linear, batch: 200000000, m: 200000000, k: 200000000, n: 1", "past the limit"},
      {"op: linear, m: 1.000, k: 1, n: 1", "expected a whole number"},
      {"op: ggml_mul_mat, " + tensors({3, 2, 4}, {2, 5, 4}), "must be multiples"},
      {"op: ggml_mul_mat, views: {input: {ne: [4, 2], nb: [4, 20]}}, " + tensors({2, 4}, {5, 4}),
       "reaches past the 32 bytes"},
      {"op: ggml_conv_transpose_2d, padding: 1", "unknown key 'padding'"},
  });
}

TEST_F(WorkloadYaml, NamesEachZdnnStatus) {
  const auto call = [&](Int side, Int kernel, const std::string& keys) {
    return fmt::format(
        "op: zdnn_conv2d, in_channels: 1, out_channels: 2, input: {}, kernel: {}, {}", side, kernel,
        keys);
  };
  const std::string none = "stride_height: 0, stride_width: 0, ";
  const std::string relu = "act_func: CONV2D_ACT_RELU, clipping_value: ";
  const std::string half = "tensors: {input: " + tensor({1, 4, 4, 1}, Format::fp16) + ", bias: ";
  expect_refused({
      {call(4, 3, "tensors: {bias: " + tensor({3}) + "}"), "ZDNN_INVALID_SHAPE: the bias"},
      {"op: zdnn_conv2d, " + tensors({1, 4, 4, 2}, {3, 3, 1, 2}), "ZDNN_INVALID_SHAPE: the kernel"},
      {call(4, 3, "output_shape: [1, 4, 4, 2]"), "ZDNN_INVALID_SHAPE: output_shape"},
      {call(4, 3, none + "padding_type: SAME_PADDING"), "ZDNN_INVALID_SHAPE: with strides of 0"},
      {call(4, 4, none + "padding_type: SAME_PADDING"), "ZDNN_INVALID_STRIDE_PADDING"},
      {call(4, 5, "stride_width: 0"), "ZDNN_INVALID_SHAPE: with VALID_PADDING"},
      {call(4, 3, "stride_width: 0, " + relu + "-1"), "ZDNN_INVALID_STRIDES"},
      {call(4, 3, half + tensor({2}) + "}"), "ZDNN_INVALID_TYPE"},
      {"op: zdnn_conv2d, " + tensors({4, 4, 1}, {3, 3, 1, 2}), "ZDNN_INVALID_FORMAT"},
      {call(4, 3, relu + "-1, padding_type: FULL"), "ZDNN_INVALID_CLIPPING_VALUE"},
      {call(4, 3, relu + ".nan"), "ZDNN_INVALID_CLIPPING_VALUE"},
      {call(4, 3, relu + ".inf"), "ZDNN_INVALID_CLIPPING_VALUE"},
      {call(4, 3, "padding_type: FULL, act_func: TANH"), "ZDNN_FUNC_RC_F000"},
      {call(65, 65, "act_func: TANH"), "ZDNN_FUNC_RC_F001"},
      {call(449, 449, none), "ZDNN_FUNC_RC_F002"},
      {call(65, 65, "stride_height: 14"), "ZDNN_FUNC_RC_F003"},
      {call(64, 64, "stride_height: 14"), "ZDNN_FUNC_RC_F004"},
  });
  EXPECT_EQ(load(call(448, 448, none)).layers[0].output_layout.shape, (Shape{1, 1, 1, 2}));
  EXPECT_EQ(load(call(64, 64, "stride_height: 13, clipping_value: -1")).layers[0].clip, 0);
  EXPECT_EQ(load(call(4, 3, relu + "1025")).layers[0].clip, 1026);
}

TEST_F(Topology, ReadsFilesAsPeopleSaveThem) {
  const std::string clean = read_text_file(test_data("samples/convolutions.csv"));
  for (const std::string& text :
       {clean, "\uFEFF" + replaced(clean, "\n", "\r\n"), replaced(clean, ",", ";"),
        replaced(clean, ",", "\t"), replaced(clean, ",\n", "\n\n,,,\n"),
        replaced(clean, ", ", ",\u00A0"), replaced(clean, "2,\n", "2,#note, 7\n# a, \"b\n"),
        "My network, v2\n" + clean, replaced(clean, "IFMAP Height", "IFMAP Width"),
        replaced(clean, "stem, 33", "Encoder,\n\"stem\", 33.0"),
        "name,H,W,R,S,C,K,U" + clean.substr(clean.find('\n'))}) {
    EXPECT_THAT(summary(load_workload(save("t.csv", text))),
                ElementsAre("stem conv 1x3x33x21 * 8x3x5x3 = 1x8x15x10",
                            "mix_DP conv 1x8x10x12 * 16x1x3x3 = 1x16x8x10",
                            "head conv 1x16x6x6 * 4x16x3x3 = 1x4x2x2"))
        << text;
  }
  EXPECT_THAT(summary(load_workload(test_data("samples/products.csv"))),
              ElementsAre("query linear 1x7x16 * 24x16 = 1x7x24",
                          "score linear 1x5x1000 * 3x1000 = 1x5x3"));
}

TEST_F(Topology, ReadsAStrideForEachAxis) {
  const std::string sizes =
      "Layer, IFMAP Height, IFMAP Width, Filter Height, Filter Width, Channels, Num Filter, ";
  const auto read = [&](const std::string& headings, const std::string& cells) {
    return load_workload(save("t.csv", sizes + headings + "\nc,11,11,3,3,2,4," + cells));
  };
  for (const auto& [headings, cells] : Refusals{{"Stride H, Stride W,", "1,2,"},
                                                {"Stride width, Stride height", "2,1"},
                                                {"Row stride, Note, Col stride", "1,7,2"},
                                                {"Strides, Strides", "1,2"},
                                                {"SH, SW", "1,2"},
                                                {"Strides,", "1,2,1:1,"}}) {
    EXPECT_THAT(summary(read(headings, cells)), ElementsAre("c conv 1x2x11x11 * 4x2x3x3 = 1x4x9x5"))
        << headings;
  }
  EXPECT_THAT(read("Strides", "1,2").notices, ElementsAre(HasSubstr("as the stride along W")));
  for (const auto& [headings, cells] : Refusals{
           {"Strides, Pool stride", "2,1"}, {"Stride H, Stride W", "2,"}, {"Strides", "2,,1"}}) {
    EXPECT_THAT(summary(read(headings, cells)), ElementsAre(HasSubstr("= 1x4x5x5"))) << headings;
  }
  EXPECT_THAT(refusal([&] { read("Stride H, Stride W", "1,0"); }), HasSubstr("Stride W is '0'"));
}

TEST_F(Topology, OtherColumnsMayStandAnywhere) {
  using Column = std::pair<std::string, std::string>;
  std::mt19937 random(1);
  for (int i = 0; i < 200; ++i) {
    std::vector<Column> columns{
        {"Layer name", "c"},   {i % 2 ? "IFMAP Height" : "IFMAP Width", "11"},
        {"IFMAP Width", "13"}, {"Filter Height", "3"},
        {"Filter Width", "5"}, {"Channels", "2"},
        {"Num Filter", "4"},   {"Stride H", "1"},
        {"Stride W", "2"}};
    for (const Column& other :
         {Column{"Layer Type", "GEMM"}, {"MACs", "77"}, {"", "7"}, {"Time", "1:30"}}) {
      if (random() % 2) columns.insert(columns.begin() + random() % (columns.size() + 1), other);
    }
    if (i % 5 == 0) columns.insert(columns.begin(), {"#", "1"});
    std::string text, row = "\n";
    for (const auto& [heading, cell] : columns) {
      text += heading + ",";
      row += cell + ",";
    }
    text += row;
    EXPECT_THAT(summary(load_workload(save("t.csv", text))),
                ElementsAre("c conv 1x2x11x13 * 4x2x3x5 = 1x4x9x5"))
        << text;
  }
}

TEST_F(Topology, SaysWhatItPassesOver) {
  const Workload workload =
      load_workload(save("t.csv", "L,K,M,N,Batch size\nBlock 1\na,2,3,4,5\na,2,3,4,,9\n"));
  EXPECT_THAT(summary(workload),
              ElementsAre("a linear 5x3x2 * 4x2 = 5x3x4", "a_2 linear 1x3x2 * 4x2 = 1x3x4"));
  EXPECT_THAT(workload.notices,
              testing::UnorderedElementsAre(HasSubstr("line 2: skipped as a title"),
                                            HasSubstr("line 3: the batch size is applied"),
                                            HasSubstr("line 4: the name is empty or repeated"),
                                            HasSubstr("line 4: a value without a heading")));
  EXPECT_THAT(load_workload(save("t.csv", "L,M,N,K\na,1,2,3\nTotal,1,2,3")).notices,
              ElementsAre(HasSubstr("line 3: is read as a layer")));
  EXPECT_THAT(load_workload(test_data("samples/convolutions.csv")).notices,
              ElementsAre(HasSubstr("line 4: the output size is rounded down")));
}

TEST_F(Topology, RefusesWithTheLineAndTheCause) {
  const std::string header = "Layer,M,N,K,\na,1,2,3,\n";
  expect_refusals({{header + "b,1,B,3,", "t.csv:3: N is 'B'"},
                   {header + "b,1,,3,", "t.csv:3: N is missing"},
                   {header + "b,1,2", "t.csv:3: K is missing"},
                   {header + "b;1;2;3", "t.csv:3: M is missing"},
                   {header + "b,1.000,2,3", "t.csv:3: M is '1.000'"},
                   {header + "b,1,2,3,2:4,", "t.csv:3: sparsity (2:4) is not modelled"},
                   {header + "\"b,1,2,3\nc\",1,2,3", "t.csv:3: a quote"},
                   {header + "b,1,2,999999999999", "past the limit"},
                   {"a,1,2,3,\nb,1,2,3,", "t.csv:1: expected the header"},
                   {"Layer,M,N,K,\n", "has no layers"},
                   {std::string("\xFF\xFEL\0", 4), "UTF-16"}},
                  [&](const std::string& text) { load_workload(save("t.csv", text)); });
}

TEST_F(TensorFile, ReadsWhatNumPyWrites) {
  for (const std::string name : {"u1", "u2_big", "u4", "u8", "i1", "i2_big", "i4", "i8", "f2",
                                 "f4_big", "f8", "f16", "fortran", "version3"}) {
    for (const Format format : {Format::int8, Format::int16, Format::fp16, Format::fp32}) {
      EXPECT_EQ(read_npy(numpy(name + ".npy"), format), counting({2, 3, 4}, format)) << name;
    }
  }
  const std::vector<double> flags = read_npy(numpy("bool.npy"), Format::int8).values();
  EXPECT_THAT(std::span(flags).first(3), ElementsAre(0, 1, 0));
  for (const char* name : {"stored.npz", "deflated.npz"}) {
    EXPECT_EQ(open_member(numpy(name), "input").read(Format::fp32), counting({2, 2, 3, 4}));
  }
}

TEST_F(TensorFile, ReadsOldHeaders) {
  const Tensor expected = counting({2, 3});
  const std::string data(reinterpret_cast<const char*>(expected.bytes().data()),
                         expected.bytes().size());
  for (const std::string fields :
       {"{'descr': '<f4', 'fortran_order': False, 'shape': (2L, 3L), }",
        "{u'descr': u'<f4', u'fortran_order': False, u'shape': (2L,3L,)}",
        R"({"shape":(2,3),"fortran_order":False,"descr":"f4"})"}) {
    for (const Int alignment : {1, 16}) {
      const Int length = round_up(11 + std::ssize(fields), alignment) - 10;
      const std::string header = fmt::format("\x93NUMPY\1{0}{1:c}{0}{2:{3}}\n", '\0',
                                             static_cast<char>(length), fields, length - 1);
      EXPECT_EQ(read_npy(save("t.npy", header + data), Format::fp32), expected) << fields;
    }
  }
}

TEST_F(TensorFile, WritesWhatNumPyWould) {
  for (const auto& [name, format] :
       {std::pair{"i1.npy", Format::int8}, {"i4.npy", Format::int32}, {"f2.npy", Format::fp16}}) {
    write_npy(path(name), counting({2, 3, 4}, format));
    EXPECT_EQ(read_text_file(path(name)), read_text_file(numpy(name)));
  }
  NpzWriter bundle(path("all.npz"));
  for (const Format format : values_of<Format>()) {
    bundle.add(fmt::format("/é {}", name_of(format)), counting({100}, format));
  }
  EXPECT_FALSE(exists(path("all.npz")));
  bundle.commit();
  for (const Format format : values_of<Format>()) {
    const StoredTensor stored = open_member(path("all.npz"), fmt::format("/é {}", name_of(format)));
    EXPECT_EQ(stored.read(format), counting({100}, format));
    EXPECT_EQ(stored.type.format(),
              format == Format::bf16 || format == Format::dlf16 ? Format::fp32 : format);
  }
}

TEST_F(TensorFile, RefusesDamagedFiles) {
  const std::string good = read_text_file(numpy("i4.npy"));
  const std::string shape = "(2, 3, 4), }" + std::string(30, ' ');
  const auto with_shape = [&](const std::string& other) {
    return replaced(good, shape, fmt::format("{:{}}", other + "}", shape.size()));
  };
  write_npy(path("wide.npy"), counting({200}));
  expect_refusals(
      {{"1, 2, 3, 4, 5", "is not a NumPy .npy file"},
       {good + "x", "has 97 bytes of data, and its shape 2x3x4 takes 96"},
       {with_shape("(4294967296, 4294967296)"), "past the limit"},
       {with_shape("(-2, -12)"), "must be at least 1"},
       {with_shape("(1,1,1,1,1,1,1,1,24)"), "9 axes"},
       {read_text_file(numpy("complex.npy")), "its element type is <c16"},
       {read_text_file(numpy("record.npy")), "its element type is a record"},
       {read_text_file(path("wide.npy")), "t.npy: element 128 is 128, which int8 cannot"}},
      [&](const std::string& bytes) { read_npy(save("t.npy", bytes), Format::int8); });
  for (std::size_t size = 0; size < good.size(); ++size) {
    EXPECT_THROW(open_npy(save("t.npy", good.substr(0, size))), InputError) << size;
  }
}

TEST_F(TensorFile, RefusesDamagedAndSwellingArchives) {
  const std::string good = read_text_file(numpy("stored.npz"));
  std::string flipped = good, swelling = good;
  flipped[300] ^= 1;
  swelling[good.find("PK\1\2") + 27] = 0x50;  // the top byte of the first member's size
  expect_refusals({{good.substr(0, good.size() / 2), "is damaged"},
                   {flipped, "t.npz:input: is damaged"},
                   {swelling, "expands past the limit of 1 GiB"}},
                  [&](const std::string& bytes) {
                    open_member(save("t.npz", bytes), "input").read(Format::fp32);
                  });
}

TEST_F(TensorFile, AFailedWriteLeavesTheOldFile) {
  save("out", "old");
  rlimit before;
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit full{1000, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &full);
  const std::vector<std::string> messages{
      refusal([&] { write_file(path("out"), std::string(1001, 'x')); }),
      refusal([&] { write_npy(path("out"), counting({10'000})); }), refusal([&] {
        NpzWriter bundle(path("out"));
        bundle.add("a", counting({300}));
        bundle.commit();
      })};
  setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);
  EXPECT_THAT(messages, testing::Each(HasSubstr("out: File too large")));
  EXPECT_EQ(read_text_file(path("out")), "old");
  EXPECT_EQ(entries_of(path()).size(), 1);
  EXPECT_THAT(refusal([&] { write_file(path("absent/out"), ""); }), HasSubstr("No such file"));
  EXPECT_THAT(refusal([&] { write_file(path(), ""); }), HasSubstr("not a regular file"));
}

}  // namespace
}  // namespace systole
