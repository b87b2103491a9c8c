#include <utility>

#include "sim/io/onnx/value_ops.h"

namespace systole::onnx_import {
namespace {

// A letter, or one of the axes of the ellipsis: a dot and its place, counted from the last.
using Label = std::pair<char, Int>;

struct Index {
  Int extent = 1;
  std::array<Int, 2> strides{};  // in the first two operands
};

using Indices = std::map<Label, Index>;
using Offsets = std::vector<std::array<Int, 2>>;

// `terms` has one dot for an ellipsis.
Indices indices_of(const Call& call, const std::string& terms) {
  require(std::ranges::count(terms, ',') + 1 == std::ssize(call.inputs),
          "its equation does not fit its inputs");
  Indices indices;
  for (std::size_t input = 0, start = 0; start <= terms.size(); ++input) {
    const std::string term = terms.substr(start, terms.find(',', start) - start);
    start += term.size() + 1;
    const Dims &shape = call.shape(input), strides = strides_of(shape);
    const Int dots = std::ranges::count(term, '.');
    const Int dotted = std::ssize(shape) - (std::ssize(term) - dots);
    require(dots == 1 ? dotted >= 0 : dots == 0 && dotted == 0,
            "its equation does not fit its inputs");
    for (Int axis = 0; const char letter : term) {
      for (Int place = letter == '.' ? -dotted : -1; place < 0; ++place, ++axis) {
        Index& index = indices[{letter, place}];
        index.extent = broadcast({index.extent}, {shape[axis]})[0];
        if (input < 2 && shape[axis] > 1) index.strides[input] += strides[axis];
      }
    }
  }
  return indices;
}

// For each combination of the indices, in row-major order.
Offsets offsets_of(const std::vector<Index>& indices) {
  Offsets offsets(1);
  for (const auto& [extent, strides] : indices) {
    for (const auto [a, b] : std::exchange(offsets, {})) {
      for (Int i = 0; i < extent; ++i) offsets.push_back({a + i * strides[0], b + i * strides[1]});
    }
  }
  return offsets;
}

// Gives the numbers for one or two operands, and the shape for any number.
Values einsum(const Call& call) {
  constexpr Int kLongestSum = 1 << 26;
  std::string equation = call.text("equation");
  std::erase(equation, ' ');
  for (std::size_t at = 0; (at = equation.find("...", at)) != std::string::npos;) {
    equation.erase(++at, 2);
  }
  const std::size_t arrow = equation.find("->");
  const std::string terms = equation.substr(0, arrow);
  Indices rest = indices_of(call, terms);
  std::string output = arrow != std::string::npos ? equation.substr(arrow + 2) : ".";
  for (const auto& each : rest) {
    const char letter = each.first.first;
    const bool free = letter != '.' && std::ranges::count(terms, letter) == 1;
    if (arrow == std::string::npos && free) output += letter;
  }

  std::vector<Index> kept, summed;
  for (const char letter : output) {
    const auto first = rest.lower_bound({letter, -kMaxExtent}), end = rest.lower_bound({letter, 0});
    require(first != end || letter == '.', "its output has a letter twice, or one of no input");
    for (auto each = first; each != end; each = rest.erase(each)) kept.push_back(each->second);
  }
  for (const auto& each : rest) summed.push_back(each.second);
  const auto extents_of = [](const std::vector<Index>& indices) {
    Dims extents(indices.size());
    std::ranges::transform(indices, extents.begin(), &Index::extent);
    return extents;
  };
  const Dims shape = extents_of(kept);
  if (call.inputs.size() > 2 || checked_count(extents_of(summed)) > kLongestSum) {
    return shaped(call, shape);
  }
  return {Value(shape, call[0].type(), {call[0], call.has(1) ? call[1] : scalar(1)},
                [=](std::vector<Numbers>& in) {
                  const Offsets products = offsets_of(summed);
                  const double *left = in[0].data(), *right = in[1].data();
                  Numbers sums;
                  for (const auto [a, b] : offsets_of(kept)) {
                    double sum = 0;
                    for (const auto [i, j] : products) sum += left[a + i] * right[b + j];
                    sums.push_back(sum);
                  }
                  return sums;
                })};
}

}  // namespace

Rules einsum_rules() { return {{"Einsum", einsum}}; }

}  // namespace systole::onnx_import
