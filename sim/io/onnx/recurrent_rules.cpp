// RNN, GRU and LSTM.

#include <numeric>

#include "sim/io/onnx/activation_rules.h"
#include "sim/io/onnx/value_ops.h"
#include "sim/io/spelling.h"

namespace systole::onnx_import {
namespace {

using Gate = std::function<double(double)>;

// Each function that has parameters takes the next of `activation_alpha` and `activation_beta`.
std::vector<Gate> gates_of(const Call& call, std::string_view usual, Int directions) {
  const Attribute none;
  const auto attribute = [&](const char* name) {
    return call.find(name) ? call.find(name) : &none;
  };
  std::vector<std::string> names = attribute("activations")->texts;
  const std::size_t count = words(usual).size() * directions;
  if (names.empty()) names = words(fmt::format("{0} {0}", usual));
  require(names.size() >= count, "it has too few activations");
  const std::array lists{attribute("activation_alpha"), attribute("activation_beta")};
  std::array<std::size_t, 2> used{};
  std::vector<Gate> gates;
  for (const std::string& name : std::span(names).first(count)) {
    const auto found = std::ranges::find_if(
        activations(), [&](const auto& each) { return same_word(each.first, name); });
    require(found != activations().end(), "one of its activations is unknown");
    const Activation& activation = found->second;
    std::array<double, 2> given{};
    for (std::size_t i = 0; i < activation.parameters.size(); ++i) {
      const Numbers& list = lists[i]->floats;
      given[i] = used[i] < list.size() ? list[used[i]++] : activation.parameters[i].fallback;
    }
    gates.emplace_back(
        [given, f = activation.function](double x) { return f(x, given[0], given[1]); });
  }
  return gates;
}

// One direction's parameters, and its state for one item of the batch.
struct Cell {
  Int inputs, hidden;
  const double *weights, *recurrence, *bias, *recurrence_bias, *peepholes;
  const Gate* gates;
  double clip;
  bool variant;  // LSTM's `input_forget`, or GRU's `linear_before_reset`
  Numbers h, c;

  double of_input(Int gate, Int unit, const double* x) const {
    const Int row = gate * hidden + unit;
    return std::inner_product(x, x + inputs, weights + row * inputs, bias[row]);
  }
  double of_state(Int gate, Int unit, const Numbers& state) const {
    const Int row = gate * hidden + unit;
    return std::inner_product(state.begin(), state.end(), recurrence + row * hidden,
                              recurrence_bias[row]);
  }
  double activate(Int function, double sum) const {
    return gates[function](std::min(std::max(sum, -clip), clip));
  }
  double of_both(Int gate, Int unit, const double* x) const {
    return of_input(gate, unit, x) + of_state(gate, unit, h);
  }
};

// These give the next h. GRU's gates are update, reset, candidate; LSTM's are input, output,
// forget, candidate.
Numbers rnn_step(Cell& cell, const double* x) {
  Numbers next(cell.hidden);
  for (Int u = 0; u < cell.hidden; ++u) next[u] = cell.activate(0, cell.of_both(0, u, x));
  return next;
}

Numbers gru_step(Cell& cell, const double* x) {
  Numbers reset(cell.hidden), kept(cell.hidden), next(cell.hidden);
  for (Int u = 0; u < cell.hidden; ++u) {
    reset[u] = cell.activate(0, cell.of_both(1, u, x));
    kept[u] = reset[u] * cell.h[u];
  }
  for (Int u = 0; u < cell.hidden; ++u) {
    const double update = cell.activate(0, cell.of_both(0, u, x));
    const double recalled =
        cell.variant ? reset[u] * cell.of_state(2, u, cell.h) : cell.of_state(2, u, kept);
    next[u] =
        (1 - update) * cell.activate(1, cell.of_input(2, u, x) + recalled) + update * cell.h[u];
  }
  return next;
}

Numbers lstm_step(Cell& cell, const double* x) {
  Numbers next(cell.hidden);
  for (Int u = 0; u < cell.hidden; ++u) {
    double& c = cell.c[u];
    const auto gate = [&](Int which) {
      return cell.activate(0,
                           cell.of_both(which, u, x) + cell.peepholes[which * cell.hidden + u] * c);
    };
    const double input = gate(0), forget = cell.variant ? 1 - input : gate(2);
    c = forget * c + input * cell.activate(1, cell.of_both(3, u, x));
    next[u] = gate(1) * cell.gates[2](c);
  }
  return next;
}

struct Kind {
  Numbers (*step)(Cell&, const double*);
  Int gates;
  const char *activations, *variant;
};

enum class Output { sequence, last_h, last_c };

struct Recurrence {
  Kind kind;
  Int steps, batch, inputs, directions, hidden;
  std::vector<Gate> gates;
  double clip;
  bool variant, reversed;

  // The operands are the operator's, with time and directions outermost.
  Numbers operator()(Output wanted, const std::vector<Numbers>& in) const {
    const Int rows = kind.gates * hidden, state = directions * batch * hidden;
    Numbers result(wanted == Output::sequence ? steps * state : state);
    for (Int run = 0; run < directions * batch; ++run) {
      const Int way = run / batch, item = run % batch, length = to_extent(in[4][item]);
      require(length >= 0 && length <= steps, "a sequence's length is out of range");
      const auto initial = [&](const Numbers& all) {
        return Numbers(all.begin() + run * hidden, all.begin() + (run + 1) * hidden);
      };
      Cell cell{inputs,
                hidden,
                in[1].data() + way * rows * inputs,
                &in[2][way * rows * hidden],
                &in[3][2 * way * rows],
                &in[3][(2 * way + 1) * rows],
                &in[7][way * 3 * hidden],
                &gates[way * gates.size() / directions],
                clip,
                variant,
                initial(in[5]),
                initial(in[6])};
      for (Int i = 0; i < length; ++i) {
        const Int time = reversed || way == 1 ? length - 1 - i : i;
        cell.h = kind.step(cell, in[0].data() + (time * batch + item) * inputs);
        std::ranges::copy(wanted == Output::last_c ? cell.c : cell.h,
                          &result[(wanted == Output::sequence ? time * state : 0) + run * hidden]);
      }
    }
    return result;
  }
};

Values recur(const Kind& kind, const Call& call) {
  const bool batch_first = call.integer("layout", 0) != 0;
  const auto turned = [&](const Value& value) {
    return batch_first ? transposed(value, {1, 0, 2}) : value;
  };
  require(call[0].rank() == 3, "its input must have 3 axes");
  const Value x = turned(call[0]);
  const std::string direction = call.text("direction", "forward");
  require(direction == "forward" || direction == "reverse" || direction == "bidirectional",
          "its direction is unknown");
  const Int steps = x.shape()[0], batch = x.shape()[1], inputs = x.shape()[2];
  const Int ways = direction == "bidirectional" ? 2 : 1, hidden = call.shape(2, 3)[2];
  const Int rows = kind.gates * hidden;
  const Recurrence recurrence{kind,
                              steps,
                              batch,
                              inputs,
                              ways,
                              hidden,
                              gates_of(call, kind.activations, ways),
                              call.number("clip", HUGE_VAL),
                              call.integer(kind.variant, 0) != 0,
                              direction == "reverse"};

  const Dims state{ways, batch, hidden},
      given_state = batch_first ? Dims{batch, ways, hidden} : state;
  const Values operands{x,
                        input_as(call, 1, {ways, rows, inputs}),
                        input_as(call, 2, {ways, rows, hidden}),
                        input_as(call, 3, {ways, 2, rows}, 0),
                        input_as(call, 4, {batch}, steps),
                        turned(input_as(call, 5, given_state, 0)),
                        turned(input_as(call, 6, given_state, 0)),
                        input_as(call, 7, {ways, 3, hidden}, 0)};
  const auto output = [&](Output wanted, const Dims& shape) {
    return Value(shape, call[0].type(), operands, std::bind_front(recurrence, wanted));
  };
  const Value sequence = output(Output::sequence, {steps, ways, batch, hidden});
  return {batch_first ? transposed(sequence, {2, 0, 1, 3}) : sequence,
          turned(output(Output::last_h, state)), turned(output(Output::last_c, state))};
}

}  // namespace

Rules recurrent_rules() {
  return {
      {"RNN", std::bind_front(recur, Kind{rnn_step, 1, "Tanh", ""})},
      {"GRU", std::bind_front(recur, Kind{gru_step, 3, "Sigmoid Tanh", "linear_before_reset"})},
      {"LSTM", std::bind_front(recur, Kind{lstm_step, 4, "Sigmoid Tanh Tanh", "input_forget"})},
  };
}

}  // namespace systole::onnx_import
