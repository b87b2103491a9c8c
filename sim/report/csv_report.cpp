#include <fmt/format.h>

#include <vector>

#include "sim/report/escape.h"
#include "sim/report/report.h"

namespace systole {
namespace {

// A row, with the heading that goes with it.
struct Row {
  std::vector<std::string> titles;
  std::vector<std::string> cells;

  template <typename Value>
  void add(std::string title, const Value& value) {
    titles.push_back(std::move(title));
    cells.push_back(fmt::to_string(value));
  }
};

void add_lowerings(Row& row, const LayerResult& result) {
  for (const Alternative& alternative : result.alternatives) {
    const auto add = [&](std::string_view figure, auto value) {
      row.add(fmt::format("{}_{}", name_of(alternative.lowering), figure),
              alternative.outcome ? fmt::to_string(value) : "");
    };
    const Figures figures = alternative.outcome.value_or(Outcome{}).figures;
    add("cycles", figures.counters.cycles);
    add("dram_bytes", figures.counters.dram_bytes());
    add("energy_pj", figures.energy.total());
  }
}

Row layer_row(const Report& report, const LayerResult& result) {
  const Hardware& hardware = report.results.hardware;
  const auto& [mapped, figures, limit] = result.outcome;
  const Counters& counters = figures.counters;
  Row row;
  row.add("name", csv_text(result.layer.name));
  row.add("op", csv_text(result.layer.op));
  row.add("output_shape", to_string(result.layer.output_layout.shape));
  row.add("lowering", report.has_mapping(result.layer) ? name_of(mapped.mapping.lowering) : "");
  row.add("rounds", mapped.rounds);
  row.add("cycles", counters.cycles);
  row.add("compute_cycles", counters.compute_cycles);
  row.add("fill_drain_cycles", counters.fill_drain_cycles);
  row.add("memory_stall_cycles", counters.memory_stall_cycles());
  row.add("seconds", figures.seconds(hardware));
  row.add("useful_macs", figures.useful_macs);
  row.add("issued_macs", counters.issued_macs);
  row.add("utilization", figures.utilization(hardware));
  row.add("bound_cycles", figures.bound_cycles);
  row.add("limit", csv_text(limit));
  row.add("dram_read_bytes", counters.dram_read_bytes);
  row.add("dram_write_bytes", counters.dram_write_bytes);
  row.add("scratchpad_peak_bytes", mapped.scratchpad_peak_bytes);
  row.add("energy_pj", figures.energy.total());
  const auto add_energy = [&](bool up_to_leakage) {
    for (const EnergyPart part : values_of<EnergyPart>()) {
      if ((part <= EnergyPart::leakage) != up_to_leakage) continue;
      row.add(fmt::format("{}_pj", name_of(part)), result.outcome.figures.energy[part]);
    }
  };
  add_energy(true);
  row.add("power_w", watts(figures, hardware));
  row.add("tops_per_watt", tops_per_watt(figures));
  row.add("check", name_of(result.check()));
  row.add("saturated_outputs", saturated(result.engines));
  if (report.kind == ReportKind::compare) add_lowerings(row, result);
  // Scripts may count columns, so new ones go at the end.
  row.add("conflict_cycles", counters.conflict_cycles);
  row.add("command_bytes", counters.command_bytes);
  add_energy(false);
  return row;
}

}  // namespace

std::string csv_report(const Report& report) {
  std::string text;
  for (const LayerResult& result : report.results.layers) {
    const Row row = layer_row(report, result);
    if (text.empty()) text = fmt::format("{}\n", fmt::join(row.titles, ","));
    text += fmt::format("{}\n", fmt::join(row.cells, ","));
  }
  return text;
}

}  // namespace systole
