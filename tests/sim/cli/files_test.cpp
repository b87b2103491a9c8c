#include <unistd.h>

#include <set>
#include <valijson/adapters/nlohmann_json_adapter.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

#include "sim/io/tensor_file.h"
#include "tests/sim/cli/session.h"

namespace systole {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;
using testing::UnorderedElementsAre;

constexpr std::array kEngines{"analytic", "transaction", "cycle", "rtl", "chip"};

std::string schema_errors(const nlohmann::json& schema_json, const nlohmann::json& document) {
  using Adapter = valijson::adapters::NlohmannJsonAdapter;
  valijson::Schema schema;
  valijson::SchemaParser().populateSchema(Adapter(schema_json), schema);
  valijson::ValidationResults results;
  if (valijson::Validator().validate(schema, Adapter(document), &results)) return "";
  std::string text;
  for (const auto& error : results) text += error.context.back() + error.description + '\n';
  return text;
}

TEST_F(CommandLine, WritesReportsThatFollowTheSchema) {
  const Json schema = Json::parse(read(source_ / "docs/report.schema.json"));
  Json json;
  for (const std::string words :
       {"run net.yaml --trace program --set 'scratchpad.partition={input: 0.4, weight: 0.4, "
        "output: 0.2}'",
        "replay o/program.txt --engine cycle", "compare net.yaml",
        "verify net.yaml --hw tiny.yaml"}) {
    json = report(words + " --out o");
    EXPECT_EQ(schema_errors(schema, json), "") << words;
    EXPECT_EQ(Json::parse(read("o/report.json")), json) << words;
    EXPECT_EQ(split_lines(read("o/layers.csv")).size(), 4) << words;
  }
  EXPECT_THAT(files_in("o"), UnorderedElementsAre("report.json", "layers.csv", "report.html"));
  EXPECT_EQ(report("verify net.yaml --hw tiny.yaml"), json);
  EXPECT_THAT(read("o/layers.csv"),
              HasSubstr(fmt::format("\nqk,matmul,2x7x5,direct,{},{},",
                                    json["layers"][2]["mapping"]["rounds"].dump(),
                                    json["layers"][2]["cycles"].dump())));

  json["layers"][1]["cycle_breakdown"]["compute"] = -1;
  EXPECT_THAT(schema_errors(schema, json), HasSubstr("[compute]"));
}

TEST_F(CommandLine, LeavesEarlierFilesWholeWhenTheDiskIsFull) {
  const Json earlier = report("run net.yaml --out o");
  const Exit exit = shell(fmt::format("trap '' XFSZ; ulimit -f 200; {} run dcgan --out o",
                                      shell_word(SYSTOLE_PROGRAM)));
  EXPECT_EQ(exit.status, 2);
  EXPECT_THAT(exit.err, HasSubstr("report.html"));
  EXPECT_EQ(Json::parse(read("o/report.json")), earlier);
  EXPECT_THAT(files_in("o"), UnorderedElementsAre("report.json", "layers.csv", "report.html"));
}

TEST_F(CommandLine, SavesMappingsAndOutputs) {
  const std::string run = "run net.yaml --hw tiny.yaml --engine transaction ";
  const Json saved = report(run + "--lowering subconv --save-mapping m.yaml --save-output y.npy");
  EXPECT_EQ(report(run + "--mapping m.yaml --save-output all.npz"), saved);
  EXPECT_EQ(read_npy(folder_ / "y.npy", Format::int8).shape(), (Shape{2, 7, 5}));
  for (const char* name : {"up.npy", "mix.npy", "qk.npy"}) {
    EXPECT_THAT(read("all.npz"), HasSubstr(name));
  }
  report(run + "--layers 'm*' --save-output y.npy");
  EXPECT_EQ(read_npy(folder_ / "y.npy", Format::int8).shape(), (Shape{1, 5, 10, 8}));
}

TEST_F(CommandLine, WritesTracesWhoseTotalsAreTheReports) {
  const std::string run = "run net.yaml --hw tiny.yaml --trace timeline --trace dram ";
  const Json total = report(run + "--out o")["total"];

  std::map<std::string, Int> sums;
  const Json timeline = Json::parse(read("o/timeline.json"));
  for (const Json& event : timeline["traceEvents"]) {
    if (event["ph"] != "X") continue;
    const Json& args = event["args"];
    EXPECT_DOUBLE_EQ(event["ts"], args["start"].get<double>() / 1000);
    sums[event["cat"]] += args["cycles"].get<Int>();
    sums[event["name"] == "store output" ? "written" : "read"] += args.value("dram_bytes", 0);
    if (event["name"] == "fetch commands") sums["commands"] += args["dram_bytes"].get<Int>();
    sums["macs"] += args.value("macs", 0);
  }
  EXPECT_EQ(total["cycles"], sums["layers"]);
  EXPECT_EQ(total["cycle_breakdown"]["memory_stall"], sums["layers"] - sums["array"]);
  EXPECT_LT(total["counters"]["conflict_cycles"], sums["stalls"]);
  EXPECT_EQ(total["command_bytes"], sums["commands"]);
  EXPECT_EQ(total["issued_macs"], sums["macs"]);
  EXPECT_EQ(total["dram_read_bytes"], sums["read"]);
  EXPECT_EQ(total["dram_write_bytes"], sums["written"]);

  std::istringstream bursts(read("o/dram.trace"));
  std::string operation;
  Int last = -1;
  std::set<Int> loaded, stored;
  for (Int address = 0, cycle = 0;
       bursts >> std::hex >> address >> operation >> std::dec >> cycle;) {
    sums[operation] += 4;
    EXPECT_EQ(address % 4, 0);
    (operation == "READ" ? loaded : stored).insert(address);
    EXPECT_GT(cycle, std::exchange(last, cycle));
  }
  EXPECT_EQ(total["dram_read_bytes"], sums["READ"]);
  EXPECT_EQ(total["dram_write_bytes"], sums["WRITE"]);
  EXPECT_GT(total["cycles"], last);
  EXPECT_EQ(stored.size(), 3 * 12 * 10 / 4 + 5 * 10 * 8 / 4 + ceil_div(2 * 7 * 5, 4));
  for (const Int address : stored) EXPECT_FALSE(loaded.contains(address)) << address;

  for (const char* engine : kEngines) {
    EXPECT_EQ(report(run + "--out e --engine " + engine)["total"]["counters"], total["counters"]);
    EXPECT_EQ(read("e/timeline.json"), read("o/timeline.json")) << engine;
    EXPECT_EQ(read("e/dram.trace"), read("o/dram.trace")) << engine;
  }
}

TEST_F(CommandLine, ReportsWhatASharedBankCosts) {
  const Json layer =
      report("run net.yaml --hw tiny.yaml --layers mix --out o --trace program")["layers"][0];
  EXPECT_THAT(layer["scratchpad_sharing"], testing::IsSupersetOf({"operands", "sums"}));
  EXPECT_GT(layer["counters"]["conflict_cycles"], 0);
  EXPECT_LT(layer["counters"]["conflict_cycles"], layer["cycle_breakdown"]["memory_stall"]);
  EXPECT_EQ(report("replay o/program.txt")["layers"][0]["scratchpad_sharing"],
            layer["scratchpad_sharing"]);
}

TEST_F(CommandLine, OpensWhatItSavedOfAWorkloadWithoutLayers) {
  write("pool.yaml",
        "layers: [{name: x, op: input, shape: [1, 4, 8, 8]}, {name: p, op: max_pool, from: x, "
        "kernel: 2}]");
  const Json first = report("run pool.yaml --save-mapping m.yaml --out a --trace program");
  EXPECT_EQ(report("run pool.yaml --mapping m.yaml")["total"], first["total"]);
  EXPECT_EQ(report("replay a/program.txt --engine cycle")["total"]["cycles"],
            first["total"]["cycles"]);
}

TEST_F(CommandLine, ReplaysWhatItSaved) {
  for (const std::string options :
       {"--lowering zero_insert", "--lowering shared",
        "--lowering scatter --set array.format=fp16 --set array.dataflow=os"}) {
    const std::string run = "run net.yaml --hw tiny.yaml --trace program " + options;
    Json first = report(run + " --engine transaction --out a");
    first["total"]["floor_bytes"] = 0;  // which only the network knows
    const Json again = report("replay a/program.txt --engine cycle --out b --trace program");
    EXPECT_EQ(again["total"], first["total"]) << options;
    EXPECT_EQ(again["hardware"], first["hardware"]);
    EXPECT_EQ(again["layers"][0]["engines"]["cycle"], first["layers"][0]["engines"]["transaction"]);
    EXPECT_EQ(read("b/program.txt"), read("a/program.txt"));
  }
  const Json slower = report("replay a/program.txt --layers qk --set 'dram.latency=1000 cycles'");
  EXPECT_EQ(slower["layers"].size(), 1);
  EXPECT_GT(slower["total"]["cycles"], 2000);
}

TEST_F(CommandLine, ReplaysTheGoldenTracesOnEveryEngine) {
  int replayed = 0;
  for (const auto& entry : std::filesystem::directory_iterator(source_ / "traces")) {
    if (!entry.is_directory()) continue;
    for (const std::string engine : kEngines) {
      SCOPED_TRACE(entry.path().string() + " on " + engine +
                   "; traces/regenerate writes them again");
      const Json json =
          report(fmt::format("replay {} --engine {} --out o --trace timeline --trace dram",
                             shell_word((entry.path() / "program.txt").string()), engine));
      EXPECT_EQ(json["total"]["check"], engine == "analytic" ? "none" : "passed");
      EXPECT_EQ(read("o/timeline.json"), read(entry.path() / "timeline.json"));
      EXPECT_EQ(read("o/dram.trace"), read(entry.path() / "dram.trace"));
    }
    ++replayed;
  }
  EXPECT_GE(replayed, 3);
}

TEST_F(CommandLine, CatchesFaultsInAnEditedProgram) {
  const auto replay_edited = [&](const std::string& from, const std::string& to) {
    std::string program = read(source_ / "traces/scatter/program.txt");
    write("edited.txt", program.replace(program.find(from), from.size(), to));
    return systole("replay edited.txt --engine transaction");
  };
  const Exit wrong = replay_edited("accumulate=true", "");
  EXPECT_EQ(wrong.status, 1);
  EXPECT_THAT(wrong.err, HasSubstr("check failed: layer 'up' on transaction: "));
  EXPECT_THAT(wrong.out, HasSubstr("FAILED: 1 of 1 layer."));

  for (const auto& [from, to] : {std::pair{"step\n  store", "  store"},
                                 {"box=35:1", "box=34:1"},
                                 {"box=35:1", "box=9223372036854775807:1,4:1"},
                                 {"address=24", "address=-24"},
                                 {"bytes=260", "bytes=2000"},
                                 {"shift=10", "shift=99"},
                                 {"10 format=int8", "10 format=fp16"}}) {
    const Exit invalid = replay_edited(from, to);
    EXPECT_EQ(invalid.status, 2) << to;
    EXPECT_THAT(invalid.err, ContainsRegex("^systole: error: edited.txt:([0-9]+:)? layer 'up': "))
        << to;
  }
}

TEST_F(CommandLine, KeepsHostileNamesAsText) {
  write_named_layers(hostile_names_);
  const Json json = report("run names.yaml --out o --trace program --trace timeline");
  const Json replayed = report("replay o/program.txt");
  const Json timeline = Json::parse(read("o/timeline.json"));
  std::vector<std::string> traced;
  for (const Json& event : timeline["traceEvents"]) {
    if (event.value("cat", "") == "layers") traced.push_back(event["name"]);
  }
  EXPECT_EQ(traced, hostile_names_);
  for (std::size_t i = 0; i < hostile_names_.size(); ++i) {
    EXPECT_EQ(json["layers"][i]["name"], hostile_names_[i]);
    EXPECT_EQ(replayed["layers"][i]["name"], hostile_names_[i]);
  }
  EXPECT_THAT(read("o/layers.csv"), HasSubstr("\n'=1+1,conv_transpose,"));
  EXPECT_THAT(read("o/layers.csv"), HasSubstr("\n\"it's \"\"déjà\"\", vu\",conv_transpose,"));
  EXPECT_THAT(systole("compare names.yaml").out, Not(HasSubstr("\x1b")));
}

class Browser : public CommandLine {
 protected:
  // Opens o/report.html with probe.js, which works its controls and tells what it found.
  Json probe(const std::string& planted = "") const {
    std::string page = read("o/report.html");
    page.insert(page.find("<title>"),
                "<script>" + read(source_ / "tests/sim/cli/probe.js") + "</script>");
    return browse(page + planted);
  }
};

TEST_F(Browser, DrawsEveryChartWithoutErrorsOrRequests) {
  write_named_layers(hostile_names_);
  const Json all{"cycles", "energy", "roofline", "lowerings", "timeline", "kernel", "tiles"};
  for (const std::string words :
       {"compare names.yaml", "run unet_572",
        "verify net.yaml --hw tiny.yaml --lowering subconv --trace program"}) {
    const Json json = report(words + " --out o");
    const Json found = probe();
    EXPECT_THAT(found["problems"], IsEmpty()) << words << found["problems"];
    EXPECT_EQ(found["drawn"], all) << words;
    EXPECT_THAT(found["title"].get<std::string>(), StartsWith(json["workload"]));
    ASSERT_EQ(found["names"].size(), json["layers"].size());
    for (std::size_t i = 0; i < json["layers"].size(); ++i) {
      EXPECT_EQ(found["names"][i], json["layers"][i]["name"]);
    }
  }

  report("replay o/program.txt --out o");
  const Json found = probe("<img src='absent.png'><script>console.error('planted')</script>");
  EXPECT_EQ(found["drawn"], Json({"cycles", "energy", "roofline", "timeline"}));
  EXPECT_THAT(found["problems"].dump(), HasSubstr("absent.png"));
  EXPECT_THAT(found["problems"].dump(), HasSubstr("planted"));
  EXPECT_THAT(found["problems"].dump(), Not(HasSubstr("Uncaught")));
}

}  // namespace
}  // namespace systole
