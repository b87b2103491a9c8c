#pragma once

#include <functional>
#include <string>

#include "mapper/isa/program.h"
#include "sim/run/results.h"

namespace systole {

enum class ReportKind { run, verify, compare, replay };
constexpr auto names(ReportKind) { return name_list("run", "verify", "compare", "replay"); }

// What a command found. docs/metrics.md defines each figure.
struct Report {
  ReportKind kind = ReportKind::run;
  Results results;
  std::function<Program(const LayerResult&)> program;
  std::string expectation{};  // how the outputs match those that the user expects, if they do
  bool checked = true;        // computed values were compared with the golden reference

  // A program file does not say which mapping it came from, if any.
  bool has_mappings() const { return kind != ReportKind::replay; }
  bool has_mapping(const Layer& layer) const { return has_mappings() && layer.has_products(); }
};

inline double watts(const Figures& figures, const Hardware& hardware) {
  return figures.energy.total() * 1e-12 / figures.seconds(hardware);
}

// A useful MAC counts as two operations, and one operation per picojoule is 1 TOPS/W.
inline double tops_per_watt(const Figures& figures) {
  const double picojoules = figures.energy.total();
  return picojoules > 0 ? 2.0 * figures.useful_macs / picojoules : 0;
}

// The outputs that did not fit their format.
inline Int saturated(const std::vector<EngineResult>& engines) {
  return engines.empty() ? 0 : std::ranges::max(engines, {}, &EngineResult::saturated).saturated;
}

// In the array's format.
inline Int unmodelled_bytes(const Unmodelled& node, const Hardware& hardware) {
  return count_product(node.elements, bytes_of(hardware.array.format));
}

std::string unmodelled_note(std::span<const Unmodelled> nodes);  // empty if there are none
std::string dram_text(const Hardware& hardware);                 // 25.6 GB/s DRAM
std::string values_note(const Results& results);  // which tensors of a run were generated
std::string terminal_report(const Report& report);
std::string json_report(const Report& report);
std::string csv_report(const Report& report);
std::string html_report(const Report& report);

}  // namespace systole
