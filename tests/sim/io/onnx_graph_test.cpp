// A model's own functions, and the order of its nodes.

#include "tests/sim/io/onnx_fixture.h"

namespace systole {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> layer_names(const Workload& workload) {
  std::vector<std::string> names;
  names.reserve(workload.layers.size());
  for (const Layer& layer : workload.layers) names.push_back(layer.name);
  return names;
}

std::string function(const std::string& text) {
  return R"( <domain: "my", opset_import: ["" : 20]> )" + text;
}

// Adds a field that is newer than ONNX 1.12's classes.
void add_field(google::protobuf::MessageLite& message, int number, const std::string& bytes) {
  const std::string head{static_cast<char>(number << 3 | 2), static_cast<char>(bytes.size())};
  ASSERT_TRUE(message.MergeFromString(head + bytes));
}

TEST_F(Onnx, FunctionsTakeTheirCallsAttributesOrTheirDefaults) {
  onnx::ModelProto model = onnx_model(
      before_conv("", "a = my.Outer<step = [2, 2]>(x, w) b = my.Outer(a, w) t = my.Inner(b, w)") +
      function("Outer<step>(x, w) => (y) { a = my.Inner<by: ints = @step>(x, w) y = Relu(a) }") +
      function("Inner<by>(x, w, bias) => (y) { y = Conv<strides: ints = @by>(x, w, bias) }"));
  const auto outputs = [&] {
    std::vector<std::string> shapes;
    for (const Layer& each : load(model).layers)
      shapes.push_back(to_string(each.output_layout.shape));
    return shapes;
  };
  EXPECT_THAT(outputs(), testing::Each("1x1x5x5"));
  EXPECT_THAT(layer_names(load(model)), ElementsAre("a/a/y", "b/a/y", "t/y", "y"));
  EXPECT_EQ(count_of<node::Pointwise>(load(model)), 2);

  onnx::AttributeProto fallback;
  ASSERT_TRUE(onnx::OnnxParser::Parse(fallback, "by = [1, 3]").IsOK());
  add_field(*model.mutable_functions(1), 11, fallback.SerializeAsString());
  EXPECT_THAT(outputs(), ElementsAre("1x1x5x5", "1x1x5x2", "1x1x5x1", "1x1x5x1"));
}

TEST_F(Onnx, FunctionsAreToldApartByTheirOverloads) {
  onnx::ModelProto model = onnx_model(before_conv("", "a = my.F(x) t = my.F(a)") +
                                      function("F(p) => (q) { q = Concat<axis = 2>(p, p) }") +
                                      function("F(p) => (q) { q = Concat<axis = 3>(p, p, p) }"));
  add_field(*model.mutable_functions(1), 13, "wide");
  add_field(*model.mutable_graph()->mutable_node(1), 8, "wide");
  EXPECT_EQ(to_string(load(model).layers[0].input_layout.shape), "1x1x20x30");
}

TEST_F(Onnx, FunctionsRenameInsideBranchesAndMayReturnAnInput) {
  const Workload workload = load(
      before_conv(", int64 yes = {1}", "a, same = my.F(x, yes) t = Concat<axis = 2>(a, same)") +
      function("F(p, c) => (q, p) { q = If(c) <"
               "then_branch = a () => (float[] x) { x = my.G(p) }, "
               "else_branch = b () => (float[] x) { x = Identity(p) }> }") +
      function("G(p) => (q) { q = Concat<axis = 2>(p, p) }"));
  EXPECT_EQ(to_string(workload.layers[0].input_layout.shape), "1x1x30x10");
}

TEST_F(Onnx, FunctionsHaveLimits) {
  const auto tower = [](int levels, const std::string& body) {
    std::string text = before_conv("", "t = my.F0(x)");
    for (int i = 0; i < levels; ++i) {
      text += function(fmt::format("F{}(p) => (q) {{ {} }}", i,
                                   replaced(body, "NEXT", fmt::format("my.F{}", i + 1))));
    }
    return text;
  };
  expect_refusals({{tower(2, "a = NEXT(p) q = my.F0(a)"), "(my.F0): its function calls itself"},
                   {tower(65, "q = NEXT(p)"), "nests functions past 64 levels"},
                   {tower(40, "a = NEXT(p) q = NEXT(a)"), "past the limit of 262144 nodes"},
                   {tower(2, "q = NEXT(p, p)"), "more inputs or outputs than its function"}},
                  [&](const std::string& text) { load(text); });
}

TEST_F(Onnx, NodesMoveOnlyToFollowWhatTheyRead) {
  const auto order = [&](const std::string& nodes) {
    return layer_names(load(before_conv(", int64 yes = {1}", nodes)));
  };
  EXPECT_THAT(order("c = Conv(x, w) b = Conv(x, w) t = Add(b, c)"), ElementsAre("c", "b", "y"));
  EXPECT_THAT(order("t = Conv(b, w) a = Conv(x, w) b = Conv(x, w)"),
              ElementsAre("b", "t", "a", "y"));
  EXPECT_THAT(order("t = Conv(x, w) a = Conv(t, w) t = Conv(a, w)"),
              ElementsAre("t", "a", "t_2", "y"));
  EXPECT_THAT(
      order("t = If(yes) <then_branch = a () => (float[] q) { q = Conv(p, w) p = Conv(late, w) }, "
            "else_branch = b () => (float[] r) { r = Identity(x) }> late = Conv(x, w)"),
      ElementsAre("late", "p", "q", "y"));
  EXPECT_THAT(refusal([&] { order("o = Abs(a) a = Add(x, t) t = Relu(a)"); }),
              HasSubstr("node 'a' (Add): it depends on its own output"));
}

TEST_F(Onnx, SortsALongChainThatRunsBackwards) {
  constexpr int kLength = 100'000;
  std::string nodes = "t = Relu(t0) ";
  for (int i = 0; i < kLength; ++i) nodes += fmt::format("t{} = Identity(t{}) ", i, i + 1);
  nodes += fmt::format("t{} = Relu(x)", kLength);
  EXPECT_EQ(count_of<node::Pointwise>(load(before_conv("", nodes))), 2);
}

}  // namespace
}  // namespace systole
