#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "mapper/cost/program_cost.h"
#include "sim/report/json_report.h"
#include "sim/report/page.h"

namespace systole {
namespace {

constexpr Int kTimelineSteps = 24;

Program first_steps(Program program) {
  program.open = [open = program.open]() -> StepReader {
    return [read = open(), left = kTimelineSteps](Step& step) mutable {
      return left-- > 0 && read(step);
    };
  };
  return program;
}

// A list of [step, activity, start, end]. Neighbouring transfers of one tensor make one bar.
Json timeline(const Program& program, const Hardware& hardware) {
  Json bars = Json::array();
  program_cost(first_steps(program), hardware, [&](const Event& event) {
    const std::string_view activity = event.move     ? name_of(event.move->cargo)
                                      : event.vector ? "vector"
                                                     : "compute";
    if (!bars.empty() && bars.back()[0] == event.step && bars.back()[1] == activity) {
      bars.back()[3] = event.end;
    } else {
      bars.push_back({event.step, activity, event.start, event.end});
    }
  });
  return bars;
}

}  // namespace

std::string html_report(const Report& report) {
  const Results& results = report.results;
  Json data =
      report_document(report, report.has_mappings() ? LoweringsOf::transposed : LoweringsOf::none);
  data["dram_text"] = dram_text(results.hardware);
  if (results.has_values()) data["values_note"] = values_note(results);
  for (std::size_t i = 0; i < results.layers.size(); ++i) {
    data["layers"][i]["timeline"] = timeline(report.program(results.layers[i]), results.hardware);
  }
  return page_html({.title = fmt::format("{} on {}", results.workload, results.hardware.name),
                    .body = "report.html",
                    .scripts = {"layer.js", "report.js"},
                    .data = json_text(data)});
}

}  // namespace systole
