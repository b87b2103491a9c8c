// Operators with random attributes and shapes, whose parts must meet their definitions.

#include <fmt/format.h>

#include "tests/sim/io/onnx_fixture.h"

namespace systole {
namespace {

// Writes a model of a few nodes.
class Draft {
 public:
  explicit Draft(int seed) : random_(seed) {}

  Int number(Int least, Int most) { return least + random_() % (most - least + 1); }
  Dims numbers(Int count, Int least, Int most) {
    Dims list(count);
    for (Int& each : list) each = number(least, most);
    return list;
  }
  std::string one_of(const std::vector<std::string>& choices) {
    return choices[number(0, std::ssize(choices) - 1)];
  }
  std::string list(Int count, Int least, Int most) {
    return fmt::format("[{}]", fmt::join(numbers(count, least, most), ", "));
  }

  // These return the tensor's name.
  std::string input(const Dims& shape, const std::string& type = "float") {
    inputs_.push_back(declared(shape, type));
    return name();
  }
  std::string constant(const Dims& shape, const Dims& values, const std::string& type = "int64") {
    constants_.push_back(
        fmt::format("{} = {{{}}}", declared(shape, type), fmt::join(values, ", ")));
    return name();
  }
  std::string constant(const Dims& values) { return constant({std::ssize(values)}, values); }
  // An input or a constant.
  std::string operand(const Dims& shape, const std::string& type = "float") {
    if (number(0, 1) == 0) return input(shape, type);
    return constant(
        shape, numbers(volume(shape), type == "uint8" ? 0 : -1, type == "uint8" ? 255 : 1), type);
  }
  std::string maybe(const std::string& tensor) { return number(0, 1) == 0 ? tensor : ""; }

  std::string text(const std::string& nodes) const {
    return fmt::format("({}) => (float[] y) <{}> {{ {} }}", fmt::join(inputs_, ", "),
                       fmt::join(constants_, ", "), nodes);
  }

 private:
  std::string name() const { return fmt::format("t{}", tensors_); }
  std::string declared(const Dims& shape, const std::string& type) {
    ++tensors_;
    return fmt::format("{}{} {}", type,
                       shape.empty() ? "" : fmt::format("[{}]", fmt::join(shape, ",")), name());
  }

  std::mt19937 random_;
  int tensors_ = 0;
  std::vector<std::string> inputs_, constants_{"float unused = {0}"};
};

std::string pool(Draft& d) {
  const Int rank = d.number(1, 3);
  Dims shape = d.numbers(rank, 7, 9);
  shape.insert(shape.begin(), {1, 2});
  return fmt::format(
      "y = {}, kernel_shape = {}, strides = {}, dilations = {}, pads = {}, ceil_mode = {}>({})",
      d.one_of({"MaxPool<storage_order = 0", "AveragePool<count_include_pad = 0",
                "AveragePool<count_include_pad = 1", "LpPool<p = 3"}),
      d.list(rank, 3, 4), d.list(rank, 1, 3), d.list(rank, 1, 2), d.list(2 * rank, 0, 2),
      d.number(0, 1), d.input(shape));
}

std::string pad(Draft& d) {
  return fmt::format(R"(y = Pad<mode = "{}">({}, {}, {}))",
                     d.one_of({"constant", "reflect", "edge", "wrap"}), d.input(d.numbers(3, 3, 5)),
                     d.constant(d.numbers(6, -1, 7)), d.operand({}));
}

std::string resize(Draft& d) {
  return fmt::format(
      R"(y = Resize<mode = "{}", coordinate_transformation_mode = "{}", nearest_mode = "{}",
                    antialias = {}, exclude_outside = {}, axes = [0, 2]>({}, , , {}))",
      d.one_of({"nearest", "linear", "cubic"}),
      d.one_of({"half_pixel", "half_pixel_symmetric", "pytorch_half_pixel", "align_corners",
                "asymmetric"}),
      d.one_of({"round_prefer_floor", "round_prefer_ceil", "floor", "ceil"}), d.number(0, 1),
      d.number(0, 1), d.input({d.number(1, 12), 2, d.number(1, 12)}),
      d.constant(d.numbers(2, 1, 30)));
}

std::string slice(Draft& d) {
  const Dims steps{d.number(1, 3), -d.number(1, 3)};
  return fmt::format("y = Slice({}, {}, {}, {}, {})", d.input({6, 2, 6}),
                     d.constant({d.number(-9, -4), d.number(3, 9)}),
                     d.constant({d.number(3, 9), d.number(-9, -4)}), d.constant({0, -1}),
                     d.constant(steps));
}

std::string lookup(Draft& d) {
  const std::string data = d.input({5, 6, 7});
  const Int count = d.number(2, 9), length = d.number(1, 3);
  const std::string indices = d.constant({count, length}, d.numbers(count * length, -5, 4));
  Dims updates{count, 6, 7};
  updates.erase(updates.begin() + 1, updates.begin() + length);
  return d.one_of({fmt::format("y = Gather<axis = {}>({}, {})", d.number(-3, 2), data, indices),
                   fmt::format("y = GatherND({}, {})", data, indices),
                   fmt::format(R"(y = ScatterND<reduction = "{}">({}, {}, {}))",
                               d.one_of({"none", "add", "mul", "max", "min"}), data, indices,
                               d.operand(updates))});
}

std::string reduction(Draft& d) {
  return fmt::format(
      "y = Reduce{}<keepdims = {}>({}, {})",
      d.one_of({"Sum", "Mean", "Max", "Min", "Prod", "L1", "L2", "SumSquare", "LogSumExp"}),
      d.number(0, 1), d.input(d.numbers(4, 2, 5)), d.constant({d.number(2, 3), d.number(-4, -3)}));
}

std::string integers(Draft& d) {
  const std::string type = d.one_of({"int8", "uint8", "int16"});
  return fmt::format("a = {}({}, {}) y = Cast<to = {}>(a)", d.one_of({"Add", "Sub", "Mul", "Max"}),
                     d.input({3, 1}, type), d.operand({7}, type), d.one_of({"2", "3", "4", "9"}));
}

std::string power(Draft& d) {
  return fmt::format(
      "y = Pow({}, {})", d.input({9}),
      d.number(0, 1) == 0 ? d.constant({}, {d.number(2, 7)}) : d.constant(d.numbers(9, -3, 5)));
}

std::string einsum(Draft& d) {
  const Dims extents = d.numbers(5, 2, 4);
  std::vector<std::string> terms(d.number(1, 2)), operands;
  std::string output;
  for (std::string& term : terms) {
    Dims shape;
    for (const Int letter : d.numbers(d.number(2, 4), 0, 4)) {
      term += static_cast<char>('a' + letter);
      shape.push_back(extents[letter]);
      if (output.find(term.back()) == std::string::npos && d.number(0, 2) == 0)
        output.insert(0, 1, term.back());
    }
    operands.push_back(operands.empty() ? d.input(shape) : d.operand(shape));
  }
  return fmt::format(R"(y = Einsum<equation = "{}{}">({}))", fmt::join(terms, ","),
                     d.maybe("->" + output), fmt::join(operands, ", "));
}

std::string recurrent(Draft& d) {
  const std::array<std::pair<const char*, Int>, 3> kinds{
      {{"RNN<clip = 2.0", 1}, {"GRU<linear_before_reset", 3}, {"LSTM<input_forget", 4}}};
  const auto [op, gates] = kinds[d.number(0, 2)];
  const Int ways = d.number(1, 2), layout = d.number(0, 1), steps = 4, batch = 3,
            size = d.number(1, 2);
  const Dims state = layout == 0 ? Dims{ways, batch, size} : Dims{batch, ways, size};
  const std::string cell =
      gates == 4 ? fmt::format(", {}, {}", d.maybe(d.operand(state)), d.operand({ways, 3 * size}))
                 : "";
  return fmt::format(R"(y, h{} = {}{}, direction = "{}", layout = {}>({}, {}, {}, {}, {}, {}{}))",
                     gates == 4 ? ", c" : "", op, gates == 1 ? "" : d.one_of({" = 0", " = 1"}),
                     ways == 2 ? "bidirectional" : d.one_of({"forward", "reverse"}), layout,
                     d.input(layout == 0 ? Dims{steps, batch, 2} : Dims{batch, steps, 2}),
                     d.operand({ways, gates * size, 2}), d.operand({ways, gates * size, size}),
                     d.maybe(d.operand({ways, 2 * gates * size})),
                     d.maybe(d.constant(d.numbers(batch, 1, steps))),
                     gates == 4 ? d.maybe(d.operand(state)) : d.operand(state), cell);
}

std::string attention(Draft& d) {
  const Int shared = d.number(1, 2), heads = shared * d.number(1, 2), queries = d.number(1, 3);
  return fmt::format(
      "y, k, v = Attention<is_causal = {}, softcap = {}.0, q_num_heads = {}, kv_num_heads = "
      "{}>({}, {}, {}, {}, {}, {})",
      d.number(0, 1), d.number(0, 1), heads, shared, d.input({2, queries, heads * 4}),
      d.input({2, 3, shared * 4}), d.input({2, 3, shared * 2}), d.maybe(d.operand({queries, 5})),
      d.operand({2, shared, 2, 4}), d.operand({2, shared, 2, 2}));
}

// Zero points are constants or inputs, for the tensor or for each filter.
std::string integer_product(Draft& d) {
  const std::string zeros = fmt::format("{}, {}", d.maybe(d.operand({}, "uint8")),
                                        d.operand(d.number(0, 1) == 0 ? Dims{} : Dims{4}, "uint8"));
  if (d.number(0, 1) == 0) {
    return fmt::format("y = MatMulInteger({}, {}, {})", d.input({2, 3, 5}, "uint8"),
                       d.operand(d.number(0, 1) == 0 ? Dims{5, 4} : Dims{2, 5, 4}, "uint8"), zeros);
  }
  const Int groups = d.number(1, 2);
  return fmt::format("y = ConvInteger<group = {}, pads = {}, strides = {}>({}, {}, {})", groups,
                     d.list(4, 0, 1), d.list(2, 1, 2), d.input({2, 2 * groups, 4, 5}, "uint8"),
                     d.operand({4, 2, 2, 3}, "uint8"), zeros);
}

// The weights' scales lie along any axis, so that some products must stay in floats.
std::string dequantized_product(Draft& d) {
  const Int kind = d.number(0, 2);
  const Dims shape = kind == 0 ? Dims{2, 2} : Dims{2, 2, 2};
  const std::string op =
      kind == 0   ? fmt::format("Gemm<transA = {}, transB = {}, alpha = 2.0, beta = {}.0>",
                                d.number(0, 1), d.number(0, 1), d.number(1, 2))
      : kind == 1 ? "Conv"
                  : "ConvTranspose";
  const auto scales = [&] { return d.constant({2}, d.numbers(2, 1, 2), "float"); };
  return fmt::format(
      "x = DequantizeLinear({}, {}, {}) w = DequantizeLinear<axis = {}>({}, {}, {}) "
      "b = DequantizeLinear<axis = 0>({}, {}) y = {}(x, w, b)",
      d.input(shape, "uint8"), d.constant({}, {1}, "float"), d.operand({}, "uint8"), d.number(0, 1),
      d.operand(shape, "int8"), scales(), d.operand({2}, "int8"), d.operand({2}, "int32"), scales(),
      op);
}

class OnnxRandom : public Onnx {
 protected:
  void check(int seeds) {
    for (const auto write : {pool, pad, resize, slice, lookup, reduction, integers, power, einsum,
                             recurrent, attention, integer_product, dequantized_product}) {
      for (int seed = 0; seed < seeds && !HasFailure(); ++seed) {
        Draft draft(seed);
        const std::string graph = draft.text(write(draft));
        SCOPED_TRACE(graph);
        const Workload workload = load(graph);
        EXPECT_THAT(workload.unmodelled, testing::IsEmpty());
        for (const Operator& each : workload.graph.operators) expect_defined(workload.graph, each);
        evaluated(workload);
      }
    }
  }

 private:
  // A definition that gave no numbers would let any parts pass.
  static void expect_defined(const Graph& graph, const Operator& each) {
    const Node& result = graph[each.outputs.at(0)];
    if (result.as<node::Product>() || result.as<node::Constant>() ||
        std::ranges::count(each.inputs, each.outputs[0]) > 0)
      return;
    ASSERT_TRUE(each.definition) << each.op;
    std::vector<Numbers> ones;
    for (const NodeId input : each.inputs) ones.emplace_back(graph[input].size, 1);
    EXPECT_THAT(each.definition(ones), testing::Each(testing::Not(testing::IsEmpty()))) << each.op;
  }
};

class LongOnnxRandom : public OnnxRandom {};

TEST_F(OnnxRandom, PartsMeetTheirDefinitions) { check(60); }
TEST_F(LongOnnxRandom, PartsMeetTheirDefinitions) { check(600); }

}  // namespace
}  // namespace systole
