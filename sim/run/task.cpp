#include "sim/run/task.h"

#include "mapper/workload/error.h"
#include "sim/run/rows.h"

namespace systole {
namespace {

void require_true(const Workload& workload, const HostNumbers& host, NodeId id,
                  const std::string& what) {
  if (const std::optional<NodeId> cause = host.generated_before(id);
      cause && workload.has_given_inputs) {
    throw InputError(
        "{}: {} cannot be saved or compared, because {}; with --layers, that of an earlier layer "
        "can",
        workload.name, what, host.why_generated(*cause));
  }
}

}  // namespace

std::vector<Task> tasks_of(Results& results, const SimulateOptions& options,
                           const HostNumbers& host) {
  const Plan& plan = *results.plan;
  const Workload& workload = plan.workload;
  const Int count = std::ssize(plan.passes);
  std::vector<LayerResult*> selected(count);
  for (LayerResult& result : results.layers) selected[result.number] = &result;

  // The outputs stay to the end, where their accuracy is found.
  std::vector<bool> needed(plan.buffers.size()), kept(needed), read(needed);
  for (const std::optional<Place>& output : plan.outputs) {
    if (output && workload.graph.is_model) kept[output->buffer] = true;
  }
  for (const std::size_t index : options.graph_outputs) {
    const GraphOutput& output = workload.graph.outputs[index];
    if (!output.node) {
      throw InputError("{}: the output '{}' cannot be saved or compared, because {}", workload.name,
                       output.name, output.gap);
    }
    require_true(workload, host, *output.node, fmt::format("the output '{}'", output.name));
    if (const std::optional<Place>& place = plan.outputs[index])
      needed[place->buffer] = kept[place->buffer] = true;
  }

  std::vector<LayerResult> rows = std::ssize(results.layers) < count
                                      ? rows_of(results.plan, results.hardware)
                                      : std::vector<LayerResult>();
  const std::vector<const Operator*> givers = operators_by_output(workload.graph);
  std::vector<Task> tasks;
  for (Int index = count - 1; index >= 0; --index) {
    const Pass& pass = plan.passes[index];
    const bool feeds = read[pass.output.buffer];
    for (const Int buffer : pass.reads) read[buffer] = true;
    if (!selected[index] && !(needed[pass.output.buffer] && results.has_values())) continue;
    Task& task = tasks.emplace_back(
        Task{&pass, selected[index] ? selected[index]->layer : rows[index].layer, selected[index]});
    task.feeds = feeds;
    if (const auto name = output_name(pass, task.layer, givers, workload.graph.is_model);
        name && task.result && options.hears(*name)) {
      task.heard = name;
    }
    const auto use = [&](Int buffer) {
      if (!kept[buffer]) task.last_to_use.push_back(buffer);
      kept[buffer] = true;
    };
    use(pass.output.buffer);
    for (const Int buffer : pass.reads) {
      use(buffer);
      needed[buffer] = true;
    }
  }
  std::ranges::reverse(tasks);

  std::vector<Int> writers(plan.buffers.size(), -1);
  for (Task& task : tasks) {
    if (task.heard) {
      require_true(workload, host, task.pass->root,
                   fmt::format("the output of layer '{}'", task.layer.name));
    }
    for (const Int buffer : task.pass->reads)
      task.after = std::max(task.after, results.has_values() ? writers[buffer] : -1);
    writers[task.pass->output.buffer] = &task - tasks.data();
  }
  return tasks;
}

}  // namespace systole
