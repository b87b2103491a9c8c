#include <fmt/format.h>

#include "sim/os/output_file.h"
#include "sim/report/escape.h"
#include "sim/sweep/findings.h"

namespace systole {
namespace {

// The shortest text that reads back equal.
std::string cell(const Row& row, Metric metric) {
  const std::optional<double> figure = row.figure(metric);
  if (!figure) return "";
  return metric == Metric::cycles ? fmt::to_string(row.cycles) : fmt::to_string(*figure);
}

}  // namespace

void write_results_csv(const std::filesystem::path& path, const Findings& findings) {
  const Sweep& sweep = findings.sweep();
  OutputFile file(path);
  for (const Parameter& parameter : sweep.parameters) file.write(parameter.key + ",");
  file.write(
      fmt::format("workload,status,reason,{},pareto,point\n", fmt::join(names(Metric{}), ",")));

  for (Int index = 0; index < sweep.rows(); ++index) {
    const Row& row = findings.row(index);
    for (const std::string& label : sweep.labels(sweep.point_of(index))) {
      file.write(csv_text(label) + ",");
    }
    file.write(fmt::format("{},{},{},", csv_text(sweep.workloads[sweep.workload_of(index)].name),
                           name_of(row.status), csv_text(row.reason)));
    for (const Metric metric : values_of<Metric>()) file.write(cell(row, metric) + ",");
    file.write(fmt::format("{},{}\n", findings.on_front(index), sweep.point_of(index) + 1));
  }
  file.commit();
}

}  // namespace systole
