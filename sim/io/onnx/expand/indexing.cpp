// Operators that pick elements by indices which are known offline.

#include <utility>

#include "sim/io/onnx/expand/expansion.h"
#include "sim/io/onnx/expand/runs.h"

namespace systole::expand {
namespace {

Int cell_of(Int index, Int extent) {
  if (index < -extent || index >= extent) {
    throw InputError("its index {} lies outside an axis of {}", index, extent);
  }
  return floor_mod(index, extent);
}

// The data as a matrix, with a row for each index of its first `axes` axes.
Term as_rows(const Term& data, Int axes) {
  const std::span shape(data.shape());
  return data.reshaped({checked_count(shape.first(axes)), checked_count(shape.subspan(axes))});
}

// Each tuple along the last axis of input 1 names a part of the data, within its batch item.
struct Tuples {
  Tuples(const Use& use, Int batch_axes) : shape(use.shape(1, batch_axes + 1)) {
    const Int length = shape.back();
    require(length > 0, "its indices are empty");
    axes = batch_axes + length;
    const Dims& data = use.shape(0, axes);
    require(std::equal(data.begin(), data.begin() + batch_axes, shape.begin()),
            "its data and its indices differ in their batch");
    const Int per_item = checked_count(std::span(shape).subspan(batch_axes));
    for (Int i = 0; const Int index : use[1].integers()) {
      if (i % length == 0) rows.push_back(i / per_item);
      const Int extent = data[batch_axes + i++ % length];
      rows.back() = rows.back() * extent + cell_of(index, extent);
    }
    shape.insert(shape.erase(shape.end() - 1), data.begin() + axes, data.end());
  }

  Dims shape;  // of the parts together
  Int axes;    // of the data, which `rows` count through
  Dims rows;
};

Results gather(const Use& use) {
  const Int axis = use.axis(0);
  Dims shape = use.shape(0), cells = use[1].integers();
  for (Int& cell : cells) cell = cell_of(cell, shape[axis]);
  shape.insert(shape.erase(shape.begin() + axis), use.shape(1).begin(), use.shape(1).end());
  return taken(use.term(0), axis, cells).reshaped(shape);
}

Results gather_elements(const Use& use) {
  const Int axis = use.axis(0);
  const Dims &data = use.shape(0), &shape = use.shape(1), strides = strides_of(data);
  require(shape.size() == data.size(), "its data and its indices differ in their number of axes");
  Dims elements = use[1].integers();
  for (Int position = 0; Int & element : elements) {
    const Int chosen = std::exchange(element, 0);
    for (Int each = std::ssize(data) - 1, rest = position++; each >= 0; rest /= shape[each--]) {
      element += cell_of(each == axis ? chosen : rest % shape[each], data[each]) * strides[each];
    }
  }
  return taken(use.term(0).reshaped({use[0].size()}), 0, elements).reshaped(shape);
}

Results gather_nd(const Use& use) {
  const Tuples tuples(use, use.sizes("batch_dims", 1, 0, 0)[0]);
  return taken(as_rows(use.term(0), tuples.axes), 0, tuples.rows).reshaped(tuples.shape);
}

// The matrix with some distinct rows replaced.
Term with_rows(const Term& matrix, const Dims& rows, const Term& replacements) {
  const Int count = matrix.shape()[0];
  require_listable(count);
  Listing listing{{axes_between(0, count)}, Dims(count)};
  for (Int i = 0; const Int row : rows) {
    listing.sources[0][row] = i++;
    listing.groups[row] = 1;
  }
  Terms parts;
  std::vector<View> places;
  for (const Run& run : runs_of(listing)) {
    const Term& source = run.group == 0 ? matrix : replacements;
    parts.push_back(viewed(source, view_along(source.shape(), {{0, run.sources[0]}})));
    places.push_back(view_along(matrix.shape(), {{0, run.place}}));
  }
  return assembled(matrix.shape(), parts, places);
}

// A row that is named several times is updated in as many rounds.
Results scatter_nd(const Use& use) {
  constexpr std::size_t kMaxRounds = 16;
  static const std::map<std::string, Function> kReductions{{"add", Function::add},
                                                           {"mul", Function::multiply},
                                                           {"max", Function::maximum},
                                                           {"min", Function::minimum}};
  const auto reduction = kReductions.find(use.choice("reduction", "none add mul max min"));
  const Tuples tuples(use, 0);
  require(use.shape(2) == tuples.shape, "its updates do not suit its indices");
  struct Round {
    Dims rows, updates;
  };
  std::vector<Round> rounds;
  std::map<Int, std::size_t> seen;
  for (Int update = 0; const Int row : tuples.rows) {
    const std::size_t turn = seen[row]++;
    if (turn == kMaxRounds) throw Refusal("it updates an element over {} times", kMaxRounds);
    if (turn == rounds.size()) rounds.emplace_back();
    rounds[turn].rows.push_back(row);
    rounds[turn].updates.push_back(update++);
  }
  Term matrix = as_rows(use.term(0), tuples.axes);
  const Term updates = as_rows(use.term(2), use[1].rank() - 1);
  if (!rounds.empty() && matrix.size() > 0) matrix = matrix.placed_in(use.workload);
  for (const Round& each : rounds) {
    Term fresh = taken(updates, 0, each.updates);
    if (reduction != kReductions.end()) {
      fresh = pointwise(reduction->second, {taken(matrix, 0, each.rows), fresh});
    }
    matrix = with_rows(matrix, each.rows, fresh);
  }
  return matrix.reshaped(use.shape(0));
}

Results triangle(const Use& use) {
  const Dims& shape = use.shape(0, 2);
  const Term diagonal = column_offsets(shape.end()[-2], shape.back()), k = use.term_or(1, 0);
  return select(use.flag("upper", true) ? less(diagonal, k) : less(k, diagonal), 0, use.term(0));
}

}  // namespace

Expansions indexing_expansions() {
  return {
      {"Gather", {"data #indices", "axis:i", gather, always}},
      {"GatherElements", {"data #indices", "axis:i", gather_elements, always}},
      {"GatherND", {"data #indices", "batch_dims:i", gather_nd, always}},
      {"ScatterND", {"data #indices updates", "reduction:s", scatter_nd}},
      {"Trilu", {"input k", "upper:i", triangle}},
  };
}

}  // namespace systole::expand
