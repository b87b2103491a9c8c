#include <fmt/format.h>

#include <map>

#include "sim/report/comparison.h"
#include "sim/report/report.h"
#include "sim/report/text.h"

namespace systole {
namespace {

constexpr auto kLeft = Table::Align::left;

std::string heading(const Results& results) {
  const Hardware& hardware = results.hardware;
  const ArrayConfig& array = hardware.array;
  return paragraph(fmt::format("{} on {}{}", results.workload, hardware.name,
                               results.objective == Objective::cycles
                                   ? ""
                                   : fmt::format(", mapped for {}", name_of(results.objective)))) +
         paragraph(fmt::format("{}x{} {} {} array at {}, {} scratchpad, {}; {} mm2 in {}",
                               array.rows, array.cols, name_of(array.format),
                               name_of(array.dataflow), with_prefix(hardware.clock_hz, "Hz"),
                               binary_size(hardware.scratchpad.bytes), dram_text(hardware),
                               significant(area(hardware).total(), 3), hardware.technology.name));
}

std::string layer_table(const Report& report) {
  const Results& results = report.results;
  Table table({{"layer", kLeft},
               {"lowering", kLeft},
               {"cycles"},
               {"util."},
               {"DRAM"},
               {"energy"},
               {"limit", kLeft}});
  const auto add = [&](const std::string& name, std::string_view lowering, const Figures& figures,
                       const std::string& limit) {
    table.add_row({name, std::string(lowering), grouped(figures.counters.cycles),
                   percent(figures.utilization(results.hardware)),
                   with_prefix(figures.counters.dram_bytes(), "B"),
                   with_prefix(figures.energy.total() * 1e-12, "J"), limit});
  };
  for (const LayerResult& result : results.layers) {
    const auto& [mapped, figures, limit] = result.outcome;
    add(result.layer.name,
        report.has_mapping(result.layer) ? name_of(mapped.mapping.lowering) : "-", figures, limit);
  }
  table.add_rule();
  add("total", "", results.total(), "");
  return table.text();
}

std::string summary(const Results& results) {
  const Figures total = results.total();
  const Counters& counters = total.counters;
  const auto share = [&](Int cycles) { return percent(1.0 * cycles / counters.cycles); };
  return fmt::format(
      "{} ms, {}, {} TOPS/W; {:.2f} times the roofline of {}\n"
      "Cycles: {} compute, {} fill and drain, {} memory stall{}\n",
      significant(1e3 * total.seconds(results.hardware), 4),
      with_prefix(watts(total, results.hardware), "W"), significant(tops_per_watt(total), 3),
      1.0 * counters.cycles / std::max<Int>(total.bound_cycles, 1),
      counted(total.bound_cycles, "cycle"), share(counters.compute_cycles),
      share(counters.fill_drain_cycles), share(counters.memory_stall_cycles()),
      counters.conflict_cycles > 0
          ? fmt::format(" ({} in conflicts)", share(counters.conflict_cycles))
          : "");
}

std::string engine_table(const Results& results) {
  std::vector<Table::Column> columns{{"cycles of", kLeft}};
  for (const Engine engine : results.engines) columns.push_back({std::string(name_of(engine))});
  columns.insert(columns.end(), {{"output hash"}, {"check"}});
  Table table(columns);
  for (const LayerResult& result : results.layers) {
    std::vector<std::string> row{result.layer.name};
    std::string hash;
    for (const EngineResult& run : result.engines) {
      row.push_back(run.counters.cycles > 0 ? grouped(run.counters.cycles) : "stopped");
      if (!run.output_hash) continue;
      const std::string own = fmt::format("{:016x}", *run.output_hash);
      hash = hash.empty() || hash == own ? own : "not all equal";
    }
    row.resize(1 + results.engines.size());
    row.insert(row.end(), {hash, std::string(name_of(result.check()))});
    table.add_row(row);
  }
  return table.text();
}

std::string saturation_notes(const Results& results) {
  std::string text;
  Int others = 0;  // where the user has no shift to change
  for (const LayerResult& result : results.layers) {
    const Int count = saturated(result.engines);
    if (count == 0) continue;
    const LayerPass* layer = result.pass ? result.pass->layer() : nullptr;
    if (result.pass &&
        (!layer || layer->epilogue || layer->arithmetic != LayerPass::Arithmetic::listed)) {
      add_count(others, count);
      continue;
    }
    text += paragraph(fmt::format(
        "{}: {} of {} saturated in {}; {}a wider output.format would keep them.", result.layer.name,
        grouped(count), counted(result.layer.conv.output_elements(), "output"),
        name_of(result.finish.format),
        is_integer(result.finish.format) ? "a larger shift or " : ""));
  }
  if (others == 0) return text;
  return text + paragraph(fmt::format("{} saturated in {}.", counted(others, "value"),
                                      name_of(results.hardware.array.format)));
}

std::string accuracy_note(const Results& results) {
  if (!results.accuracy) return "";
  const auto [snr_db, max_error] = *results.accuracy;
  const std::string_view format = name_of(results.hardware.array.format);
  if (max_error == 0)
    return fmt::format("In {}, the outputs equal the float64 reference.\n", format);
  return paragraph(fmt::format(
      "In {}, the outputs are {:.1f} dB from the float64 reference, and off by at most {:.3g}.",
      format, snr_db, max_error));
}

std::string unproven_note(const Results& results) {
  const auto gap = [](const LayerResult& result) { return result.outcome.mapped.optimality_gap; };
  const Int count = std::ranges::count_if(results.layers, gap);
  if (count == 0) return "";
  const LayerResult& worst = *std::ranges::max_element(results.layers, {}, gap);
  return paragraph(fmt::format(
      "The search reached its limit on {}. A better mapping would save at most {}% on {}.",
      counted(count, "layer"), significant(100 * gap(worst), 2), worst.layer.name));
}

std::string verdict(const Report& report) {
  const Results& results = report.results;
  const Int count = std::ssize(results.layers);
  const Int failed = std::ranges::count(results.layers, Check::failed, &LayerResult::check);
  if (failed > 0) return fmt::format("FAILED: {} of {}.\n", failed, counted(count, "layer"));
  if (!results.failure.empty()) return paragraph("FAILED: " + results.failure);

  const Int unchecked = std::ranges::count_if(results.layers, [&](const LayerResult& result) {
    return report.kind == ReportKind::replay && results.has_values() &&
           !report.program(result).stands_alone;
  });
  if (unchecked > 0 && report.checked) {
    return paragraph(fmt::format(
        "Cycles and counters follow the timing rules. The golden reference agrees on {}, and "
        "does not know what the others, which are passes of a network, should compute.",
        counted(count - unchecked, "layer")));
  }
  const std::string layers = counted(count, "layer");
  if (results.engines.size() > 1) {
    return fmt::format("All {} engines {}agree on {}.\n",
                       results.engines.back() == Engine::chip ? "five" : "four",
                       report.checked ? "and the golden reference " : "", layers);
  }
  const std::string_view engine = name_of(results.engines.front());
  if (results.engines.front() == Engine::analytic) {
    return "The analytic engine computes no values; --engine transaction also checks them.\n";
  }
  if (!report.checked) return fmt::format("The {} engine's values were not checked.\n", engine);
  return fmt::format("The {} engine and the golden reference agree on {}.\n", engine, layers);
}

}  // namespace

std::string dram_text(const Hardware& hardware) {
  const double bytes = hardware.dram.bandwidth.per_cycle();
  if (bytes >= kUnlimitedBandwidth) return "unlimited DRAM bandwidth";
  return with_prefix(bytes * hardware.clock_hz, "B/s") + " DRAM";
}

std::string values_note(const Results& results) {
  constexpr std::size_t kMostNames = 4;
  if (results.generated.empty()) return "All tensors were given; none was generated.";
  std::map<Operand, std::vector<std::string>> layers;
  for (const auto& [layer, operand] : results.generated) layers[operand].push_back(layer);
  std::vector<std::string> lists;
  for (auto& [operand, some] : layers) {
    const std::size_t count = some.size();
    some.resize(std::min(count, kMostNames));
    lists.push_back(
        fmt::format("the {} of {}{}", name_of(operand), fmt::join(some, ", "),
                    count > kMostNames ? " and " + counted(count - kMostNames, "more layer") : ""));
  }
  return fmt::format("The values come from generated tensors: {}.", fmt::join(lists, "; "));
}

std::string unmodelled_note(std::span<const Unmodelled> nodes) {
  if (nodes.empty()) return "";
  std::map<std::string, Int> counts;
  for (const Unmodelled& node : nodes) ++counts[node.op];
  std::vector<std::string> kinds;
  kinds.reserve(counts.size());
  for (const auto& [op, count] : counts) kinds.push_back(fmt::format("{} {}", count, op));
  return paragraph(fmt::format("The totals are a lower bound, as they leave out {}: {}.",
                               counted(std::ssize(nodes), "unmodelled node"),
                               fmt::join(kinds, ", ")));
}

std::string terminal_report(const Report& report) {
  const Results& results = report.results;
  std::string text = heading(results) + '\n';
  text += report.kind == ReportKind::compare ? comparison_text(results)
                                             : layer_table(report) + '\n' + summary(results);
  text += unproven_note(results) + unmodelled_note(results.unmodelled);
  if (results.engines.size() > 1) text += '\n' + engine_table(results) + '\n';
  if (results.has_values()) text += paragraph(values_note(results)) + accuracy_note(results);
  if (!report.expectation.empty()) text += paragraph(report.expectation);
  return text + saturation_notes(results) + verdict(report);
}

}  // namespace systole
