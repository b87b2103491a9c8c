// Whole models against the outputs that ONNX and ONNX Runtime have stored.

#include <nlohmann/json.hpp>
#include <regex>

#include "mapper/rewrite/facts.h"
#include "sim/io/onnx/expand/operators.h"
#include "sim/io/onnx/expand/term.h"
#include "sim/io/onnx/model.h"
#include "sim/io/tensor/npy.h"
#include "sim/io/workload_file.h"
#include "tests/sim/io/files.h"
#include "tests/sim/io/on_machine.h"
#include "tests/sim/io/onnx_evaluation.h"

namespace systole {
namespace {

namespace fs = std::filesystem;
using onnx_import::Declaration;
using testing::IsEmpty;

// A model of nothing but constants leaves the machine idle.
std::vector<Numbers> run(const Workload& workload) {
  std::vector<Numbers> defined = evaluated(workload);
  const std::vector<bool> offline = offline_nodes(workload.graph);
  const auto is_known = [&](const GraphOutput& each) { return !each.node || offline[*each.node]; };
  if (std::ranges::all_of(workload.graph.outputs, is_known)) return defined;
  return on_machine(workload, fp32_machine()).outputs;
}

// Within `share` of the largest finite expected number, and `slack` more.
void expect_close(const Numbers& actual, const Numbers& expected, double share, double slack = 0) {
  ASSERT_EQ(actual.size(), expected.size());
  double peak = 0;
  for (const double x : expected) peak = std::max(peak, std::isfinite(x) ? std::abs(x) : 0);
  for (std::size_t i = 0; i < actual.size(); ++i) {
    if (actual[i] == expected[i] || (std::isnan(actual[i]) && std::isnan(expected[i]))) continue;
    ASSERT_NEAR(actual[i], expected[i], share * peak + slack) << "element " << i;
  }
}

class BackendCase {
 public:
  explicit BackendCase(const fs::path& folder)
      : folder_(folder), model_(onnx_import::read_model(folder / "model.onnx")) {}

  // Whether we claim its operators, and it has tensors of types that we read.
  bool is_claimed() const {
    const auto is_read = [](const Declaration& each) { return each.type.has_value(); };
    const auto is_known = [](const onnx_import::Node& node) {
      return expand::signatures().contains(node.op) || node.op == "Constant" ||
             node.op == "Shape" || node.op == "Size";
    };
    const auto is_filled = [this](const Declaration& output) {
      return stored(&output - model_.outputs.data()).size() > 0;
    };
    return std::ranges::all_of(model_.nodes, is_known) &&
           std::ranges::all_of(model_.inputs, is_read) &&
           std::ranges::all_of(model_.outputs, is_read) &&
           std::ranges::any_of(model_.outputs, is_filled);
  }

  Workload load() const {
    ImportOptions options;
    for (const Declaration& input : model_.inputs) {
      if (model_.initializers.contains(input.name)) continue;
      options.inputs.emplace(input.name, file("input", options.inputs.size()));
    }
    return load_workload(folder_ / "model.onnx", options);
  }

  void check(double share, double slack) const {
    const Workload workload = load();
    EXPECT_THAT(workload.unmodelled, IsEmpty());
    const std::vector<Numbers> outputs = run(workload);
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      const onnx_import::Value expected = stored(i);
      const GraphOutput& output = workload.graph.outputs[i];
      EXPECT_EQ(output.shape, expected.shape());
      if (expected.size() == 0) continue;
      const bool is_float = output.type.is_floating();
      expect_close(outputs[i], expand::source_of(expected)(),
                   !is_float                ? 0
                   : output.type.bytes == 2 ? 1e-2
                                            : share,
                   is_float ? 0 : slack);
    }
  }

 private:
  fs::path file(const char* kind, std::size_t index) const {
    return folder_ / fmt::format("test_data_set_0/{}_{}.pb", kind, index);
  }
  onnx_import::Value stored(std::size_t output) const {
    return onnx_import::read_tensor_proto(file("output", output));
  }

  fs::path folder_;
  onnx_import::Graph model_;
};

TEST(OnnxBackend, EveryClaimedOperatorGivesTheStoredOutputs) {
  const std::regex refused("training|maxpool_with_argmax");
  const std::regex wrongly_stored("BFLOAT16");         // as uint16
  const std::regex few_digits("last_window_starts");   // its outputs are given to four places
  const std::regex has_ties("dynamicquantizelinear");  // that fp32's rounding decides
  // These have doubles of random bits, which no lane holds.
  const std::regex past_fp32("operator_add(_size1.*|_broadcast|constant)$");
  int count = 0;
  for (const char* family : {"node", "pytorch-converted", "pytorch-operator"}) {
    for (const fs::path& folder : entries_of(onnx_test_data() / family)) {
      const std::string name = folder.filename();
      SCOPED_TRACE(name);
      const BackendCase each(folder);
      if (std::regex_search(name, wrongly_stored) || std::regex_search(name, past_fp32) ||
          !each.is_claimed())
        continue;
      if (std::regex_search(name, refused)) {
        EXPECT_THAT(refusal([&] { each.load(); }), testing::HasSubstr("is not modelled: it"));
        continue;
      }
      each.check(std::regex_search(name, few_digits) ? 1e-3 : 1e-4,
                 std::regex_search(name, has_ties) ? 1 : 0);
      ++count;
    }
  }
  EXPECT_GE(count, 722);
}

// A model with one input, and its output from ONNX Runtime. A quantised one may be 3 steps off, and
// int16 must keep 45 dB of another.
void check_model(const fs::path& folder) {
  SCOPED_TRACE(folder);
  const std::string input = onnx_import::read_model(folder / "model.onnx").inputs.at(0).name;
  const Workload workload =
      load_workload(folder / "model.onnx", {{}, {{input, folder / "input.npy"}}});
  EXPECT_THAT(workload.unmodelled, IsEmpty());
  const double step =
      nlohmann::json::parse(std::ifstream(folder / "expected.json")).value("output_step", 0.0);
  const StoredTensor expected = open_npy(folder / "output.npy");
  EXPECT_EQ(checked_shape(workload.graph.outputs.at(0).shape), expected.shape);
  const Numbers numbers = expected.numbers();
  expect_close(run(workload).at(0), numbers, 1e-4, 3 * step);
  if (step > 0) {
    expect_close(on_machine(workload, load_hardware("edge")).outputs.at(0), numbers, 1e-6,
                 3 * step);
  } else {
    EXPECT_GE(on_machine(workload, load_hardware("asv")).results.accuracy.value().snr_db, 45);
  }
  for (const Node& each : workload.graph.nodes) {
    EXPECT_TRUE(step == 0 || !each.as<node::Product>() || each.whole)
        << "a layer is not on integers";
  }
}

TEST(OnnxBackend, WholeModelsGiveOnnxRuntimesOutputs) {
  for (const char* family : {"models", "onnx", "exports"}) {
    for (const fs::path& folder : entries_of(test_data(family))) check_model(folder);
  }
}

}  // namespace
}  // namespace systole
