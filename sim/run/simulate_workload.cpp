#include <tbb/info.h>
#include <unistd.h>

#include <cmath>

#include "mapper/cost/program_cost.h"
#include "mapper/isa/validator.h"
#include "mapper/lower/emit.h"
#include "mapper/workload/error.h"
#include "sim/run/children.h"
#include "sim/run/generate.h"
#include "sim/run/layer_run.h"
#include "sim/run/outcome.h"
#include "sim/run/task.h"

namespace systole {
namespace {

constexpr Int kMaxTensorBytes = Int{8} << 30;

void require_computable(const Layer& layer, const Hardware& hardware) {
  if (layer.array_format && layer.array_format != hardware.array.format) {
    throw InputError(
        "layer '{}': an {} array cannot give the arithmetic of this {}; use --set array.format={}",
        layer.name, name_of(hardware.array.format), layer.op, name_of(*layer.array_format));
  }
  const Convolution& conv = layer.conv;
  const Int bytes =
      (conv.input_elements() + conv.weight_elements()) * bytes_of(hardware.array.format) +
      conv.output_elements() * bytes_of(hardware_for(layer, hardware).output_format());
  if (bytes > kMaxTensorBytes) {
    throw InputError(
        "layer '{}': its tensors take {} bytes, and engines that compute take at most {}",
        layer.name, bytes, kMaxTensorBytes);
  }
}

// Adds up the work of this process and its children, and tells the user from this process only.
class Progress {
 public:
  explicit Progress(const SimulateOptions& options) : options_(options) {}

  void expect(Int work) { total_ += work; }
  void add(Int work) const {
    const Int done = *done_ += work;
    if (options_.on_progress && getpid() == owner_)
      options_.on_progress(std::min(1.0 * done / total_, 1.0));
  }

 private:
  const SimulateOptions& options_;
  pid_t owner_ = getpid();
  SharedCount done_;
  Int total_ = 1;
};

// These two give the reason why a layer's output is not its model's, or nothing.
std::string misfit(const LayerData& data, Format format) {
  if (!data.generated.empty()) {
    return fmt::format("an array of {} cannot hold its {} tensor", name_of(format),
                       name_of(data.generated.front()));
  }
  const double clip = data.finish.clip;
  if (!is_integer(format) || clip == std::floor(clip)) return "";
  return fmt::format("an array of {} cannot clip at {}", name_of(format), clip);
}

// A chosen layer's failed check is in the report, and sets the exit status.
std::string overflow(const LayerRun& run, const Task& task) {
  for (const EngineResult& each : run.trial.engines) {
    if (each.saturated > 0) {
      return fmt::format("{} of its outputs saturated in {}", each.saturated,
                         name_of(run.finish.format));
    }
    if (!task.result && each.check == Check::failed) return "its check failed: " + each.failure;
  }
  return "";
}

void refuse_if(const std::string& cause) {
  if (cause.empty()) return;
  throw InputError("no true output can be saved, because {}; use --set array.format=fp32", cause);
}

class Runner {
 public:
  Runner(Results& results, const Workload& workload, const SimulateOptions& options)
      : results_(results),
        workload_(workload),
        hardware_(results.hardware),
        options_(options),
        tasks_(tasks_of(results, workload, options)) {
    for (const Task& task : tasks_) progress_.expect(work(task));
  }

  void run_in_turn() {
    for (Task& task : tasks_) finish(task, simulate(task, take_input(task)));
  }

  // Starts tasks in order as their inputs appear, and finishes them in order.
  void run_side_by_side(Int jobs) {
    Children children;
    std::map<Int, LayerRun> ran_here;
    for (Int started = 0, finished = 0; finished < std::ssize(tasks_);) {
      const auto can_start = [&](const Task& task) {
        return (!task.producer || *task.producer < finished) && children.running() < jobs;
      };
      if (auto run = ran_here.extract(finished)) {
        finish(tasks_[finished++], std::move(run.mapped()));
      } else if (std::optional<std::string> bytes = children.take(finished)) {
        finish(tasks_[finished++], from_bytes(std::move(*bytes)));
      } else if (started < std::ssize(tasks_) && can_start(tasks_[started])) {
        const Task& task = tasks_[started];
        std::optional<Tensor> input = take_input(task);
        if (is_tiny(task)) {
          ran_here.emplace(started++, simulate(task, std::move(input)));
        } else {
          children.start(started++, [&] { return to_bytes(simulate(task, std::move(input))); });
        }
      } else {
        children.wait();
        progress_.add(0);
      }
    }
  }

 private:
  Int work(const Task& task) const {
    return task.result ? engines_.work(task.result->outcome.mapped.counters) : 0;
  }

  // A fork takes about one unit of work for each layer in memory, so less is not worth a child.
  bool is_tiny(const Task& task) const {
    const Int pes = hardware_.array.rows * hardware_.array.cols;
    return (task.result ? work(task) : task.layer->conv.useful_macs() / pes) <
           std::ssize(workload_.layers);
  }

  std::optional<Tensor> take_input(const Task& task) {
    if (!task.producer) return std::nullopt;
    Task& from = tasks_[*task.producer];
    return --from.readers == 0 ? std::exchange(from.output, std::nullopt) : from.output;
  }

  LayerRun simulate(const Task& task, std::optional<Tensor> input) const {
    const Layer& layer = *task.layer;
    // The readers of a layer that gave no output are still checked, but give none either.
    const bool cut_off = task.producer && !input;
    try {
      const LayerData data = results_.has_values() ? layer_data(layer, hardware_, options_.seed,
                                                                std::move(input), task.feeds)
                                                   : LayerData{{}, task.result->finish};
      const bool strict = task.must_be_true && !cut_off;
      if (strict) refuse_if(misfit(data, hardware_.array.format));
      const MappedLayer mapped = task.result
                                     ? task.result->outcome.mapped
                                     : best_mapping(layer.conv, hardware_for(layer, hardware_));
      const Program program = emit(layer.conv, mapped.mapping, hardware_, data.finish);
      LayerRun run{
          data.finish, data.generated,
          (task.result ? engines_ : quickest_).run(program, layer, data.operands, mapped.counters)};
      if (strict) refuse_if(overflow(run, task));
      const bool untrue =
          strict && std::ranges::count(run.trial.engines, Check::failed, &EngineResult::check) > 0;
      if (cut_off || untrue || (task.readers == 0 && !task.heard)) run.trial.output.reset();
      return run;
    } catch (const InputError& error) {
      throw InputError("{}: layer '{}': {}", workload_.name, layer.name, error.what());
    }
  }

  void finish(Task& task, LayerRun run) {
    const Layer& layer = *task.layer;
    for (const Operand each : run.generated) results_.generated.push_back({layer.name, each});
    if (run.trial.output)
      task.output = layer.output_layout.from_machine(std::move(*run.trial.output));
    if (const std::string cause = overflow(run, task);
        !task.result && !cause.empty() && options_.on_notice) {
      options_.on_notice(
          fmt::format("layer '{}' feeds the chosen ones, and {}", layer.name, cause));
    }
    if (task.output && task.heard) options_.on_output(layer, *task.output);
    if (LayerResult* result = task.result) {
      result->finish = run.finish;
      result->engines = std::move(run.trial.engines);
      // The figures are those of the first engine, unless that did not reach the end.
      MappedLayer mapped = result->outcome.mapped;
      if (const Counters& counted = result->engines.front().counters; counted.cycles > 0)
        mapped.counters = counted;
      result->outcome = outcome_of(std::move(mapped), layer.conv, hardware_for(layer, hardware_));
    }
    if (task.readers == 0) task.output.reset();
  }

  // For layers that only feed others. A user's values may overflow the sums, which only a check
  // sees.
  SimulateOptions quickest_options() const {
    SimulateOptions options;
    options.engines = {Engine::transaction};
    options.check = options_.check && is_integer(hardware_.array.format);
    return options;
  }

  Results& results_;
  const Workload& workload_;
  const Hardware& hardware_;
  const SimulateOptions& options_;
  std::vector<Task> tasks_;
  Progress progress_{options_};
  Engines engines_{hardware_, options_, [this](Int work) { progress_.add(work); }};
  SimulateOptions for_feeding_ = quickest_options();
  Engines quickest_{hardware_, for_feeding_, [this](Int /*work*/) { progress_.add(0); }};
};

}  // namespace

void simulate_workload(Results& results, const Workload& workload, const SimulateOptions& options) {
  results.engines = options.engines;
  results.generated.clear();
  if (!computes_values(options.engines) && !options.on_event) return;
  for (const LayerResult& result : results.layers) {
    if (computes_values(options.engines)) require_computable(result.layer, results.hardware);
  }

  Runner runner(results, workload, options);
  const Int jobs =
      std::min<Int>(options.jobs.value_or(tbb::info::default_concurrency()), results.layers.size());
  const bool streams = options.on_event || options.waves;
  jobs > 1 && !streams ? runner.run_side_by_side(jobs) : runner.run_in_turn();
}

std::vector<EngineResult> simulate_program(const Program& program, const Layer& layer,
                                           const Hardware& hardware,
                                           const SimulateOptions& options) {
  const Convolution& conv = layer.conv;
  Program of_layer = program;
  of_layer.constant_weights = !conv.matmul;
  validate(of_layer, hardware);
  if (program.region_elements != std::array{conv.input_elements(), conv.weight_elements(),
                                            conv.bias_elements(), conv.output_elements()}) {
    throw InputError("layer '{}': the program is for tensors of other sizes", layer.name);
  }
  if (computes_values(options.engines)) require_computable(layer, hardware);
  const Counters expected = program_cost(program, hardware);
  Progress progress(options);
  const Engines engines(hardware, options, [&](Int work) { progress.add(work); });
  progress.expect(engines.work(expected));

  const Operands operands = computes_values(options.engines)
                                ? layer_data(layer, hardware, options.seed).operands
                                : Operands{};
  Trial trial = engines.run(program, layer, operands, expected);
  if (trial.output && options.hears(layer)) {
    options.on_output(layer, layer.output_layout.from_machine(std::move(*trial.output)));
  }
  return std::move(trial.engines);
}

}  // namespace systole
