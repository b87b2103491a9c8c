#include "sim/report/json_report.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "mapper/hardware/geometry.h"

namespace systole {
namespace {

constexpr int kSchemaVersion = 1;

Json hardware_json(const Hardware& hardware) {
  const auto& [name, clock_hz, array, output, vector, scratchpad, dram, technology] = hardware;
  Json partition = "unified";
  if (const auto& shares = scratchpad.partition) {
    partition = {{"input", shares->input}, {"weight", shares->weight}, {"output", shares->output}};
  }
  Json json{{"name", name}, {"clock_hz", clock_hz}};
  json["array"] = {{"rows", array.rows},
                   {"cols", array.cols},
                   {"dataflow", name_of(array.dataflow)},
                   {"format", name_of(array.format)},
                   {"overlap", array.overlap},
                   {"mac_latency", array.mac_latency}};
  json["output"] = {{"format", name_of(hardware.output_format())},
                    {"rounding", name_of(output.rounding)}};
  json["vector"] = {{"lanes", vector.lanes.value_or(array.cols)}};
  json["scratchpad"] = {{"size_bytes", scratchpad.bytes},
                        {"banks", scratchpad.banks},
                        {"two_port_banks", Geometry(hardware).two_port_banks},
                        {"double_buffer", scratchpad.double_buffer},
                        {"partition", partition}};
  json["dram"] = {{"bytes_per_cycle", dram.bandwidth.per_cycle()},
                  {"latency_cycles", dram.latency},
                  {"burst_bytes", dram.burst},
                  {"turnaround_cycles", dram.turnaround},
                  {"bank_groups", dram.bank_groups},
                  {"group_gap", dram.group_gap},
                  {"row_bytes", dram.row_bytes},
                  {"banks", dram.banks},
                  {"row_cycles", dram.row_cycle},
                  {"row_change_cycles", dram.row_change},
                  {"refresh_time_ns", dram.refresh_ps / 1e3},
                  {"refresh_interval_ns", dram.refresh_ps > 0 ? dram.refresh_interval_ps / 1e3 : 0},
                  {"pj_per_bit", dram_pj_per_bit(hardware)},
                  {"background_mw", dram.background_mw}};
  json["technology"] = technology.name;
  return json;
}

Json shape_json(const Convolution& conv) {
  Json json{{"transposed", conv.transposed},
            {"batch", conv.batch},
            {"groups", conv.groups},
            {"channels", conv.channels},
            {"filters", conv.filters}};
  for (const ConvAxis& axis : conv.axes) {
    json["input"].push_back(axis.input);
    json["output"].push_back(conv.output(axis));
    json["kernel"].push_back(axis.kernel);
    json["stride"].push_back(axis.stride);
    json["dilation"].push_back(axis.dilation);
    json["padding"].push_back({axis.pad_before, axis.pad_after});
  }
  return json;
}

Json mapping_json(const MappedLayer& mapped) {
  const Mapping& mapping = mapped.mapping;
  const auto [batch, d, h, w] = mapping.tile.cells;
  std::vector<Int> filters = mapping.filters;
  filters.resize(mapped.sub_kernels, filters.front());
  Json json{{"sub_kernels", mapped.sub_kernels},
            {"tile",
             {{"batch", batch},
              {"d", d},
              {"h", h},
              {"w", w},
              {"groups", mapping.tile.groups},
              {"channels", mapping.tile.channels}}},
            {"filters", filters},
            {"grouping", name_of(mapping.grouping)},
            {"fused_groups", mapping.fused_groups},
            {"scatter_axes", mapping.scatter_axes},
            {"order", name_of(mapping.order)},
            {"buffering", name_of(mapping.buffering)},
            {"rounds", mapped.rounds}};
  if (mapping.padding) json["padding"] = true;
  if (mapped.optimality_gap > 0) json["optimality_gap"] = mapped.optimality_gap;
  return json;
}

Json sharing_json(Sharing sharing) {
  Json json = Json::array();
  if (sharing.operands) json.push_back("operands");
  if (sharing.sums) json.push_back("sums");
  if (sharing.one_port) json.push_back("one_port");
  if (sharing.dma) json.push_back("dma");
  return json;
}

void add_figures(Json& json, const Figures& figures, const Hardware& hardware) {
  const Counters& counters = figures.counters;
  json["cycles"] = counters.cycles;
  json["cycle_breakdown"] = {{"compute", counters.compute_cycles},
                             {"fill_drain", counters.fill_drain_cycles},
                             {"memory_stall", counters.memory_stall_cycles()}};
  json["seconds"] = figures.seconds(hardware);
  json["milliseconds"] = 1e3 * figures.seconds(hardware);
  json["useful_macs"] = figures.useful_macs;
  json["issued_macs"] = counters.issued_macs;
  json["utilization"] = figures.utilization(hardware);
  json["bound_cycles"] = figures.bound_cycles;
  json["dram_read_bytes"] = counters.dram_read_bytes;
  json["dram_write_bytes"] = counters.dram_write_bytes;
  json["command_bytes"] = counters.command_bytes;
  json["floor_bytes"] = figures.floor_bytes;
  json["energy_pj"] = figures.energy.total();
  for (const EnergyPart part : values_of<EnergyPart>()) {
    json["energy_breakdown_pj"][name_of(part)] = figures.energy[part];
  }
  json["power_w"] = watts(figures, hardware);
  json["tops_per_watt"] = tops_per_watt(figures);
  for (const auto& [name, field] : kCounterFields) json["counters"][name] = counters.*field;
}

void add_checks(Json& json, const std::vector<EngineResult>& engines) {
  Check check = Check::none;
  for (const EngineResult& result : engines) check = std::max(check, result.check);
  json["check"] = name_of(check);
  json["saturated_outputs"] = saturated(engines);
  for (const EngineResult& result : engines) {
    Json& entry = json["engines"][name_of(result.engine)];
    entry = {{"cycles", result.counters.cycles}, {"check", name_of(result.check)}};
    // As text, since many readers of JSON lose the last digits of a 64-bit number.
    entry["output_hash"] =
        result.output_hash ? Json(fmt::format("{:016x}", *result.output_hash)) : Json();
    if (result.check == Check::failed) entry["failure"] = result.failure;
  }
}

Json layer_json(const Report& report, const Layer& layer, const Outcome& outcome,
                const std::vector<EngineResult>& engines) {
  const Shape& output_shape = layer.output_layout.shape;
  Json json{{"name", layer.name}, {"op", layer.op}};
  json["output_shape"] = std::vector(output_shape.begin(), output_shape.end());
  json["shape"] = layer.has_products() ? shape_json(layer.conv) : Json();
  json["lowering"] = report.has_mapping(layer) ? name_of(outcome.mapped.mapping.lowering) : Json();
  json["mapping"] = report.has_mapping(layer) ? mapping_json(outcome.mapped) : Json();
  json["limit"] = outcome.limit;
  json["scratchpad_peak_bytes"] = outcome.mapped.scratchpad_peak_bytes;
  json["scratchpad_sharing"] = sharing_json(outcome.mapped.sharing);
  add_figures(json, outcome.figures, report.results.hardware);
  add_checks(json, engines);
  return json;
}

void add_lowerings(Json& json, const Report& report, const LayerResult& result) {
  for (const auto& [lowering, outcome, refusal, engines] : result.alternatives) {
    if (outcome) {
      json["lowerings"][name_of(lowering)] = layer_json(report, result.layer, *outcome, engines);
    } else {
      json["refused_lowerings"][name_of(lowering)] = refusal;
    }
  }
}

Json total_json(const Results& results, bool with_lowerings) {
  Json json;
  add_figures(json, results.total(), results.hardware);
  json["check"] = name_of(results.check());
  if (!with_lowerings) return json;
  Json& lowerings = json["lowerings"] = Json::object();
  for (const Lowering lowering : kTransposedLowerings) {
    if (const auto total = results.total(lowering)) {
      add_figures(lowerings[name_of(lowering)], *total, results.hardware);
    }
  }
  return json;
}

void add_values(Json& json, const std::vector<Generated>& generated) {
  json["values"] = generated.empty() ? "given" : "generated";
  Json& tensors = json["generated"] = Json::array();
  for (const auto& [layer, operand] : generated) {
    tensors.push_back({{"layer", layer}, {"tensor", name_of(operand)}});
  }
}

}  // namespace

Json report_document(const Report& report, LoweringsOf lowerings) {
  const Results& results = report.results;
  const Area parts = area(results.hardware);
  Json json{{"schema", kSchemaVersion},
            {"command", name_of(report.kind)},
            {"workload", results.workload},
            {"engine", results.engines.size() > 1 ? "all" : name_of(results.engines.front())},
            {"hardware", hardware_json(results.hardware)},
            {"area_mm2", parts.total()}};
  json["area_breakdown_mm2"] = {{"array", parts.array_mm2},
                                {"scratchpad", parts.scratchpad_mm2},
                                {"command_queues", parts.command_queues_mm2},
                                {"output_stage", parts.output_stage_mm2},
                                {"vector_unit", parts.vector_unit_mm2}};
  json["total"] = total_json(results, lowerings != LoweringsOf::none);
  json["total_is_lower_bound"] = !results.unmodelled.empty();
  json["unmodelled"] = Json::array();
  for (const Unmodelled& node : results.unmodelled) {
    json["unmodelled"].push_back({{"name", node.name},
                                  {"op", node.op},
                                  {"bytes", unmodelled_bytes(node, results.hardware)}});
  }
  if (!results.failure.empty()) json["failure"] = results.failure;
  if (const auto& accuracy = results.accuracy) {
    // JSON has no infinity, and these are as far as a float64 goes.
    json["accuracy"] = {
        {"snr_db", std::clamp(accuracy->snr_db, -320.0, 320.0)},
        {"max_error", std::min(accuracy->max_error, std::numeric_limits<double>::max())}};
  }
  if (results.has_values()) add_values(json, results.generated);
  for (const LayerResult& result : results.layers) {
    Json layer = layer_json(report, result.layer, result.outcome, result.engines);
    if (!result.fused.empty()) layer["fused"] = result.fused;
    if (lowerings >= (result.layer.conv.transposed ? LoweringsOf::transposed : LoweringsOf::all))
      add_lowerings(layer, report, result);
    json["layers"].push_back(std::move(layer));
  }
  return json;
}

std::string json_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string json_report(const Report& report) {
  const auto lowerings = report.kind == ReportKind::compare ? LoweringsOf::all : LoweringsOf::none;
  return json_text(report_document(report, lowerings), 2) + '\n';
}

}  // namespace systole
