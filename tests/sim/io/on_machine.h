#pragma once

#include <gtest/gtest.h>

#include "sim/io/hardware_file.h"
#include "sim/run/run.h"

namespace systole {

struct MachineRun {
  Results results;
  std::vector<Numbers> outputs;  // of the graph
};

// Runs a whole model on the `transaction` engine, which must pass its check.
inline MachineRun on_machine(const Workload& workload, const Hardware& hardware,
                             const MapOptions& map = {}) {
  MachineRun run{map_workload(workload, hardware, map),
                 std::vector<Numbers>(workload.graph.outputs.size())};
  SimulateOptions options{.engines = {Engine::transaction}, .jobs = 1};
  for (std::size_t index = 0; index < run.outputs.size(); ++index) {
    if (workload.graph.outputs[index].node) options.graph_outputs.push_back(index);
  }
  options.on_graph_output = [&, next = options.graph_outputs.begin()](
                                const GraphOutput&, const Numbers& numbers) mutable {
    run.outputs[*next++] = numbers;
  };
  simulate_workload(run.results, workload, options);
  EXPECT_EQ(run.results.failure, "");
  for (const LayerResult& row : run.results.layers)
    EXPECT_EQ(row.engines.at(0).failure, "") << row.layer.name;
  return run;
}

inline const Hardware& fp32_machine() {
  static const Hardware hardware =
      load_hardware("edge", {"array={rows: 8, cols: 8, format: fp32}"});
  return hardware;
}

}  // namespace systole
