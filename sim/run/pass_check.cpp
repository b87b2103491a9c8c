#include "sim/run/pass_check.h"

#include "mapper/workload/error.h"
#include "mapper/workload/view_algebra.h"
#include "sim/golden/check.h"

namespace systole {
namespace {

using Arithmetic = LayerPass::Arithmetic;

class PassCheck {
 public:
  PassCheck(const Pass& pass, const PassData& data, const Tensor& output, const RunState& state)
      : pass_(pass), data_(data), output_(output), state_(state) {}

  std::optional<std::string> run() const {
    for (const Pass::Result& result : pass_.results) {
      const std::optional<std::string> wrong = check(result);
      const Int owner = graph_[result.node].owner;
      if (!wrong) continue;
      const bool is_own = owner < 0 || (layer_ && owner == graph_[layer_->product].owner);
      return is_own ? *wrong
                    : fmt::format("up to the node '{}', {}", graph_.operators[owner].name, *wrong);
    }
    return stray_write();
  }

 private:
  std::optional<std::string> check(const Pass::Result& result) const {
    const Coding& coding = state_.memory.coding_of(result.to.buffer);
    const Tensor made = result_of(pass_, result.to, output_, coding);
    if (layer_ && !layer_->epilogue && result.node == layer_->product &&
        layer_->arithmetic != Arithmetic::scaled) {
      const Layer& own = state_.plan.layer_of(layer_->product);
      return check_output(own.conv, operands(), layer_->finish,
                          gathered(made, own.output_layout.machine_order()));
    }
    Numbers elements = made.values();
    for (double& element : elements) element -= coding.zero;
    Coding written = coding;
    written.format = made.format();
    const Bounds bounds = result.from
                              ? bounds_of(state_.memory.elements(*result.from),
                                          state_.memory.coding_of(result.from->buffer).scale)
                              : bounds_of(graph_, result.node, known(result.node));
    return check_elements(bounds, elements, written, pass_.finish().rounding);
  }

  Operands operands() const {
    return {layer_->input ? machine_operand(*layer_, Operand::input, state_) : data_.operands.input,
            layer_->weight ? machine_operand(*layer_, Operand::weight, state_)
                           : data_.centred_weight.value_or(data_.operands.weight),
            data_.bias};
  }

  Bounds product_bounds() const {
    const Layer& own = state_.plan.layer_of(layer_->product);
    const Hardware& hardware = state_.hardware;
    Finish finish{own.relu, 0, own.clip, sum_format(hardware.array.format)};
    if (layer_->arithmetic == Arithmetic::listed && is_integer(finish.format)) {
      finish = {own.relu, data_.sums.shift, own.clip,
                state_.plan.unit == 1 ? hardware.output_format() : Format::int32,
                hardware.output.rounding};
    }
    return picked(output_bounds(own.conv, operands(), finish, data_.scales),
                  inverse(own.output_layout.machine_order()).value());
  }

  KnownBounds known(NodeId top) const {
    const auto is_placed = [this, top](NodeId id) { return id != top && state_.plan.places[id]; };
    return {[=, this](NodeId id) {
              return is_placed(id) || state_.plan.offline[id] || graph_[id].as<node::Product>();
            },
            [=, this](NodeId id, const View* view) {
              if (is_placed(id)) {
                return bounds_of(state_.memory.elements(id, view),
                                 state_.memory.coding_of(state_.plan.places[id]->buffer).scale);
              }
              Bounds all = state_.plan.offline[id] ? bounds_of(state_.host(id)) : product_bounds();
              return view ? picked(all, *view) : std::move(all);
            }};
  }

  // The window starts as zeros, and other passes own the rest of it.
  std::optional<std::string> stray_write() const {
    if (pass_.results[0].to.view.size() == output_.size()) return std::nullopt;
    Tensor rest = output_;
    for (const Pass::Result& result : pass_.results) {
      View view = result.to.view;
      view.offset -= pass_.output.elements.begin;
      scatter(Tensor(rest.format(), {view.size()}), view, rest);
    }
    if (rest == Tensor(rest.format(), rest.shape())) return std::nullopt;
    return "it writes beside its own outputs";
  }

  const Pass& pass_;
  const PassData& data_;
  const Tensor& output_;
  const RunState& state_;
  const Graph& graph_ = state_.plan.workload.graph;
  const LayerPass* layer_ = pass_.layer();
};

}  // namespace

std::optional<std::string> check_pass(const Pass& pass, const PassData& data, const Tensor& output,
                                      const RunState& state) {
  try {
    return PassCheck(pass, data, output, state).run();
  } catch (const CheckError& error) {
    return error.what();
  }
}

}  // namespace systole
