// Which tensors a run generates, and which outputs it may save.

#include <cmath>

#include "sim/io/tensor_file.h"
#include "tests/sim/cli/session.h"
#include "tests/sim/io/onnx_model.h"

namespace systole {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class Outputs : public CommandLine {
 protected:
  Outputs() { write_npy(folder_ / "x.npy", Tensor(Format::fp32, {1, 2}, {{1, -2}})); }

  // Runs nodes that may use the inputs `x` and `z`, and the constants `w`, `half` and `yes`.
  Exit run(const std::string& nodes, const std::string& words) const {
    remove(folder_ / "y.npy");
    write("m.onnx",
          onnx_model("(float[1,2] x, float[1,2] z) => (float[] y) <float[2,2] w = {1, 2, 3, 4}, "
                     "float[2,2] half = {0.5, 0, 0, 0.5}, bool yes = {1}> {" +
                     nodes + "}")
              .SerializeAsString());
    return systole("run m.onnx --engine transaction " + words);
  }
  Tensor saved() const { return read_npy(folder_ / "y.npy", Format::fp32); }

  const std::string save_ = "--input x=x.npy --save-output y.npy ";
  const std::string fp32_ = "--set array.format=fp32 ";
};

TEST_F(Outputs, AModelsOwnIsSavedInItsShape) {
  const Exit exit =
      run("a = MatMul(x, w) b = Dropout(a) c = MatMul(b, w) y = Squeeze(c) other = MatMul(z, w)",
          save_);
  ASSERT_EQ(exit.status, 0) << exit.err;
  EXPECT_EQ(saved(), Tensor(Format::fp32, {2}, {{-23, -34}}));
  EXPECT_THAT(exit.out, HasSubstr("generated tensors: the input of other."));
}

TEST_F(Outputs, NoneIsSavedThatDoesNotFollowFromTheInputs) {
  for (const auto& [nodes, words, cause] : std::vector<std::array<std::string, 3>>{
           {"a = MatMul(x, w) b = Tanh(a) y = MatMul(b, w)", fp32_, "node 'b' (Tanh)"},
           {"a = MatMul(x, w) y = Tanh(a)", fp32_, "node 'y' (Tanh)"},
           {"a = MatMul(x, w) b = Dropout(a, half, yes) y = MatMul(b, w)", fp32_, "(Dropout)"},
           {"y = MatMul(z, w)", fp32_, "the input 'z' was not given"},
           {"a = MatMul(x, w) y = Gemm(x, w, a)", fp32_, "node 'y' (Gemm)"},
           {"b = Det(w) y = Gemm(x, w, b)", fp32_, "node 'b' (Det)"},
           {"y = MatMulInteger(x, w)", fp32_, "node 'y' (MatMulInteger)"},
           {"a = MatMul(x, w) y = Clip<min = 0.0, max = 2.5>(a)", "", "cannot clip at 2.5"},
           {"a = MatMul(x, half) y = MatMul(a, w)", "", "layer 'a': no true output"}}) {
    const Exit exit = run(nodes, save_ + words);
    EXPECT_EQ(exit.status, 2) << nodes;
    EXPECT_THAT(exit.err, HasSubstr(cause)) << nodes;
    EXPECT_FALSE(exists(folder_ / "y.npy")) << nodes;
  }
}

TEST_F(Outputs, LayersBeforeAGapCanBeSaved) {
  const std::string nodes = "a = MatMul(x, w) b = Tanh(a) y = MatMul(b, w)";
  ASSERT_EQ(run(nodes, save_ + "--layers a").status, 0);
  EXPECT_THAT(saved().values(), ElementsAre(-5, -6));
  EXPECT_EQ(run(nodes, save_ + "--layers y").status, 2);
  EXPECT_THAT(run(nodes, "--input x=x.npy --save-output all.npz").err,
              AllOf(HasSubstr("layer 'y' cannot be saved"), HasSubstr("Tanh")));
  EXPECT_FALSE(exists(folder_ / "all.npz"));
}

TEST_F(Outputs, NoneIsSavedAfterAnOverflowInAnyLayer) {
  const std::string nodes = "a = MatMul(x, w) y = MatMul(a, w)";
  write_npy(folder_ / "x.npy", Tensor(Format::fp32, {1, 2}, {{20000, 10000}}));
  for (const std::string words : {"", "--layers y", "--layers y --set array.format=fp16"}) {
    const Exit exit = run(nodes, save_ + words);
    EXPECT_EQ(exit.status, 2);
    EXPECT_THAT(exit.err, AllOf(HasSubstr("layer 'a': no true"), HasSubstr("outputs saturated")));
    EXPECT_FALSE(exists(folder_ / "y.npy"));
  }
  EXPECT_THAT(
      run(nodes, "--input x=x.npy --layers y").err,
      HasSubstr("layer 'a' feeds the chosen ones, and 2 of its outputs saturated in int16"));

  // Two products of 2^30 wrap to -2^31, which the ReLU hides.
  write_npy(folder_ / "x.npy", Tensor(Format::fp32, {1, 2}, {{-32768, -32768}}));
  const std::string wraps = "t = Transpose(x) a = MatMul(x, t) b = Relu(a) y = MatMul(b, x)";
  EXPECT_THAT(run(wraps, save_ + "--layers y").err,
              HasSubstr("layer 'a': no true output can be saved, because its check failed"));
  EXPECT_EQ(run(wraps, save_).status, 1);
  EXPECT_FALSE(exists(folder_ / "y.npy"));
}

TEST_F(Outputs, WideInputsKeepAllTheirDigits) {
  // In Fortran's order, so the rows are {2^40 + 1, 2^40 + 3} and {2^40 + 2, 2^40 + 4}.
  const std::string header = "{'descr': '<i8', 'fortran_order': True, 'shape': (2, 2), }\n";
  std::string file = fmt::format("\x93NUMPY\1{}{:c}{}{}", '\0', header.size(), '\0', header);
  for (char low = 1; low <= 4; ++low) file += std::string{low, 0, 0, 0, 0, 1, 0, 0};
  write("x.npy", file);
  write("m.onnx", onnx_model("(int64[2,2] x) => (float[] y) <int64 eight = {8}, float[2,1] w = {1, "
                             "10}> { a = Mod(x, eight) b = Cast<to = 1>(a) y = MatMul(b, w) }")
                      .SerializeAsString());
  ASSERT_EQ(systole("run m.onnx --engine transaction " + save_).status, 0);
  EXPECT_THAT(saved().values(), ElementsAre(31, 42));
}

TEST_F(Outputs, MinAndMaxKeepANaN) {
  write_npy(folder_ / "x.npy", Tensor(Format::fp32, {1, 2}, {{NAN, 0}}));
  for (const std::string op : {"Min", "Max"}) {
    ASSERT_EQ(run("a = " + op + "(w, x) y = MatMul(a, w)", save_ + fp32_).status, 0);
    EXPECT_THAT(saved().values(), testing::Each(testing::IsNan()));
  }
}

TEST_F(Outputs, EveryRunWithValuesNamesWhatItGenerated) {
  const Json generated = Json::parse(R"([{"layer": "up", "tensor": "input"},
      {"layer": "up", "tensor": "weight"}, {"layer": "up", "tensor": "bias"},
      {"layer": "mix", "tensor": "weight"}])");
  const Json chosen = report("run net.yaml --engine cycle --layers mix --out o --trace program");
  EXPECT_EQ(chosen["values"], "generated");
  EXPECT_EQ(chosen["generated"], generated);
  EXPECT_THAT(read("o/report.html"), HasSubstr("the weight of up, mix; the bias of up."));
  EXPECT_EQ(report("replay o/program.txt --engine cycle")["generated"].size(), 2);
  EXPECT_FALSE(report("run net.yaml").contains("values"));
  EXPECT_THAT(systole("compare net.yaml --engine transaction").out,
              HasSubstr("generated tensors: the input of up, qk;"));

  const std::string nodes = "y = MatMul(x, half)";
  EXPECT_EQ(Json::parse(run(nodes, fp32_ + "--input x=x.npy --json").out)["values"], "given");
  EXPECT_THAT(run(nodes, "--input x=x.npy").out, HasSubstr("tensors: the weight of y."));
  EXPECT_THAT(run(nodes, fp32_ + "--save-output y.npy").out, HasSubstr("tensors: the input of y."));
}

TEST_F(Outputs, AValueThatOverflowsTheArraysFormatIsRefused) {
  const std::string fp16 = save_ + "--set array.format=fp16 ";
  write_npy(folder_ / "x.npy", Tensor(Format::fp32, {1, 2}, {{65519, 0}}));
  EXPECT_EQ(run("y = MatMul(x, half)", fp16).status, 0);
  EXPECT_THAT(saved().values(), ElementsAre(32752, 0));
  EXPECT_THAT(run("a = MatMul(x, w) y = MatMul(a, w)", fp16 + "--set output.format=fp32").err,
              HasSubstr("the output of 'a' cannot be its input: element 1 is 131008"));

  write_npy(folder_ / "x.npy", Tensor(Format::fp32, {1, 2}, {{0, -65520}}));
  const Exit exit = run("y = MatMul(x, half)", fp16);
  EXPECT_EQ(exit.status, 2);
  EXPECT_THAT(exit.err, HasSubstr("tensor 'x': element 1 is -65520, which overflows fp16"));
}

}  // namespace
}  // namespace systole
