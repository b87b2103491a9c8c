#include <cctype>

#include "sim/io/onnx/expand/product.h"

namespace systole::expand {
namespace {

// An axis is labelled by its letter. Those of an ellipsis count back from -1, so they sort first.
using Labels = Dims;

struct Operand {
  Term term;
  Labels labels;
};

bool has(const Labels& labels, Int label) { return std::ranges::count(labels, label) > 0; }

Labels joined(Labels first, const Labels& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// `dotted`: the number of axes that an ellipsis stands for.
Labels labels_of(std::string_view text, Int dotted) {
  const std::size_t dots = text.find("...");
  Labels labels;
  for (std::size_t i = 0; i < text.size(); i += i == dots ? 3 : 1) {
    require(i == dots || std::isalpha(static_cast<unsigned char>(text[i])) != 0,
            "its equation holds more than letters and ellipses");
    labels = joined(labels, i == dots ? axes_between(-dotted, 0) : Labels{text[i]});
  }
  return labels;
}

class Einsum {
 public:
  explicit Einsum(const Use& use) : use_(use) {
    std::string equation = use.text("equation");
    std::erase(equation, ' ');
    const std::size_t arrow = equation.find("->");
    const std::string left = equation.substr(0, arrow);
    Labels all;
    for (std::size_t start = 0; start <= left.size();) {
      const std::string text = left.substr(start, left.find(',', start) - start);
      start += text.size() + 1;
      all = joined(all, add_operand(text));
    }
    const Int dotted = extents_.empty() ? 0 : std::max<Int>(-extents_.begin()->first, 0);
    if (arrow != std::string::npos) output_ = labels_of(equation.substr(arrow + 2), dotted);
    for (const auto& [label, extent] : extents_) {
      const bool is_free = label < 0 || std::ranges::count(all, label) == 1;
      if (arrow == std::string::npos && is_free) output_.push_back(label);
    }
    for (const Int label : output_) {
      require(extents_.contains(label) && std::ranges::count(output_, label) == 1,
              "its equation's output does not fit its inputs");
    }
  }

  Term result() const {
    Operand total = operands_[0];
    for (std::size_t i = 1; i < operands_.size(); ++i) {
      Labels needed = output_;
      for (const Operand& later : std::span(operands_).subspan(i + 1)) {
        needed = joined(needed, later.labels);
      }
      const std::string step = operands_.size() > 2 ? fmt::format("/{}", i) : "";
      total = multiplied(total, operands_[i], needed, use_.node.name + step);
    }
    return arranged(summed(total, output_), output_);
  }

 private:
  // Axes of size 1 may be broadcast, so the operand loses them.
  Labels add_operand(const std::string& text) {
    constexpr std::size_t kMaxOperands = 64;
    if (operands_.size() == kMaxOperands) throw Refusal("it has over {} operands", kMaxOperands);
    const Term term = use_.term(operands_.size());
    if (term.size() == 0) throw Refusal("an operand is empty");
    Labels labels = labels_of(text, term.rank() - (std::ssize(text) - 3)), kept;
    require(std::ssize(labels) == term.rank(), "its equation does not fit its inputs");
    Dims shape;
    for (Int axis = 0; const Int label : labels) {
      const Int extent = term.shape()[axis++];
      Int& known = extents_.emplace(label, 1).first->second;
      known = onnx_import::broadcast({known}, {extent})[0];
      if (extent == 1) continue;
      shape.push_back(extent);
      kept.push_back(label);
    }
    operands_.push_back({term.reshaped(shape), kept});
    return labels;
  }

  Dims shape_of(const Labels& labels) const {
    Dims shape(labels.size());
    std::ranges::transform(labels, shape.begin(), [&](Int label) { return extents_.at(label); });
    return shape;
  }

  // With these axes. One that it has twice is a diagonal, and one that it lacks is repeated.
  Term arranged(const Operand& operand, const Labels& labels) const {
    View view{shape_of(labels), Dims(labels.size())};
    for (Int axis = 0; const Int stride : strides_of(shape_of(operand.labels))) {
      view.strides[std::ranges::find(labels, operand.labels[axis++]) - labels.begin()] += stride;
    }
    return viewed(operand.term, view);
  }

  // Over the labels that are not needed. The others are left once each.
  Operand summed(const Operand& operand, const Labels& needed) const {
    Labels kept, dropped;
    for (const Int label : operand.labels) {
      Labels& list = has(needed, label) ? kept : dropped;
      if (!has(list, label)) list.push_back(label);
    }
    return {reduce_runs(Function::add, arranged(operand, joined(kept, dropped)), shape_of(kept)),
            kept};
  }

  Operand multiplied(Operand a, Operand b, const Labels& needed, const std::string& name) const {
    if (is_fixed(a.term) && !is_fixed(b.term)) std::swap(a, b);
    a = summed(a, joined(needed, b.labels));
    b = summed(b, joined(needed, a.labels));
    Labels batch, rows, depth, columns;
    for (const Int label : a.labels) {
      (!has(b.labels, label) ? rows : has(needed, label) ? batch : depth).push_back(label);
    }
    for (const Int label : b.labels) {
      if (!has(a.labels, label)) columns.push_back(label);
    }
    const auto matrices = [&](const Operand& operand, const Labels& down, const Labels& across) {
      return arranged(operand, joined(joined(batch, down), across))
          .reshaped({volume(shape_of(batch)), volume(shape_of(down)), volume(shape_of(across))});
    };
    const Term left = matrices(a, rows, depth), right = matrices(b, depth, columns);
    return {depth.empty() ? left * right : matmul(use_.workload, name, left, right),
            joined(joined(batch, rows), columns)};
  }

  const Use& use_;
  std::vector<Operand> operands_;
  std::map<Int, Int> extents_;
  Labels output_;
};

}  // namespace

Expansions einsum_expansions() {
  return {
      {"Einsum", {"Inputs", "equation:s", [](const Use& use) { return Einsum(use).result(); }}}};
}

}  // namespace systole::expand
