#include "mapper/lower/vector/kernel.h"

#include "mapper/lower/vector/functions.h"
#include "mapper/lower/vector/scheduler.h"

namespace systole {
namespace {

using Value = LaneCode::Value;
using Term = Expression::Term;

class Compiler {
 public:
  Compiler(const Expression& expression, const KernelOptions& options, bool hoists)
      : expression_(expression), options_(options), hoists_(hoists) {
    const Coding& result = expression.result;
    streams_.push_back({sum_format(result.format), result.zero});
    for (const auto& [coding, section] : expression.leaves) {
      streams_.push_back({coding.format, coding.zero});
    }
  }

  std::optional<VectorKernel> run() && {
    const Clamped result = clamped_result(expression_);
    for (int term = 0; term <= result.term; ++term) values_.push_back(value_of(term));
    Write last{0, values_.back(), result.least, result.most};
    if (const Coding& coding = expression_.result; coding.scaled) {
      last.value = code_.spread(last.value, code_.scale(1 / coding.scale));
      last.least /= coding.scale;
      last.most /= coding.scale;
    }
    writes_.push_back(last);
    std::optional<VectorKernel> kernel = schedule(std::move(code_), writes_);
    if (kernel) {
      kernel->across = options_.across;
      kernel->streams = std::move(streams_);
    }
    return kernel;
  }

 private:
  Value value_of(int index) {
    const Term& term = expression_.terms[index];
    const auto argument = [&](int i) { return values_[term.arguments[i]]; };
    switch (term.kind) {
      case Term::Kind::constant:
        return code_.constant(term.number());
      case Term::Kind::leaf:
        return in_units(read(term.leaf), expression_.leaves[term.leaf].coding);
      case Term::Kind::sum:
        return sum(term.leaf);
      case Term::Kind::reduce:
        return total(term.function, argument(0));
      default:
        // Quantising by a constant is a product, as in ONNX Runtime's own kernels.
        if (term.function == Function::divide &&
            (is_read_by(Function::floor, index, 3) ||
             (is_read_by(Function::round, index, 0) && !code_.is_constant(argument(1))))) {
          return exact_quotient(code_, argument(0), argument(1));
        }
        return expand(code_, term.function, argument(0), argument(1), argument(2));
    }
  }

  // Also through so many other terms, as truncation has for the sign.
  bool is_read_by(Function function, int index, int depth) const {
    for (int reader = index + 1; reader < std::ssize(expression_.terms); ++reader) {
      const Term& term = expression_.terms[reader];
      if (term.kind != Term::Kind::apply || std::ranges::count(term.arguments, index) == 0)
        continue;
      if (term.function == function) return true;
      if (depth > 0 && is_read_by(function, reader, depth - 1)) return true;
    }
    return false;
  }

  Value read(int leaf) {
    const Section section = expression_.leaves[leaf].section;
    return code_.read(1 + leaf, hoists_ ? section : std::max(section, Section::body), {});
  }

  Value in_units(Value element, const Coding& coding) {
    return coding.scaled ? code_.multiply(element, code_.scale(coding.scale)) : element;
  }

  int add_stream(const VectorKernel::Element& element) {
    streams_.push_back(element);
    return static_cast<int>(streams_.size()) - 1;
  }

  // An int32 bias is read as an fp32, which keeps its bits.
  Value sum(int bias) {
    const Coding& sums = expression_.sums;
    const int stream = add_stream({sums.format, 0, expression_.shift, expression_.rounding});
    if (bias < 0) return in_units(code_.read(stream, Section::body, {}), sums);
    streams_[1 + bias] = {};
    if (is_integer(sums.format))
      return in_units(code_.read(stream, Section::body, read(bias)), sums);
    const Value addend = read(bias);
    return code_.add(code_.read(stream, Section::body, {}), addend);
  }

  Value total(Function function, Value each) {
    const auto op = function == Function::add ? LaneCode::Op::multiply_add : LaneCode::Op::maximum;
    const int lane_bits = options_.across ? std::countr_zero<std::uint64_t>(options_.lanes) : 0;
    Value all = code_.total(op, each, lane_bits);
    if (options_.carry == Carry::none) return all;
    const int stream = add_stream({});
    if (options_.carry == Carry::later) {
      all = code_.combine(op, all, code_.read(stream, Section::closing, {}));
    }
    writes_.push_back({stream, all});
    return all;
  }

  const Expression& expression_;
  KernelOptions options_;
  bool hoists_;  // else the body reads again what does not change, which spares registers
  LaneCode code_;
  std::vector<Value> values_;
  std::vector<Write> writes_;
  std::vector<VectorKernel::Element> streams_;
};

}  // namespace

std::optional<VectorKernel> compile(const Expression& expression, const KernelOptions& options) {
  if (expression.leaves.size() > kMaxLeaves) return std::nullopt;
  std::optional<VectorKernel> kernel = Compiler(expression, options, true).run();
  return kernel ? kernel : Compiler(expression, options, false).run();
}

}  // namespace systole
