#include "tests/support/random_graph.h"

#include <cmath>
#include <utility>

namespace systole {
namespace {

// Every tensor has four axes.
struct Shaped {
  NodeId id;
  Dims shape;
};

class ModelMaker {
 public:
  ModelMaker(RandomCase& random, bool jumps) : random_(random), jumps_(jumps) {}

  Workload run() && {
    constexpr std::array kSteps{
        &ModelMaker::layer,      &ModelMaker::layer,     &ModelMaker::product,
        &ModelMaker::function,   &ModelMaker::binary,    &ModelMaker::binary,
        &ModelMaker::moved,      &ModelMaker::joined,    &ModelMaker::pooled,
        &ModelMaker::normalised, &ModelMaker::upsampled, &ModelMaker::quantised};
    graph_.is_model = workload_.has_given_inputs = true;
    const Dims shape{random_.between(1, 2), random_.between(1, 9), random_.between(1, 7),
                     random_.between(1, 9)};
    tensors_ = {
        {graph_.add({node::Input{"x", numbers(volume(shape), 1)}, {}, volume(shape)}), shape}};
    for (Int steps = random_.between(1, 9); steps > 0; --steps) {
      const Shaped from = random_.one_in(4) ? random_.pick(tensors_) : tensors_.back();
      graph_.operators.push_back({"n" + std::to_string(graph_.operators.size()), "random"});
      const Shaped made =
          (this->*(volume(from.shape) > 1500 ? &ModelMaker::moved : random_.pick(kSteps)))(from);
      graph_.operators.back().outputs = {made.id};
      tensors_.push_back(made);
    }
    for (const Shaped& each : {tensors_.back(), random_.pick(tensors_)}) {
      graph_.outputs.push_back({"y" + std::to_string(graph_.outputs.size()), each.id, each.shape});
    }
    return std::move(workload_);
  }

 private:
  using enum Function;

  NumberSource numbers(Int count, double peak) {
    Numbers all(count);
    for (double& each : all) each = static_cast<float>(peak * random_.between(-999, 999) / 999);
    return [all] { return all; };
  }
  NodeId put(Node node) {
    node.owner = std::ssize(graph_.operators) - 1;
    return graph_.add(std::move(node));
  }
  NodeId constant(Int size, double peak = 1) {
    return put({node::Constant{numbers(size, peak)}, {}, size});
  }
  NodeId number(double value) {
    return put({node::Constant{[=] { return Numbers{value}; }, value}});
  }
  NodeId apply(Function function, std::vector<NodeId> arguments,
               std::optional<WholeRange> whole = {}) {
    Int size = 1;
    for (const NodeId each : arguments) size = std::max(size, graph_[each].size);
    return put({node::Pointwise{function}, std::move(arguments), size, whole});
  }
  Shaped view(NodeId id, const View& view) {
    return {put({node::Rearrange{view}, {id}, view.size()}), view.extents};
  }
  NodeId broadcast(const Shaped& small, const Dims& shape) {
    View all{shape, strides_of(small.shape)};
    for (int axis = 0; axis < 4; ++axis) all.strides[axis] *= small.shape[axis] > 1;
    return view(small.id, all).id;
  }

  Shaped add_layer(const Layer& layer, std::vector<NodeId> arguments, const Dims& shape) {
    const Convolution& conv = layer.conv;
    if (arguments.size() == 1)
      arguments.push_back(constant(conv.weight_elements(), std::sqrt(3.0 / conv.longest_sum())));
    if (conv.bias) arguments.push_back(constant(conv.bias_elements()));
    workload_.layers.push_back(layer);
    return {put({node::Product{workload_.layers.size() - 1}, arguments, volume(shape)}), shape};
  }

  Shaped convolved(const Shaped& x, bool is_plain) {
    Convolution conv{!is_plain && random_.one_in(3), x.shape[0],
                     random_.one_in(4) ? x.shape[1] : 1};
    conv.channels = x.shape[1] / conv.groups;
    conv.filters = random_.between(1, conv.groups > 1 ? 2 : 10);
    conv.bias = random_.one_in(2);
    for (const int axis : {1, 2}) {
      const Int kernel = random_.between(1, 3), padding = conv.transposed ? 0 : kernel / 2;
      conv.axes[axis] = {x.shape[axis + 1], kernel, is_plain ? 1 : random_.between(1, 2), 1,
                         padding,           padding};
    }
    const Layer layer = conv_layer(graph_.operators.back().name, conv, 2);
    return add_layer(layer, {x.id},
                     {layer.output_layout.shape.begin(), layer.output_layout.shape.end()});
  }
  Shaped layer(const Shaped& x) { return convolved(x, false); }

  Shaped product(const Shaped& x) {
    const std::string& name = graph_.operators.back().name;
    const Int batch = x.shape[0] * x.shape[1], m = x.shape[2], k = x.shape[3],
              n = random_.between(1, 9);
    if (random_.one_in(2)) {
      return add_layer(linear_layer(name, batch, m, k, n, random_.one_in(2)), {x.id},
                       {x.shape[0], x.shape[1], m, n});
    }
    const NodeId turned = view(apply(tanh, {x.id}), {{batch, k, m}, {m * k, 1, k}}).id;
    return add_layer(matmul_layer(name, batch, m, k, m), {x.id, turned},
                     {x.shape[0], x.shape[1], m, m});
  }

  Shaped function(const Shaped& x) {
    const NodeId id = x.id;
    switch (random_.between(0, jumps_ ? 8 : 5)) {
      case 0:
        return {apply(maximum, {id, number(0)}), x.shape};
      case 1:
        return {apply(minimum, {apply(maximum, {id, number(0)}), number(1.5)}), x.shape};
      case 2:
        return {apply(random_.pick(std::array{tanh, erf, sin, cos}), {id}), x.shape};
      case 3:
        return {
            apply(divide,
                  {id, apply(add, {apply(exp, {apply(multiply, {id, number(-1)})}), number(1)})}),
            x.shape};
      case 4:
        return {apply(random_.pick(std::array{log, sqrt}),
                      {apply(add, {apply(multiply, {id, id}), number(0.5)})}),
                x.shape};
      case 5:
        return {apply(subtract, {number(0.25), apply(divide, {id, number(-3)})}), x.shape};
      case 6:
        return {apply(select, {apply(less, {id, number(0.1)}, {{0, 1}}),
                               apply(multiply, {id, number(0.2)}), id}),
                x.shape};
      default:
        return {apply(random_.pick(std::array{floor, round}), {apply(multiply, {id, number(3)})}),
                x.shape};
    }
  }

  Shaped binary(const Shaped& x) {
    const Function function = random_.pick(std::array{add, add, subtract, multiply, maximum});
    for (const Shaped& other : tensors_) {
      if (volume(other.shape) == volume(x.shape) && other.id != x.id && !random_.one_in(3)) {
        return {apply(function, {x.id, other.id}), x.shape};
      }
    }
    Dims small = x.shape;
    for (int axis = 0; axis < 4; ++axis)
      small[axis] = random_.one_in(4) == (axis == 1) ? 1 : small[axis];
    return {apply(function, {x.id, broadcast({constant(volume(small)), small}, x.shape)}), x.shape};
  }

  Shaped moved(const Shaped& x) {
    View all = View::whole(x.shape);
    const Int axis = random_.between(0, 3), other = random_.between(0, 3), size = x.shape[axis];
    switch (volume(x.shape) > 1500 ? 3 : random_.between(0, 3)) {
      case 0:
        std::swap(all.extents[axis], all.extents[other]);
        std::swap(all.strides[axis], all.strides[other]);
        break;
      case 1:
        std::swap(all.extents[axis], all.extents[other]);
        return {x.id, all.extents};
      case 2:
        all.offset = (size - 1) * all.strides[axis];
        all.strides[axis] *= -1;
        break;
      default:
        all.offset = random_.between(0, (size - 1) % 2) * all.strides[axis];
        all.extents[axis] = (size + 1) / 2;
        all.strides[axis] *= random_.between(1, 2);
    }
    return view(x.id, all);
  }

  Shaped along(Int axis, const std::vector<Shaped>& parts) {
    Dims shape = parts[0].shape;
    shape[axis] = 0;
    for (const Shaped& part : parts) shape[axis] += part.shape[axis];
    node::Assemble all;
    std::vector<NodeId> arguments;
    for (Int first = 0; const Shaped& part : parts) {
      all.places.push_back({part.shape, strides_of(shape), first * strides_of(shape)[axis]});
      arguments.push_back(part.id);
      first += part.shape[axis];
    }
    return {put({all, arguments, volume(shape)}), shape};
  }

  Shaped joined(const Shaped& x) {
    const Int axis = random_.one_in(2) ? 1 : random_.between(0, 3);
    std::vector parts{x, random_.one_in(3) ? Shaped{number(0.5), x.shape} : function(x)};
    for (Shaped other : tensors_) {
      const Int own = std::exchange(other.shape[axis], x.shape[axis]);
      if (other.shape != x.shape || parts.size() > 2) continue;
      other.shape[axis] = own;
      parts.push_back(other);
    }
    return along(axis, parts);
  }

  Shaped pooled(const Shaped& x) {
    const Function function = random_.one_in(2) ? maximum : add;
    const Int stride = random_.between(1, 2);
    Shaped padded = x;
    for (const Int axis : {2, 3}) {
      Shaped margin{number(function == add ? 0 : -INFINITY), padded.shape};
      margin.shape[axis] = 1;
      padded = along(axis, {margin, padded, margin});
    }
    const Dims s = strides_of(padded.shape);
    const Dims shape{x.shape[0], x.shape[1], ceil_div(x.shape[2], stride),
                     ceil_div(x.shape[3], stride)};
    const View windows{{shape[0], shape[1], shape[2], shape[3], 3, 3},
                       {s[0], s[1], stride * s[2], stride, s[2], 1}};
    const NodeId all = put({node::Reduce{function}, {view(padded.id, windows).id}, volume(shape)});
    return {function == add ? apply(divide, {all, number(9)}) : all, shape};
  }

  // A softmax or a mean over the last axes.
  Shaped normalised(const Shaped& x) {
    Dims kept = x.shape;
    std::fill(kept.begin() + random_.between(0, 3), kept.end(), 1);
    const auto total = [&](Function function, NodeId id) {
      return put({node::Reduce{function}, {id}, volume(kept)});
    };
    if (random_.one_in(2)) {
      const Shaped mean{
          apply(multiply, {total(add, x.id), number(1.0F * volume(kept) / volume(x.shape))}), kept};
      return random_.one_in(2) ? mean
                               : Shaped{apply(subtract, {x.id, broadcast(mean, x.shape)}), x.shape};
    }
    const NodeId powers =
        apply(exp, {apply(subtract, {x.id, broadcast({total(maximum, x.id), kept}, x.shape)})});
    return {apply(divide, {powers, broadcast({total(add, powers), kept}, x.shape)}), x.shape};
  }

  Shaped upsampled(const Shaped& x) {
    const Int h = x.shape[2], w = x.shape[3], up = random_.between(1, 2),
              across = random_.between(2, 3);
    const NodeId large =
        view(x.id, {{x.shape[0] * x.shape[1], h, up, w, across}, {h * w, w, 0, 1, 0}}).id;
    const Shaped result{large, {x.shape[0], x.shape[1], h * up, w * across}};
    return random_.one_in(3) ? result : convolved(result, true);
  }

  // With a zero point, and perhaps a layer on those integers.
  Shaped quantised(const Shaped& x) {
    if (!jumps_) return function(x);
    const double least = -random_.between(0, 255), scale = 1.0 / 32;
    const NodeId rounded = apply(round, {apply(divide, {x.id, number(scale)})});
    const NodeId whole =
        apply(minimum, {apply(maximum, {rounded, number(least)}), number(least + 255)},
              {{least, least + 255}});
    if (random_.one_in(2)) return {apply(multiply, {whole, number(scale)}), x.shape};
    const Shaped sums = layer({whole, x.shape});
    graph_.nodes[sums.id].whole = {-0x1p31, 0x1p31};
    for (const NodeId id : std::span(graph_[sums.id].arguments).subspan(1)) {
      Numbers all(graph_[id].size);
      for (double& each : all) each = random_.between(-60, 195);
      graph_.nodes[id].kind = node::Constant{[all] { return all; }};
      graph_.nodes[id].whole = {-60, 195};
    }
    return {apply(multiply, {sums.id, number(scale / 512)}), sums.shape};
  }

  RandomCase& random_;
  bool jumps_;
  Workload workload_{"random", {}};
  Graph& graph_ = workload_.graph;
  std::vector<Shaped> tensors_;
};

}  // namespace

Workload random_model(RandomCase& random, bool jumps) { return ModelMaker(random, jumps).run(); }

}  // namespace systole
