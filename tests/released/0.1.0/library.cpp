// Calls each function that the manual of 0.1.0 names, as a program written for it would.

#include <iostream>

#include "mapper/search/search.h"
#include "mapper/workload/error.h"
#include "mapper/workload/layer.h"
#include "sim/io/hardware_file.h"
#include "sim/io/workload_file.h"
#include "sim/run/run.h"

int main() {
  using namespace systole;
  const Hardware hardware = load_hardware("edge", {"array.rows=8"});
  const ConvAxis axis{.input = 6, .kernel = 4, .stride = 2};
  const Convolution conv{.transposed = true, .channels = 5, .axes = {{{}, axis, axis}}};
  const Workload workload{.name = "own",
                          .layers = {conv_layer("up", conv, 2), linear_layer("fc", 1, 7, 9, 5),
                                     matmul_layer("scores", 2, 3, 4, 5)}};

  Results results = map_workload(workload, hardware, {.objective = Objective::energy});
  simulate_workload(results, workload, {.engines = {Engine::transaction}, .jobs = 1});
  const LayerResult& first = results.layers[0];
  const std::vector<EngineResult> again = simulate_program(program_of(first, hardware), first.layer,
                                                           hardware, {.engines = {Engine::cycle}});
  const MappedLayer best = best_mapping(conv, hardware, Objective::energy);
  const Int cycles = apply_mapping(conv, hardware, best.mapping).counters.cycles;
  std::cout << results.total().counters.cycles << " cycles\n";

  const bool right = results.check() == Check::passed && again[0].check == Check::passed &&
                     again[0].counters.cycles == cycles && !load_workload("dcgan").layers.empty();
  try {
    load_workload("absent.yaml");
  } catch (const InputError&) {
    return right ? 0 : 1;
  }
  return 1;
}
