#include "sim/sweep/explore.h"

#include <tbb/info.h>

#include "sim/os/output_file.h"
#include "sim/report/text.h"
#include "sim/sweep/compute.h"
#include "sim/sweep/confirm.h"
#include "sim/sweep/slurm.h"

namespace systole {
namespace {

std::vector<Int> missing_rows(const Sweep& sweep, const Store& store, Shard shard = {}) {
  const std::vector<bool> present = store.present();
  std::vector<Int> rows;
  for (Int row = 0; row < std::ssize(present); ++row) {
    const bool ours = Shard::of(sweep.point_of(row), shard.count) == shard.number;
    if (ours && !present[row]) rows.push_back(row);
  }
  return rows;
}

// What the tasks leave undone is an error, and is not computed on what may be a login node.
void compute_on_slurm(const Sweep& sweep, std::span<const Int> rows, const Folder& folder,
                      Store& store, const ExploreOptions::Slurm& slurm, const Monitor& monitor) {
  JobArray array{slurm.program, sweep.file, {}, slurm.shards};
  for (const Int row : rows) array.shards.insert(Shard::of(sweep.point_of(row), slurm.shards));
  const std::string job = Slurm(folder.path(), monitor).run(array);
  folder.merge_into(store);
  if (const Int left = std::ssize(missing_rows(sweep, store)); left > 0) {
    throw InputError(
        "Slurm job {0} ended with {1} missing; see {2}/slurm-{0}_*.log. The same "
        "command submits what is left",
        job, counted(left, "row"), folder.path().string());
  }
}

}  // namespace

Findings explore(const Sweep& sweep, const ExploreOptions& options) {
  const Monitor& monitor = options.monitor;
  const Folder folder(options.folder, sweep, monitor);
  Store store = folder.open();
  if (options.slurm) Slurm(folder.path(), monitor).finish_earlier();
  folder.merge_into(store);

  const std::vector<Int> rows = missing_rows(sweep, store);
  if (const Int stored = sweep.rows() - std::ssize(rows); stored > 0) {
    monitor.notice(fmt::format("found {} of {} in {}", grouped(stored),
                               counted(sweep.rows(), "row"), folder.path().string()));
  }
  if (options.slurm && !rows.empty()) {
    compute_on_slurm(sweep, rows, folder, store, *options.slurm, monitor);
  } else {
    compute(sweep, rows, options.jobs, store, monitor);
  }

  Findings findings(sweep, store.rows());
  write_results_csv(folder.csv(), findings);
  if (sweep.confirm) {
    findings.failures = confirm(findings, *sweep.confirm, options.jobs, store, monitor);
  }
  write_file(folder.page(), sweep_page(findings));
  return findings;
}

Int explore_shard(const Sweep& sweep, Shard shard, const ExploreOptions& options) {
  Store store = Folder(options.folder, sweep, options.monitor).open(shard);
  const std::vector<Int> rows = missing_rows(sweep, store, shard);
  compute(sweep, rows, options.jobs, store, options.monitor);
  return std::ssize(rows);
}

Int available_cores() { return tbb::info::default_concurrency(); }

}  // namespace systole
