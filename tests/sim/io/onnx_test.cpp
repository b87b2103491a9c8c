#include <cmath>
#include <nlohmann/json.hpp>

#include "sim/io/onnx/model.h"
#include "sim/io/onnx/tensors.h"
#include "sim/io/tensor_file.h"
#include "tests/sim/io/onnx_fixture.h"

namespace systole {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// Replaces an initializer's numbers by a reference to external data, or by nothing.
void move_out(onnx::ModelProto& model, int index, const std::map<std::string, std::string>& keys) {
  onnx::TensorProto& tensor = *model.mutable_graph()->mutable_initializer(index);
  tensor.clear_float_data();
  tensor.clear_int64_data();
  for (const auto& [key, value] : keys) {
    tensor.set_data_location(onnx::TensorProto::EXTERNAL);
    onnx::StringStringEntryProto& entry = *tensor.add_external_data();
    entry.set_key(key);
    entry.set_value(value);
  }
}

Shape shape_of(const nlohmann::json& list) { return checked_shape(list.get<std::vector<Int>>()); }

TEST_F(Onnx, ExportedModelsGiveTheirLayers) {
  const auto folders = entries_of(test_data("onnx"));
  ASSERT_EQ(folders.size(), 17);
  for (const auto& folder : folders) {
    SCOPED_TRACE(folder);
    const auto expected = nlohmann::json::parse(std::ifstream(folder / "expected.json"));
    const Workload workload =
        load_workload(folder / "model.onnx", {{{"input", shape_of(expected["input_shape"])}}, {}});
    ASSERT_EQ(workload.layers.size(), expected["layers"].size());
    for (std::size_t i = 0; i < workload.layers.size(); ++i) {
      const Layer& layer = workload.layers[i];
      const auto& each = expected["layers"][i];
      EXPECT_EQ(layer.name, each["node"].get<std::string>());
      EXPECT_EQ(layer.input_layout.shape, shape_of(each["input_shape"]));
      EXPECT_EQ(layer.weight_layout.shape, shape_of(each["weight_shape"]));
      EXPECT_EQ(layer.output_layout.shape, shape_of(each["output_shape"]));
      EXPECT_EQ(layer.conv.useful_macs(), each["useful_macs"].get<Int>());
      EXPECT_EQ(operand(workload, i, 1).empty(), layer.op == "matmul");
    }
    EXPECT_THAT(workload.notices, IsEmpty());
  }
}

// Every shape that a rule gives for ONNX's own cases is the stored one, and so is every number.
TEST_F(Onnx, RulesAgreeWithOnnxsOwnCases) {
  using namespace onnx_import;
  int shapes = 0, contents = 0;
  for (const auto& folder : entries_of(onnx_test_data() / "node")) {
    SCOPED_TRACE(folder.filename());
    if (folder.string().find("castlike") != std::string::npos) continue;  // declare wrong shapes
    auto graph = read_model(folder / "model.onnx");
    const std::vector<Declaration> outputs = std::exchange(graph.outputs, {});
    const auto untyped = [](const Declaration& each) { return !each.axes; };
    if (std::ranges::any_of(graph.inputs, untyped) || std::ranges::any_of(outputs, untyped))
      continue;
    const auto data = [&](const char* kind, std::size_t i) {
      return folder / fmt::format("test_data_set_0/{}_{}.pb", kind, i);
    };
    ImportOptions options;
    for (std::size_t i = 0; i < graph.inputs.size(); ++i)
      options.inputs[graph.inputs[i].name] = data("input", i);
    std::vector<std::string> notices;
    Tensors tensors(graph, options, notices);
    for (const auto& node : graph.nodes) tensors.infer(node);

    for (std::size_t i = 0; i < outputs.size(); ++i) {
      const std::optional<Value>& found = tensors.at(outputs[i].name).value;
      if (!found) continue;
      const Value stored = read_tensor_proto(data("output", i));
      EXPECT_EQ(found->shape(), stored.shape());
      ++shapes;
      // The bfloat16 cases store their numbers as uint16.
      if (!found->has_numbers() || folder.string().find("BFLOAT16") != std::string::npos) continue;
      const Numbers actual = found->numbers(), expected = stored.numbers();
      EXPECT_TRUE(std::ranges::equal(actual, expected, [](double a, double b) {
        return a == b || std::abs(a - b) <= 1e-4 * std::max(1.0, std::abs(b)) ||
               (std::isnan(a) && std::isnan(b));
      }));
      ++contents;
    }
  }
  EXPECT_GE(shapes, 790);
  EXPECT_GE(contents, 370);
}

TEST_F(Onnx, KnowsTheShapesOfNewerOperators) {
  for (const auto& [graph, expected] :
       Refusals{{before_conv("", "a = Gelu(x) t = Mish(a)"), "1x1x10x10"},
                {before_conv("", "a, b, t = Split<axis = 3, num_outputs = 3>(x)"), "1x1x10x2"},
                {before_conv(", int64[2] p = {1, 2}, int64[1] a = {-2}", "t = Pad(x, p, , a)"),
                 "1x1x13x10"},
                {before_conv(", float[1] s = {0.7}", "t = Resize<axes = [3]>(x, , s)"), "1x1x10x7"},
                {before_conv(", int64[1] a = {2}", "t = ReduceMean(x, a)"), "1x1x1x10"},
                {before_conv("", "t = AveragePool<kernel_shape = [3, 3], dilations = [2, 1]>(x)"),
                 "1x1x6x8"},
                {before_conv(
                     "", "t = MaxPool<kernel_shape = [2, 1], strides = [3, 5], ceil_mode = 1>(x)"),
                 "1x1x4x2"},
                {before_conv(", int64[4] d = {1, 1, 3, 4}",
                             "s = Shape(x) h = Div(s, d) t = Resize(x, , , h)"),
                 "1x1x3x2"},
                {before_conv(", int64 n = {100}",
                             "s = Size(x) c = Equal(s, n) t = If(c) <"
                             "then_branch = a () => (float[] p) { p = Concat<axis = 2>(x, x) }, "
                             "else_branch = b () => (float[] q) { q = Identity(x) }>"),
                 "1x1x20x10"}}) {
    EXPECT_EQ(to_string(load(graph).layers[0].input_layout.shape), expected) << graph;
  }
}

TEST_F(Onnx, UsesAStoredShapeUnlessItFollowsFromAWrongOne) {
  const auto graph = [](const std::string& a, const std::string& nodes) {
    return before_conv(", float[" + a + "] a, float[1,1,1,1] g, float[1,1,5,5] t",
                       "a = Abs(x) b = Neg(a) g = GlobalMaxPool(b) t = custom.Shrink" + nodes);
  };
  EXPECT_EQ(load(graph("1,1,10,10", "(b)")).layers[0].conv.useful_macs(), 25);
  EXPECT_THAT(refusal([&] { load(graph("1,1,20,20", "(b)")); }),
              HasSubstr("node 't' (custom.Shrink): there is no rule for its shape, and the stored "
                        "one is not trusted, since the model stores the shape [1, 1, 20, 20] for "
                        "'a', which is really [1, 1, 10, 10]"));
  for (const char* sound : {"(x)", "(g)"}) {
    const Workload workload = load(graph("1,1,20,20", sound));
    EXPECT_EQ(workload.layers[0].conv.useful_macs(), 25);
    EXPECT_THAT(workload.notices, ElementsAre(HasSubstr("that of 't', which does not follow")));
  }
}

TEST_F(Onnx, LearnsSymbolsFromTheShapesThatItWorksOut) {
  const auto graph = [](const std::string& b) {
    return before_conv(", float[1,1,H,10] a, float[" + b + "] b, float[1,1,H,H] t",
                       "a = Concat<axis = 2>(x, x) b = Abs(x) t = custom.Op(a)");
  };
  EXPECT_EQ(load(graph("1,1,W,W")).layers[0].conv.useful_macs(), 400);
  EXPECT_THAT(refusal([&] { load(graph("1,1,H,H")); }), HasSubstr("give the shape of 't'"));
}

TEST_F(Onnx, AnyTensorCanBeGivenTheShapeThatTheMessageAsksFor) {
  const std::string graph = before_conv("", "a = custom.First(x) b = custom.Second(a) t = Abs(b)");
  EXPECT_THAT(refusal([&] { load(graph); }), HasSubstr("as in --input-shape b="));
  EXPECT_EQ(load(graph, {{{"b", {1, 1, 2, 3}}}, {}}).layers[0].conv.useful_macs(), 6);
  const ImportOptions at_odds{{{"b", {1, 1, 2, 3}}, {"t", {1, 1, 3, 2}}}, {}};
  EXPECT_THAT(refusal([&] { load(graph, at_odds); }),
              HasSubstr("'t' is [1, 1, 2, 3], and --input-shape cannot make it [1, 1, 3, 2]"));
}

TEST_F(Onnx, OneOpenAxisOfAStoredShapeIsWorkedOut) {
  const auto macs = [&](const std::string& axes, const std::string& node) {
    return load("(float[3,1,4,4] x, float[4] s) => (float[] y, float[" + axes +
                "] t) <float[1,1,1,1] w = {2}> { t = " + node + " y = Conv(t, w) }")
        .layers[0]
        .conv.useful_macs();
  };
  EXPECT_EQ(macs("U,1,8,8", "Resize(x, s, s)"), 3 * 64);
  EXPECT_EQ(macs("2,1,U,8", "Reshape(x, s)"), 48);
  EXPECT_THAT(refusal([&] { macs("3,1,U,8", "Resize(x, s, s)"); }), HasSubstr("its true sizes"));
  EXPECT_THAT(refusal([&] { macs("V,1,U,8", "Reshape(x, s)"); }), HasSubstr("its true sizes"));
}

TEST_F(Onnx, SaysWhatWouldDecideAnIf) {
  const auto graph = [](const std::string& condition) {
    return "(float[1,H,W] x, int64 n) => (float[] y) { c = " + condition +
           " t = If(c) <then_branch = a () => (float[] p) { p = Abs(x) }, "
           "else_branch = b () => (float[] q) { q = Neg(x) }> y = MatMul(t, t) }";
  };
  expect_refusals({{graph("Size(x)"), "--input-shape x=1x64x64"},
                   {graph("Equal(n, n)"), "an input given with --input decide"}},
                  [&](const std::string& text) { load(text); });
}

TEST_F(Onnx, OpenAxesNeedAnInputShape) {
  const auto graph = [](const std::string& axes) {
    return "(float[" + axes + "] x) => (float[] y) <float[1,1,1] w = {2}> { y = Conv(x, w) }";
  };
  EXPECT_THAT(load(graph("N,1,8")).notices, ElementsAre(HasSubstr("its batch is taken as 1")));
  EXPECT_EQ(load(graph("N,1,W"), {{{"x", {3, 1, 5}}}, {}}).layers[0].conv.useful_macs(), 15);
  EXPECT_THAT(refusal([&] { load(graph("N,1,W")); }),
              testing::EndsWith("'x' is [N, 1, W]; give its sizes, as in --input-shape x=1x1x64"));
  EXPECT_THAT(refusal([&] {
                load(graph("N,1,8"), {{{"x", {3, 2, 8}}}, {}});
              }),
              HasSubstr("cannot be [3, 2, 8]"));
  EXPECT_THAT(refusal([&] {
                load(graph("N,1,8"), {{{"X", {3, 1, 8}}}, {}});
              }),
              HasSubstr("no input named 'X'"));

  const std::string shared_batch = "(float[N] t, float[N,2] x) => (float[] y) { y = MatMul(t, x) }";
  EXPECT_EQ(load(shared_batch).layers[0].conv.useful_macs(), 2);

  write_npy(path("x.npy"), Tensor(Format::fp32, {1, 1, 2}, {{0.5, 3}}));
  const Workload given = load(graph("N,1,W"), {{}, {{"x", path("x.npy")}}});
  EXPECT_THAT(operand(given, 0, 0), ElementsAre(0.5, 3));
  EXPECT_TRUE(given.has_given_inputs);
  EXPECT_FALSE(load(graph("N,1,8")).has_given_inputs);
}

TEST_F(Onnx, FindsWeightsWhereverTheyAre) {
  const auto weight = [](const std::string& nodes) {
    return onnx_model(
        "(float[1,2] x) => (float[] y) <int8[2,2] q = {2, 4, 6, 8}, float[2] s = {0.5, 0.25}, "
        "int8[2] z = {1, 0}> { " +
        nodes + " y = MatMul(x, w) }");
  };
  const Workload quantized =
      load(weight("d = DequantizeLinear<axis = 0>(q, s, z) w = Identity(d)"));
  EXPECT_THAT(operand(quantized, 0, 1), ElementsAre(0.5, 1.5, 1.5, 2));

  onnx::ModelProto model =
      weight("c = Constant<value = int32[1,2] {15872, 49152}>() w = Transpose(c)");
  model.mutable_graph()->mutable_node(0)->mutable_attribute(0)->mutable_t()->set_data_type(
      onnx::TensorProto::FLOAT16);
  EXPECT_THAT(operand(load(model), 0, 1), ElementsAre(1.5, -2));
  EXPECT_THAT(load(weight("w = EyeLike(q)")).notices,
              ElementsAre(HasSubstr("so they are generated")));
}

TEST_F(Onnx, ExternalDataStaysInTheModelsFolder) {
  const std::string two("\0\0\0\x40", 4);
  save("outside.bin", two);
  save("model/sub/inside.bin", two);
  save("model/short.bin", "abc");
  save("model/pointer.bin", "version https://git-lfs.github.com/spec/v1\n");
  create_symlink(path("outside.bin"), path("model/link.bin"));
  const auto with_location = [&](const std::string& location) {
    onnx::ModelProto model = onnx_model(before_conv("", "t = Identity(x)"));
    move_out(model, 0, {{"location", location}});
    return load(model);
  };
  EXPECT_THAT(operand(with_location("sub/inside.bin"), 0, 1), ElementsAre(2));
  const std::string outside = "is not inside the model's folder";
  expect_refusals({{"../outside.bin", outside},
                   {"sub/../../outside.bin", outside},
                   {path("outside.bin"), outside},
                   {"link.bin", outside},
                   {"short.bin", "cut short"},
                   {"pointer.bin", "git lfs pull"}},
                  with_location);
}

TEST_F(Onnx, AnExternalLengthOfZeroIsTheTensorsOwn) {
  save("model/w.bin", std::string("....\0\0\x40\x40....", 12));
  onnx::ModelProto model = onnx_model(before_conv(", float[0] none = {1}", "t = Identity(x)"));
  move_out(model, 0, {{"location", "w.bin"}, {"offset", "4"}, {"length", "0"}});
  move_out(model, 1, {{"location", "w.bin"}, {"offset", "4096"}, {"length", "0"}});
  EXPECT_THAT(operand(load(model), 0, 1), ElementsAre(3));
}

TEST_F(Onnx, AModelWithoutWeightsHasTheSameLayersAndOneNotice) {
  const onnx::ModelProto whole = onnx_model(before_conv(
      ", float[1] p = {1}, int64[4] s = {1, 1, 4, 25}, float[2] long = {1, 2}",
      "c = Conv(x, w, long) n = BatchNormalization(c, p, p, p, p) r = Relu(n) t = Reshape(r, s)"));
  using Keys = std::map<std::string, std::string>;
  for (const auto& [keys, cause] : {std::pair(Keys{{"location", "a.bin"}}, "whose file 'a.bin' is"),
                                    std::pair(Keys(), "which has no data")}) {
    onnx::ModelProto model = whole;
    for (const int index : {0, 1, 3}) move_out(model, index, keys);
    const Workload workload = load(model);
    ASSERT_EQ(workload.layers.size(), 2);
    EXPECT_THAT(operand(workload, 0, 1), IsEmpty());
    EXPECT_THAT(workload.unmodelled, IsEmpty());
    EXPECT_THAT(workload.notices, ElementsAre(HasSubstr(std::string("tensor 'w', ") + cause)));

    move_out(model, 2, keys);
    EXPECT_THAT(refusal([&] { load(model); }),
                HasSubstr(std::string("depends on the tensor 's', ") + cause));
  }
  EXPECT_THAT(refusal([&] { load(whole); }), HasSubstr("its bias does not have one value"));
}

TEST_F(Onnx, AModelWithoutWeightsHasTheSameGraph) {
  const auto outline = [](const Workload& workload) {
    std::vector<std::tuple<std::size_t, std::vector<NodeId>, Int, bool>> nodes;
    for (const Node& each : workload.graph.nodes) {
      nodes.emplace_back(each.kind.index(), each.arguments, each.size, each.whole.has_value());
    }
    return nodes;
  };
  for (const auto& folder : entries_of(test_data("models"))) {
    onnx::ModelProto model;
    ASSERT_TRUE(model.ParseFromString(read_text_file(folder / "model.onnx")));
    const Workload whole = load(model);
    for (onnx::TensorProto& tensor : *model.mutable_graph()->mutable_initializer()) {
      if (tensor.raw_data().size() > 40) tensor.clear_raw_data();
    }
    const Workload bare = load(model);
    EXPECT_THAT(bare.notices, ElementsAre(HasSubstr("comes without"))) << folder;
    EXPECT_TRUE(outline(bare) == outline(whole)) << folder;
  }
}

TEST_F(Onnx, AShapeThatIsOnlyStoredLeavesItsReshapeUnknown) {
  onnx::ModelProto model = onnx_model(
      before_conv(", int64[4] s = {1, 1, 4, 25}, float[1,1,4,25] t", "t = Reshape(x, s)"));
  move_out(model, 1, {});
  const Workload workload = load(model);
  EXPECT_THAT(unmodelled_ops(workload), ElementsAre("Reshape"));
  EXPECT_THAT(workload.notices, ElementsAre(HasSubstr("'s', which has no data")));
}

TEST_F(Onnx, NamesAFormatThatIsNotRead) {
  EXPECT_THAT(refusal([&] {
                load_workload(save("net.TFLITE", "x"), {{{"x", {1}}}, {}});
              }),
              HasSubstr("TensorFlow Lite files are not read; a workload is an ONNX model"));
}

TEST_F(Onnx, RefusesWithTheNodeAndTheCause) {
  expect_refusals(
      {{before_conv("", "t = NonZero(x)"),
        "node 'y' (Conv): the shape of its input is unknown, because of node 't' (NonZero)"},
       {before_conv("", "s = ArgMax(x) t = Reshape(x, s)"),
        "node 't' (Reshape): it depends on numbers"},
       {before_conv(", int64[2] s = {4294967296, 4294967296}", "t = ConstantOfShape(s)"),
        "past the limit"},
       {before_conv("", "t = Concat<axis = 1>(x, x)"), "do not suit 2 input channels"},
       {before_conv("", "t = Conv<strides = [0, 1]>(x, w)"), "'strides' must have 2 values"},
       {before_conv("", "t = Relu(u)"), "nothing gives the tensor 'u'"},
       {before_conv(", float[3] b = {1}", "t = Relu(x)"), "tensor 'b': its data does not match"},
       {"(float[N] x) => (float[] y) { y = Identity(x) }", "as in --input-shape x=1"},
       {"(float[2] x) => (float[] y) { y = my.Conv(x) }", "can run, only such as my.Conv"}},
      [&](const std::string& graph) { load(graph); });

  const std::string bytes = onnx_model(before_conv("", "t = Relu(x)")).SerializeAsString();
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_THAT(refusal([&] { load_workload(save("cut.onnx", bytes.substr(0, size))); }),
                HasSubstr("cut short"));
  }
}

}  // namespace
}  // namespace systole
