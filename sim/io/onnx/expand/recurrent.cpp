// LSTM, GRU and RNN, step by step. One product takes the inputs of all steps.

#include <fmt/format.h>

#include "sim/io/onnx/expand/formulas.h"
#include "sim/io/onnx/expand/product.h"
#include "sim/io/spelling.h"

namespace systole::expand {
namespace {

constexpr Int kMaxSteps = Int{1} << 13;

enum Input : std::size_t { kX, kW, kR, kBias, kLengths, kHidden, kCell, kPeepholes };

using Gate = std::function<Term(const Term&)>;

struct State {
  Term hidden, cell;
};

// One direction's weights, and the step that they make.
class Direction {
 public:
  Direction(const Use& use, Int index, Int gates, std::span<const Gate> functions)
      : use_(use), index_(index), size_(use.shape(kR)[2]), gates_(gates), functions_(functions) {
    // A GRU's reset gate acts between its two products, or on the second one's bias too.
    const bool resets = use.node.op == "GRU";
    const Int first = resets && !use.flag("linear_before_reset") ? 2 : gates;
    for (const Range rows : {Range{0, first}, Range{first, gates}}) {
      Weights& made = recurrent_.emplace_back(Weights{part(own(kR), 0, rows)});
      if (resets && use.has(kBias)) made.bias = part(biases(1), 0, rows);
    }
    input_.matrix = own(kW);
    if (use.has(kBias)) input_.bias = resets ? biases(0) : biases(0) + biases(1);
    for (Int gate = 0; gate < 3 && use.has(kPeepholes); ++gate) {
      peepholes_.push_back(part(own(kPeepholes), 0, {gate, gate + 1}));
    }
  }

  // From [row, input] to [row, gate * hidden].
  Term projected(const std::string& name, const Term& x) const { return times(name, x, input_); }

  State step(const std::string& name, const Term& input, const State& state) const {
    const Term fed_back = times(name, state.hidden, recurrent_[0]);
    if (use_.node.op == "GRU") return {gru(name, input, fed_back, state.hidden), 0};
    const Term sums = input + fed_back;
    return gates_ == 1 ? State{activated(0, sums), 0} : lstm(sums, state.cell);
  }

 private:
  struct Weights {
    Term matrix;
    std::optional<Term> bias{};
  };

  Term own(Input input) const {
    const Dims& shape = use_.shape(input);
    return sliced(use_.term(input), 0, index_, 1).reshaped({shape.begin() + 1, shape.end()});
  }
  Term part(const Term& x, Int axis, Range gates) const {
    return sliced(x, axis, gates.begin * size_, gates.size() * size_);
  }
  Term gate(const Term& x, Int index) const { return part(x, 1, {index, index + 1}); }
  Term biases(Int half) const { return part(own(kBias), 0, {half * gates_, (half + 1) * gates_}); }

  // A state that starts as 0 needs no product.
  Term times(const std::string& name, const Term& x, const Weights& weights) const {
    const auto& [matrix, bias] = weights;
    if (x.rank() == 0) return expanded(bias.value_or(0), {1, matrix.shape()[0]});
    const ProductForm form =
        gemm_form(name, x.shape(), matrix.shape(), false, true, is_fixed(matrix));
    return product(use_.workload, form, x, matrix, bias);
  }

  Term activated(std::size_t function, const Term& x) const {
    const double limit = use_.number("clip", HUGE_VAL);
    return functions_[function](clamped(x, -limit, limit));
  }

  // The gates are in the order input, output, forget, cell.
  State lstm(const Term& sums, const Term& cell) const {
    const auto opened = [&](Int index, const Term& seen) {
      const Term sum = gate(sums, index);
      return activated(0, peepholes_.empty() ? sum : sum + peepholes_[index] * seen);
    };
    const Term in = opened(0, cell);
    Term next = in * activated(1, gate(sums, 3));
    if (cell.rank() > 0)
      next = next + cell * (use_.flag("input_forget") ? 1 - in : opened(2, cell));
    const Term out = opened(1, next);
    return {out * functions_[2](next), next};
  }

  // The gates are in the order update, reset, hidden.
  Term gru(const std::string& name, const Term& input, const Term& fed_back,
           const Term& hidden) const {
    const Term opened = activated(0, part(input, 1, {0, 2}) + part(fed_back, 1, {0, 2}));
    const Term reset = gate(opened, 1);
    const Term remembered =
        use_.flag("linear_before_reset")
            ? reset * gate(fed_back, 2)
            : times(name + "/candidate", hidden.rank() == 0 ? hidden : reset * hidden,
                    recurrent_[1]);
    const Term candidate = activated(1, gate(input, 2) + remembered);
    return candidate + gate(opened, 0) * (hidden - candidate);
  }

  const Use& use_;
  Int index_, size_, gates_;
  std::span<const Gate> functions_;
  Weights input_{0};
  std::vector<Weights> recurrent_;
  Terms peepholes_;
};

// Each direction's in turn. Those that have an alpha or a beta take the next of its list.
std::vector<Gate> gate_functions(const Use& use, std::vector<std::string> names, Int directions) {
  const std::size_t count = names.size() * directions;
  const onnx_import::Attribute* given = use.find("activations");
  if (given != nullptr && !given->texts.empty()) names = given->texts;
  std::array<std::size_t, 2> used{};
  std::vector<Gate> functions;
  for (std::size_t i = 0; i < count; ++i) {
    const auto found = std::ranges::find_if(activations(), [&](const auto& each) {
      return same_word(each.first, names[i % names.size()]);
    });
    if (found == activations().end()) throw Refusal("one of its activations is unknown");
    const Activation& activation = found->second;
    std::array<double, 2> numbers{};
    for (std::size_t n = 0; n < activation.attributes.size(); ++n) {
      const auto* list = use.find(n == 0 ? "activation_alpha" : "activation_beta");
      const bool listed = list != nullptr && used[n] < list->floats.size();
      numbers[n] = listed ? list->floats[used[n]++] : activation.attributes[n].second;
    }
    functions.emplace_back([function = activation.function, numbers](const Term& x) {
      return function(x, numbers[0], numbers[1]);
    });
  }
  return functions;
}

void require_shape(const Use& use, Input input, const Dims& shape) {
  if (use.has(input) && use.shape(input) != shape) {
    throw InputError("its input number {} is [{}], and must be [{}]", input + 1,
                     fmt::join(use.shape(input), ", "), fmt::join(shape, ", "));
  }
}

Results recurrent(const Use& use, Int gates, std::string_view default_functions) {
  const std::string way = use.choice("direction", "forward reverse bidirectional");
  const bool batch_first = use.flag("layout");
  const auto swapped = [&](const Term& x) { return batch_first ? permuted(x, {1, 0, 2}) : x; };
  require(use[kX].rank() == 3 && use[kR].rank() == 3, "its input and weights need 3 axes");
  const Term x = swapped(use.term(kX));
  const Int steps = x.shape()[0], batch = x.shape()[1], width = x.shape()[2];
  const Int directions = way == "bidirectional" ? 2 : 1, size = use.shape(kR)[2];
  if (steps > kMaxSteps || x.size() == 0) throw Refusal("it has no steps, or over {}", kMaxSteps);
  require_shape(use, kW, {directions, gates * size, width});
  require_shape(use, kR, {directions, gates * size, size});
  require_shape(use, kBias, {directions, 2 * gates * size});
  require_shape(use, kLengths, {batch});
  require_shape(use, kPeepholes, {directions, 3 * size});
  for (const Input state : {kHidden, kCell}) {
    require_shape(use, state,
                  batch_first ? Dims{batch, directions, size} : Dims{directions, batch, size});
  }
  const std::vector<Gate> functions =
      gate_functions(use, onnx_import::words(default_functions), directions);
  const std::size_t each = functions.size() / directions;
  const Term lengths = with_axes_behind(simplified(use.term_or(kLengths, steps)), 2);

  Terms outputs(steps * directions, 0), hiddens, cells;
  for (Int index = 0; index < directions; ++index) {
    const Direction direction(use, index, gates, std::span(functions).subspan(index * each, each));
    const std::string name = use.node.name + (index == 0 ? "" : "/reverse");
    const auto initial = [&](Input input) -> Term {
      if (!use.has(input)) return 0;
      return sliced(swapped(use.term(input)), 0, index, 1).reshaped({batch, size});
    };
    const Term inputs = direction.projected(name + "/input", x.reshaped({steps * batch, width}));
    State state{initial(kHidden), initial(kCell)};
    for (Int turn = 0; turn < steps; ++turn) {
      const Int step = index == 1 || way == "reverse" ? steps - 1 - turn : turn;
      const State next = direction.step(fmt::format("{}/step_{}", name, step),
                                        sliced(inputs, 0, step * batch, batch), state);
      const Term running = less(step, lengths);
      state.hidden = select(running, next.hidden, state.hidden);
      if (gates == 4) state.cell = select(running, next.cell, state.cell);
      if (use.wants(0)) outputs[step * directions + index] = select(running, next.hidden, 0);
    }
    hiddens.push_back(state.hidden);
    cells.push_back(state.cell);
  }
  // From matrices for each step or direction to the output's axes.
  const auto stacked = [&](std::size_t output, const Terms& matrices, Dims shape) -> Result {
    if (!use.wants(output)) return {0};
    shape.insert(batch_first ? shape.begin() : shape.end(), batch);
    shape.push_back(size);
    return {concatenated(matrices, batch_first ? 1 : 0).reshaped(shape)};
  };
  Results results{stacked(0, outputs, {steps, directions}), stacked(1, hiddens, {directions})};
  if (gates == 4) results.push_back(stacked(2, cells, {directions}));
  return results;
}

}  // namespace

Expansions recurrent_expansions() {
  const std::string inputs = "X W R B sequence_lens initial_h";
  const std::string attributes =
      "activation_alpha:fs activation_beta:fs activations:ss clip:f direction:s hidden_size:i "
      "layout:i";
  return {
      {"RNN", {inputs, attributes, [](const Use& use) { return recurrent(use, 1, "Tanh"); }}},
      {"GRU",
       {inputs, attributes + " linear_before_reset:i",
        [](const Use& use) { return recurrent(use, 3, "Sigmoid Tanh"); }}},
      {"LSTM",
       {inputs + " initial_c P", attributes + " input_forget:i",
        [](const Use& use) { return recurrent(use, 4, "Sigmoid Tanh Tanh"); }}},
  };
}

}  // namespace systole::expand
