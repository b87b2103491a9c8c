#include "sim/cosim/design.h"

#include <fmt/core.h>

#include "mapper/hardware/geometry.h"
#include "sim/cosim/harness/chip_harness.h"

namespace systole {
namespace {

constexpr Int kQuickBuildPes = 64 * 64;

// Unrolled rows of integer MACs run nearly twice as fast. Those of floats would only build more
// slowly, so just the short loops of float_pkg are unrolled. Generate loops may be 16 times as
// long.
std::vector<std::string> unrolling(Format format, Int longest_generate_loop) {
  const Int count = std::max<Int>(is_integer(format) ? 64 : 6, longest_generate_loop / 16 + 1);
  return {"--unroll-count", std::to_string(count)};
}

std::string title(const ArrayConfig& config, std::string_view kind) {
  return fmt::format("{}x{} {} {} {}", config.rows, config.cols, name_of(config.dataflow),
                     name_of(config.format), kind);
}

NamedNumbers chip_ports(const Geometry& geometry, Int cols) {
  const Int bus_bytes = geometry.bus_bytes,
            port_bytes = std::max(bus_bytes, kSumBytes * geometry.output_lanes);
  NamedNumbers bits;
  const auto add = [&](const std::string& prefix, const NamedNumbers& ports) {
    for (const auto& [name, width] : ports) bits[prefix + name] = width;
  };
  add("", {{"clk_i", 1}, {"rst_ni", 1}, {"interrupt_o", 1}});
  for (const std::string channel : {"ar", "aw"}) {
    add("host_" + channel, {{"valid_i", 1}, {"ready_o", 1}, {"addr_i", 8}});
    add(channel, {{"valid_o", 1}, {"ready_i", 1}, {"addr_o", 48}, {"len_o", 8}});
    add(channel, {{"size_o", 3}, {"burst_o", 2}, {"prot_o", 3}, {"user_o", 8}});
  }
  for (const std::string channel : {"r", "b"}) {
    add("host_" + channel, {{"valid_o", 1}, {"ready_i", 1}});
    add(channel, {{"valid_i", 1}, {"ready_o", 1}, {"resp_i", 2}});
  }
  add("host_",
      {{"wvalid_i", 1}, {"wready_o", 1}, {"wdata_i", 32}, {"wstrb_i", 4}, {"rdata_o", 32}});
  add("r", {{"data_i", 8 * bus_bytes}, {"last_i", 1}});
  add("w", {{"valid_o", 1}, {"ready_i", 1}, {"last_o", 1}});
  add("w", {{"data_o", 8 * bus_bytes}, {"strb_o", bus_bytes}});
  add("trace_", {{"step_o", 1}, {"end_o", 1}, {"dma_idle_o", 1}, {"take_o", 1}});
  add("trace_", {{"array_busy_o", 1}, {"vector_busy_o", 1}});
  add("trace_", {{"counters_o", 64 * kChipCounters}, {"access_o", 1}, {"write_o", 1}});
  add("trace_", {{"address_o", 32}, {"bytes_o", 10}, {"data_o", 8 * port_bytes}});
  add("trace_sum_", {{"written_o", cols}, {"address_o", 32 * cols}, {"data_o", 32 * cols}});
  return bits;
}

}  // namespace

NamedNumbers rtl_parameters(const ArrayConfig& config) {
  using enum Format;
  constexpr std::array kFormats{int8, int16, fp16, bf16, fp32};  // as in rtl/array_pkg.sv
  return {{"Rows", config.rows},
          {"Cols", config.cols},
          {"OutputStationary", config.dataflow == Dataflow::os},
          {"Format", std::ranges::find(kFormats, config.format) - kFormats.begin()},
          {"MacLatency", config.mac_latency}};
}

RtlDesign array_design(const ArrayConfig& config) {
  const Int operand = 8 * bytes_of(config.format);
  return {.top = "systolic_array",
          .parameters = rtl_parameters(config),
          .ports = {{"clk_i", 1},
                    {"rst_ni", 1},
                    {"row_i", config.rows * operand},
                    {"row_valid_i", config.rows},
                    {"col_i", config.cols * operand},
                    {"col_valid_i", config.cols},
                    {"beat_i", 1},
                    {"swap_i", 1},
                    {"sum_o", config.cols * 8 * kSumBytes},
                    {"sum_valid_o", config.cols}},
          .optional_ports = {{"row_zero_i", 8}, {"col_zero_i", 8}},
          .flags = unrolling(config.format, std::max(config.rows, config.cols)),
          .harness = "harness.cc",
          .macros = {{"ROWS", config.rows}, {"COLS", config.cols}, {"OPERAND_BYTES", operand / 8}},
          .maker = "systole_make_harness",
          .title = title(config, "RTL"),
          .needed_by = "the rtl engine",
          .caution = config.rows * config.cols > kQuickBuildPes
                         ? "This array is larger than 64x64, so its RTL build will be long."
                         : ""};
}

RtlDesign chip_design(const Hardware& hardware) {
  const ArrayConfig& array = hardware.array;
  const Geometry geometry(hardware);
  NamedNumbers parameters = rtl_parameters(array);
  parameters.erase("OutputStationary");
  parameters.insert({{"Dataflow", static_cast<Int>(array.dataflow)},
                     {"Overlap", array.overlap},
                     {"RowWords", geometry.row_words},
                     {"Banks", geometry.banks},
                     {"TwoPortBanks", geometry.two_port_banks},
                     {"BankRows", geometry.bank_rows},
                     {"BusBytes", geometry.bus_bytes},
                     {"OutputLanes", geometry.output_lanes},
                     {"VectorLanes", geometry.vector_lanes}});
  return {.top = "systole",
          .parameters = parameters,
          .ports = chip_ports(geometry, array.cols),
          .flags = unrolling(array.format, std::max(geometry.lanes, geometry.banks)),
          .harness = "chip_harness.cc",
          .macros = {{"ROWS", array.rows}, {"COLS", array.cols}, {"BUS_BYTES", geometry.bus_bytes}},
          .maker = "systole_make_chip_harness",
          .title = title(array, "chip"),
          .needed_by = "the chip engine",
          .caution = ""};
}

}  // namespace systole
