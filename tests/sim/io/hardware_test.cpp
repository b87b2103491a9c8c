// Hardware, technology and mapping files.

#include <fmt/format.h>

#include <thread>

#include "mapper/workload/convolution.h"
#include "sim/io/built_in.h"
#include "sim/io/hardware_file.h"
#include "sim/io/mapping_file.h"
#include "tests/sim/io/files.h"

namespace systole {
namespace {

using testing::HasSubstr;
using HardwareYaml = WithFiles;
using ScaleSimConfig = WithFiles;
using MappingFile = WithFiles;

std::string sample(const std::string& name) { return read_text_file(test_data("samples/" + name)); }

std::pair<Int, Int> fraction(const Hardware& hardware) {
  return {hardware.dram.bandwidth.bytes, hardware.dram.bandwidth.cycles};
}

TEST_F(HardwareYaml, AsvHasThePapersFigures) {
  const Hardware asv = load_hardware("asv");
  EXPECT_EQ(asv.clock_hz, 1'000'000'000);
  EXPECT_EQ(std::pair(asv.array.rows, asv.array.cols), std::pair(Int{24}, Int{24}));
  EXPECT_EQ(asv.array.format, Format::int16);
  EXPECT_EQ(asv.scratchpad.bytes, 1'572'864);
  EXPECT_EQ(fraction(asv), std::pair(Int{128}, Int{5}));
  EXPECT_EQ(asv.dram.latency, 100);
  EXPECT_EQ(asv.technology.multiply.at(Format::fp32).pj, 3.7);
  EXPECT_EQ(asv.technology.sram.back().write_pj, 76.2);
}

TEST_F(HardwareYaml, EveryBuiltInLoads) {
  ASSERT_EQ(built_ins(Catalog::technology).size(), 2);
  for (const BuiltIn& hardware : built_ins(Catalog::hardware)) {
    for (const BuiltIn& technology : built_ins(Catalog::technology)) {
      const Hardware loaded = load_hardware(hardware.name, {"technology=" + technology.name});
      EXPECT_EQ(loaded.name, hardware.name);
      EXPECT_EQ(loaded.technology.name, technology.name);
    }
  }
}

TEST_F(HardwareYaml, UnitsFollowTheFinalClock) {
  const Hardware slow = load_hardware("asv", {"dram.latency=12.6 ns", "clock=800 MHz"});
  EXPECT_EQ(fraction(slow), std::pair(Int{32}, Int{1}));
  EXPECT_EQ(slow.dram.latency, 11);  // 10.08, rounded up
  const Hardware fixed = load_hardware("asv", {"dram.bandwidth=0.3 B/cycle", "clock=3GHz"});
  EXPECT_EQ(fraction(fixed), std::pair(Int{3}, Int{10}));
  EXPECT_EQ(fraction(load_hardware("asv", {"dram.bandwidth=1 GiB/s"})),
            std::pair(Int{2'097'152}, Int{1'953'125}));
}

TEST_F(HardwareYaml, SpellingsGiveTheSameResult) {
  const std::string clean = sample("hardware.yaml");
  const std::string expected = hardware_yaml(load_hardware(save("h.yaml", clean)));
  EXPECT_THAT(expected, HasSubstr("rows: 16\n  cols: 24\n  dataflow: os"));
  EXPECT_THAT(expected, HasSubstr("size: 1536 KiB"));
  for (const std::string& text :
       {"\uFEFF" + clean, replaced(clean, "\n", "\r\n"), replaced(clean, "\n", "\r"),
        replaced(clean, ": os", ": OS"), replaced(clean, "1.5MB", "1536 KiB"),
        replaced(clean, "1.5MB", "1572864"), replaced(clean, "1.5MB", "1.5\u00A0mb"),
        replaced(clean, "800 MHz", "8e8Hz"), replaced(clean, "rows: 16", "Rows: '16.0'"),
        replaced(clean, "false", "No"), replaced(clean, "128/5 B/cycle", "20.48 GB/s"),
        replaced(clean, "output: {format: int32}", "output.format: int32")}) {
    EXPECT_EQ(hardware_yaml(load_hardware(save("h.yaml", text))), expected) << text;
  }
}

TEST_F(HardwareYaml, RefusesBadSettings) {
  expect_refusals({{"array.row=8", "unknown key 'array.row'; did you mean 'array.rows'?"},
                   {"banks=8", "did you mean 'scratchpad.banks'?"},
                   {"array.rows", "expected KEY=VALUE"},
                   {"array.rows=0", "--set array.rows=0: is 0, and must be at least 1"},
                   {"array.rows=4097", "past the limit of 4096"},
                   {"array.rows=99999999999999999999", "expected a whole number"},
                   {"array.dataflow=rs", "the choices are ws, os, is"},
                   {"array.format=int32", "unknown value 'int32'"},
                   {"output.format=fp32", "an array of int16 gives same, int8, int16 or int32"},
                   {"scratchpad.size=1,5 MB", "comma"},
                   {"scratchpad.size=-1 MB", "positive number"},
                   {"scratchpad.size=65 GiB", "past the limit"},
                   {"scratchpad.size=9e30 GiB", "too large"},
                   {"scratchpad.partition={input: 0.5, weight: 0.5, output: 0.1}", "more than 1"},
                   {"scratchpad.partition.input=0.5", "'scratchpad.partition.weight' is missing"},
                   {"dram.bandwidth=25.6", "and its unit"},
                   {"dram.bandwidth=25.6 Gb/s", "bits"},
                   {"dram.bandwidth=0 GB/s", "must be from 0.001"},
                   {"dram.latency=100", "and its unit"},
                   {"vector.lanes=0", "must be at least 1"},
                   {"scratchpad.two_port_banks=-1", "must be at least 0"},
                   {"clock=0 GHz", "at least 1 Hz"},
                   {"technology=7mn", "nor among the built-in technology"}},
                  [](const std::string& setting) { load_hardware("asv", {setting}); });
}

TEST_F(HardwareYaml, RefusesBadFiles) {
  const std::string technology = read_text_file(SYSTOLE_SOURCE_DIR "/configs/technology/45nm.yaml");
  save("falling.yaml", replaced(technology, "size: 8 KiB", "size: 8 MiB"));
  save("gap.yaml", replaced(technology, "  bf16:", "# bf16:"));
  expect_refusals({{"base: asv\narray:\n  colls: 8", "h.yaml:3: unknown key 'array.colls'"},
                   {"base: asv\narray: 8", "h.yaml:2: array: expected keys with values"},
                   {"base: asv\narray.rows: 8\narray: {Rows: 9}", "h.yaml:3: Rows: is given twice"},
                   {"base: asv\nBase: edge", "h.yaml:2: Base: is given twice"},
                   {"base: avs", "h.yaml:1: 'avs' is not a file"},
                   {"base: h.yaml", "circle"},
                   {"array: {rows: 8}", "'clock' is missing; give it, or start from `base: asv`"},
                   {"base: asv\ntechnology: falling.yaml", "the sizes must rise"},
                   {"base: asv\ntechnology: gap.yaml", "'bf16' is missing"}},
                  [&](const std::string& text) { load_hardware(save("h.yaml", text)); });
}

TEST_F(HardwareYaml, PathsAreRelativeToTheFileThatNamesThem) {
  const std::string technology = read_text_file(SYSTOLE_SOURCE_DIR "/configs/technology/7nm.yaml");
  save("a/cheap.yaml", replaced(technology, "dram_pj_per_bit: 20.3", "dram_pj_per_bit: 4"));
  save("a/base.yaml", sample("hardware.yaml") + "name: first\n");
  save("a/middle.yaml", "base: base.yaml\ntechnology: cheap.yaml");
  const Hardware hardware =
      load_hardware(save("top.yaml", "base: a/middle.yaml\nscratchpad: {partition: unified}"));
  EXPECT_EQ(hardware.name, "top");
  EXPECT_EQ(hardware.array.rows, 16);
  EXPECT_FALSE(hardware.scratchpad.partition);
  // It still calls itself 7nm, and must not be written as the built-in.
  EXPECT_EQ(load_hardware(save("copy.yaml", hardware_yaml(hardware))).technology.dram_pj_per_bit,
            4);
}

TEST_F(HardwareYaml, RandomHardwareLoadsBackEqual) {
  std::mt19937 random(1);
  const auto pick = [&](int max) { return 1 + random() % max; };
  for (int i = 0; i < 100; ++i) {
    const Hardware first = load_hardware(
        "asv",
        {fmt::format("clock={}.{} MHz", pick(3000), pick(999)),
         fmt::format("dram.bandwidth={}.{} {}", pick(900), pick(99), i % 2 ? "GB/s" : "B/cycle"),
         fmt::format("dram.latency={} ns", pick(300)), "name=a: \"b\" #é",
         fmt::format("scratchpad.size={}", pick(1 << 12) << pick(20))});
    const Hardware again = load_hardware(save("h.yaml", hardware_yaml(first)));
    EXPECT_EQ(std::tuple(again.name, again.clock_hz, fraction(again), again.dram.latency,
                         again.scratchpad.bytes),
              std::tuple(first.name, first.clock_hz, fraction(first), first.dram.latency,
                         first.scratchpad.bytes));
  }
}

TEST_F(HardwareYaml, LanesAndSecondPortsFollowTheRestUnlessGiven) {
  const auto saved = [&](const std::vector<std::string>& settings) {
    const Hardware again =
        load_hardware(save("h.yaml", hardware_yaml(load_hardware("asv", settings))));
    return std::pair(again.vector.lanes.value_or(-1), again.scratchpad.two_port_banks.value_or(-1));
  };
  EXPECT_THAT(saved({}), testing::Pair(-1, -1));
  EXPECT_THAT(saved({"vector.lanes=4", "scratchpad.two_port_banks=0"}), testing::Pair(4, 0));
  EXPECT_THAT(saved({"vector.lanes=4", "vector.lanes=auto"}), testing::Pair(-1, -1));
}

TEST_F(HardwareYaml, ThreadsShareOneFile) {
  const HardwareFile file("asv");
  std::vector<std::jthread> threads;
  for (const std::string name : {"45nm", "7nm", "45nm"}) {
    threads.emplace_back([&, name] {
      for (int rows = 1; rows < 200; ++rows) {
        const Hardware hardware =
            file.resolve(std::array{parse_setting(fmt::format("array.rows={}", rows)),
                                    parse_setting("technology=" + name)});
        EXPECT_EQ(hardware.array.rows, rows);
        EXPECT_EQ(hardware.technology.name, name);
      }
    });
  }
}

TEST_F(ScaleSimConfig, BecomesHardware) {
  const std::string clean = sample("array.cfg");
  const std::string expected = hardware_yaml(load_hardware(save("a.cfg", clean)));
  for (const char* part : {"rows: 12\n  cols: 14\n  dataflow: os\n  format: int8\n  overlap: false",
                           "size: 128 KiB", "{input: 0.5, weight: 0.25, output: 0.25}",
                           "bandwidth: 1.5 GB/s\n  latency: 0 ns\n  burst: 1 B"}) {
    EXPECT_THAT(expected, HasSubstr(part));
  }
  for (const std::string& text :
       {"\uFEFF" + replaced(clean, "\n", "\r\n"), replaced(clean, ":", " = "),
        replaced(clean, "\n", "\n  "), replaced(clean, "Dataflow: os", "DATAFLOW: \"OS\""),
        replaced(clean, "SzkB", "Sz"), replaced(replaced(clean, "SzkB", "Sz"), "4\n", "4, 128\n"),
        replaced(clean, "\n", " # a: \"b\n"), replaced(clean, "\n", "\t; a\n"),
        replaced(clean, "2\n", "2#a\n"), replaced(clean, "1.5", "1.5, 20,"),
        clean + "TimeLinearModel: TPUv4\nIfmapSramSz: 1"}) {
    EXPECT_EQ(hardware_yaml(load_hardware(save("a.cfg", text))), expected) << text;
  }
  const Hardware unlimited = load_hardware(save("a.cfg", replaced(clean, "USER", "CALC")));
  EXPECT_EQ(unlimited.dram.bandwidth.cycles_for(unlimited.scratchpad.bytes), 1);
}

TEST_F(ScaleSimConfig, TheBusIsAsSlowAsTheSlowestPort) {
  const auto bus = [&](const std::string& mode, int input, int filters) {
    return fraction(load_hardware(save(
        "a.cfg", fmt::format("{}[layout]\nIfmapSRAMBankBandwidth: {}\nFilterSRAMBankBandwidth: {}",
                             replaced(replaced(sample("array.cfg"), "1.5", "10"), "USER", mode),
                             input, filters))));
  };
  EXPECT_EQ(bus("USER", 4, 64), std::pair(Int{4}, Int{1}));
  EXPECT_EQ(bus("USER", 64, 9), std::pair(Int{9}, Int{1}));
  EXPECT_EQ(bus("USER", 64, 64), std::pair(Int{10}, Int{1}));
  EXPECT_EQ(bus("CALC", 4, 4), std::pair(kMaxScratchpadBytes, Int{1}));
}

TEST_F(ScaleSimConfig, SaysWhatItPassesOverOrApproximates) {
  const std::string clean = sample("array.cfg");
  save("a.cfg", replaced(replaced(clean, "1.5", "10,20"), "small", "run#2") +
                    "FilterSRAMBankBandwidth: 4\nTimeLinearModel: TPUv4\nSparsitySuport: true\n"
                    "OfmapSramSz: 8");
  std::vector<std::string> notices;
  load_hardware(save("h.yaml", "base: a.cfg"), {}, [&](auto& text) { notices.push_back(text); });
  EXPECT_THAT(notices,
              testing::ElementsAre(
                  testing::EndsWith("a.cfg:20: TimeLinearModel is ignored"),
                  HasSubstr("a.cfg:21: SparsitySuport is ignored; did you mean 'SparsitySupport'?"),
                  HasSubstr("a.cfg:22: OfmapSramSz is ignored, since OfmapSramSzkB is given"),
                  HasSubstr("a.cfg:12: Bandwidth is a list, and its first value (10) counts"),
                  HasSubstr("bus of 4 B/cycle, where SCALE-Sim has ports of 10, 4 and 10")));
  EXPECT_EQ(load_hardware(path("a.cfg")).name, "run#2");
  EXPECT_THAT(HardwareFile(save("a.cfg", replaced(clean, "USER", "CALC"))).notices(),
              testing::IsEmpty());
}

TEST_F(ScaleSimConfig, PassesOverOtherSectionsAndContinuedValues) {
  const std::string clean = sample("array.cfg");
  const Int rows = load_hardware(save("a.cfg", clean)).array.rows;
  save("a.cfg", "[DEFAULT]\nArrayHeight: 99\n" + clean +
                    "Notes: one line\n  and another\n[mine]\nArrayHeight: 98\n");
  EXPECT_EQ(load_hardware(path("a.cfg")).array.rows, rows);
  EXPECT_THAT(HardwareFile(path("a.cfg")).notices(),
              testing::Contains(HasSubstr("ArrayHeight is ignored, since [architecture")).Times(2));
}

TEST_F(ScaleSimConfig, RefusesByNameWhatIsNotModelled) {
  const std::string clean = sample("array.cfg");
  expect_refusals({{replaced(clean, "false", "true"), "a.cfg:15: SparsitySupport: sparsity is not"},
                   {clean + "UseRamulatorTrace: True", "a.cfg:19: UseRamulatorTrace: DRAM timing"},
                   {clean + "IfmapCustomLayout: True", "a custom SRAM layout"},
                   {replaced(clean, "Height", "Heigth"),
                    "a.cfg:5: ArrayHeigth: unknown key; did you mean 'ArrayHeight'?"},
                   {replaced(clean, "64", "1,024"), "a.cfg:7: IfmapSramSzkB: expected a number"},
                   {clean + "arrayheight: 3", "is given twice"},
                   {clean + "nonsense", "a.cfg:19: expected [section] or KEY: VALUE"},
                   {replaced(clean, "1.5", "10,fast"), "a.cfg:12: Bandwidth: expected a number"},
                   {replaced(clean, "ArrayWidth: 14", ""), "'ArrayWidth' is missing"}},
                  [&](const std::string& text) { load_hardware(save("a.cfg", text)); });
}

TEST_F(MappingFile, ReadsBackEqualUnderAnyName) {
  const Mapping paper = read_mappings(test_data("samples/mapping.yaml")).at("up");
  EXPECT_EQ(paper, (Mapping{.lowering = Lowering::shared,
                            .order = Order::weight_resident,
                            .buffering = Buffering::single,
                            .tile = {{1, 1, 2, 2}, 1, 2},
                            .filters = {1, 2, 1, 1}}));
  const Mapping other{.lowering = Lowering::scatter,
                      .grouping = Grouping::one_at_a_time,
                      .fused_groups = 3,
                      .tile = {{2, 3, 4, 5}, 6, 7},
                      .filters = {8}};
  std::vector<SavedMapping> saved;
  std::map<std::string, Mapping> expected;
  for (const char* name : {"up", "UP", "null", "1", "a: [b], \"c\" #é", " <script>\n\\"}) {
    saved.push_back({name, saved.size() % 2 == 0 ? paper : other, 4, 9});
    expected[name] = saved.back().mapping;
  }
  write_mappings(path("m.yaml"), saved);
  EXPECT_EQ(read_mappings(path("m.yaml")), expected);
}

TEST_F(MappingFile, ReadsBackMoreThanAnyOtherFileMayHold) {
  std::mt19937 random(1);
  std::vector<SavedMapping> saved;
  std::map<std::string, Mapping> expected;
  for (Int i = 0; i < 20'000; ++i) {
    std::string name = std::to_string(i);
    while (random() % 8 != 0) name += static_cast<char>(1 + random() % 127);
    const Mapping mapping{.tile = {{1, 1, 1, i + 1}, 1, 1},
                          .filters = std::vector<Int>(i == 0 ? kMaxKernel : 1 + i % 16, 3)};
    if (expected.emplace(name, mapping).second) saved.push_back({name, mapping});
  }
  write_mappings(path("m.yaml"), saved);
  ASSERT_GT(input_size(path("m.yaml")), kMaxTextBytes);
  EXPECT_TRUE(read_mappings(path("m.yaml")) == expected);
}

TEST_F(MappingFile, LimitsEachLayerAndAllAliases) {
  const std::string first =
      "version: 1\nlayers:\n- &a {name: a, lowering: direct, tile: {w: 1, channels: 1}, "
      "order: input_resident, buffering: double, filters: [";
  std::string copies = first + fmt::to_string(fmt::join(std::vector(10'000, 1), ",")) + "]}\n";
  for (int i = 0; i < 60; ++i) copies += fmt::format("- {{<<: *a, name: b{}}}\n", i);
  expect_refusals({{copies, "with its aliases expanded"},
                   {first + std::string(300'000, '['), "past the limit of 250000 commas"},
                   {first + std::string(2 * kMaxTextBytes, ' '), "past the limit of 4 MiB"}},
                  [&](const std::string& text) { read_mappings(save("m.yaml", text)); });
}

TEST_F(MappingFile, RefusesBadEdits) {
  const std::string clean = sample("mapping.yaml");
  expect_refusals({{replaced(clean, "version: 1", "version: 3"), "mappings of versions 1 to 2"},
                   {"layers: [{novel: 1}]\nversion: 3", "mappings of versions 1 to 2"},
                   {replaced(clean, "w: 2", "w: 0"), "m.yaml:5: w: is 0"},
                   {replaced(clean, "filters", "filter"), "did you mean 'filters'?"},
                   {replaced(clean, "shared", "share"), "did you mean 'shared'?"},
                   {clean + clean.substr(clean.find("  - ")), "'up' already has a mapping"}},
                  [&](const std::string& text) { read_mappings(save("m.yaml", text)); });
}

}  // namespace
}  // namespace systole
