#include "tests/support/vector_example.h"

#include <bit>
#include <cmath>
#include <numeric>

namespace systole {

VectorExample::VectorExample() {
  using enum Instruction::Access;
  const auto bits = [](float value) { return std::bit_cast<std::uint32_t>(value); };
  base.region_elements = {1, 1, 0, kElements};
  base.scratchpad_bytes = 4096;
  base.operands = {{kElements}};
  step.kernel = {
      {.access = read},
      {.op = Instruction::Op::multiply_add,
       .target = 1,
       .sources = {{{0}, {Source::first_constant}, {Source::one}}},
       .constants = {bits(2)}},
      {.access = write, .stream = 1, .data = 1, .constants = {bits(-INFINITY), bits(INFINITY)}}};
  step.vectors = {{.outer = {1, 1, 5},
                   .width = 20,
                   .body = 3,
                   .streams = {{.outer = {0, 0, 20}},
                               {.address = kResult, .format = Format::int32, .outer = {0, 0, 20}}},
                   .after = 1}};
  step.transfers = {load(0), {Region::output, 0, {{kElements}}, kResult, false, {}}};
}

Transfer VectorExample::load(Int address) const {
  return {Region::operand, 0, {{base.operands[0].elements}}, address, false, {}};
}

Program VectorExample::program() const {
  Program whole = base;
  std::vector<Step> steps = earlier;
  steps.push_back(step);
  whole.set_steps(std::move(steps));
  return whole;
}

Operands VectorExample::operands() const {
  std::vector<double> x(base.operands[0].elements);
  std::iota(x.begin(), x.end(), 0);
  return {{}, {}, {}, {Tensor(Format::fp32, {std::ssize(x)}, x)}};
}

}  // namespace systole
