#include "mapper/cost/program_cost.h"
#include "mapper/isa/validator.h"
#include "mapper/workload/error.h"
#include "sim/run/engines.h"
#include "sim/run/generate.h"
#include "sim/run/progress.h"

namespace systole {
namespace {

// For a pass of a network, which only its graph could give true operands.
Operands any_operands(const Program& program, const ArrayConfig& array, std::uint64_t seed) {
  const auto of = [&](Region region) {
    return random_elements(program.format(region, array), program.elements(region), seed++);
  };
  Operands operands{of(Region::input), of(Region::weight), of(Region::bias)};
  for (const auto& [elements, format, constant] : program.operands)
    operands.others.push_back(random_elements(format, elements, seed++));
  return operands;
}

}  // namespace

std::vector<EngineResult> simulate_program(const Program& program, const Layer& layer,
                                           const Hardware& hardware,
                                           const SimulateOptions& options) {
  const Convolution& conv = layer.conv;
  Program of_layer = program;
  if (program.stands_alone) of_layer.constant_weights = !conv.matmul;
  validate(of_layer, hardware);
  if (program.stands_alone &&
      program.region_elements != std::array{conv.input_elements(), conv.weight_elements(),
                                            conv.bias_elements(), conv.output_elements()}) {
    throw InputError("layer '{}': the program is for tensors of other sizes", layer.name);
  }
  if (options.hears(layer.name) && !program.stands_alone) {
    throw InputError(
        "layer '{}': its program is a pass of a network, so only a run of that can save its output",
        layer.name);
  }
  const bool computes = computes_values(options.engines);
  if (computes) require_computable(layer, program, hardware);
  const Counters expected = program_cost(program, hardware);
  RunProgress progress(options);
  const Engines engines(hardware, options, [&](Int work) { progress.add(work); });
  progress.expect(engines.work(expected));

  Operands operands = computes ? any_operands(program, hardware.array, options.seed) : Operands{};
  if (computes && program.stands_alone) {
    Operands own = layer_data(layer, hardware, options.seed).operands;
    own.others = std::move(operands.others);
    operands = std::move(own);
  }
  Trial trial = engines.run(program, layer, operands, expected,
                            program.stands_alone ? golden_of(program, conv, operands) : Golden{});
  if (trial.output && options.hears(layer.name)) {
    options.on_output(layer, layer.output_layout.from_machine(std::move(*trial.output)));
  }
  return std::move(trial.engines);
}

}  // namespace systole
