// The YAML below all readers.

#include "sim/io/yaml.h"

#include "sim/io/hardware_file.h"
#include "sim/io/mapping_file.h"
#include "sim/io/program_file.h"
#include "sim/io/workload_file.h"
#include "tests/sim/io/files.h"

namespace systole {
namespace {

using testing::HasSubstr;
using YamlFile = WithFiles;

std::string alias_bomb(const std::string& leaf) {
  std::string text = "a0: &a0 " + leaf + "\n";
  for (int i = 1; i < 30; ++i) text += fmt::format("a{0}: &a{0} [*a{1}, *a{1}, *a{1}]\n", i, i - 1);
  return text;
}

TEST_F(YamlFile, RefusesWhatIsMalformedOrPastALimit) {
  expect_refusals(
      {{"a: 1\nb: [2\nc: 3", "f.yaml:3: malformed YAML"},
       {"a:\n\tb: 1\n\tc: 2", "indent with spaces"},
       {"{a: 1}\n, b: 2", "f.yaml:2: malformed YAML"},
       {"a: 1\n# \x04\nb: 2", "f.yaml:2: holds the control character 0x04"},
       {std::string("a: 1\0", 5), "f.yaml:1: holds the control character 0x00"},
       {"a: 1\na: 2", "f.yaml:2: a: is given twice"},
       {"a: 1\n---\na: 2", "f.yaml:3: a second document"},
       {"a: caf\xE9", "not UTF-8"},
       {"a: &x [*x]", "contains it"},
       {alias_bomb("x"), "past the limit of 500000 values"},
       {alias_bomb(std::string(100'000, 'x')), "past the limit of 500000 values"},
       {std::string(1000, '['), "past the limit of 32 levels"},
       {std::string(kMaxTextBytes, '['), "past the limit of 250000 commas and brackets"},
       {std::string(kMaxTextBytes + 1, ' '), "past the limit of 4 MiB"}},
      [&](const std::string& text) { Yaml::load(save("f.yaml", text)); });
  EXPECT_THAT(refusal([&] { Yaml::load(path("absent.yaml")); }), HasSubstr("No such file"));
  EXPECT_THAT(refusal([&] { Yaml::load(path()); }), HasSubstr("Is a directory"));
}

TEST_F(YamlFile, MergedKeysYieldToTheMapsOwn) {
  const Yaml document = Yaml::parse("a: &a {x: 1, y: 2}\nb: {y: 3, <<: *a}", "text");
  EXPECT_EQ(document.at("b").at("x").integer(), 1);
  EXPECT_EQ(document.at("b").at("y").integer(), 3);
}

TEST_F(YamlFile, NamesTheLineOfAQuoteThatRunsAway) {
  const std::string open = "f.yaml:2: a quote opens here, and is never closed";
  const std::string stray = "f.yaml:2: a quote opens here, and takes in the keys up to line 4";
  const Refusals cases{{"a: 1\nb: \"x", open},
                       {"a: 1\nb: \"x\nc: 2", open},
                       {"a: 1\n\"b: x\nc: 2", open},
                       {"a: 1\nb: {c: \"x, d: 2}\ne: 3", open},
                       {"a:\n- \"x\n- y", open},
                       {"a: 1\nb: &name !!str \"x\nc: 2", open},
                       {"a: &name # why\n  \"x\nc: 2", open},
                       {"\uFEFFé: 1\nb: \"x\nc: 2", open},
                       {"a: 1\nb: \"x\nc: 2\nd: y\"", stray},
                       {"a: 1\nb: \"x\nc: 2\nd: \"y\"", stray},
                       {"a: [\n  {b: \"x},\n  {b: y},\n  {b: z\"}]", stray}};
  for (const char* quote : {"\"", "'"}) {
    for (const char* line_end : {"\n", "\r\n", "\r"}) {
      for (const char* end : {"", "\n", "\n\n  "}) {
        expect_refusals(cases, [&](const std::string& text) {
          Yaml::load(save("f.yaml", replaced(replaced(text + end, "\"", quote), "\n", line_end)));
        });
      }
    }
  }
  expect_refusals({{"a: 1\nb: \"x\\\"\n", open}, {"a: 1\nb: 'x''\n", open}},
                  [&](const std::string& text) { Yaml::load(save("f.yaml", text)); });
}

TEST_F(YamlFile, KeepsQuotesThatAreClosedOrAreText) {
  for (const auto& [value, text] : Refusals{{R"("x\\")", "x\\"},
                                            {R"("x\": y")", "x\": y"},
                                            {"'it''s'", "it's"},
                                            {"it's 5\" # \"", "it's 5\""},
                                            {"'run 3: a long\n  name'", "run 3: a long name"},
                                            {"|-\n  \"x\n  y: z", "\"x\ny: z"}}) {
    const Yaml document = Yaml::parse("a: " + value + "\nb: 2", "text");
    EXPECT_EQ(document.at("a").text(), text);
    EXPECT_EQ(document.at("b").integer(), 2);
  }
}

TEST_F(YamlFile, EveryReaderRefusesAQuoteBeforeAnyWord) {
  const std::pair<const char*, std::function<void(const std::string&)>> readers[] = {
      {"configs/hardware/asv.yaml", [](auto& file) { load_hardware(file); }},
      {"configs/technology/7nm.yaml",
       [](auto& file) { load_hardware("asv", {"technology=" + file}); }},
      {"configs/workloads/dcgan.yaml", [](auto& file) { load_workload(file); }},
      {"tests/data/samples/mapping.yaml", [](auto& file) { read_mappings(file); }},
      {"traces/packed/program.txt", [](auto& file) { read_programs(file); }}};
  for (const auto& each : readers) {
    std::string clean = read_text_file(std::filesystem::path(SYSTOLE_SOURCE_DIR) / each.first);
    clean = replaced(replaced(clean, "\"", ""), "'", "");
    int tried = 0;
    for (std::size_t at = clean.find(": "); at < clean.find("\nlayer ");
         at = clean.find(": ", at + 1)) {
      if (clean.find('#', clean.rfind('\n', at) + 1) < at) continue;
      const std::size_t key = clean.find_last_of(" {\n", at) + 1;
      const auto line = 1 + std::ranges::count(clean.substr(0, at), '\n');
      for (const std::size_t place : {key, at + 2}) {
        const std::string text = std::string(clean).insert(place, ++tried % 3 == 0 ? "'" : "\"");
        EXPECT_THAT(refusal([&] { each.second(save("f.yaml", text)); }),
                    HasSubstr(fmt::format("f.yaml:{}: a quote opens here", line)))
            << each.first;
      }
    }
    EXPECT_GT(tried, 20) << each.first;
  }
  EXPECT_THAT(refusal([] { parse_setting("array={dataflow: 'os, rows: 8}"); }),
              HasSubstr("a quote opens here"));
}

TEST_F(YamlFile, ACommentEndsAtAnyLineEnd) {
  EXPECT_EQ(Yaml::parse("a: 1 # one\rb: 2\r\nc: 3\n", "text").at("b").integer(), 2);
}

TEST_F(YamlFile, MayBeUtf16) {
  using namespace std::string_literals;
  EXPECT_EQ(Yaml::parse("\xFF\xFE[\0\xE9\0\xAC\x20]\0"s, "text").items()[0].text(), "é€");
  EXPECT_EQ(Yaml::parse("\xFE\xFF\0[\0\xE9\x20\xAC\0]"s, "text").items()[0].text(), "é€");
}

TEST_F(YamlFile, IntegersMayHaveAnyBase) {
  const auto value = [](const std::string& text) { return Yaml::scalar("n", text, "text", 1); };
  std::mt19937_64 random(1);
  for (int i = 0; i < 200; ++i) {
    const Int number = static_cast<Int>(random()) >> (1 + i % 63);
    const std::string octal = fmt::format("{}0o{:o}", number < 0 ? "-" : "+", std::abs(number));
    for (const std::string& text : {fmt::format("{:#x}", number), fmt::format("{:#X}", number),
                                    fmt::format("{:#b}", number), octal}) {
      EXPECT_EQ(value(text).integer(std::numeric_limits<Int>::min()), number) << text;
      EXPECT_EQ(value(text).any_number(), static_cast<double>(number)) << text;
    }
  }
  EXPECT_EQ(value("010").integer(), 10);
  for (const char* text : {"0x", "0x-1", "0o18", "0x1.0", "0b1e1", "0x10000000000000000"}) {
    EXPECT_THAT(refusal([&] { value(text).number(); }), HasSubstr("expected a number")) << text;
  }
  EXPECT_EQ(hardware_yaml(load_hardware("asv", {"scratchpad.size=0x1e000", "dram.burst=0o100 B",
                                                "dram.latency=0x10 cycles", "array.rows=0xC"})),
            hardware_yaml(load_hardware("asv", {"scratchpad.size=120 KiB", "dram.burst=64",
                                                "dram.latency=16 cycles", "array.rows=12"})));
}

}  // namespace
}  // namespace systole
