// ONNX Runtime's DynamicQuantizeLSTM. It quantises the whole input once and the state at each step,
// so no LSTM on dequantised weights gives its numbers.

#include "sim/io/onnx/parts.h"

namespace systole::onnx_import {
namespace {

using Name = Parts::Name;

constexpr Int kMaxSteps = 1 << 12;

// One direction. Its state is empty while it is all zero.
class Cell {
 public:
  Cell(const Call& call, Parts& parts, Int way, Int hidden)
      : call_(call),
        parts_(parts),
        way_(way),
        hidden_(hidden),
        h_(own(5)),
        c_(own(6)),
        peepholes_(own(7)),
        recurrence_{"", own(2), own(10), own(11)} {}

  // The input's share of the gates at every step, with both biases.
  Name projected() {
    Name bias = own(3);
    if (!bias.empty()) {
      bias = parts_.then("Add", {parts_.slice(bias, 0, 0, 4 * hidden_),
                                 parts_.slice(bias, 0, 4 * hidden_, 8 * hidden_)});
    }
    return product({parts_.input(0), own(1), own(8), own(9), bias});
  }

  void step(const Name& input_share) {
    recurrence_[0] = h_;
    const Name sums = parts_.plus(input_share, h_.empty() ? "" : product(recurrence_));
    const Name input = gate(sums, 0);
    Name next = parts_.then("Mul", {input, gate(sums, 3)});
    if (!c_.empty()) {
      const Name forget = call_.integer("input_forget", 0) != 0
                              ? parts_.then("Sub", {parts_.number(1), input})
                              : gate(sums, 2);
      next = parts_.plus(next, parts_.then("Mul", {forget, c_}));
    }
    c_ = next;
    h_ = parts_.then("Mul", {gate(sums, 1), parts_.then("Tanh", {c_})});
  }

  const Name& h() const { return h_; }
  const Name& c() const { return c_; }

 private:
  Name own(std::size_t input) {
    return call_.has(input) ? parts_.pick(parts_.input(input), way_) : "";
  }
  Name product(const Parts::Names& operands) {
    return parts_.then("com.microsoft.DynamicQuantizeMatMul", operands);
  }

  // They are input, output, forget, candidate.
  Name gate(const Name& sums, Int which) {
    const auto share = [&](const Name& all) {
      return parts_.slice(all, -1, which * hidden_, (which + 1) * hidden_);
    };
    Name sum = share(sums);
    if (which < 3 && !peepholes_.empty() && !c_.empty()) {
      sum = parts_.plus(sum, parts_.then("Mul", {c_, share(peepholes_)}));
    }
    if (const double clip = call_.number("clip", HUGE_VAL); clip < HUGE_VAL) {
      sum = parts_.then("Clip", {sum, parts_.number(-clip), parts_.number(clip)});
    }
    return parts_.then(which < 3 ? "Sigmoid" : "Tanh", {sum});
  }

  const Call& call_;
  Parts& parts_;
  Int way_, hidden_;
  Name h_, c_, peepholes_;
  Parts::Names recurrence_;  // the operands of the state's product
};

bool has_usual_activations(const Call& call) {
  const Attribute* listed = call.find("activations");
  for (std::size_t i = 0; listed != nullptr && i < listed->texts.size(); ++i) {
    if (!same_word(listed->texts[i], i % 3 == 0 ? "Sigmoid" : "Tanh")) return false;
  }
  return true;
}

void quantized_lstm(const Call& call, Parts& parts) {
  const std::string direction = call.text("direction", "forward");
  const Int steps = call.shape(0, 3)[0], batch = call.shape(0)[1], hidden = call.shape(2, 3)[1];
  const Int ways = direction == "bidirectional" ? 2 : 1;
  const std::vector<Dims> shapes{
      {steps, ways, batch, hidden}, {ways, batch, hidden}, {ways, batch, hidden}};
  if (call.has(4) || !has_usual_activations(call) || steps == 0 || steps > kMaxSteps) {
    parts.opaque(call.node.inputs, shapes);
    return;
  }
  std::array<Parts::Names, 3> pieces{Parts::Names(steps * ways)};
  for (Int way = 0; way < ways; ++way) {
    Cell cell(call, parts, way, hidden);
    const Name projected = cell.projected();
    for (Int i = 0; i < steps; ++i) {
      const Int time = direction == "reverse" || way == 1 ? steps - 1 - i : i;
      cell.step(parts.pick(projected, time));
      pieces[0][time * ways + way] = cell.h();
    }
    pieces[1].push_back(cell.h());
    pieces[2].push_back(cell.c());
  }
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    if (!parts.wants(i)) continue;
    parts.give(i, parts.reshape(parts.then("Concat", pieces[i], {{"axis", ints({0})}}), shapes[i]));
  }
}

}  // namespace

Splitters lstm_splitters() { return {{"com.microsoft.DynamicQuantizeLSTM", quantized_lstm}}; }

}  // namespace systole::onnx_import
