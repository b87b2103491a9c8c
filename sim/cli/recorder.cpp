#include "sim/cli/recorder.h"

#include <boost/algorithm/string/replace.hpp>

#include "sim/cli/interrupt.h"

namespace systole {

Recorder::Recorder(const Destinations& destinations, const Report& report)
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
}

void Recorder::record(const std::function<void(const SimulateOptions&)>& simulation,
                      SimulateOptions options) {
  if (waves_) options.waves = waves_->temporary_path();
  if (!traces_.empty()) options.on_event = std::bind_front(&Recorder::add_event, this);
  if (destinations_.tensors) options.on_output = std::bind_front(&Recorder::add_output, this);
  if (!bundle_) options.output_of = report_.results.layers.back().layer.name;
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
  if (bundle_) return bundle_->add(layer.name, tensor);
  output_ = tensor;
}

void Recorder::commit() {
  end_layer();
  for (const auto& trace : traces_) trace->commit();
  if (waves_) waves_->commit();
  if (bundle_) bundle_->commit();
  if (output_) write_npy(*destinations_.tensors, *output_);
}

}  // namespace systole
