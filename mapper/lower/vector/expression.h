#pragma once

#include <bit>
#include <limits>

#include "mapper/workload/coding.h"
#include "mapper/workload/graph.h"

namespace systole {

// The three parts of a kernel: before, in and after the inner loops.
enum class Section { opening, body, closing };

// What the vector unit computes for each element of a result, from the elements of its leaves.
struct Expression {
  struct Term {
    // `sum` is a layer's sum, with the leaf `leaf` as its bias if there is one. `reduce` combines
    // its argument over the inner loops.
    enum class Kind { constant, leaf, sum, apply, reduce };

    Kind kind = Kind::constant;
    Function function = Function::add;
    std::array<int, 3> arguments{};  // earlier terms
    int leaf = -1;
    std::uint32_t bits = 0;  // of a constant, as an fp32

    float number() const { return std::bit_cast<float>(bits); }
    auto operator<=>(const Term&) const = default;
  };
  struct Leaf {
    Coding coding;
    Section section = Section::body;  // in which it is read
    auto operator<=>(const Leaf&) const = default;
  };

  std::vector<Term> terms;  // the last is the result
  std::vector<Leaf> leaves;
  Coding result;
  // Of a layer's sums, once they are shifted.
  Coding sums;
  Int shift = 0;
  Rounding rounding = Rounding::nearest_even;

  int add(const Term& term) {
    terms.push_back(term);
    return static_cast<int>(terms.size()) - 1;
  }
  int constant(double number) {
    return add({.bits = std::bit_cast<std::uint32_t>(static_cast<float>(number))});
  }
  int apply(Function function, int a, int b = 0, int c = 0) {
    return add({Term::Kind::apply, function, {a, b, c}});
  }
  bool reduces() const { return std::ranges::count(terms, Term::Kind::reduce, &Term::kind) > 0; }

  auto operator<=>(const Expression&) const = default;
};

// An expression's result as a term between two limits, which writing it applies at no cost.
struct Clamped {
  int term;
  float least = -std::numeric_limits<float>::infinity();
  float most = std::numeric_limits<float>::infinity();
};
Clamped clamped_result(const Expression& expression);

}  // namespace systole
