#include "sim/sweep/confirm.h"

#include <tbb/task_arena.h>

#include <map>

#include "sim/io/input_file.h"
#include "sim/run/children.h"

namespace systole {
namespace {

constexpr Int kTicksPerRow = 1000;

// Throws CheckError unless the engine gives right values, and the very figures of the row.
void check(const Findings& findings, Int index, const SimulateOptions& options) {
  const Sweep& sweep = findings.sweep();
  const Workload& workload = sweep.workloads[sweep.workload_of(index)];
  const Design design = sweep.design(sweep.point_of(index));
  // TBB's threads are not copied into a child process.
  Results results = tbb::task_arena(1).execute(
      [&] { return map_workload(workload, design.hardware, design.mapping); });
  simulate_workload(results, workload, options);

  if (!results.failure.empty()) throw CheckError("{}", results.failure);
  for (const LayerResult& layer : results.layers) {
    if (layer.check() == Check::passed) continue;
    throw CheckError("layer '{}': {}", layer.layer.name, layer.engines.front().failure);
  }
  const Row simulated = row_of(results, sweep.constraints);
  for (const Metric metric : values_of<Metric>()) {
    const double ours = findings.row(index).figure(metric).value();
    if (const double theirs = simulated.figure(metric).value(); ours != theirs) {
      throw CheckError("{} is {}, but {} in the sweep", name_of(metric), theirs, ours);
    }
  }
}

std::vector<Int> unconfirmed(const Findings& findings, const std::set<Int>& confirmed) {
  std::vector<Int> rows;
  for (Int index = 0; index < findings.sweep().rows(); ++index) {
    if (findings.on_front(index) && !confirmed.contains(index)) rows.push_back(index);
  }
  return rows;
}

}  // namespace

std::vector<std::string> confirm(const Findings& findings, Engine engine, Int jobs, Store& store,
                                 const Monitor& monitor) {
  const Sweep& sweep = findings.sweep();
  const std::vector<Int> rows = unconfirmed(findings, store.confirmed(engine));
  const SharedCount ticks;
  const auto run_in_child = [&](Int index) {
    Int counted = 0;
    SimulateOptions options;
    options.engines = {engine};
    options.on_notice = monitor.notice;
    options.jobs = std::max<Int>(1, jobs / std::ssize(rows));
    options.on_progress = [&](double share) {
      const Int now = share * kTicksPerRow;
      *ticks += now - std::exchange(counted, now);
    };
    check(findings, index, options);
    return std::string();
  };

  Children children;
  std::set<Int> running;
  std::map<Int, std::string> failures;
  // Whether a row's child has ended.
  const auto collect = [&](Int index) {
    const auto place = [&] {
      return fmt::format("{} on {}", sweep.workloads[sweep.workload_of(index)].name,
                         sweep.describe(sweep.point_of(index)));
    };
    try {
      if (!at_place(place(), [&] { return children.take(index); })) return false;
      store.add_confirmed(index, engine);
    } catch (const CheckError& error) {
      failures[index] = fmt::format("{}, {} engine: {}", place(), name_of(engine), error.what());
    }
    return true;
  };
  for (auto next = rows.begin(); next != rows.end() || !running.empty();) {
    for (; next != rows.end() && std::ssize(running) < jobs; ++next) {
      children.start(*next, [&] { return run_in_child(*next); });
      running.insert(*next);
    }
    children.wait();
    monitor.progress(fmt::format("Confirming on {}", name_of(engine)),
                     1.0 * *ticks / kTicksPerRow / rows.size());
    std::erase_if(running, collect);
  }

  std::vector<std::string> messages;
  messages.reserve(failures.size());
  for (auto& [index, message] : failures) messages.push_back(std::move(message));
  return messages;
}

}  // namespace systole
