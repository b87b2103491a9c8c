#include "sim/io/onnx/expand/shaping.h"

#include <numeric>

#include "sim/io/onnx/call.h"

namespace systole::expand {

using onnx_import::require;

Dims axes_between(Int first, Int end) {
  Dims axes(std::max<Int>(end - first, 0));
  std::iota(axes.begin(), axes.end(), first);
  return axes;
}

Term counting(Int count) {
  const auto list = [count](std::vector<Numbers>&) {
    Numbers numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0.0);
    return numbers;
  };
  return {Value({count}, onnx_import::kDouble, {}, list), "", WholeRange{0, count - 1.0}};
}

Term column_offsets(Int rows, Int columns) {
  return counting(columns) - counting(rows).reshaped({rows, 1});
}

Term permuted(const Term& x, const Dims& order) {
  const Dims strides = strides_of(x.shape());
  View view;
  for (const Int axis : order) {
    view.extents.push_back(x.shape()[axis]);
    view.strides.push_back(strides[axis]);
  }
  return viewed(x, view);
}

Term sliced(const Term& x, Int axis, Int first, Int count) {
  require(first >= 0 && count >= 0 && first + count <= x.shape()[axis],
          "one of its inputs is too short");
  View view = View::whole(x.shape());
  view.extents[axis] = count;
  view.offset = first * view.strides[axis];
  return viewed(x, view);
}

Term concatenated(const Terms& parts, Int axis) {
  Dims shape = parts[0].shape();
  Int total = 0;
  for (const Term& part : parts) {
    if (part.rank() == std::ssize(shape)) shape[axis] = part.shape()[axis];
    require(part.shape() == shape, "its inputs differ on another axis than the joined one");
    total = checked_count(std::array{total + shape[axis]});
  }
  shape[axis] = total;
  checked_count(shape);
  std::vector<View> places;
  const Dims strides = strides_of(shape);
  for (Int first = 0; const Term& part : parts) {
    places.push_back({part.shape(), strides, first * strides[axis]});
    first += part.shape()[axis];
  }
  return assembled(shape, parts, places);
}

Term padded(const Term& x, const Dims& before, const Dims& after, const Term& fill) {
  Dims shape = x.shape();
  for (Int axis = 0; axis < x.rank(); ++axis) shape[axis] += before[axis] + after[axis];
  checked_count(shape);
  // The borders are peeled off axis by axis, which leaves the place of x.
  std::vector<View> places;
  View rest = View::whole(shape);
  for (Int axis = 0; axis < x.rank(); ++axis) {
    for (const Int cells : {before[axis], x.shape()[axis], after[axis]}) {
      rest.extents[axis] = cells;
      places.push_back(rest);
      rest.offset += cells * rest.strides[axis];
    }
    rest = places.end()[-2];
    places.erase(places.end() - 2);
  }
  Terms parts(places.size(), fill);
  parts.push_back(x);
  places.push_back(rest);
  return assembled(shape, parts, places);
}

Term with_axes_behind(const Term& x, Int rank) {
  Dims shape = x.shape();
  shape.resize(std::max(rank, x.rank()), 1);
  return x.reshaped(shape);
}

Term with_axes_in_front(const Term& x, Int rank) {
  Dims shape = x.shape();
  shape.insert(shape.begin(), std::max<Int>(rank - x.rank(), 0), 1);
  return x.reshaped(shape);
}

Term simplified(const Term& x) {
  constexpr Int kMostRead = 1 << 20;
  if (!x.value().has_numbers() || x.size() == 0 || x.size() > kMostRead) return x;
  const Numbers numbers = source_of(x.value())();
  if (std::ranges::count(numbers, numbers[0]) == x.size()) return numbers[0];
  return {x.value(), x.name(), x.whole() ? range_of(numbers) : std::nullopt};
}

Term reduced(Function function, const Term& x, const Dims& axes) {
  Dims shape = x.shape(), order = axes_between(0, x.rank());
  for (const Int axis : axes) shape[axis] = 1;
  std::stable_partition(order.begin(), order.end(),
                        [&](Int axis) { return std::ranges::count(axes, axis) == 0; });
  return reduce_runs(function, permuted(x, order), shape);
}

Term mean(const Term& x, const Dims& axes) {
  double count = 1;
  for (const Int axis : axes) count *= x.shape()[axis];
  return sum(x, axes) / count;
}

Term over_last_axis(Function function, const Term& x) {
  return reduce_runs(function, x, {x.shape().begin(), x.shape().end() - 1});
}

Term windows(const Term& x, const std::vector<ConvAxis>& axes, const Dims& outputs,
             const Term& fill) {
  Dims before(2), after(2);
  for (std::size_t i = 0; const ConvAxis& axis : axes) {
    const Int end = (outputs[i++] - 1) * axis.stride + (axis.kernel - 1) * axis.dilation + 1;
    before.push_back(axis.pad_before);
    after.push_back(std::max<Int>(end - axis.pad_before - axis.input, 0));
  }
  const Term whole = padded(x, before, after, fill);
  View view = View::whole(whole.shape());
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const Int cell = view.strides[i + 2];
    view.extents[i + 2] = outputs[i];
    view.strides[i + 2] = outputs[i] > 1 ? cell * axes[i].stride : 0;
    view.extents.push_back(axes[i].kernel);
    view.strides.push_back(axes[i].kernel > 1 ? cell * axes[i].dilation : 0);
  }
  Dims shape(view.extents.begin(), view.extents.begin() + x.rank());
  shape.push_back(checked_count(std::span(view.extents).subspan(x.rank())));
  return viewed(whole, view).reshaped(shape);
}

}  // namespace systole::expand
