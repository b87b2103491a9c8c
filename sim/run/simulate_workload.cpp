#include <tbb/info.h>

#include "mapper/lower/emit.h"
#include "mapper/workload/error.h"
#include "sim/run/layer_run.h"
#include "sim/run/model_reference.h"
#include "sim/run/outcome.h"
#include "sim/run/pass_check.h"
#include "sim/run/progress.h"
#include "sim/run/rows.h"
#include "sim/run/task.h"

namespace systole {
namespace {

// What the user should know of a pass that only feeds the chosen ones. Theirs is in the report.
std::string trouble(const LayerRun& run, const Finish& finish) {
  for (const EngineResult& each : run.trial.engines) {
    if (each.saturated > 0) {
      return fmt::format("{} of its outputs saturated in {}", each.saturated,
                         name_of(finish.format));
    }
    if (each.check == Check::failed) return "its check failed: " + each.failure;
  }
  return "";
}

class Runner {
 public:
  Runner(Results& results, const SimulateOptions& options) : results_(results), options_(options) {
    for (const Task& task : tasks_) progress_.expect(work(task));
  }

  void run_in_turn() {
    for (const Task& task : tasks_) finish(task, simulate(task));
  }

  // Starts tasks in order as their inputs appear, and finishes them in order.
  void run_side_by_side(Int jobs) {
    Children children;
    std::map<Int, LayerRun> ran_here;
    for (Int started = 0, finished = 0; finished < std::ssize(tasks_);) {
      if (auto run = ran_here.extract(finished)) {
        finish(tasks_[finished++], std::move(run.mapped()));
      } else if (std::optional<std::string> bytes = children.take(finished)) {
        finish(tasks_[finished++], from_bytes(std::move(*bytes)));
      } else if (started < std::ssize(tasks_) && tasks_[started].after < finished &&
                 children.running() < jobs) {
        const Task& task = tasks_[started];
        const bool is_alone = started == finished && (started + 1 == std::ssize(tasks_) ||
                                                      tasks_[started + 1].after == started);
        if (is_alone || is_tiny(task)) {
          ran_here.emplace(started++, simulate(task));
        } else {
          children.start(started++, [&] { return to_bytes(simulate(task)); });
        }
      } else {
        children.wait();
        progress_.add(0);
      }
    }
  }

  // A failed pass leaves no true outputs.
  void give_outputs() {
    if (!results_.has_values() || broken_) return;
    for (const std::size_t index : options_.graph_outputs)
      options_.on_graph_output(graph_.outputs[index], output(index));
    if (reference_.outputs.empty() || tasks_.size() < plan_.passes.size() ||
        hardware_.array.format == Format::fp32)
      return;
    ErrorSum errors;
    for (std::size_t index = 0; index < graph_.outputs.size(); ++index) {
      if (plan_.outputs[index] && graph_.outputs[index].type.is_floating())
        errors.add(reference_.outputs[index], output(index));
    }
    results_.accuracy = errors.accuracy();
  }

 private:
  Int work(const Task& task) const {
    return task.result ? engines_.work(task.result->outcome.mapped.counters) : 0;
  }

  // A fork takes about one unit of work for each node in memory, so less is not worth a child.
  bool is_tiny(const Task& task) const {
    const Int pes = hardware_.array.rows * hardware_.array.cols;
    return (task.result ? work(task) : task.layer.conv.useful_macs() / pes) <
           std::ssize(graph_.nodes);
  }

  ModelReference find_reference() {
    const bool has_scales =
        std::ranges::any_of(plan_.codings,
                            [](const SharedCoding& each) { return each.coding.scaled; }) ||
        std::ranges::any_of(plan_.passes, [](const Pass& pass) {
          return pass.layer() && pass.layer()->arithmetic == LayerPass::Arithmetic::scaled;
        });
    if (!graph_.is_model || !results_.has_values() || !(has_scales || options_.check)) return {};
    require_computable(plan_.workload);
    ModelReference reference =
        model_reference(plan_.workload, host_, options_.check, [this] { progress_.add(0); });
    results_.failure = reference.failure.value_or("");
    return reference;
  }

  std::vector<Coding> find_codings() const {
    if (!reference_.spreads.empty())
      return fitted_codings(plan_, reference_.spreads, hardware_.array.format);
    std::vector<Coding> codings;
    for (const SharedCoding& each : plan_.codings) codings.push_back(each.coding);
    return codings;
  }

  LayerRun simulate(const Task& task) {
    try {
      const MappedLayer mapped =
          task.result ? task.result->outcome.mapped : map_pass(*task.pass, hardware_);
      const Engines& engines = task.result ? engines_ : quickest_;
      if (!results_.has_values()) {
        return {
            {},
            {},
            engines.run(program_of(*task.result, hardware_), task.layer, {}, mapped.counters, {})};
      }
      if (!task.result) {
        require_computable(
            task.layer, program_of(*task.pass, mapped, task.pass->finish(), hardware_), hardware_);
      }
      const PassData data = data_of(*task.pass, state_, task.feeds);
      const Pass pass = with_scales(*task.pass, plan_, memory_.codings(), data.sums);
      Golden golden{[&](const Tensor& made) { return check_pass(pass, data, made, state_); }};
      if (const LayerPass* layer = pass.layer()) {
        golden.alone.emplace(emit(layer->placed.conv, mapped.mapping, hardware_, {}),
                             layer->placed.conv);
      }
      LayerRun run{data.sums, data.generated,
                   engines.run(program_of(pass, mapped, pass.finish(), hardware_), task.layer,
                               data.operands, mapped.counters, golden)};
      if (!task.feeds && !task.heard &&
          std::ranges::count(task.last_to_use, pass.output.buffer) > 0)
        run.trial.output = Tensor();
      return run;
    } catch (const InputError& error) {
      throw InputError("{}: layer '{}': {}", plan_.workload.name, task.layer.name, error.what());
    }
  }

  void finish(const Task& task, LayerRun run) {
    if (!results_.has_values()) return;
    const auto pass =
        std::make_shared<const Pass>(with_scales(*task.pass, plan_, memory_.codings(), run.sums));
    note_generated(task, run.generated);
    if (const std::string cause = trouble(run, pass->finish());
        !task.result && !cause.empty() && options_.on_notice) {
      options_.on_notice(
          fmt::format("layer '{}' feeds the chosen ones, and {}", task.layer.name, cause));
    }
    const bool failed =
        std::ranges::count(run.trial.engines, Check::failed, &EngineResult::check) > 0;
    broken_ |= !run.trial.output || (failed && plan_.workload.has_given_inputs);
    if (run.trial.output && run.trial.output->size() > 0) keep(task, std::move(*run.trial.output));
    for (const Int buffer : task.last_to_use) memory_.release(buffer);
    if (LayerResult* result = task.result) {
      result->pass = pass;
      result->finish = pass->finish();
      result->engines = std::move(run.trial.engines);
      // The figures are those of the first engine, unless that did not reach the end.
      MappedLayer mapped = result->outcome.mapped;
      if (const Counters& counted = result->engines.front().counters; counted.cycles > 0)
        mapped.counters = counted;
      result->outcome = outcome_of(std::move(mapped), *pass, hardware_);
    }
  }

  void keep(const Task& task, Tensor output) {
    if (task.heard && !broken_) tell(task, output);
    try {
      memory_.write(*task.pass, std::move(output));
    } catch (const InputError& error) {
      throw InputError("{}: the output of '{}' cannot be another layer's input: {}",
                       plan_.workload.name, task.layer.name, error.what());
    }
  }

  // A list's tensors are the array's own, and a model's are in its units.
  void tell(const Task& task, const Tensor& output) {
    const Pass& pass = *task.pass;
    const Pass::Result& result = pass.results[0];
    const Coding& coding = memory_.coding_of(result.to.buffer);
    Tensor tensor = result_of(pass, result.to, output, coding);
    if (graph_.is_model || coding.zero != 0) {
      Numbers numbers = tensor.values();
      for (double& number : numbers) number = (number - coding.zero) * coding.scale;
      tensor =
          Tensor(tensor.format() == Format::int32 && !coding.scaled ? Format::int32 : Format::fp32,
                 tensor.shape(), numbers);
    }
    Layer named = task.layer;
    named.name = task.heard.value();
    tensor.reshape(shape_of(givers_[pass.root], named.output_layout.shape));
    options_.on_output(named, tensor);
  }

  Numbers output(std::size_t index) {
    const std::optional<Place>& place = plan_.outputs[index];
    if (!place) return host_(*graph_.outputs[index].node);
    Numbers numbers = memory_.elements(*place);
    const GraphOutput& output = graph_.outputs[index];
    try {
      if (!output.type.is_floating() && !is_integer(memory_.coding_of(place->buffer).format))
        require_exact_in_lanes(numbers);
    } catch (const InputError& error) {
      throw InputError("{}: the output '{}': {}", plan_.workload.name, output.name, error.what());
    }
    for (double& number : numbers)
      number *= graph_.is_model ? memory_.coding_of(place->buffer).scale : 1;
    return numbers;
  }

  // Each tensor counts for the first pass that reads it.
  void note_generated(const Task& task, const std::vector<Operand>& own) {
    std::set<Operand> kinds(own.begin(), own.end());
    for (const Int buffer : task.pass->reads) {
      if (!noted_.insert(buffer).second) continue;
      for (const Buffer::Fill& fill : plan_.buffers[buffer].fills) {
        if (host_.generated_before(fill.node))
          kinds.insert(plan_.offline[fill.node] ? Operand::weight : Operand::input);
      }
    }
    if (const LayerPass* layer = task.pass->layer()) {
      const std::vector<NodeId>& arguments = graph_[layer->product].arguments;
      for (std::size_t i = 1; i < arguments.size(); ++i) {
        if (plan_.offline[arguments[i]] && host_.generated_before(arguments[i]))
          kinds.insert(static_cast<Operand>(i));
      }
    }
    for (const Operand each : kinds) results_.generated.push_back({task.layer.name, each});
  }

  // For passes that only feed others. A user's values may overflow the sums, which only a check
  // sees.
  SimulateOptions quickest_options() const {
    SimulateOptions options;
    options.engines = {Engine::transaction};
    options.check = options_.check && is_integer(hardware_.array.format) && plan_.unit == 1;
    return options;
  }

  Results& results_;
  const SimulateOptions& options_;
  const Plan& plan_ = *results_.plan;
  const Graph& graph_ = plan_.workload.graph;
  const Hardware& hardware_ = results_.hardware;
  const HostNumbers host_{plan_.workload, options_.seed,
                          graph_.is_model || !is_integer(hardware_.array.format) ? 0 : plan_.unit};
  const std::vector<Task> tasks_ = tasks_of(results_, options_, host_);
  const std::vector<const Operator*> givers_ = operators_by_output(graph_);
  RunProgress progress_{options_};
  Engines engines_{hardware_, options_, [this](Int work) { progress_.add(work); }};
  SimulateOptions for_feeding_ = quickest_options();
  Engines quickest_{hardware_, for_feeding_, [this](Int /*work*/) { progress_.add(0); }};
  const ModelReference reference_ = find_reference();
  Memory memory_{plan_, host_, find_codings()};
  const RunState state_{plan_, hardware_, host_, memory_, reference_.spreads, options_.seed};
  std::set<Int> noted_;  // buffers
  bool broken_ = false;
};

}  // namespace

void simulate_workload(Results& results, const Workload& /*workload*/,
                       const SimulateOptions& options) {
  results.engines = options.engines;
  results.generated.clear();
  if ((!computes_values(options.engines) && !options.on_event) || results.layers.empty()) return;
  for (const LayerResult& result : results.layers) {
    if (results.has_values())
      require_computable(result.layer, program_of(result, results.hardware), results.hardware);
  }

  Runner runner(results, options);
  const Int jobs =
      std::min<Int>(options.jobs.value_or(tbb::info::default_concurrency()), results.layers.size());
  const bool streams = options.on_event || options.waves;
  jobs > 1 && !streams ? runner.run_side_by_side(jobs) : runner.run_in_turn();
  runner.give_outputs();
}

}  // namespace systole
