// Which tensors a run generates, and which outputs it may save.

#include <cmath>

#include "sim/io/tensor/npz.h"
#include "sim/io/tensor_file.h"
#include "tests/sim/cli/session.h"
#include "tests/sim/io/onnx_model.h"

namespace systole {
namespace {

using testing::AllOf;
using testing::DoubleNear;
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
           {"a = MatMul(x, w) b = Hardmax(a) y = MatMul(b, w)", "", "node 'b' (Hardmax)"},
           {"a = MatMul(x, w) y = Hardmax(a)", fp32_, "node 'y' (Hardmax)"},
           {"a = MatMul(x, w) b = Dropout(a, half, yes) y = MatMul(b, w)", fp32_, "(Dropout)"},
           {"y = MatMul(z, w)", fp32_, "the input 'z' was not given"},
           {"b = Det(w) y = Gemm(x, w, b)", fp32_, "node 'b' (Det)"}}) {
    const Exit exit = run(nodes, save_ + words);
    EXPECT_EQ(exit.status, 2) << nodes;
    EXPECT_THAT(exit.err, HasSubstr(cause)) << nodes;
    EXPECT_FALSE(exists(folder_ / "y.npy")) << nodes;
  }
}

TEST_F(Outputs, LayersBeforeAGapCanBeSaved) {
  const std::string nodes = "a = MatMul(x, w) b = Hardmax(a) y = MatMul(b, w)";
  ASSERT_EQ(run(nodes, save_ + "--layers a").status, 0);
  EXPECT_THAT(saved().values(), ElementsAre(-5, -6));
  EXPECT_EQ(run(nodes, save_ + "--layers y").status, 2);
  EXPECT_THAT(run(nodes, "--input x=x.npy --save-output all.npz").err,
              AllOf(HasSubstr("'y' cannot be saved"), HasSubstr("Hardmax")));
  EXPECT_FALSE(exists(folder_ / "all.npz"));
}

TEST_F(Outputs, AFloatModelIsScaledSoThatNothingOverflows) {
  write_npy(folder_ / "x.npy", Tensor(Format::fp32, {1, 2}, {{20000, 10000}}));
  for (const std::string words : {"", "--layers y"}) {
    ASSERT_EQ(run("a = MatMul(x, w) y = MatMul(a, w)", save_ + words).status, 0);
    EXPECT_THAT(saved().values(), ElementsAre(DoubleNear(290'000, 30), DoubleNear(420'000, 30)));
  }
  // Unscaled, two products of 2^30 would wrap to -2^31, which the ReLU hides.
  write_npy(folder_ / "x.npy", Tensor(Format::fp32, {1, 2}, {{-32767, -32767}}));
  const Exit exit = run("t = Transpose(x) a = MatMul(x, t) y = Relu(a)", save_ + "--json");
  EXPECT_THAT(saved().values(), ElementsAre(DoubleNear(0x1p31, 0x1p19)));
  EXPECT_GT(Json::parse(exit.out)["accuracy"]["snr_db"], 70);
}

TEST_F(Outputs, HaveTheModelsOwnTypesAndNames) {
  write("m.onnx", onnx_model("(float[1,2] x) => (bool[] less, uint8[] q) <float zero = {0}, float "
                             "step = {0.5}, uint8 middle = {200}> "
                             "{ less = Less(x, zero) q = QuantizeLinear(x, step, middle) }")
                      .SerializeAsString());
  ASSERT_EQ(
      systole("run m.onnx --hw edge --engine cycle --input x=x.npy --save-output all.npz").status,
      0);
  const StoredTensor less = open_member(folder_ / "all.npz", "less"),
                     q = open_member(folder_ / "all.npz", "q");
  EXPECT_EQ(less.type, (ElementType{ElementType::Kind::boolean, 1}));
  EXPECT_THAT(less.numbers(), ElementsAre(0, 1));
  EXPECT_EQ(q.type, (ElementType{ElementType::Kind::unsigned_integer, 1}));
  EXPECT_THAT(q.numbers(), ElementsAre(202, 196));
}

TEST_F(Outputs, AreComparedWithThoseExpected) {
  const auto against = [&](const Tensor& expected, const std::string& words) {
    write_npy(folder_ / "want.npy", expected);
    return run("a = MatMul(x, w) y = Abs(a)", fp32_ + "--input x=x.npy --expect want.npy " + words);
  };
  const Tensor right(Format::fp32, {1, 2}, {{5, 6}}), wrong(Format::fp32, {1, 2}, {{5, 6.25}});
  EXPECT_THAT(against(right, "").out, HasSubstr("The outputs equal those of want.npy"));
  EXPECT_EQ(against(wrong, "--tolerance 0.05").status, 0);
  const Exit exit = against(wrong, "--json");
  EXPECT_EQ(exit.status, 1);
  EXPECT_THAT(exit.err, HasSubstr("'y'[0, 1] is 6, and 6.25 is expected"));
  EXPECT_EQ(Json::parse(exit.out)["total"]["check"], "failed");
  EXPECT_EQ(against({Format::fp32, {1, 2}, {{5, NAN}}}, "--tolerance 9").status, 1);
  EXPECT_THAT(against({Format::fp32, {3}}, "").err,
              HasSubstr("has the shape 3, and the output 'y' has 1x2"));
  EXPECT_THAT(against(right, "--tolerance -1").err, HasSubstr("--tolerance takes a share"));

  const std::string list = "run net.yaml --engine transaction ";
  ASSERT_EQ(systole(list + "--save-output all.npz").status, 0);
  EXPECT_EQ(systole(list + "--expect all.npz").status, 0);
  EXPECT_EQ(systole(list + "--expect all.npz --seed 2").status, 1);
  EXPECT_THAT(run("y = Abs(x)", "--expect all.npz").err, HasSubstr("has no output 'mix'"));
}

TEST_F(Outputs, WholeNumbersThatALaneWouldRoundAreRefused) {
  // In Fortran's order, so the rows are {2^40 + 1, 2^40 + 3} and {2^40 + 2, 2^40 + 4}.
  const std::string header = "{'descr': '<i8', 'fortran_order': True, 'shape': (2, 2), }\n";
  std::string file = fmt::format("\x93NUMPY\1{}{:c}{}{}", '\0', header.size(), '\0', header);
  for (char low = 1; low <= 4; ++low) file += std::string{low, 0, 0, 0, 0, 1, 0, 0};
  write("x.npy", file);
  write("m.onnx", onnx_model("(int64[2,2] x) => (float[] y) <int64 eight = {8}, float[2,1] w = {1, "
                             "10}> { a = Mod(x, eight) b = Cast<to = 1>(a) y = MatMul(b, w) }")
                      .SerializeAsString());
  EXPECT_THAT(systole("run m.onnx --engine transaction " + save_).err,
              HasSubstr("the input 'x': it has 1099511627777, and"));

  write_npy(folder_ / "x.npy", Tensor(Format::int32, {1}, {{4097}}));
  write("m.onnx", onnx_model("(int32[1] x) => (int32[] y) { y = Mul(x, x) }").SerializeAsString());
  EXPECT_THAT(systole("run m.onnx --engine transaction " + save_).err,
              HasSubstr("the output 'y': it has 1678540"));
  EXPECT_FALSE(exists(folder_ / "y.npy"));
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
  EXPECT_THAT(run(nodes, fp32_ + "--save-output y.npy").out, HasSubstr("tensors: the input of y."));
}

TEST_F(Outputs, AValueThatOverflowsTheArraysFormatIsRefused) {
  const std::string fp16 = save_ + "--set array.format=fp16 ";
  write_npy(folder_ / "x.npy", Tensor(Format::fp32, {1, 2}, {{65519, 0}}));
  EXPECT_EQ(run("y = MatMul(x, half)", fp16).status, 0);
  EXPECT_THAT(saved().values(), ElementsAre(32752, 0));
  EXPECT_THAT(run("a = MatMul(x, w) y = MatMul(a, w)", fp16).out, HasSubstr("saturated in fp16"));

  write_npy(folder_ / "x.npy", Tensor(Format::fp32, {1, 2}, {{0, -65520}}));
  const Exit exit = run("y = MatMul(x, half)", fp16);
  EXPECT_EQ(exit.status, 2);
  EXPECT_THAT(exit.err, HasSubstr("the input 'x': element 1 is -65520, which overflows fp16"));
}

}  // namespace
}  // namespace systole
