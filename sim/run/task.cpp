#include "sim/run/task.h"

#include "mapper/workload/error.h"

namespace systole {

std::vector<Task> tasks_of(Results& results, const Workload& workload,
                           const SimulateOptions& options) {
  std::map<std::string_view, Task> by_name;
  for (LayerResult& result : results.layers) by_name[result.layer.name].result = &result;
  for (auto layer = workload.layers.rbegin(); layer != workload.layers.rend(); ++layer) {
    Task& task = by_name[layer->name];
    task.layer = &*layer;
    task.heard = task.result && options.hears(*layer);
    task.must_be_true |= task.heard && workload.output;
    if (layer->from.empty() || !results.has_values()) continue;
    Task& from = by_name[layer->from];
    from.feeds = true;
    from.readers += task.result || task.readers > 0;
    from.must_be_true |= task.must_be_true;
  }

  std::vector<Task> tasks;
  std::map<std::string_view, Int> numbers;
  for (const Layer& layer : workload.layers) {
    Task& task = by_name[layer.name];
    if (!task.result && task.readers == 0) continue;
    if (task.must_be_true && !layer.gap.empty()) {
      throw InputError(
          "{}: the output of layer '{}' cannot be saved, because {}; with --layers, those of "
          "earlier layers can",
          workload.name, layer.name, layer.gap);
    }
    if (!layer.from.empty() && results.has_values()) task.producer = numbers.at(layer.from);
    numbers[layer.name] = std::ssize(tasks);
    tasks.push_back(std::move(task));
  }
  return tasks;
}

}  // namespace systole
