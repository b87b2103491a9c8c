// Runs files through the mapper and the engines, and compares with what other programs computed.

#include <cmath>
#include <nlohmann/json.hpp>

#include "sim/io/hardware_file.h"
#include "sim/io/tensor/npy.h"
#include "sim/io/tensor_file.h"
#include "sim/io/workload_file.h"
#include "sim/run/run.h"
#include "tests/sim/io/files.h"
#include "tests/sim/io/on_machine.h"
#include "tests/sim/io/onnx_model.h"

namespace systole {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using Numbers = std::vector<double>;
using testing::DoubleNear;
using testing::Pointwise;

constexpr double kFloatEpsilon = 0x1p-23;

// A small array and scratchpad, so that even these layers take several passes and rounds.
Hardware small_hardware(std::string_view format, std::string_view dataflow = "ws") {
  return load_hardware(
      "asv", {"array={rows: 3, cols: 4}", "scratchpad.size=4 KiB",
              fmt::format("array.format={}", format), fmt::format("array.dataflow={}", dataflow),
              format.starts_with("int") ? "output.format=int32" : "output.format=same"});
}

// Each layer's output, on which the engines and the golden reference must agree.
std::vector<Tensor> outputs(const Workload& workload, const Hardware& hardware,
                            std::optional<Lowering> lowering = std::nullopt,
                            std::vector<Engine> engines = {Engine::transaction, Engine::cycle}) {
  MapOptions choice;
  choice.lowering = lowering;
  Results results = map_workload(workload, hardware, choice);
  std::vector<Tensor> tensors;
  SimulateOptions options;
  options.engines = std::move(engines);
  options.on_output = [&](const Layer&, const Tensor& output) { tensors.push_back(output); };
  simulate_workload(results, workload, options);
  EXPECT_EQ(results.check(), Check::passed) << results.layers.back().engines.back().failure;
  return tensors;
}

std::vector<std::optional<Lowering>> lowerings_of(const Workload& workload) {
  if (!workload.layers[0].conv.transposed) return {std::nullopt};
  return {kTransposedLowerings.begin(), kTransposedLowerings.end()};
}

class Vectors : public WithFiles {
 protected:
  struct Case {
    fs::path folder;
    Json facts;
    Workload workload;

    Tensor stored(const std::string& name = "output.npy") const {
      return read_npy(folder / name, Format::fp32);
    }
    double tolerance() const {
      return facts["exact"] ? 0 : 4 * kFloatEpsilon * facts["max_sum_abs"].get<double>();
    }
  };

  // JSON is YAML, so a case's attributes are nearly a layer already.
  std::vector<Case> cases(const std::string& family, std::size_t count) {
    std::vector<Case> all;
    for (const fs::path& folder : entries_of(test_data("vectors/" + family))) {
      const Json facts = Json::parse(std::ifstream(folder / "case.json"));
      Json layer = facts["attributes"];
      for (const char* derived : {"r2", "r3"}) layer.erase(derived);
      std::string op = replaced(facts["op"], "_p0", "");
      layer["op"] = family == "pytorch" ? op.erase(op.size() - 2) : op;
      for (const std::string role : {"input", "weight", "bias"}) {
        if (facts["shapes"].contains(role))
          layer["tensors"][role] = (folder / (role + ".npy")).string();
      }
      all.push_back(
          {folder, facts, load_workload(save("w.yaml", Json{{"layers", {layer}}}.dump()))});
      const Layer& read = all.back().workload.layers[0];
      EXPECT_EQ(read.output_layout.shape, all.back().stored().shape()) << folder;
      const Int items = facts.contains("quirk") ? read.conv.batch : 1;  // ggml computed only one
      EXPECT_EQ(read.conv.useful_macs(), items * facts["useful_macs"].get<Int>()) << folder;
    }
    EXPECT_EQ(all.size(), count);
    return all;
  }

  static Numbers on_every_engine(const Workload& workload) {
    const Format format = workload.layers[0].array_format.value_or(Format::int8);
    return outputs(workload, small_hardware(name_of(format)), std::nullopt,
                   {Engine::analytic, Engine::transaction, Engine::cycle, Engine::rtl})
        .at(0)
        .values();
  }
};

TEST_F(Vectors, PyTorchsIntegerCasesAreExactUnderEveryLowering) {
  for (const Case& each : cases("pytorch", 42)) {
    if (each.facts["data"] != "integer") continue;
    for (const char* format : {"int8", "int16"}) {
      for (const auto lowering : lowerings_of(each.workload)) {
        EXPECT_EQ(outputs(each.workload, small_hardware(format), lowering).at(0).values(),
                  each.stored().values())
            << each.folder << format << name_of(lowering.value_or(Lowering::direct));
      }
    }
  }
}

TEST_F(Vectors, PyTorchsCasesPassWithFp32InEachDataflow) {
  for (const Case& each : cases("pytorch", 42)) {
    for (const std::string_view dataflow : names(Dataflow())) {
      for (const auto lowering : lowerings_of(each.workload)) {
        EXPECT_THAT(
            outputs(each.workload, small_hardware("fp32", dataflow), lowering).at(0).values(),
            Pointwise(DoubleNear(each.tolerance()), each.stored().values()))
            << each.folder << dataflow << name_of(lowering.value_or(Lowering::direct));
      }
    }
  }
}

TEST_F(Vectors, GgmlsCasesPassOnEveryEngine) {
  for (const Case& each : cases("ggml", 14)) {
    Numbers actual = on_every_engine(each.workload), expected = each.stored().values();
    if (each.facts.contains("quirk")) {
      const std::size_t first_item = actual.size() / each.stored().shape()[0];
      EXPECT_NE(actual, expected);
      actual.resize(first_item);
      expected.resize(first_item);
    }
    EXPECT_THAT(actual, Pointwise(DoubleNear(each.tolerance()), expected)) << each.folder;
    EXPECT_THAT(refusal([&] { outputs(each.workload, small_hardware("bf16")); }),
                testing::HasSubstr(each.facts["formats"]["weight"] == "float16"
                                       ? "--set array.format=fp16"
                                       : "--set array.format=fp32"));
  }
}

// No stored sum is so near to a tie that summing in float32 rounds it to another DLFloat16.
TEST_F(Vectors, ZdnnsCasesAreExactOnEveryEngine) {
  for (const Case& each : cases("zdnn", 6)) {
    EXPECT_EQ(on_every_engine(each.workload),
              each.stored(each.facts["exact"] ? "output.npy" : "output_dlf16.npy").values())
        << each.folder;
  }
}

class OnnxValues : public WithFiles {
 protected:
  // A model of one node, whose operands are inputs named a, b and c.
  Workload one_node(const std::string& op, const std::vector<Tensor>& operands) {
    ImportOptions options;
    std::string names, inputs;
    for (char name = 'a'; const Tensor& operand : operands) {
      const std::string file = path(fmt::format("{}.npy", name));
      write_npy(options.inputs[{name}] = file, operand);
      names += fmt::format("{}{}", name == 'a' ? "" : ", ", name);
      inputs += fmt::format("{}float[] {}", name == 'a' ? "" : ", ", name);
      ++name;
    }
    const auto model =
        onnx_model(fmt::format("({}) => (float[] y) {{ y = {}({}) }}", inputs, op, names));
    return load_workload(save("m.onnx", model.SerializeAsString()), options);
  }
};

TEST_F(OnnxValues, TransposedConvolutionsEdgeCases) {
  const Json all = Json::parse(std::ifstream(test_data("conv_transpose_edge_cases.json")));
  ASSERT_EQ(all.size(), 16);
  for (const Json& each : all) {
    SCOPED_TRACE(each["what"].get<std::string>());
    const auto tensor = [&](const std::string& role) {
      const auto shape = each.value(role + "_shape", std::vector<Int>{std::ssize(each[role])});
      return Tensor(Format::int32, checked_shape(shape), each[role].get<Numbers>());
    };
    std::vector operands{tensor("input"), tensor("weight")};
    if (!each["bias"].is_null()) operands.push_back(tensor("bias"));
    std::string op;
    for (const auto& attribute : each["attributes"].items()) {
      op += (op.empty() ? "ConvTranspose<" : ", ") + attribute.key() + " = " +
            attribute.value().dump();
    }
    if (each.contains("refuse")) {
      EXPECT_THAT(refusal([&] { one_node(op + ">", operands); }),
                  testing::ContainsRegex("give explicit pads|output_padding 1 must be below"));
      continue;
    }
    const Workload workload = one_node(op + ">", operands);
    EXPECT_EQ(workload.layers[0].conv.useful_macs(), each["useful_macs"].get<Int>());
    for (const auto lowering : lowerings_of(workload)) {
      EXPECT_EQ(on_machine(workload, small_hardware("int16"), {.lowering = lowering}).outputs.at(0),
                tensor("output").values());
    }
  }
}

TEST_F(OnnxValues, MatMulBroadcastsLikeNumPy) {
  const auto product = [&](const Shape& a, const Numbers& a_values, const Shape& b,
                           const Numbers& b_values) {
    const Workload workload =
        one_node("MatMul", {{Format::int8, a, a_values}, {Format::int8, b, b_values}});
    return Tensor(Format::int32, checked_shape(workload.graph.outputs.at(0).shape),
                  on_machine(workload, small_hardware("int8")).outputs.at(0));
  };
  EXPECT_EQ(product({2, 1, 1, 2}, {1, 2, 3, 4}, {3, 2, 1}, {1, 0, 0, 1, 10, 1}),
            Tensor(Format::int32, {2, 3, 1, 1}, {{1, 2, 12, 3, 4, 34}}));
  EXPECT_EQ(product({2}, {1, 2}, {2, 2, 1}, {3, 4, 5, 6}),
            Tensor(Format::int32, {2, 1}, {{11, 17}}));
  EXPECT_EQ(product({2, 2}, {1, 2, 3, 4}, {2}, {10, 1}), Tensor(Format::int32, {2}, {{12, 34}}));
}

TEST_F(OnnxValues, ExportedModelsPassOnGeneratedInputsInNarrowFormats) {
  for (const fs::path& folder : entries_of(test_data("onnx"))) {
    SCOPED_TRACE(folder);
    for (const char* format : {"array.format=int8", "array.format=fp16"}) {
      const Results results =
          on_machine(load_workload(folder / "model.onnx"), load_hardware("asv", {format})).results;
      EXPECT_GT(results.accuracy.value().snr_db, 15) << format;
    }
  }
}

}  // namespace
}  // namespace systole
