// Faults planted in programs and data must fail the check. tests/sim/cosim plants those of the RTL.

#include <gmock/gmock.h>

#include "mapper/lower/emit.h"
#include "mapper/workload/error.h"
#include "sim/golden/check.h"
#include "sim/model/clocked/cycle_engine.h"
#include "sim/model/transaction/transaction_engine.h"
#include "sim/run/generate.h"
#include "sim/run/run.h"
#include "tests/support/hardware.h"

namespace systole {
namespace {

using testing::AllOf;
using testing::Each;
using testing::Field;
using testing::HasSubstr;
using testing::Optional;
using testing::ThrowsMessage;

class PlantedFault : public testing::Test {
 protected:
  void map(const Layer& layer, const Mapping& mapping) {
    layer_ = layer;
    program_ = emit(layer.conv, mapping, hardware_, nominal_finish(layer, hardware_));
    Step step;
    for (const StepReader next = program_.open(); next(step);) steps_.push_back(step);
  }

  void map_deconvolution() {
    const ConvAxis axis{.input = 4, .kernel = 4, .stride = 2, .pad_before = 1, .pad_after = 1};
    map(conv_layer("up", {true, 1, 1, 3, 2, {ConvAxis{}, axis, axis}}, 2),
        {.lowering = Lowering::shared, .tile = {{1, 1, 2, 2}, 1, 3}, .filters = {2}});
    ASSERT_THAT(run(), Each(Field(&EngineResult::check, Check::passed)));
  }

  std::vector<EngineResult> run() {
    program_.set_steps(steps_);
    SimulateOptions options;
    options.engines = {Engine::transaction, Engine::cycle};
    return simulate_program(program_, layer_, hardware_, options);
  }

  void expect_failure(const char* cause) {
    EXPECT_THAT(run(), Each(AllOf(Field(&EngineResult::check, Check::failed),
                                  Field(&EngineResult::failure, HasSubstr(cause)))));
  }

  Hardware hardware_ = asv_hardware();
  Layer layer_;
  Program program_;
  std::vector<Step> steps_;
};

TEST_F(PlantedFault, AFlippedKernel) {
  map_deconvolution();
  for (Step& step : steps_) {
    for (Compute& command : step.computes) {
      ComputeAxis& w = command.axes.back();
      w.input.origin += (w.taps - 1) * w.input.per_tap;
      w.input.per_tap *= -1;
    }
  }
  expect_failure("differ from the golden reference");
}

TEST_F(PlantedFault, AWrongAddress) {
  map_deconvolution();
  ++steps_[0].transfers[0].offset;
  expect_failure("differ from the golden reference");
}

// Past the validator, the engines themselves must read the bytes that have yet to arrive.
TEST_F(PlantedFault, ADroppedWait) {
  map_deconvolution();
  steps_[0].computes = std::exchange(steps_[1].computes, {});
  EXPECT_THAT([&] { run(); }, ThrowsMessage<InputError>(HasSubstr("hazard")));

  const Operands operands = layer_data(layer_, hardware_, 1).operands;
  for (const ArrayFactory& engine : {transaction_engine(), cycle_engine()}) {
    const Tensor output =
        simulate(assemble(program_, hardware_, operands), hardware_, engine).output;
    EXPECT_THAT(check_output(layer_.conv, operands, program_.finish, output),
                Optional(HasSubstr("differ from the golden reference")));
  }
}

TEST_F(PlantedFault, OneProductMissingFromALongFloatSum) {
  constexpr Int kTerms = 50'000;
  hardware_.array.format = Format::fp32;
  map(linear_layer("dot", 1, 1, kTerms, 1), {.tile = {.channels = kTerms}});
  --steps_[1].computes[0].channels;
  expect_failure("on small-integer data");
}

TEST_F(PlantedFault, AnAccumulatorThatOverflows) {
  Layer layer = linear_layer("dot", 1, 1, 2, 1);
  layer.input = layer.weight = [](Format format) {
    return Tensor(format, {1, 2}, std::array{-32768.0, -32768.0});
  };
  map(layer, {.tile = {.channels = 2}});
  expect_failure("the 32-bit accumulator overflows");
}

}  // namespace
}  // namespace systole
