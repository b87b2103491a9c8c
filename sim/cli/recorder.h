#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "sim/cli/destinations.h"
#include "sim/cli/expectation.h"
#include "sim/io/tensor_file.h"
#include "sim/os/output_file.h"
#include "sim/report/event_trace.h"
#include "sim/run/run.h"

namespace systole {

// Writes what a simulation gives off as it runs: events, waves and output tensors. The files appear
// on `commit`, or not at all. Compares the outputs with any that the user expects.
class Recorder {
 public:
  Recorder(const Arguments& arguments, const Destinations& destinations, Report& report);

  // Runs the simulation, and listens for as much as was asked for.
  void record(const std::function<void(const SimulateOptions&)>& simulation,
              SimulateOptions options);
  void commit();

 private:
  void add_event(const Layer& layer, Event event);
  void end_layer();
  void choose_outputs(const Arguments& arguments);
  void add_output(const Layer& layer, const Tensor& tensor);
  void add_graph_output(const GraphOutput& output, const Numbers& numbers);
  void save(const std::string& name, SavedTensor tensor);

  const Destinations& destinations_;
  Report& report_;
  std::vector<std::unique_ptr<EventTrace>> traces_;
  std::optional<OutputFile> waves_;
  std::optional<NpzWriter> bundle_;
  std::optional<SavedTensor> output_;
  std::optional<Expectation> expectation_;
  std::string final_;                            // the name of the output that a .npy file holds
  std::map<std::string, std::size_t> of_graph_;  // the graph's outputs that no row gives

  const LayerResult* layer_ = nullptr;  // the one whose events are coming
  Int layer_start_ = 0;
  Int end_ = 0;
};

}  // namespace systole
