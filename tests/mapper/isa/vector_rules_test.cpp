#include <gmock/gmock.h>

#include "mapper/isa/validator.h"
#include "tests/support/vector_example.h"

namespace systole {
namespace {

using Op = Instruction::Op;
using Access = Instruction::Access;

// Each verdict is of the example with the changes since the last.
class VectorRules : public testing::Test, protected VectorExample {
 protected:
  std::string verdict() {
    std::string text = "valid";
    try {
      validate(program(), hardware);
    } catch (const InputError& error) {
      text = error.what();
    }
    static_cast<VectorExample&>(*this) = {};
    return text;
  }
  Stream& source() { return command().streams[0]; }
  Stream& result() { return command().streams[1]; }
  void load_beside(Int address) {
    step.transfers.insert(step.transfers.begin() + 1, load(address));
  }

  // Of one input and one weight, which lie in x's first element unless they are moved.
  Compute& compute_beside() {
    earlier = {{{load(0), load(2048)}, {}}};
    step.transfers.erase(step.transfers.begin());
    command().after = 0;
    Compute& compute = step.computes.emplace_back();
    compute.output.address = 4000;
    return compute;
  }

  // One result for each row, from a body that only reads.
  void go_across(Int width) {
    command().across = result().broadcast = true;
    command().width = width;
    command().body = 1;
    command().closing = 2;
    result().outer[2] = 1;
    step.transfers.insert(step.transfers.begin(), load(kResult));
    command().after = 2;
  }
};

#define EXPECT_VERDICT(text) EXPECT_THAT(verdict(), testing::HasSubstr(text))

TEST_F(VectorRules, RefuseMalformedCommands) {
  EXPECT_EQ(verdict(), "valid");
  command().width = 0;
  EXPECT_VERDICT("step 0, vector 0: the width is 0");
  command().inner = {1 << 30, 1 << 30, 1 << 30};
  EXPECT_VERDICT("the width times the turns");
  command().closing = 1;
  EXPECT_VERDICT("it runs 4 instructions, and the kernel has 3");
  command().after = -1;
  EXPECT_VERDICT("the number of transfers before it is -1");
  step.vectors.push_back(command());
  step.vectors[1].after = 0;
  EXPECT_VERDICT("vector 1: the number of transfers before it is 0");
  source().format = Format::int8;
  EXPECT_VERDICT("stream 0: its format is int8");
  source().address = 2;
  EXPECT_VERDICT("no multiple of 4");
  source().outer[0] = 1 << 29;
  EXPECT_VERDICT("a stride is");
  result().zero_point = 128;
  EXPECT_VERDICT("stream 1: its zero point is 128");
  result().format = hardware.array.format;
  EXPECT_VERDICT("instruction 2: it writes int16");
  command().streams.pop_back();
  EXPECT_VERDICT("it accesses stream 1");
  go_across(20);
  result().broadcast = false;
  EXPECT_VERDICT("a stream that is not broadcast");
}

TEST_F(VectorRules, RefuseMalformedKernels) {
  step.kernel[1].target = kRegisters;
  EXPECT_VERDICT("step 0, instruction 1: a register is 8");
  step.kernel[0].op = Op::floor;
  EXPECT_VERDICT("both write register 0");
  step.kernel.resize(kMaxInstructions + 1);
  EXPECT_VERDICT("kernel: it has 129 instructions");
  earlier.push_back({{}, {}, {}, std::exchange(step.kernel, {})});
  EXPECT_EQ(verdict(), "valid");
}

TEST_F(VectorRules, FollowTheRegisters) {
  step.kernel[1].sources[2].index = 1;
  EXPECT_VERDICT("instruction 1: it reads register 1 before anything writes it");
  step.kernel[1].sources[2].index = 1;
  step.kernel[1].op = Op::maximum;
  EXPECT_EQ(verdict(), "valid");
  step.kernel[2].data = 5;
  EXPECT_VERDICT("register 5");
  step.kernel[0].access = Access::read_plus;
  EXPECT_VERDICT("instruction 0: it reads register 0");
  go_across(15);
  EXPECT_EQ(verdict(), "valid");
  go_across(16);
  step.kernel[1].op = Op::swap;
  EXPECT_EQ(verdict(), "valid");
  go_across(15);
  step.kernel[1].op = Op::swap;
  EXPECT_VERDICT("holds nothing in the lanes past the width");
}

TEST_F(VectorRules, KeepStreamsToWhatIsWritten) {
  source().outer[2] = -20;
  EXPECT_VERDICT("would begin at byte -320");
  result().address = 3700;
  EXPECT_VERDICT("would end at byte 4100");
  source().address = 4;
  EXPECT_VERDICT("nothing is sure to have written");
  command().after = 0;
  EXPECT_VERDICT("nothing is sure to have written");
  command().after = 2;
  EXPECT_VERDICT("transfer 1: hazard: nothing is sure to have written");
  for (const Int stride : {200, 201}) {  // over the gap between two tiles
    step.transfers.insert(step.transfers.begin(), load(800 + 2048));
    step.transfers[1].address = 2048;
    command().after = 2;
    command().outer = {2, 1, 5};
    source().address = 2048;
    source().outer[0] = stride;
    result().outer[0] = 100;
    EXPECT_VERDICT(stride == 200 ? "valid" : "nothing is sure to have written");
  }
}

TEST_F(VectorRules, FindRacesWithLoadsAndComputes) {
  load_beside(400);
  EXPECT_EQ(verdict(), "valid");
  load_beside(396);
  EXPECT_VERDICT("transfer 1: hazard: the vector command before it uses");
  load_beside(kResult - 396);
  EXPECT_VERDICT("the vector command before it uses");
  step.transfers.push_back(load(0));
  EXPECT_EQ(verdict(), "valid");

  compute_beside();
  EXPECT_EQ(verdict(), "valid");
  compute_beside().output.address = 396;
  EXPECT_VERDICT("vector 0: hazard: the array uses");
  compute_beside().weight_address = 2048;
  result().address = 2048;
  EXPECT_VERDICT("vector 0: hazard: the array uses");
  compute_beside();
  step.transfers.clear();
  hardware.scratchpad.double_buffer = false;
  EXPECT_VERDICT("double buffering is off");
}

TEST_F(VectorRules, KeepPiecesApart) {
  source().outer[2] = 3;
  EXPECT_EQ(verdict(), "valid");
  step.transfers[1].address = result().address = 0;
  EXPECT_EQ(verdict(), "valid");
  result().address = 4;
  EXPECT_VERDICT(
      "one piece writes byte 64 through stream 1, and another reads it through stream 0");
  result().outer[2] = 19;
  EXPECT_VERDICT("another writes it through stream 1");
  result().broadcast = true;
  EXPECT_VERDICT("another writes it");
  command().inner[0] = 2;
  source().inner[0] = 1;
  command().width = 16;
  step.transfers[1].address = result().address = 0;
  EXPECT_EQ(verdict(), "valid");
  for (const Int gap : {10, 11}) {  // the second half of each row is made from the first
    command().width = 10;
    result().address = gap * kSumBytes;
    step.transfers[1].address = 0;
    EXPECT_VERDICT(gap == 10 ? "valid" : "another reads it");
  }
}

TEST_F(VectorRules, HoldFurtherOperandsToTheirDeclarations) {
  step.transfers[0].operand = 1;
  EXPECT_VERDICT("it loads operand 1, and the program has 1");
  step.transfers[0].offset = 1;
  EXPECT_VERDICT("the last element is 100");
  step.transfers[0].packed = true;
  EXPECT_VERDICT("cannot be packed offline");
  base.operands[0].constant = step.transfers[0].packed = true;
  EXPECT_EQ(verdict(), "valid");
  base.operands[0].format = Format::bf16;
  EXPECT_VERDICT("operand 0: its format is bf16");
  base.input_zero = 1;
  EXPECT_VERDICT("only an int8 array");
  hardware.array.format = Format::int8;
  base.weight_zero = -129;
  EXPECT_VERDICT("a zero point is -129");
}

}  // namespace
}  // namespace systole
