#include "mapper/isa/validator.h"

#include <gmock/gmock.h>

#include "mapper/workload/error.h"
#include "tests/support/matrix_product.h"

namespace systole {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

// A 2x3 by 3x4 product of int16: sums at byte 0, inputs at 32 and weights at 44, up to 68. Its
// steps load, compute and store.
class Validator : public testing::Test {
 protected:
  Validator() {
    product_.hardware.scratchpad.bytes = 68;
    Step step;
    for (const StepReader next = product_.program.open(); next(step);) steps_.push_back(step);
  }

  void validate_steps() {
    product_.program.set_steps(steps_);
    validate(product_.program, product_.hardware);
  }
  void expect_refusal(const char* cause) {
    EXPECT_THAT([this] { validate_steps(); }, ThrowsMessage<InputError>(HasSubstr(cause)));
  }
  Compute& compute() { return steps_[1].computes[0]; }
  Transfer& store() { return steps_[2].transfers[0]; }

  MatrixProduct product_{{.rows = 2, .cols = 2}, 2, 3, 4};
  std::vector<Step> steps_;
};

TEST_F(Validator, TakesAProgramThatJustFits) {
  EXPECT_NO_THROW(validate_steps());
  product_.hardware.scratchpad = {.bytes = 60, .partition = {}};
  expect_refusal("needs 68 bytes of scratchpad, and there are 60");
}

TEST_F(Validator, RefusesALoadPastTheEnd) {
  steps_[0].transfers[1].address += 2;
  expect_refusal("step 0, transfer 1: the load would end at byte 70");
}

TEST_F(Validator, RefusesAnOperandAcrossTwoLanes) {
  --steps_[0].transfers[1].address;
  expect_refusal("step 0, transfer 1: the address is no multiple of 2");
}

TEST_F(Validator, RefusesPitchesThatOverlap) {
  steps_[0].transfers[0].dims = {{2, 3, 2}, {3, 1}};
  expect_refusal("the pitches put different elements at one address");
}

TEST_F(Validator, RefusesToOverwriteWhereLanesOverlap) {
  compute().overwrite = true;
  EXPECT_NO_THROW(validate_steps());
  compute().axes.back().lanes = 2;
  expect_refusal("it overwrites, but its lanes overlap");
}

TEST_F(Validator, RefusesABoxOutsideItsTensor) {
  ++steps_[0].transfers[0].offset;
  expect_refusal("the last element is 6, and must be from 0 to 5");
}

TEST_F(Validator, RefusesAComputeThatDoesNotWaitForItsLoads) {
  steps_[0].computes = std::exchange(steps_[1].computes, {});
  expect_refusal("step 0, compute 0: hazard: nothing is sure to have written all of the input");
}

TEST_F(Validator, RefusesAStoreThatDoesNotWaitForItsSums) {
  product_.hardware.scratchpad.bytes *= 2;
  steps_[1].transfers = std::exchange(steps_[2].transfers, {});
  expect_refusal("hazard: the array uses some of bytes 0 to 31 in the same step");
}

TEST_F(Validator, RefusesALoadOverOperandsInUse) {
  product_.hardware.scratchpad.bytes *= 2;
  steps_[1].transfers = {steps_[0].transfers[0]};
  expect_refusal("hazard: the array uses some of bytes 32 to 43 in the same step");
}

TEST_F(Validator, HoldsARoundBesideTheDmaToHalfTheScratchpad) {
  steps_[1].transfers = {steps_[0].transfers[0]};
  steps_[1].transfers[0].address = 68;
  product_.program.scratchpad_bytes = 80;
  product_.hardware.scratchpad.bytes = 136;
  EXPECT_NO_THROW(validate_steps());
  product_.hardware.scratchpad.bytes = 135;
  expect_refusal("use 68 bytes beside the DMA, and half the scratchpad is 67");
  product_.hardware.scratchpad.double_buffer = false;
  expect_refusal("double buffering is off");
}

TEST_F(Validator, RefusesAddingToSumsThatWereNeverStarted) {
  compute().accumulate = true;
  expect_refusal("nothing is sure to have written all of the sums");
}

TEST_F(Validator, RefusesSumsOverTheirOperands) {
  compute().output.address = 4;
  expect_refusal("they write sums over their own operands");
}

TEST_F(Validator, RefusesTwoSumsAtOneAddress) {
  --compute().output.pixel_stride;
  expect_refusal("different sums at one address");
}

TEST_F(Validator, RefusesAnOutputThatIsNeverStored) {
  --store().dims[0].extent;
  expect_refusal("output 7 is never stored");
}

TEST_F(Validator, RefusesActivationsPackedForFree) {
  steps_[0].transfers[0].packed = true;
  expect_refusal("activations cannot be packed offline");
}

TEST_F(Validator, PacksWeightsOnlyIfTheyAreConstants) {
  steps_[0].transfers[1].packed = true;
  EXPECT_NO_THROW(validate_steps());
  product_.program.constant_weights = false;
  expect_refusal("step 0, transfer 1: a matmul's second operand is an activation");
}

TEST_F(Validator, HoldsEachTensorToItsPartition) {
  ScratchpadConfig& scratchpad = product_.hardware.scratchpad;
  scratchpad = {.bytes = 100, .partition = {{0.12, 0.24, 0.32}}};
  EXPECT_NO_THROW(validate_steps());
  scratchpad.partition = {0.11, 0.24, 0.32};
  expect_refusal(
      "step 0, so far, the program needs 12 bytes of the input partition, and there are 11");
  scratchpad.partition = {0.12, 0.23, 0.32};
  expect_refusal("24 bytes of the weight partition, and there are 23");
  scratchpad.partition = {0.12, 0.24, 0.31};
  expect_refusal("32 bytes of the output partition, and there are 31");
}

TEST_F(Validator, HoldsARoundBesideTheDmaToHalfOfEachPartition) {
  steps_[1].transfers = {steps_[0].transfers[0]};
  steps_[1].transfers[0].address = 68;
  product_.program.scratchpad_bytes = 80;
  product_.hardware.scratchpad = {.bytes = 200, .partition = {{0.12, 0.24, 0.32}}};
  EXPECT_NO_THROW(validate_steps());
  product_.hardware.scratchpad.partition->weight = 0.23;
  expect_refusal("24 bytes of the weight partition, and there are 23 in each half");
}

}  // namespace
}  // namespace systole
