// How good the mappings of the built-in networks are on `asv`. docs/results.md has the figures.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>
#include <fstream>
#include <numeric>

#include "sim/io/built_in.h"
#include "sim/io/hardware_file.h"
#include "sim/io/workload_file.h"
#include "sim/run/run.h"

namespace systole {
namespace {

// Each layer by itself, as the first release and the ASV paper have them.
Workload layers_of(const std::string& network) {
  return load_workload(SYSTOLE_SOURCE_DIR "/tests/data/layer_tables/" + network + ".yaml");
}

Results mapped(const std::string& network, std::optional<Lowering> lowering = {}) {
  MapOptions options;
  options.lowering = lowering;
  return map_workload(layers_of(network), load_hardware("asv"), options);
}

Figures of_transposed(Results results) {
  std::erase_if(results.layers, [](auto& each) { return !each.layer.conv.transposed; });
  return results.total();
}

double over_bound(const Figures& figures) {
  return 1.0 * figures.counters.cycles / figures.bound_cycles;
}

double geometric_mean(const std::vector<double>& values) {
  return std::pow(std::accumulate(values.begin(), values.end(), 1.0, std::multiplies()),
                  1.0 / std::ssize(values));
}

TEST(Networks, StayNearTheRoofline) {
  std::vector<double> whole, transposed;
  for (const BuiltIn& network : built_ins(Catalog::workloads)) {
    const Results results = mapped(network.name);
    whole.push_back(over_bound(results.total()));
    if (const Figures part = of_transposed(results); part.bound_cycles > 0) {
      transposed.push_back(over_bound(part));
    }
  }
  ASSERT_EQ(whole.size(), 14);
  ASSERT_EQ(transposed.size(), 12);
  EXPECT_LE(geometric_mean(whole), 1.35);
  EXPECT_LE(geometric_mean(transposed), 1.25);
  EXPECT_LE(std::ranges::max(transposed), 1.8);
  EXPECT_GE(std::ranges::min(transposed), 1);
}

TEST(Networks, HaveTheLayersOfTheirTables) {
  for (const BuiltIn& network : built_ins(Catalog::workloads)) {
    const Workload whole = load_workload(network.name), table = layers_of(network.name);
    EXPECT_TRUE(std::ranges::equal(whole.layers, table.layers, {}, &Layer::conv, &Layer::conv))
        << network.name;
  }
}

// That release had unlimited ports, free commands and a DRAM without alignment or refresh.
TEST(Networks, PayLittleForAMachineThatCanBeBuilt) {
  std::ifstream table(SYSTOLE_SOURCE_DIR "/tests/data/cycles_of_0.1.0.txt");
  std::string network;
  std::getline(table, network);
  std::vector<double> ratios;
  while (table >> network) {
    for (const std::string_view dataflow : names(Dataflow{})) {
      double before = 0;
      table >> before;
      const Hardware hardware = load_hardware("asv", {fmt::format("array.dataflow={}", dataflow)});
      ratios.push_back(map_workload(layers_of(network), hardware).total().counters.cycles / before);
    }
  }
  ASSERT_EQ(ratios.size(), 14 * 3);
  EXPECT_LE(geometric_mean(ratios), 1.15);
  EXPECT_LE(std::ranges::max(ratios), 1.5);
}

TEST(Networks, OfThePaperGainMoreThanItReports) {
  double sum = 0;
  for (const char* network : {"dispnet", "flownet_c", "gcnet", "psmnet"}) {
    sum += 1.0 * of_transposed(mapped(network, Lowering::zero_insert)).counters.cycles /
           of_transposed(mapped(network)).counters.cycles;
  }
  EXPECT_GE(sum / 4, 9.5);
}

}  // namespace
}  // namespace systole
