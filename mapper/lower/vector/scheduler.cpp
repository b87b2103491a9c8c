// Operations keep their order, one to an instruction. A read goes beside the latest instruction
// that has no access yet. A reduction takes in each element beside the first read of the next, so a
// pool needs one instruction for each.

#include "mapper/lower/vector/scheduler.h"

#include <cmath>
#include <utility>

namespace systole {
namespace {

using Value = LaneCode::Value;
using Kind = LaneCode::Step::Kind;
using Op = LaneCode::Op;

class Scheduler {
 public:
  Scheduler(LaneCode code, std::vector<Write> writes)
      : code_(std::move(code)), writes_(std::move(writes)) {
    for (Write& write : writes_) {
      if (write.value.negated || code_.is_constant(write.value)) {
        write.value = code_.operation(Op::maximum, write.value, write.value);
      }
    }
    lives_.resize(code_.steps().size());
    for (const Write& write : writes_) mark(write.value);
  }

  std::optional<VectorKernel> run() && {
    VectorKernel kernel;
    kernel.reduces = total_.id >= 0;
    kernel.opening = fill(Section::opening);
    kernel.body = fill(Section::body);
    kernel.closing = kernel.reduces ? fill(Section::closing) : 0;
    if (std::ssize(slots_) > kLongestKernel ||
        !allocate(kernel.opening, kernel.opening + kernel.body)) {
      return std::nullopt;
    }
    for (const Slot& slot : slots_) kernel.instructions.push_back(instruction_of(slot));
    return kernel;
  }

 private:
  // An instruction, with values in place of registers.
  struct Slot {
    Op op = Op::none;
    Value target{};
    std::array<Value, 3> sources{};
    int bit = 0;
    Value read{};
    const Write* write = nullptr;
  };
  struct Life {
    bool needed = false;
    int first = -1, last = -1;  // the instructions that make it and last use it
    int place = -1;             // its register
  };

  void mark(Value value) {
    if (value.id < 0 || std::exchange(lives_[value.id].needed, true)) return;
    if (code_[value].kind == Kind::total) total_ = {value.id};
    for (const Value input : code_[value].inputs) mark(input);
  }

  int fill(Section section) {
    start_ = static_cast<int>(slots_.size());
    const bool reduces = total_.id >= 0;
    if (reduces) add_total(section);
    for (int id = 0; id < std::ssize(lives_); ++id) {
      const LaneCode::Step& step = code_[{id}];
      if (!lives_[id].needed || step.section != section || step.kind != Kind::operation) continue;
      for (const Value input : step.inputs) read(input);
      lives_[id].first = append({step.op, {id}, step.inputs, step.index});
    }
    for (int id = 0; id < std::ssize(lives_); ++id) {
      if (lives_[id].needed && code_[{id}].section == section) read({id});
    }
    if (section == (reduces ? Section::closing : Section::body)) {
      for (const Write& write : writes_) append({.write = &write});
    }
    return static_cast<int>(slots_.size()) - start_;
  }

  // The total and its latest element start as the operation's identity.
  void add_total(Section section) {
    const Op op = code_[total_].op;
    const Value each = code_[total_].inputs[0], zero = code_.constant(0);
    if (section != Section::opening) {
      append({op,
              total_,
              {total_, op == Op::maximum ? each : code_.constant(1),
               op == Op::maximum ? zero : each}});
      return;
    }
    const Value identity = op == Op::maximum ? code_.constant(-INFINITY) : zero;
    for (const Value target : {total_, each})
      append({Op::maximum, target, {identity, identity, zero}});
  }

  int append(const Slot& slot) {
    slots_.push_back(slot);
    return static_cast<int>(slots_.size()) - 1;
  }

  void read(Value value) {
    if (value.id < 0 || code_[value].kind != Kind::read || lives_[value.id].first >= 0) return;
    const Value addend = code_[value].inputs[0];
    read(addend);
    const int earliest = std::max(start_, addend.id < 0 ? 0 : lives_[addend.id].first + 1);
    int index = static_cast<int>(slots_.size()) - 1;
    while (index >= earliest && slots_[index].read.id >= 0) --index;
    if (index < earliest) index = append({});
    slots_[index].read = {value.id};
    lives_[value.id].first = index;
  }

  bool allocate(Int body_begin, Int body_end) {
    lives_.resize(code_.steps().size());
    for (int index = 0; index < std::ssize(slots_); ++index) {
      const Slot& slot = slots_[index];
      const auto use = [&](Value value) {
        if (value.id < 0) return;
        Life& life = lives_[value.id];
        const bool recurs = life.first < body_begin && index >= body_begin && index < body_end;
        life.last = std::max<int>(life.last, recurs ? body_end : index);
      };
      std::ranges::for_each(slot.sources, use);
      if (slot.read.id >= 0) use(code_[slot.read].inputs[0]);
      if (slot.write) use(slot.write->value);
    }
    std::array<int, kRegisters> free_from{};
    const auto place = [&](Value value, int index) {
      if (value.id < 0 || lives_[value.id].place >= 0) return true;
      auto* const free = std::ranges::find_if(free_from, [&](int from) { return from <= index; });
      if (free == free_from.end()) return false;
      lives_[value.id].place = static_cast<int>(free - free_from.begin());
      *free = std::max(lives_[value.id].last, index + 1);
      return true;
    };
    for (int index = 0; index < std::ssize(slots_); ++index) {
      if (!place(slots_[index].target, index) || !place(slots_[index].read, index)) return false;
    }
    return true;
  }

  Instruction instruction_of(const Slot& slot) const {
    Instruction made{.op = slot.op, .bit = slot.bit};
    int constants = 0;
    for (std::size_t i = 0; i < slot.sources.size() && slot.op != Op::none; ++i) {
      const Value value = slot.sources[i];
      made.target = lives_[slot.target.id].place;
      if (!code_.is_constant(value)) {
        made.sources[i] = {lives_[value.id].place, value.negated};
        continue;
      }
      const float number = code_.number(value);
      if (code_[value].literal && (number == 0 || std::abs(number) == 1)) {
        made.sources[i] = {number == 0 ? Source::zero : Source::one, std::signbit(number)};
      } else {
        made.sources[i] = {Source::first_constant + constants};
        made.constants.at(constants++) = std::bit_cast<std::uint32_t>(number);
      }
    }
    if (slot.read.id >= 0) {
      const Value addend = code_[slot.read].inputs[0];
      made.access = addend.id < 0 ? Instruction::Access::read : Instruction::Access::read_plus;
      made.stream = code_[slot.read].index;
      made.data = lives_[slot.read.id].place;
      made.addend = addend.id < 0 ? 0 : lives_[addend.id].place;
    } else if (slot.write) {
      made.access = Instruction::Access::write;
      made.stream = slot.write->stream;
      made.data = lives_[slot.write->value.id].place;
      made.constants = {std::bit_cast<std::uint32_t>(slot.write->least),
                        std::bit_cast<std::uint32_t>(slot.write->most)};
    }
    return made;
  }

  LaneCode code_;
  std::vector<Write> writes_;
  std::vector<Life> lives_;  // of each step
  Value total_;
  std::vector<Slot> slots_;
  int start_ = 0;  // of the section in hand
};

}  // namespace

std::optional<VectorKernel> schedule(LaneCode code, std::vector<Write> writes) {
  return Scheduler(std::move(code), std::move(writes)).run();
}

}  // namespace systole
