// The importer's rules, which are the golden reference's definitions, on ONNX's own cases.

#include <fmt/format.h>

#include "sim/io/onnx/call.h"
#include "sim/io/onnx/model.h"
#include "tests/sim/io/files.h"
#include "tests/sim/io/onnx_model.h"

namespace systole::onnx_import {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

using Known = std::map<std::string, Value>;

Numbers numbers_of(const Value& value) {
  Numbers all(value.size());
  if (!all.empty()) value.open()(0, all);
  return all;
}

// Adds what the rules make of each node.
Known by_rules(const Graph& graph, Known known) {
  static const Rules kRules = all_definitions();
  known.insert(graph.initializers.begin(), graph.initializers.end());
  for (const Node& node : graph.nodes) {
    Call call{node, {}};
    for (const std::string& name : node.inputs) {
      call.inputs.push_back(name.empty() ? nullptr : &known.at(name));
    }
    const Values values = kRules.at(node.op)(call);
    for (std::size_t i = 0; i < std::min(values.size(), node.outputs.size()); ++i) {
      known.emplace(node.outputs[i], values[i]);
    }
  }
  return known;
}

void expect_close(const Value& made, const Value& expected) {
  ASSERT_EQ(made.shape(), expected.shape());
  ASSERT_TRUE(made.has_numbers());
  const double share = expected.type()->bytes == 2 && expected.type()->is_floating() ? 1e-2 : 1e-4;
  const Numbers all = numbers_of(made), wanted = numbers_of(expected);
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (all[i] == wanted[i] || (std::isnan(all[i]) && std::isnan(wanted[i]))) continue;
    ASSERT_NEAR(all[i], wanted[i], share * (1 + std::abs(wanted[i]))) << "element " << i;
  }
}

bool is_defined(const Graph& graph) {
  static const Rules kRules = all_definitions(), kShapesOnly = sizing_rules();
  return std::ranges::all_of(graph.nodes, [](const Node& node) {
    const bool trains = node.attributes.contains("training_mode") ||
                        (node.op == "Dropout" && node.outputs.size() + node.inputs.size() > 3);
    return kRules.contains(node.op) && !kShapesOnly.contains(node.op) && !trains;
  });
}

bool holds_numbers(const std::vector<Declaration>& tensors) {
  return std::ranges::all_of(tensors,
                             [](const Declaration& each) { return each.type.has_value(); });
}

TEST(OnnxRules, GiveTheNumbersOfOnnxsOwnCases) {
  int checked = 0;
  for (const char* family : {"node", "pytorch-converted", "pytorch-operator"}) {
    for (const fs::path& folder : entries_of(onnx_test_data() / family)) {
      const std::string name = folder.filename();
      SCOPED_TRACE(name);
      // ONNX 1.12 stores the tensors of its bfloat16 cases as integers.
      if (name.find("BFLOAT16") != std::string::npos || name.find("_expanded") != std::string::npos)
        continue;
      const Graph graph = read_model(folder / "model.onnx");
      if (!is_defined(graph) || !holds_numbers(graph.inputs) || !holds_numbers(graph.outputs))
        continue;
      const auto stored = [&](const char* kind, std::size_t index) {
        return read_tensor_proto(folder / fmt::format("test_data_set_0/{}_{}.pb", kind, index));
      };
      try {
        Known known;
        for (const Declaration& input : graph.inputs) {
          if (graph.initializers.contains(input.name)) continue;
          known.emplace(input.name, stored("input", known.size()));
        }
        known = by_rules(graph, known);
        const std::string& op = graph.nodes.back().op;
        const std::size_t outputs = op == "MaxPool" || op == "Dropout" ? 1 : graph.outputs.size();
        for (std::size_t i = 0; i < outputs; ++i) {
          expect_close(known.at(graph.outputs[i].name), stored("output", i));
        }
        ++checked;
      } catch (const InputError& error) {
        ADD_FAILURE() << error.what();
      }
    }
  }
  EXPECT_GT(checked, 700);
}

class OnnxRuleExamples : public WithFiles {
 protected:
  Numbers result(const std::string& constants, const std::string& nodes) {
    const auto model = onnx_model("() => (float[] y) <" + constants + "> { " + nodes + " }");
    return numbers_of(by_rules(read_model(save("m.onnx", model.SerializeAsString())), {}).at("y"));
  }
};

TEST_F(OnnxRuleExamples, PadsCropBeforeTheyMirrorOrRepeat) {
  const std::string given = "float[4] x = {1, 2, 3, 4}, int64[2] p = {-1, 5}";
  EXPECT_THAT(result(given, R"(y = Pad<mode = "reflect">(x, p))"),
              ElementsAre(2, 3, 4, 3, 2, 3, 4, 3));
  EXPECT_THAT(result(given, R"(y = Pad<mode = "wrap">(x, p))"),
              ElementsAre(2, 3, 4, 2, 3, 4, 2, 3));
}

TEST_F(OnnxRuleExamples, AWindowThatRoundingAddsCountsNoCellPastThePadding) {
  EXPECT_THAT(result("float[1,1,4] x = {3, 6, 9, 12}",
                     "y = AveragePool<kernel_shape = [3], strides = [2], pads = [1, 1], "
                     "ceil_mode = 1, count_include_pad = 1>(x)"),
              ElementsAre(3, 9, 6));
}

TEST_F(OnnxRuleExamples, AReversedSequenceStartsAtItsOwnEnd) {
  EXPECT_THAT(result("float[3,1,1] x = {1, 2, 4}, float[1,1,1] w = {1}, int32[1] n = {2}",
                     R"(y = RNN<direction = "reverse", activations = ["Affine"],
                                activation_alpha = [2.0]>(x, w, w, , n))"),
              ElementsAre(10, 4, 0));
}

// ONNX's reference differs from ONNX Runtime in these two.
TEST_F(OnnxRuleExamples, AnEnlargementEndsOnTheLastCell) {
  EXPECT_THAT(result("float[3] x = {0, 3, 6}, float[1] s = {1.5}",
                     R"(y = Resize<mode = "linear",
                                   coordinate_transformation_mode = "align_corners">(x, , s))"),
              ElementsAre(0, 2, 4, 6));
}

TEST_F(OnnxRuleExamples, AQueryWithoutKeysAttendsToAll) {
  EXPECT_THAT(result("float[1,1,1,1] q = {1}, float[1,1,2,1] k = {1, 5}, bool[1,2] m = {0, 0}",
                     "y = Attention(q, k, k, m)"),
              ElementsAre(3));
}

TEST_F(OnnxRuleExamples, OperandsThatDisagreeAreRefused) {
  const std::string given =
      "float[1,2,2] x = {1, 2, 3, 4}, float[3] v = {1, 2, 3}, int64[1,1] i = {5}";
  expect_refusals({{"y = BatchNormalization(x, v, v, v, v)", "cannot become"},
                   {"y = LayerNormalization(x, v)", "do not broadcast"},
                   {"y = GroupNormalization<num_groups = 3>(x, v, v)", "do not divide"},
                   {"y = GatherND(x, i)", "out of range"},
                   {"y = LSTM(x, x, x)", "cannot become"},
                   {R"(y = Einsum<equation = "abc,c->d">(x, v))", "do not broadcast"},
                   {R"(y = Einsum<equation = "abc->d">(x))", "one of no input"},
                   {R"(y = Resize<mode = "area">(x, , v))", "must be one of"}},
                  [&](const std::string& nodes) { result(given, nodes); });
}

}  // namespace
}  // namespace systole::onnx_import
