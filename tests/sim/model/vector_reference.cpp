#include "tests/sim/model/vector_reference.h"

#include <bit>
#include <cmath>
#include <cstring>

#include "sim/model/scratchpad.h"

namespace systole {
namespace {

using Bits = std::uint32_t;
using Op = Instruction::Op;
using Access = Instruction::Access;
using Turns = std::array<Int, kVectorLoops>;

float number(Bits bits) { return std::bit_cast<float>(bits); }
Bits result(float value) { return std::isnan(value) ? 0x7FC0'0000 : std::bit_cast<Bits>(value); }

float operated(Op op, float a, float b = 0, float c = 0) {
  switch (op) {
    case Op::multiply_add:
      return std::fma(a, b, c);
    case Op::maximum:
      return std::isunordered(a, b) ? NAN : std::max(a, b);
    case Op::minimum:
      return std::isunordered(a, b) ? NAN : std::min(a, b);
    case Op::less:
      return a < b;
    case Op::equal:
      return a == b;
    case Op::select:
      return a != 0 ? b : c;
    case Op::round:
      return std::nearbyint(a);
    case Op::floor:
      return std::floor(a);
    case Op::power:
      return static_cast<float>(std::exp2(std::floor(double{a})));
    case Op::exponent:
      return std::logb(a);
    case Op::mantissa:
      if (a == 0 || std::isinf(a)) return std::copysign(1.0F, a);
      return static_cast<float>(a / std::exp2(double{std::logb(a)}));
    default:
      return a;
  }
}

template <typename Visit>
void for_each_turn(const Turns& counts, Visit visit) {
  for (Int i = 0; i < counts[0] * counts[1] * counts[2]; ++i) {
    visit(Turns{i / counts[2] / counts[1], i / counts[2] % counts[1], i % counts[2]});
  }
}

class Reference {
 public:
  Reference(const VectorCase& given, Int lanes)
      : given_(given),
        lanes_(lanes),
        scratchpad_(given.program.scratchpad_bytes, Scratchpad::kUnwritten),
        outputs_(given.vector_outputs) {}

  std::vector<Bits> run() && {
    const StepReader next = given_.program.open();
    for (Step step; next(step);) {
      if (!step.kernel.empty()) kernel_ = step.kernel;
      step.for_each_queued([&](const Transfer& transfer) { move(transfer); },
                           [&](const VectorCommand& command) { run(command); });
    }
    if (given_.program.finish.format == Format::fp32) {
      for (Bits& output : outputs_) output = result(number(output));
    }
    return std::move(outputs_);
  }

 private:
  void move(const Transfer& transfer) {
    std::byte* tile = &scratchpad_[transfer.address];
    if (transfer.region == Region::operand) {
      std::ranges::copy(given_.operands.others[transfer.operand].bytes(), tile);
    } else if (transfer.zeros) {
      std::fill_n(tile, transfer.elements() * kSumBytes, std::byte{0});
    } else if (transfer.is_store() && transfer.offset < given_.vector_outputs) {
      std::memcpy(&outputs_[transfer.offset], tile, transfer.elements() * kSumBytes);
    }
  }

  void run(const VectorCommand& command) {
    command_ = &command;
    for_each_turn(command.outer, [&](const Turns& outer) {
      outer_ = outer;
      for (Int first = 0; first < (command.across ? 1 : command.width); first += lanes_)
        run_piece(first);
    });
  }

  void run_piece(Int first) {
    const VectorCommand& command = *command_;
    const auto block = [&](Int at) { return Range{at, std::min(at + lanes_, command.width)}; };
    const Range outside = command.across ? Range{0, lanes_} : block(first);
    const Range body{command.opening, command.opening + command.body};
    registers_.assign(lanes_, {});
    execute({0, body.begin}, {}, outside);
    for_each_turn(command.inner, [&](const Turns& inner) {
      for (Int at = first; at < (command.across ? command.width : first + 1); at += lanes_) {
        execute(body, inner, block(at));
      }
    });
    execute({body.end, command.instructions()}, {}, outside);
  }

  void execute(Range instructions, const Turns& inner, Range along) {
    for (Int index = instructions.begin; index < instructions.end; ++index) {
      const Instruction& instruction = kernel_[index];
      const auto before = registers_;
      for (Int lane = 0; lane < along.size(); ++lane) {
        const Int partner = lane ^ Int { 1 } << instruction.bit;
        const auto& from =
            before[instruction.op == Op::swap && partner < along.size() ? partner : lane];
        const auto source = [&](int i) {
          const auto [which, negated] = instruction.sources[i];
          const std::array constants{number(instruction.constants[0]),
                                     number(instruction.constants[1]), 0.0F, 1.0F};
          const float value =
              which < kRegisters ? number(from[which]) : constants[which - kRegisters];
          return negated ? -value : value;
        };
        if (instruction.op != Op::none) {
          registers_[lane][instruction.target] =
              result(operated(instruction.op, source(0), source(1), source(2)));
        }
        if (instruction.access == Access::none) continue;
        const Stream& stream = command_->streams[instruction.stream];
        Int element = stream.broadcast ? 0 : along.begin + lane;
        for (int i = 0; i < kVectorLoops; ++i)
          element += outer_[i] * stream.outer[i] + inner[i] * stream.inner[i];
        std::byte* place = &scratchpad_.at(stream.address + element * bytes_of(stream.format));
        if (instruction.access != Access::write) {
          const Bits addend =
              instruction.access == Access::read_plus ? before[lane][instruction.addend] : 0;
          registers_[lane][instruction.data] = read(stream, place, addend);
        } else if (lane == 0 || !stream.broadcast) {
          write(instruction, stream, before[lane][instruction.data], place);
        }
      }
    }
  }

  static Bits read(const Stream& stream, const std::byte* place, Bits addend) {
    Bits bits = 0;
    std::memcpy(&bits, place, bytes_of(stream.format));
    if (stream.format == Format::fp32) return bits;
    double value = 0;
    decode(place, stream.format, std::span(&value, 1));
    if (is_integer(stream.format)) {
      value = static_cast<std::int32_t>(static_cast<Int>(value) - stream.zero_point + addend) /
              std::exp2(stream.shift);
      value =
          (stream.rounding == Rounding::toward_zero ? std::trunc(value) : std::nearbyint(value)) +
          0.0;
    }
    return result(static_cast<float>(value));
  }

  static void write(const Instruction& instruction, const Stream& stream, Bits data,
                    std::byte* place) {
    const float value =
        operated(Op::minimum, operated(Op::maximum, number(data), number(instruction.constants[0])),
                 number(instruction.constants[1]));
    Bits bits = result(value);
    if (stream.format == Format::int32) {
      const double whole =
          std::isnan(value) ? 0 : std::clamp<double>(std::nearbyint(value), INT32_MIN, INT32_MAX);
      bits = static_cast<Int>(whole) + stream.zero_point;
    }
    std::memcpy(place, &bits, sizeof bits);
  }

  const VectorCase& given_;
  Int lanes_;
  std::vector<std::byte> scratchpad_;
  std::vector<Bits> outputs_;
  Kernel kernel_;
  const VectorCommand* command_ = nullptr;
  Turns outer_{};
  std::vector<std::array<Bits, kRegisters>> registers_;  // by lane
};

}  // namespace

std::vector<std::uint32_t> vector_reference(const VectorCase& given, Int lanes) {
  return Reference(given, lanes).run();
}

}  // namespace systole
