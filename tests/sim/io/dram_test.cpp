// DRAM devices: how hardware names them, and how their figures hold against DRAM simulators.

#include <numeric>
#include <sstream>

#include "mapper/cost/dram_cost.h"
#include "mapper/cost/energy.h"
#include "sim/io/built_in.h"
#include "sim/io/hardware_file.h"
#include "tests/sim/io/files.h"

namespace systole {
namespace {

using DramDevice = WithFiles;

auto figures(const DramConfig& dram) {
  const auto& [bandwidth, latency, burst, turnaround, groups, gap, row, banks, row_cycle,
               row_change, time, interval, pj, mw] = dram;
  return std::tuple(bandwidth.per_cycle(), latency, burst, turnaround, groups, gap, row, banks,
                    row_cycle, row_change, time, interval, pj, mw);
}

auto figures(const std::string& hardware, const std::vector<std::string>& settings = {}) {
  return figures(load_hardware(hardware, settings).dram);
}

TEST_F(DramDevice, TakesThePlaceOfAllThatTheBasesSay) {
  const auto ddr4 = figures(
      DramConfig{{128, 5}, 28, 64, 20, 4, 2, 32 << 10, 4, 47, 28, 377'500, 7'800'000, 20.3, 584});
  EXPECT_EQ(figures("asv", {"dram=ddr4_3200"}), ddr4);
  EXPECT_EQ(figures("server", {"dram=hbm2", "dram.base=DDR4_3200"}), ddr4);
  EXPECT_EQ(figures(save("h.yaml", "base: server\ndram: ddr4_3200")), ddr4);
  EXPECT_EQ(figures(path("h.yaml"), {"dram=lpddr3_1600"}), figures("asv", {"dram=lpddr3_1600"}));
}

TEST_F(DramDevice, KeepsTheKeysBesideItInAnyOrder) {
  const auto slow = figures("asv", {"dram=hbm2", "dram.latency=90 ns"});
  EXPECT_EQ(std::get<1>(slow), 90);
  EXPECT_EQ(figures("asv", {"dram.latency=90 ns", "dram=hbm2"}), slow);
  EXPECT_EQ(figures("asv", {"dram={latency: 90 ns, base: hbm2}"}), slow);
  EXPECT_EQ(figures(save("h.yaml", "dram.latency: 90 ns\ndram: hbm2\nbase: asv")), slow);
}

TEST_F(DramDevice, EveryBuiltInIsWrittenAndLoadsBackEqual) {
  ASSERT_EQ(built_ins(Catalog::dram).size(), 4);
  for (const BuiltIn& device : built_ins(Catalog::dram)) {
    const Hardware first = load_hardware("edge", {"dram=" + device.name, "clock=733 MHz"});
    EXPECT_EQ(figures(save("h.yaml", hardware_yaml(first))), figures(first.dram)) << device.name;
  }
}

TEST_F(DramDevice, HardwareThatNamesNoneHasAnIdealOne) {
  EXPECT_EQ(figures(SYSTOLE_SOURCE_DIR "/tests/released/0.1.0/asv.yaml"),
            figures(DramConfig{{128, 5}, 100, 32}));
  EXPECT_EQ(figures(test_data("samples/array.cfg")), figures(DramConfig{{3, 2}, 0, 1}));
}

TEST_F(DramDevice, ATechnologyOfYourOwnSetsItsEnergyIfItComesLater) {
  const std::string built_in = read_text_file(SYSTOLE_SOURCE_DIR "/configs/technology/7nm.yaml");
  const std::string mine =
      "technology=" + save("t.yaml", replaced(built_in, "bit: 20.3", "bit: 2")).string();
  const auto energy = [](const std::string& hardware, const std::vector<std::string>& settings) {
    return dram_pj_per_bit(load_hardware(hardware, settings));
  };
  EXPECT_EQ(energy("edge", {}), 8);
  EXPECT_EQ(energy("edge", {"technology=7nm"}), 8);
  EXPECT_EQ(energy("edge", {mine}), 2);
  EXPECT_EQ(energy("edge", {mine, "dram=hbm2"}), 3.9);
  EXPECT_EQ(energy("edge", {"dram.pj_per_bit=5", mine}), 5);
  EXPECT_EQ(energy(save("h.yaml", "base: edge\ntechnology: t.yaml"), {}), 2);
  EXPECT_EQ(energy(path("h.yaml"), {"dram=hbm2"}), 3.9);
}

TEST_F(DramDevice, RefusesBadFigures) {
  save("typo.yaml", "bandwidth: 1 GB/s\nlatancy: 5 ns");
  save("based.yaml", "base: hbm2");
  save("short.yaml", "bandwidth: 1 GB/s\nlatency: 5 ns\nburst: 8 B\nrefresh_time: 5 ns");
  expect_refusals(
      {{"dram: ddr4", "h.yaml:2: 'ddr4' is not a file, nor among the built-in dram"},
       {"dram: [hbm2]", "h.yaml:2: dram: expected keys with values"},
       {"dram: hbm2\ndram.base: hbm2", "h.yaml:3: dram.base: is given twice"},
       {"dram: typo.yaml", "typo.yaml:2: unknown key 'dram.latancy'"},
       {"dram: based.yaml", "based.yaml:1: base: a device's file cannot have one"},
       {"dram: short.yaml", "short.yaml:4: refresh_time: needs dram.refresh_interval"},
       {"dram.refresh_time: 2 us", "h.yaml:2: dram.refresh_time: a refresh of 2 us"},
       {"dram.refresh_interval: 0", "h.yaml:2: dram.refresh_interval: a refresh of"},
       {"dram.refresh_interval: 2000 ms", "past the limit"},
       {"dram.turnaround: 20", "and its unit"},
       {"dram.bank_groups: 17", "past the limit of 16"},
       {"dram.group_gap: 0", "must be at least 1"},
       {"dram.banks: 0", "must be at least 1"},
       {"dram: {base: hbm2, row_cycle: 5 ns}", "needs dram.row too"},
       {"dram.pj_per_bit: -1", "must be at least 0"},
       {"dram.background_mw: 1e300", "past the limit"}},
      [&](const std::string& text) { load_hardware(save("h.yaml", "base: asv\n" + text)); });
}

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

// From `R|W OFFSET EXTENT:STRIDE ...`, in bytes.
Move move_from(const std::string& text) {
  std::istringstream words(text);
  char kind = 0, colon = 0;
  Transfer transfer;
  words >> kind >> transfer.offset;
  transfer.region = kind == 'W' ? Region::output : Region::input;
  for (Transfer::Dim dim; words >> dim.extent >> colon >> dim.stride;) transfer.dims.push_back(dim);
  return move_of(transfer, Format::int8);
}

// Holds the rule to the patterns of a device, whose clock the hardware has. Their times end with
// the last data, so only a store that something follows is turned around.
void expect_near_dramsim3(const std::string& device, const std::vector<std::string>& settings) {
  const DramConfig dram = load_hardware("asv", settings).dram;
  std::vector<double> all, steps;
  for (const std::string& line : split(read_text_file(test_data("dram_reference.csv")), '\n')) {
    const std::vector<std::string> cells = split(line, ',');
    if (cells[0] != device) continue;
    const std::vector<std::string> moves = split(cells[2], ';');
    Int bursts = 0, clocks = dram.latency;
    for (const std::string& text : moves) {
      const Move move = move_from(text);
      const DeviceWork work = device_work(move, dram);
      bursts += work.bursts;
      clocks += device_cycles(work, move.is_store() && &text != &moves.back(), dram);
    }
    EXPECT_EQ(bursts, std::stoll(cells[3])) << line;
    all.push_back(std::abs(clocks / std::stod(cells[4]) - 1));
    if (cells[1].find(" step ") != std::string::npos) steps.push_back(all.back());
  }
  ASSERT_EQ(all.size(), 92);
  ASSERT_EQ(steps.size(), 20);
  const auto mean = [](const std::vector<double>& errors) {
    return std::accumulate(errors.begin(), errors.end(), 0.0) / errors.size();
  };
  fmt::print("{}: mean error {:.1f}% on steps of real layers, {:.1f}% on all patterns\n", device,
             100 * mean(steps), 100 * mean(all));
  EXPECT_LT(mean(steps), 0.035);
  EXPECT_LT(mean(all), 0.045);
}

TEST(DramRule, IsNearToDramsim3OnDdr4) {
  expect_near_dramsim3("ddr4", {"dram=ddr4_3200", "clock=1600 MHz"});
}

TEST(DramRule, IsNearToDramsim3OnLpddr4) {
  expect_near_dramsim3("lpddr4",
                       {"dram=" + test_data("samples/device.yaml").string(), "clock=1200 MHz"});
}

}  // namespace
}  // namespace systole
