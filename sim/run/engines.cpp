#include "sim/run/engines.h"

#include <xxhash.h>

#include "mapper/cost/program_cost.h"
#include "mapper/isa/validator.h"
#include "mapper/workload/error.h"
#include "sim/cosim/chip_engine.h"
#include "sim/cosim/rtl_engine.h"
#include "sim/model/clocked/cycle_engine.h"
#include "sim/model/transaction/transaction_engine.h"
#include "sim/run/generate.h"

namespace systole {
namespace {

constexpr Int kMaxTensorBytes = Int{8} << 30;

// The time that an engine takes for a cycle of the array, relative to the others.
Int slowness(Engine engine) { return std::array{0, 1, 10, 100, 300}[static_cast<int>(engine)]; }

std::optional<std::string> difference(const Counters& expected, const Counters& actual) {
  for (const auto& [name, field] : kCounterFields) {
    if (expected.*field == actual.*field) continue;
    return fmt::format("{} is {}, and {} by the timing rules", name, actual.*field,
                       expected.*field);
  }
  return std::nullopt;
}

// Only for ending a run that has gone wrong.
Int cycle_limit(const Counters& expected) {
  return count_sum(count_product(expected.cycles, 2), 1000);
}

void fail(EngineResult& result, const std::optional<std::string>& cause) {
  if (!cause || result.check == Check::failed) return;
  result.check = Check::failed;
  result.failure = *cause;
}

}  // namespace

std::optional<std::string> refusal_of(Engine engine, const Hardware& hardware,
                                      const SimulateOptions& options) {
  return engine == Engine::chip ? chip_refusal(hardware, options.rtl_dir) : std::nullopt;
}

void require_computable(const Layer& layer, const Program& program, const Hardware& hardware) {
  if (layer.array_format && layer.array_format != hardware.array.format) {
    throw InputError(
        "layer '{}': an {} array cannot give the arithmetic of this {}; use --set array.format={}",
        layer.name, name_of(hardware.array.format), layer.op, name_of(*layer.array_format));
  }
  Int bytes = 0;
  for (const Region region : {Region::input, Region::weight, Region::output}) {
    bytes += program.elements(region) * bytes_of(program.format(region, hardware.array));
  }
  for (const Program::Operand& operand : program.operands)
    bytes += operand.elements * bytes_of(operand.format);
  if (bytes > kMaxTensorBytes) {
    throw InputError(
        "layer '{}': its tensors take {} bytes, and engines that compute take at most {}",
        layer.name, bytes, kMaxTensorBytes);
  }
}

void require_computable(const Workload& workload) {
  const Int most = kMaxTensorBytes / static_cast<Int>(sizeof(double));
  for (const Node& node : workload.graph.nodes) {
    if (node.size <= most) continue;
    throw InputError("{}: the node '{}' works on {} elements, and the reference takes at most {}",
                     workload.name, node.owner < 0 ? "" : workload.graph.operators[node.owner].name,
                     node.size, most);
  }
}

Golden golden_of(const Program& program, const Convolution& conv, const Operands& operands,
                 Tolerance tolerance) {
  return {[&, tolerance](const Tensor& output) {
            return check_output(conv, operands, program.finish, output, tolerance);
          },
          std::pair(program, conv)};
}

struct Engines::Job {
  const Program& program;
  const Layer& layer;
  const Operands& operands;
  const Counters& expected;
  const Golden& golden;
  bool traced;
};

Engines::Engines(const Hardware& hardware, const SimulateOptions& options,
                 std::function<void(Int)> on_work)
    : hardware_(hardware), options_(options), on_work_(std::move(on_work)) {
  const auto chosen = [&](Engine engine) {
    return std::ranges::count(options.engines, engine) > 0;
  };
  if (chosen(Engine::transaction)) arrays_[Engine::transaction] = transaction_engine();
  if (chosen(Engine::cycle)) arrays_[Engine::cycle] = cycle_engine();
  if (chosen(Engine::rtl)) {
    const bool lockstep = chosen(Engine::cycle) || (options.check && options.waves);
    arrays_[Engine::rtl] =
        rtl_engine(hardware.array, {options.rtl_dir, lockstep, options.waves, options.on_notice});
  }
  if (chosen(Engine::chip)) {
    const auto waves = chosen(Engine::rtl) ? std::nullopt : options.waves;
    chip_ = std::make_shared<ChipEngine>(
        hardware, RtlOptions{options.rtl_dir, false, waves, options.on_notice});
  }
}

bool Engines::confirms() const {
  const bool verifies_floats = computing() > 1 && !is_integer(hardware_.array.format);
  return options_.check && computing() > 0 && (options_.exact_pass || verifies_floats);
}

Int Engines::work(const Counters& expected) const {
  Int sum = 0;
  for (const Engine engine : options_.engines) sum += slowness(engine);
  return (confirms() ? 2 : 1) * sum * (expected.working_cycles() + expected.vector_cycles);
}

Trial Engines::run(const Program& program, const Layer& layer, const Operands& operands,
                   const Counters& expected, const Golden& golden) const {
  if (computing() > 0) validate(program, hardware_);
  const Job job{program, layer, operands, expected, golden, options_.on_event != nullptr};
  Trial trial = run_all(job);
  if (confirms() && golden.alone) confirm_exactly(trial, job);
  return trial;
}

// A product missing from a long sum hides behind rounding, a shift or saturation, but not here.
void Engines::confirm_exactly(Trial& trial, const Job& job) const {
  auto [plain, conv] = job.golden.alone.value();
  plain.finish = {.format = sum_format(hardware_.array.format)};
  const Operands small = small_integers(conv, hardware_.array.format, options_.seed);
  const Trial exact = run_all({plain, job.layer, small, program_cost(plain, hardware_),
                               golden_of(plain, conv, small, Tolerance::none), false});
  for (std::size_t i = 0; i < exact.engines.size(); ++i) {
    if (exact.engines[i].check != Check::failed) continue;
    fail(trial.engines[i], "on small-integer data, " + exact.engines[i].failure);
  }
}

Trial Engines::run_all(const Job& job) const {
  Trial trial;
  std::optional<EngineResult> first;
  std::optional<std::string> wrong_values;  // the golden reference's verdict on `first`
  Image image = computing() == 0 ? Image{} : assemble(job.program, hardware_, job.operands);
  for (const Engine engine : options_.engines) {
    EngineResult& result = trial.engines.emplace_back();
    result.engine = engine;
    try {
      Simulation simulation = simulate_on(engine, job, image);
      if (engine == options_.engines.back()) image = {};  // makes room for the golden reference
      result.counters = simulation.counters;
      if (engine == Engine::analytic) continue;
      const auto bytes = simulation.output.bytes();
      result.output_hash = XXH3_64bits(bytes.data(), bytes.size());
      result.saturated = simulation.saturated;

      const bool checks = options_.check && job.golden.check;
      if (checks || computing() > 1) result.check = Check::passed;
      const auto golden = [&]() -> std::optional<std::string> {
        return checks ? job.golden.check(simulation.output) : std::nullopt;
      };
      if (!first) wrong_values = golden();
      const bool as_first = !first || first->output_hash == result.output_hash;
      fail(result, as_first ? wrong_values : golden());
      if (!as_first && !wrong_values) {
        fail(result,
             fmt::format("its outputs are not bit for bit those of {}", name_of(first->engine)));
      }
      if (const auto cause = difference(job.expected, result.counters))
        fail(result, (checks ? "its values are right, but " : "") + *cause);

      if (first) continue;
      first = result;
      trial.output = std::move(simulation.output);
    } catch (const CheckError& error) {
      fail(result, error.what());
    }
  }
  for (EngineResult& result : trial.engines) {
    if (result.engine == Engine::chip && result.check == Check::failed) locate(result, job);
  }
  return trial;
}

void Engines::locate(EngineResult& failed, const Job& job) const {
  const auto place = chip_->first_difference(assemble(job.program, hardware_, job.operands),
                                             cycle_limit(job.expected));
  if (place && !failed.failure.ends_with(*place)) failed.failure += "; " + *place;
}

Simulation Engines::simulate_on(Engine engine, const Job& job, Image& image) const {
  const bool traced = job.traced && engine == options_.engines.back();
  const EventListener listener = [&](const Event& event) {
    if (traced) options_.on_event(job.layer, event);
    if (!event.move) on_work_(slowness(engine) * (event.end - event.start));
  };
  if (engine == Engine::chip) {
    return chip_->simulate(image, listener, {.cycle_limit = cycle_limit(job.expected)});
  }
  if (engine != Engine::analytic) {
    return simulate(image, hardware_, arrays_.at(engine), {.on_event = listener});
  }
  if (traced) program_cost(job.program, hardware_, listener);
  return {job.expected, {}};
}

}  // namespace systole
