// The operators that take the places of numbers from another tensor.

#include "sim/io/onnx/value_ops.h"

namespace systole::onnx_import {
namespace {

// The row-major place of a tuple of indices.
Int tuple_place(const double* tuple, std::span<const Int> extents) {
  Int place = 0;
  for (const Int extent : extents) place = place * extent + place_of(*tuple++, extent);
  return place;
}

Values gather(const Call& call) { return {gathered(call[0], call[1], call.integer("axis", 0))}; }

// Input 1 lists tuples, each of which chooses a slice of input 0 within its batch.
struct Slices {
  Dims indexed, shape;  // the extents that a tuple indexes; the shape of all slices together
  Int count, length, per_batch;

  explicit Slices(const Call& call) : shape(call.shape(1, 1)) {
    const Int batch_axes = call.sizes("batch_dims", 1, 0, 0)[0], used = batch_axes + shape.back();
    const Dims& data = call.shape(0, used);
    shape.pop_back();
    require(batch_axes <= std::ssize(shape) &&
                std::equal(data.begin(), data.begin() + batch_axes, shape.begin()),
            "its inputs differ in their batch axes");
    indexed.assign(data.begin() + batch_axes, data.begin() + used);
    count = checked_count(shape);
    per_batch = checked_count(std::span(shape).subspan(batch_axes));
    length = checked_count(std::span(data).subspan(used));
    shape.insert(shape.end(), data.begin() + used, data.end());
  }

  Int start(const Numbers& tuples, Int slice) const {
    const Int place = tuple_place(tuples.data() + slice * indexed.size(), indexed);
    return (slice / per_batch * volume(indexed) + place) * length;
  }
};

Values gather_slices(const Call& call) {
  const Slices slices(call);
  return {Value(slices.shape, call[0].type(), {call[0], call[1]}, [=](std::vector<Numbers>& in) {
    Numbers chosen;
    for (Int i = 0; i < slices.count; ++i) {
      const auto first = in[0].begin() + slices.start(in[1], i);
      chosen.insert(chosen.end(), first, first + slices.length);
    }
    return chosen;
  })};
}

using Update = double (*)(double old, double given);

Update update_of(const Call& call) {
  static const std::map<std::string, Update> kUpdates{
      {"none", [](double, double b) { return b; }},
      {"add", [](double a, double b) { return a + b; }},
      {"mul", [](double a, double b) { return a * b; }},
      {"min", smaller},
      {"max", larger}};
  const auto found = kUpdates.find(call.text("reduction", "none"));
  require(found != kUpdates.end(), "its reduction is unknown");
  return found->second;
}

Values scatter_slices(const Call& call) {
  const Slices slices(call);
  return {Value(call.shape(0), call[0].type(), {call[0], call[1], input_as(call, 2, slices.shape)},
                [slices, update = update_of(call)](std::vector<Numbers>& in) {
                  for (Int i = 0; i < slices.count; ++i) {
                    const auto into = in[0].begin() + slices.start(in[1], i);
                    std::transform(into, into + slices.length, in[2].begin() + i * slices.length,
                                   into, update);
                  }
                  return std::move(in[0]);
                })};
}

// For each index of input 1, the place in input 0 that it names.
Value element_places(const Call& call) {
  const Int axis = axis_index(call.integer("axis", 0), call[0].rank());
  const Dims &data = call.shape(0), &shape = call.shape(1);
  require(shape.size() == data.size(), "its inputs differ in their number of axes");
  for (Int each = 0; each < call[0].rank(); ++each) {
    require(each == axis || shape[each] <= data[each], "its indices are larger than its data");
  }
  return {shape, kInt64, {call[1]}, [=, strides = strides_of(data)](std::vector<Numbers>& in) {
            for (Int i = 0; i < std::ssize(in[0]); ++i) {
              Int place = 0;
              for (Int each = std::ssize(shape) - 1, rest = i; each >= 0; rest /= shape[each--]) {
                place += strides[each] *
                         (each == axis ? place_of(in[0][i], data[axis]) : rest % shape[each]);
              }
              in[0][i] = place;
            }
            return std::move(in[0]);
          }};
}

Values gather_elements(const Call& call) {
  return {Value(call.shape(1), call[0].type(), {call[0], element_places(call)},
                [](std::vector<Numbers>& in) {
                  for (double& each : in[1]) each = in[0][to_extent(each)];
                  return std::move(in[1]);
                })};
}

Values scatter_elements(const Call& call) {
  return {Value(call.shape(0), call[0].type(),
                {call[0], element_places(call), input_as(call, 2, call.shape(1))},
                [update = update_of(call)](std::vector<Numbers>& in) {
                  for (std::size_t i = 0; i < in[1].size(); ++i) {
                    double& into = in[0][to_extent(in[1][i])];
                    into = update(into, in[2][i]);
                  }
                  return std::move(in[0]);
                })};
}

}  // namespace

Rules lookup_rules() {
  return {
      {"Gather", gather},
      {"GatherND", gather_slices},
      {"GatherElements", gather_elements},
      {"ScatterND", scatter_slices},
      {"ScatterElements", scatter_elements},
      {"Scatter", scatter_elements},
  };
}

}  // namespace systole::onnx_import
