#include "tests/support/random_vector_program.h"

#include <bit>
#include <cstring>
#include <numeric>

#include "mapper/hardware/geometry.h"
#include "tests/support/random_kernel.h"

namespace systole {
namespace {

constexpr Int kArrayBytes = 1536;  // the array's tiles lie below this
constexpr Int kMostVectorBytes = 1 << 15;

// The elements that a stream reaches, from its address.
Range reach(const VectorCommand& command, const Stream& stream) {
  Range range{0, stream.broadcast ? 1 : command.width};
  for (int loop = 0; loop < kVectorLoops; ++loop) {
    for (const Int span : {(command.outer[loop] - 1) * stream.outer[loop],
                           (command.inner[loop] - 1) * stream.inner[loop]}) {
      (span < 0 ? range.begin : range.end) += span;
    }
  }
  return range;
}

class ProgramMaker {
 public:
  ProgramMaker(RandomCase& random, const Hardware& hardware)
      : random_(random), hardware_(hardware), format_(hardware.array.format), geometry_(hardware) {
    const Int end = geometry_.bytes();
    zone_ = {kArrayBytes, std::min(end, kArrayBytes + kMostVectorBytes)};
    if (random.one_in(2)) zone_ = {end - zone_.size(), end};
    made_.program.scratchpad_bytes = end;
    made_.program.finish.format = sum_format(format_);
  }

  VectorCase run() && {
    if (!random_.one_in(3)) load_product();
    for (Int rounds = random_.between(1, 3); rounds > 0; --rounds) add_round();
    made_.vector_outputs = outputs_;
    if (product_) {
      steps_.push_back({{}, {*product_}});
      steps_.emplace_back();
      store({0, product_->output_span() * kSumBytes});
    }
    made_.program.region_elements = {made_.operands.input.size(), made_.operands.weight.size(), 0,
                                     outputs_};
    made_.program.set_steps(std::move(steps_));
    return std::move(made_);
  }

 private:
  Tensor tensor(Format format, Int elements, bool ordinary = false) {
    Tensor made(format, {elements});
    const Int width = bytes_of(format);
    for (Int i = 0; i < elements; ++i) {
      std::uint32_t bits = random_float(random_);
      if (is_integer(format)) {
        bits = random_.between(-(Int{1} << 31), (Int{1} << 31) - 1) >>
               random_.pick(std::array{0, 8, 20, 28});
      } else if (ordinary || format != Format::fp32) {
        const auto value = std::bit_cast<float>(bits);
        bits = float_bits(value != value || ordinary ? random_.between(-99, 99) / 8.0F : value,
                          format);
      }
      std::memcpy(&made.bytes()[i * width], &bits, width);
    }
    return made;
  }

  // A small convolution with padding, which later steps may run beside their vector commands.
  void load_product() {
    Compute& product = product_.emplace();
    const Int positions = random_.between(1, 8), taps = random_.between(1, 3);
    product.axes[3] = {.positions = positions,
                       .taps = taps,
                       .input = {positions, -1},
                       .weight = {taps},
                       .output = {positions}};
    product.groups = random_.between(1, 2);
    product.channels = random_.between(1, 5);
    product.filters = random_.between(1, 6);
    product.overwrite = true;
    product.output = {0, product.groups * product.filters, product.filters};
    product.input = {product.output_span() * kSumBytes, product.groups * product.channels,
                     product.channels};
    product.weight_address = product.input.address + product.input_span() * bytes_of(format_);
    made_.operands.input = tensor(format_, product.input_span(), true);
    made_.operands.weight = tensor(format_, product.weight_span(), true);
    if (format_ == Format::int8) {
      made_.program.input_zero = random_.between(-128, 127);
      made_.program.weight_zero = random_.between(-128, 127);
    }
    steps_.push_back(
        {{{Region::input, 0, {{product.input_span()}}, product.input.address, false, {}},
          {Region::weight, 0, {{product.weight_span()}}, product.weight_address, true, {}}},
         {}});
  }

  void begin_step() {
    Step& step = steps_.emplace_back();
    if (product_ && hardware_.scratchpad.double_buffer)
      step.computes.resize(random_.between(0, 3), *product_);
  }

  // Each tile of a round has a place of its own, and the stores that end it wait for its commands.
  void add_round() {
    const RandomKernel made = random_kernel(random_, format_);
    begin_step();
    steps_.back().kernel = made.kernel;
    const Int commands = random_.between(1, 3),
              share = zone_.size() / commands / kSumBytes * kSumBytes;
    std::vector<VectorCommand> waiting;
    std::vector<Range> results;
    for (Int i = 0; i < commands; ++i) {
      VectorCommand& command = waiting.emplace_back(fitting_command(made, share));
      Int address = zone_.begin + i * share;
      for (int index = 0; Stream & stream : command.streams) {
        const Range elements = reach(command, stream);
        const Int width = bytes_of(stream.format);
        if (width < kSumBytes && random_.one_in(2)) address += width;
        const Range tile{address, address + elements.size() * width};
        stream.address = address - elements.begin * width;
        load(stream.format, tile);
        if (made.written[index++]) results.push_back(tile);
        address = round_up(tile.end, kSumBytes);
      }
      if (i + 1 < commands && random_.one_in(4)) continue;
      for (VectorCommand& each : waiting) {
        each.after = std::ssize(steps_.back().transfers);
        steps_.back().vectors.push_back(each);
      }
      waiting.clear();
      if (random_.one_in(5)) {
        steps_.back().transfers.push_back(
            {Region::output, 0, {{1}}, results.back().begin, false, {}, true});
      }
      if (random_.one_in(4)) begin_step();
    }
    for (const Range tile : results) store(tile);
  }

  VectorCommand fitting_command(const RandomKernel& made, Int bytes) {
    for (Int size = 3 * geometry_.vector_lanes + 8;; size = std::max<Int>(size * 3 / 4, 1)) {
      VectorCommand command = made.pattern;
      command.width = random_.between(1, random_.one_in(16) ? 50 * size : size);
      for (auto* counts : {&command.outer, &command.inner}) {
        for (Int& count : *counts) count = random_.one_in(2) ? 1 : random_.between(1, 4);
      }
      Int needed = 0;
      for (int index = 0; Stream & stream : command.streams) {
        shape(stream, command, made.written[index++]);
        needed += (reach(command, stream).size() * bytes_of(stream.format)) + 2 * kSumBytes;
      }
      if (needed <= bytes) return command;
    }
  }

  // The loops nest in any order and direction, with gaps. A stream that is only read may overlap
  // itself.
  void shape(Stream& stream, const VectorCommand& command, bool written) {
    stream.zero_point = random_.one_in(2) ? 0 : random_.between(-128, 127);
    stream.shift = random_.one_in(2) ? 0 : random_.between(1, random_.one_in(4) ? 31 : 4);
    stream.rounding = random_.pick(values_of<Rounding>());
    std::array<int, 2 * kVectorLoops> order{};
    std::iota(order.begin(), order.end(), 0);
    for (int& loop : order) std::swap(loop, order[random_.between(0, &loop - order.data())]);
    const bool overlaps = !written && random_.one_in(2);
    Int inside = stream.broadcast ? 1 : command.width;
    for (const int loop : order) {
      const bool is_outer = loop < kVectorLoops;
      Int stride = overlaps ? random_.between(0, inside) : inside + random_.between(0, 1);
      if (!is_outer && random_.one_in(3)) stride = 0;
      inside += ((is_outer ? command.outer : command.inner)[loop % kVectorLoops] - 1) * stride;
      (is_outer ? stream.outer : stream.inner)[loop % kVectorLoops] =
          random_.one_in(4) ? -stride : stride;
    }
  }

  void load(Format format, Range tile) {
    const Int elements = tile.size() / bytes_of(format);
    const bool constant = random_.one_in(2);
    steps_.back().transfers.push_back({Region::operand,
                                       0,
                                       {{elements}},
                                       tile.begin,
                                       constant,
                                       {},
                                       false,
                                       std::ssize(made_.program.operands)});
    made_.program.operands.push_back({elements, format, constant});
    made_.operands.others.push_back(tensor(format, elements));
  }

  void store(Range tile) {
    const Int elements = tile.size() / kSumBytes;
    steps_.back().transfers.push_back(
        {Region::output, outputs_, {{elements}}, tile.begin, false, {}});
    outputs_ += elements;
  }

  RandomCase& random_;
  const Hardware& hardware_;
  const Format format_;
  const Geometry geometry_;
  Range zone_;  // of the vector unit's tiles
  VectorCase made_;
  std::vector<Step> steps_;
  std::optional<Compute> product_;
  Int outputs_ = 0;
};

}  // namespace

VectorCase random_vector_program(RandomCase& random, const Hardware& hardware) {
  return ProgramMaker(random, hardware).run();
}

}  // namespace systole
