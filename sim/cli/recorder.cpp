#include "sim/cli/recorder.h"

#include <boost/algorithm/string/replace.hpp>

#include "sim/cli/interrupt.h"
#include "sim/cli/options.h"
#include "sim/run/rows.h"

namespace systole {

Recorder::Recorder(const Arguments& arguments, const Destinations& destinations, Report& report)
    : destinations_(destinations), report_(report) {
  const Hardware& hardware = report.results.hardware;
  if (const auto path = destinations.trace(Trace::timeline)) {
    traces_.push_back(timeline_trace(*path, hardware));
  }
  if (const auto path = destinations.trace(Trace::dram)) {
    traces_.push_back(dram_trace(*path, hardware));
  }
  if (const auto path = destinations.trace(Trace::waves)) waves_.emplace(*path);
  if (destinations.tensors_of_all_layers()) bundle_.emplace(*destinations.tensors);
  choose_outputs(arguments);
}

// A whole model's final output is its first, and a list's its last. With --layers, it is the last
// row's.
void Recorder::choose_outputs(const Arguments& arguments) {
  const Results& results = report_.results;
  final_ = results.layers.back().layer.name;
  if (!results.plan) return;
  const Graph& graph = results.plan->workload.graph;
  const std::vector<const Operator*> givers = operators_by_output(graph);
  std::set<std::string> known;
  for (const LayerResult& row : results.layers) {
    if (const auto name = output_name(*row.pass, row.layer, givers, graph.is_model))
      known.insert(final_ = *name);
  }
  for (std::size_t index = 0; index < graph.outputs.size() && !arguments.has(option::kLayers);
       ++index) {
    const GraphOutput& output = graph.outputs[index];
    // Stand-ins give no output a shape that it lacks.
    if (output.name.empty() || (!output.node && !results.plan->workload.has_given_inputs)) continue;
    if (known.insert(output.name).second || graph.is_model) of_graph_.emplace(output.name, index);
    if (!graph.is_model || index == 0) final_ = output.name;
  }
  if (arguments.has(option::kExpect)) expectation_.emplace(arguments, results, final_, known);
}

void Recorder::record(const std::function<void(const SimulateOptions&)>& simulation,
                      SimulateOptions options) {
  if (waves_) options.waves = waves_->temporary_path();
  if (!traces_.empty()) options.on_event = std::bind_front(&Recorder::add_event, this);
  const auto wants = [this](const std::string& name) {
    return bundle_ || (destinations_.tensors && name == final_) ||
           (expectation_ && expectation_->wants(name));
  };
  options.wants = [&](const std::string& name) { return wants(name) && !of_graph_.contains(name); };
  options.on_output = std::bind_front(&Recorder::add_output, this);
  options.on_graph_output = std::bind_front(&Recorder::add_graph_output, this);
  for (const auto& [name, index] : of_graph_) {
    if (wants(name)) options.graph_outputs.push_back(index);
  }
  try {
    simulation(options);
  } catch (const InputError& error) {
    if (!waves_) throw;
    // The engine knows the waves only by their temporary path.
    throw InputError("{}",
                     boost::replace_all_copy(std::string(error.what()), options.waves->string(),
                                             destinations_.trace(Trace::waves)->string()));
  }
}

void Recorder::add_event(const Layer& layer, Event event) {
  stop_if_interrupted();
  if (!layer_ || layer_->layer.name != layer.name) {
    end_layer();
    if (!layer_) layer_ = report_.results.layers.data();
    while (layer_->layer.name != layer.name) ++layer_;
    layer_start_ = end_;
    for (const auto& trace : traces_) trace->begin_layer(layer, end_);
  }
  event.start += layer_start_;
  event.end += layer_start_;
  end_ = std::max(end_, event.end);
  for (const auto& trace : traces_) trace->add(event);
}

void Recorder::end_layer() {
  if (!layer_) return;
  for (const auto& trace : traces_) trace->end_layer(end_);
}

void Recorder::add_output(const Layer& layer, const Tensor& tensor) {
  if (expectation_ && expectation_->wants(layer.name)) {
    expectation_->compare(layer.name, {tensor.shape().begin(), tensor.shape().end()},
                          tensor.values());
  }
  save(layer.name, tensor);
}

void Recorder::add_graph_output(const GraphOutput& output, const Numbers& numbers) {
  SavedTensor tensor(output.shape, output.type, numbers);
  if (expectation_ && expectation_->wants(output.name)) {
    Numbers typed(numbers.size());
    decode(tensor.bytes.data(), tensor.type, typed);
    expectation_->compare(output.name, output.shape, typed);
  }
  save(output.name, std::move(tensor));
}

void Recorder::save(const std::string& name, SavedTensor tensor) {
  if (bundle_) return bundle_->add(name, tensor);
  if (destinations_.tensors && name == final_) output_ = std::move(tensor);
}

void Recorder::commit() {
  Results& results = report_.results;
  if (expectation_ && results.check() != Check::failed) {
    (expectation_->holds() ? report_.expectation : results.failure) = expectation_->verdict();
  }
  end_layer();
  for (const auto& trace : traces_) trace->commit();
  if (waves_) waves_->commit();
  if (bundle_) bundle_->commit();
  if (output_) write_npy(*destinations_.tensors, *output_);
}

}  // namespace systole
