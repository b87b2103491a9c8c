#include "mapper/plan/layer_passes.h"

#include <cmath>

#include "mapper/plan/vector_passes.h"
#include "mapper/workload/view_algebra.h"

namespace systole {
namespace {

using Arithmetic = LayerPass::Arithmetic;

// A view of the machine's index, by a layer's six dimensions.
std::optional<View> by_dims(const View& outer, const View& machine_order, const LayerDims& dims) {
  const std::optional<View> view = compose(outer, machine_order);
  return view ? reshaped(*view, {dims.begin(), dims.end()}) : std::nullopt;
}

View without_repeats(View view) {
  for (std::size_t dim = 0; dim < view.extents.size(); ++dim) {
    if (view.strides[dim] == 0) view.extents[dim] = 1;
  }
  return view;
}

Storage storage_of(const View& view, const Window& window) {
  Storage storage{{}, view.offset - window.elements.begin, window.elements.size()};
  std::ranges::copy(view.strides, storage.strides.begin());
  return storage;
}

class LayerPassMaker {
 public:
  LayerPassMaker(Planning& planning, ExpressionDraft& draft, NodeId root)
      : planning_(planning),
        plan_(planning.plan),
        draft_(draft),
        root_(root),
        product_(planning.roles[root].anchor.value()) {}

  std::optional<Place> run(const std::optional<Place>& home) && {
    choose_arithmetic();
    add_sum();
    if (!draft_.build(root_)) return std::nullopt;
    const std::optional<View> back = inverse(draft_.to_product.value());
    const std::optional<View> to_root =
        back ? compose(*back, layer_.output_layout.machine_order()) : std::nullopt;
    if (!to_root) return std::nullopt;
    Place place = place_output(*to_root, home);
    draft_.expression.result = plan_.coding_of(place.buffer);
    if (!finish_in_store(place.buffer) && !add_epilogue(*to_root)) return std::nullopt;

    if (!arguments_.empty())
      work_.input = operand(0, layer_.input_layout, work_.placed.input, work_.placed.input_zero);
    if (has_computed_weights()) {
      work_.weight =
          operand(1, layer_.weight_layout, work_.placed.weight, work_.placed.weight_zero);
      work_.placed.packed_weights = false;
    } else if (work_.arithmetic == Arithmetic::exact && is_integer(format_)) {
      work_.placed.weight_zero = exact(1).value().zero;
    }
    pass_.results = {{root_, place}};
    pass_.nodes = draft_.nodes;
    pass_.work = std::move(work_);
    plan_.passes.push_back(std::move(pass_));
    return place;
  }

 private:
  bool has_computed_weights() const {
    return arguments_.size() > 1 && !planning_.roles[arguments_[1]].offline;
  }

  // The coding in which the array takes an operand as it is, if there is one.
  std::optional<Coding> exact(std::size_t index) const {
    const NodeId id = arguments_[index];
    if (planning_.roles[id].offline)
      return graph_[id].whole ? exact_coding(*graph_[id].whole, format_) : std::nullopt;
    const Coding& coding = plan_.coding_of(planning_.found[id]->buffer);
    return coding.format == format_ && !coding.scaled ? std::optional(coding) : std::nullopt;
  }

  void choose_arithmetic() {
    if (!graph_.is_model) return;
    const bool as_it_is =
        !is_integer(format_) ||
        (exact(0) && exact(1) && (arguments_.size() < 3 || graph_[arguments_[2]].whole));
    work_.arithmetic = as_it_is ? Arithmetic::exact : Arithmetic::scaled;
  }

  // One scale does not suit all filters in eight bits, nor those of a depthwise layer, which a
  // folded batch norm leaves a thousand times apart.
  bool scales_channels() const {
    const bool differ = format_ == Format::int8 || (layer_.conv.groups > 1 && !layer_.conv.matmul);
    return work_.arithmetic == Arithmetic::scaled && differ && !has_computed_weights() && !is_bare_;
  }

  // Leaves without a buffer: the bias, then the scales.
  void add_sum() {
    Expression& expression = draft_.expression;
    const auto own_leaf = [&] { return draft_.leaf({{0, identity(++own_leaves_)}, product_}); };
    const bool listed = work_.arithmetic == Arithmetic::listed;
    expression.sums = {sum_format(format_),
                       work_.arithmetic == Arithmetic::scaled && !scales_channels()};
    if (layer_.conv.bias) own_leaf();
    int& sum = draft_.sum =
        expression.add({.kind = Expression::Term::Kind::sum, .leaf = layer_.conv.bias ? 0 : -1});
    if (scales_channels()) sum = expression.apply(Function::multiply, sum, own_leaf());
    bare_sum_ = sum;

    double least = layer_.relu ? 0 : -INFINITY, most = layer_.clip > 0 ? layer_.clip : INFINITY;
    if (listed && is_integer(format_)) {
      expression.rounding = planning_.hardware.output.rounding;
      most = std::floor(most);
    }
    // Generated numbers get a shift under which they fit anyway.
    if (listed && is_integer(format_) && plan_.unit == 1) {
      least = std::max<double>(least, -1 - max_integer(listed_format()));
      most = std::min<double>(most, max_integer(listed_format()));
    }
    if (std::isfinite(least))
      sum = expression.apply(Function::maximum, sum, expression.constant(least));
    if (std::isfinite(most))
      sum = expression.apply(Function::minimum, sum, expression.constant(most));
    if (plan_.unit != 1)
      sum = expression.apply(Function::multiply, sum, expression.constant(plan_.unit));
  }

  Format listed_format() const {
    return layer_.output_format.value_or(planning_.hardware.output_format());
  }
  bool is_only_sums() const { return draft_.sum + 1 == std::ssize(draft_.expression.terms); }

  Place place_output(const View& to_root, const std::optional<Place>& home) {
    const LayerDims dims = dims_of(layer_.conv, Region::output);
    const bool own_format =
        work_.arithmetic == Arithmetic::listed && is_only_sums() && listed_format() != format_;
    std::optional<View> view =
        home && !own_format && !is_bare_ ? by_dims(home->view, to_root, dims) : std::nullopt;
    if (view && is_orderly(*view) && view->strides.back() <= 1) {
      pass_.output = planning_.window(home->buffer, reach(*view));
      work_.placed.output = dense_where_free(*view, pass_.output);
      return *home;
    }
    Coding coding = planning_.roles[root_].coding;
    if (work_.arithmetic == Arithmetic::listed ? is_only_sums()
                                               : is_bare_ && !graph_[root_].whole) {
      coding = narrow_coding(graph_, format_, plan_.unit);
    }
    const std::optional<Format> wanted =
        own_format ? listed_format() : planning_.hardware.output.format;
    if (wanted && !planning_.roles[root_].is_read && coding.format == format_ && coding.zero == 0)
      coding.format = *wanted;
    const Int buffer = planning_.add_buffer(to_root.size(), planning_.add_coding(coding, root_));
    pass_.output = {buffer, {0, to_root.size()}};
    return {buffer, inverse(to_root).value()};
  }

  // A dimension of one index may have any stride, and equal layers should look equal.
  static Storage dense_where_free(const View& view, const Window& window) {
    Storage storage = storage_of(view, window);
    const Dims dense = strides_of(view.extents);
    for (std::size_t dim = 0; dim < dense.size(); ++dim) {
      if (view.extents[dim] == 1) storage.strides[dim] = dense[dim];
    }
    return storage;
  }

  // Whether the store's own bias, ReLU, shift and clip do all that the expression asks.
  bool finish_in_store(Int buffer) {
    const Coding& coding = plan_.coding_of(buffer);
    Finish& finish = work_.finish = finish_for(coding, planning_.hardware);
    if (is_integer(format_) && (!is_integer(coding.format) || coding.zero != 0)) return false;
    if (work_.arithmetic == Arithmetic::listed) {
      if (!is_only_sums() || (coding.format != format_ && planning_.roles[root_].is_read))
        return false;
      finish = {layer_.relu, 0, layer_.clip, listed_format(),
                layer_.output_format ? Rounding::nearest_even : planning_.hardware.output.rounding};
      return true;
    }
    const auto [term, least, most] = clamped_result(draft_.expression);
    const bool scaled = work_.arithmetic == Arithmetic::scaled;
    if (term != bare_sum_ || (least != 0 && least != -INFINITY) || !(most > 0) ||
        scaled != coding.scaled ||
        (scaled ? scales_channels() || has_computed_weights()
                : is_integer(format_) && most != std::floor(most))) {
      return false;
    }
    finish.relu = least == 0;
    finish.clip = std::isfinite(most) ? most : 0;
    plan_.codings[plan_.buffers[buffer].coding].has_zero_point = false;
    return true;
  }

  bool add_epilogue(const View& to_root) {
    const LayerDims dims = dims_of(layer_.conv, Region::output);
    Epilogue& epilogue = work_.placed.epilogue.emplace();
    work_.placed.conv.bias = false;
    for (std::size_t index = 0; index < draft_.leaves.size(); ++index) {
      const ExpressionDraft::Leaf& leaf = draft_.leaves[index];
      std::optional<View> view = static_cast<Int>(index) < own_leaves_
                                     ? channels(dims)
                                     : by_dims(leaf.place.view, to_root, dims);
      if (!view) return false;
      Int buffer = leaf.place.buffer;
      if (static_cast<Int>(index) < own_leaves_) {
        buffer = planning_.add_buffer(reach(*view).end, planning_.add_coding({}, -1));
        (index == 0 && layer_.conv.bias ? work_.bias : work_.scales) = buffer;
      } else if (leaf.constant) {
        const View few = without_repeats(*view);
        buffer = planning_.add_constant(*leaf.constant, few);
        view = {view->extents, reshaped(identity(few.size()), few.extents).value().strides};
      } else if (!is_orderly(without_repeats(*view)) || view->strides.back() > 1) {
        return false;
      }
      bool by_channel = true;
      for (int axis = 0; axis < kAxes; ++axis)
        by_channel &= view->strides[work_.placed.dim_of_axis(axis)] == 0;
      if (by_channel) draft_.expression.leaves[index].section = Section::opening;
      const Window& window = pass_.operands.emplace_back(planning_.window(buffer, reach(*view)));
      pass_.reads.push_back(buffer);
      epilogue.operands.push_back(
          {storage_of(*view, window), plan_.coding_of(buffer).format, by_channel && leaf.constant});
    }
    std::optional<VectorKernel> kernel = compile(draft_.expression);
    if (!kernel || std::ranges::count(epilogue.operands, false, &Epilogue::Operand::packed) >
                       Epilogue::kMaxUnpacked) {
      return false;
    }
    epilogue.kernel = std::move(*kernel);
    work_.epilogue = draft_.expression;
    return true;
  }

  // From the output's dimensions to the index of the bias.
  View channels(const LayerDims& dims) const {
    const Convolution& conv = layer_.conv;
    View view{{dims.begin(), dims.end()}, Dims(dims.size())};
    view.strides.back() = conv.filters > 1;
    if (!conv.matmul && conv.groups > 1) view.strides[work_.placed.group_dim()] = conv.filters;
    return view;
  }

  // The DMA takes any strides that keep an operand's elements apart. Others need a copy.
  LayerPass::Operand operand(std::size_t index, const Layout& layout, Storage& storage, Int& zero) {
    const NodeId id = arguments_[index];
    const View order = layout.machine_order();
    const LayerDims dims = dims_of(layer_.conv, index == 0 ? Region::input : Region::weight);
    const Coding narrow = narrow_coding(graph_, format_, plan_.unit);
    LayerPass::Operand made{{0, {0, order.size()}}};
    if (planning_.roles[id].offline) {
      made.window.buffer = planning_.add_constant(id, order, exact(index).value_or(narrow));
      made.copy = {made.window.buffer, inverse(order).value()};
    } else {
      const Place place = planning_.found[id].value();
      const bool has_format = plan_.coding_of(place.buffer).format == format_;
      const std::optional<View> view = has_format ? by_dims(place.view, order, dims) : std::nullopt;
      if (view && is_orderly(*view)) {
        made.window = planning_.window(place.buffer, reach(*view));
        storage = dense_where_free(*view, made.window);
      } else {
        const Int coding =
            has_format ? plan_.buffers[place.buffer].coding : planning_.add_coding(narrow, id);
        made.copy = copy_of(planning_, id, place, inverse(order).value(), coding);
        made.window.buffer = made.copy->buffer;
      }
    }
    zero = plan_.coding_of(made.window.buffer).zero;
    pass_.reads.push_back(made.window.buffer);
    return made;
  }

  Planning& planning_;
  Plan& plan_;
  const Graph& graph_ = plan_.workload.graph;
  ExpressionDraft& draft_;
  NodeId root_, product_;
  const Layer& layer_ = plan_.layer_of(product_);
  const std::vector<NodeId>& arguments_ = graph_[product_].arguments;
  Format format_ = planning_.hardware.array.format;
  bool is_bare_ = planning_.bare.contains(layer_.name);
  Int own_leaves_ = 0;
  int bare_sum_ = 0;  // the term before any limits of the layer's own
  LayerPass work_{layer_.conv, product_};
  Pass pass_{VectorPass{}, root_};
};

}  // namespace

std::optional<Place> add_layer_pass(Planning& planning, ExpressionDraft& draft, NodeId root,
                                    const std::optional<Place>& home) {
  return LayerPassMaker(planning, draft, root).run(home);
}

}  // namespace systole
