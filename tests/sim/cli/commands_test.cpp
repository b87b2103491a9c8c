#include <poll.h>
#include <pty.h>
#include <unistd.h>

#include <csignal>
#include <regex>

#include "tests/sim/cli/session.h"

namespace systole {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

TEST_F(CommandLine, ExplainsItself) {
  EXPECT_THAT(systole("--version").out, testing::MatchesRegex("systole [0-9.]+\n"));
  const Exit overview = systole("--help");
  EXPECT_EQ(overview.status, 0);
  for (const std::string command : {"run", "verify", "compare", "sweep", "replay", "list"}) {
    EXPECT_THAT(overview.out, HasSubstr("  systole " + command));
    const Exit help = systole(command + " --help");
    EXPECT_EQ(help.status, 0);
    EXPECT_THAT(help.out, HasSubstr("Examples:\n  systole " + command));
    EXPECT_EQ(systole("help " + command).out, help.out);
  }
  EXPECT_THAT(systole("list").out, ContainsRegex("\ndcgan .*\nasv .*\n7nm "));
  EXPECT_EQ(report("list")["technologies"][0]["name"], "45nm");
}

TEST_F(CommandLine, RefusesBadUsageWithItsCause) {
  write("broken.yaml", "layers: [");
  write("derived.yaml", "base: tiny.yaml");
  write("x.yaml", "layers: [{name: x, op: linear, n: 2, tensors: {input: x.npy}}]");
  ASSERT_EQ(systole("run net.yaml --engine transaction --save-output x.npy").status, 0);
  ASSERT_EQ(systole("run x.yaml --save-mapping m.yaml").status, 0);
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "Usage: systole COMMAND"},
      {"rnu dcgan", "unknown command 'rnu'"},
      {"run", "WORKLOAD is missing"},
      {"run dcgan extra", "unexpected 'extra'"},
      {"run absent.yaml", "absent.yaml"},
      {"run broken.yaml", "broken.yaml:1"},
      {"run dcgan --engin cycle", "did you mean '--engine'?"},
      {"run dcgan --engine cycles", "did you mean 'cycle'?"},
      {"run dcgan --engine cycle --engine rtl", "--engine is given twice"},
      {"run dcgan --out --json", "--out"},
      {"run dcgan --lowering direct", "auto, zero_insert"},
      {"run dcgan --seed -1", "--seed takes a whole number"},
      {"run dcgan --set array.row=3", "array.rows"},
      {"run dcgan --layers nothing", "nothing"},
      {"run dcgan --input-shape 1x3", "--input-shape takes NAME="},
      {"run dcgan --input-shape x=1x0", "'1x0' is not a shape"},
      {"run dcgan --set 'scratchpad.size=8 B' --set scratchpad.banks=1", "bytes"},
      {"run dcgan --trace dram", "add --out DIR"},
      {"run dcgan --out o --trace waves", "add --engine rtl"},
      {"run dcgan --rtl-dir .", "add --engine rtl"},
      {"verify dcgan --rtl-dir absent", "no such folder"},
      {"run dcgan --save-output y.npy", "add --engine transaction"},
      {"verify dcgan --save-output y.txt", ".npz"},
      {"verify dcgan --engine cycle", "verify has no option --engine"},
      {"compare dcgan --lowering packed", "compare has no option --lowering"},
      {"verify psmnet --save-output absent/y.npy", "cannot write absent/y.npy"},
      {"verify psmnet --out net.yaml/o", "cannot make the folder"},
      {"run net.yaml --save-mapping ./net.yaml", "is an input"},
      {"run dcgan --hw derived.yaml --save-mapping tiny.yaml", "is an input"},
      {"run x.yaml --engine transaction --save-output x.npy", "is an input"},
      {"run x.yaml --mapping m.yaml --save-mapping m.yaml", "is an input"},
      {"run x.yaml --mapping m.yaml --set 'scratchpad.size=12 B'",
       "m.yaml: layer 'x': the mapping does not fit"},
      {"run dcgan --objective energies", "The choices are cycles, energy, edp"},
      {"sweep model.onnx --out o", "is a workload"},
      {"run net.yaml --out twice --save-mapping twice/layers.csv", "written twice"},
      {"run dcgan >/dev/full", "standard output"},
      {"replay net.yaml", "a program begins with"},
  };
  for (const auto& [words, cause] : cases) {
    const Exit exit = systole(words);
    EXPECT_EQ(exit.status, 2) << words;
    EXPECT_THAT(exit.err, HasSubstr(cause)) << words;
    EXPECT_THAT(exit.out, IsEmpty()) << words;
  }
}

TEST_F(CommandLine, ReportsFiguresThatAddUp) {
  const Json json = report("run net.yaml --hw tiny.yaml --set array.cols=5");
  EXPECT_EQ(json["engine"], "analytic");
  EXPECT_EQ(json["hardware"]["array"]["cols"], 5);
  EXPECT_EQ(json["layers"][0]["output_shape"], Json({1, 3, 12, 10}));
  EXPECT_EQ(json["layers"][2]["useful_macs"], 2 * 7 * 9 * 5);

  const auto sum = [](const Json& parts, const std::string& pointer = "") {
    double total = 0;
    for (const Json& part : parts) total += part[Json::json_pointer(pointer)].get<double>();
    return total;
  };
  const Json totals = json["total"].flatten();
  for (const auto& [pointer, value] : totals.items()) {
    if (std::regex_match(pointer, std::regex("/(check|utilization|power_w|tops_per_watt)")))
      continue;
    EXPECT_NEAR(sum(json["layers"], pointer), value, 1e-12 * value.get<double>()) << pointer;
  }
  for (const Json& layer : json["layers"]) {
    EXPECT_EQ(layer["check"], "none");
    EXPECT_EQ(layer["cycles"], sum(layer["cycle_breakdown"]));
    EXPECT_DOUBLE_EQ(layer["energy_pj"], sum(layer["energy_breakdown_pj"]));
    EXPECT_DOUBLE_EQ(layer["utilization"],
                     layer["useful_macs"].get<double>() / 20 / layer["cycles"].get<double>());
    EXPECT_LE(layer["bound_cycles"], layer["cycles"]);
    EXPECT_EQ(layer["mapping"]["filters"].size(), layer["mapping"]["sub_kernels"]);
  }
}

// The example of docs/metrics.md.
TEST_F(CommandLine, ReportsTheEnergyWorkedOutByHand) {
  write("fc.yaml", "layers: [{name: fc, op: linear, m: 6, k: 4, n: 3, bias: true}]");
  const Json json = report("run fc.yaml --hw tiny.yaml --set 'scratchpad.size=160 KiB'");
  const Json& layer = json["layers"][0];
  const double cycles = layer["cycles"], commands = 3 * 32 + 4 * 128 + 320;
  ASSERT_EQ(layer["command_bytes"], commands);
  // On the power law from 8 to 32 KiB, and from there to 256 KiB.
  const auto small = [](double bytes, double low, double high) {
    return low * std::pow(high / low, std::log(bytes / 8192) / std::log(4));
  };
  const auto bank = [](double low, double high) {
    return low * std::pow(high / low, std::log(5) / std::log(8));
  };
  // Of one half of the queues of computes: the sum of a figure. `by_word` is for energies, which
  // count each word's bytes and are never below those of flip-flops.
  const auto queues = [&](double low, double high, bool by_word) {
    double sum = 0;
    for (const auto& [count, bytes] : {std::pair{1, 6}, {3, 16}, {6, 24}, {2, 32}, {6, 40}}) {
      const double figure = small(16 * bytes, low, high);
      sum += count * (by_word ? bytes * std::max(figure, 64 * 0.0031) : figure);
    }
    return sum;
  };
  const auto macros = [&](double low, double high) {
    return 2 * 20 * low + small(1916, low, high) + small(1616, low, high) +
           2 * queues(low, high, false);
  };
  const double logic_mm2 = (16 * (282 + 137 + 64 * 4.3) + 4 * (2 * 137 + 96 * 4.3) + 7700 +
                            2 * 4184 + 4 * 137 + (1280 + 1916) * 4.3) /
                           1e6;
  const std::map<std::string, double> expected{
      {"mac", 72 * (0.2 + 0.1)},
      {"registers", ((24 + 12) * 4 * 8 + 72 * 32) * 0.0031},
      {"scratchpad_read", (24 + 12 + 3 * 18 * 4) * bank(17.0, 44.7) / 8},
      {"scratchpad_write", (24 + 12 + 12 + 18 * 4) * bank(15.4, 38.5) / 8},
      {"accumulate", 18 * 0.1},
      {"output_stage", 2 * 18 * 0.1},
      {"dram", (commands + 48 + 20) * 8 * 20.3},
      {"leakage", (macros(0.0022, 0.0082) + logic_mm2 * 4.7) * cycles},
      {"command_queues", commands / 320 * (queues(6.1, 17.0, true) + queues(7.9, 15.4, true)) / 8},
      {"dram_background", 0},
      {"vector_unit", 0}};
  double total = 0;
  for (const auto& [part, picojoules] : expected) {
    EXPECT_NEAR(layer["energy_breakdown_pj"][part], picojoules, 1e-9) << part;
    total += picojoules;
  }
  EXPECT_NEAR(layer["energy_pj"], total, 1e-9);
  EXPECT_NEAR(layer["tops_per_watt"], 2 * 72 / total, 1e-12);
  EXPECT_NEAR(layer["power_w"], 1e-3 * total / layer["cycles"].get<double>(), 1e-12);
  EXPECT_NEAR(json["area_mm2"], logic_mm2 + macros(0.026, 0.095), 1e-12);
}

TEST_F(CommandLine, VerifiesOnAllEngines) {
  const Json json = report("verify net.yaml --hw tiny.yaml");
  for (const Json& layer : json["layers"]) {
    EXPECT_EQ(layer["check"], "passed");
    const Json& engines = layer["engines"];
    EXPECT_EQ(engines["analytic"]["cycles"], layer["cycles"]);
    EXPECT_EQ(engines["rtl"]["check"], "passed");
    EXPECT_EQ(engines["rtl"]["cycles"], layer["cycles"]);
    EXPECT_EQ(engines["cycle"], engines["rtl"]);
    EXPECT_EQ(engines["chip"], engines["rtl"]);
    EXPECT_EQ(engines["transaction"], engines["rtl"]);
  }
  EXPECT_THAT(systole("verify net.yaml --hw tiny.yaml").out,
              HasSubstr("All five engines and the golden reference agree on 3 layers."));

  const auto hash = [](const Json& of) {
    return of["layers"][0]["engines"]["transaction"]["output_hash"];
  };
  const std::string run = "run net.yaml --hw tiny.yaml --engine transaction ";
  EXPECT_EQ(hash(report(run + "--lowering zero_insert")), hash(json));
  EXPECT_NE(hash(report(run + "--seed 2")), hash(json));
  EXPECT_EQ(report(run + "--no-check")["total"]["check"], "none");
  EXPECT_THAT(systole(run + "--no-check").out, Not(HasSubstr("agree")));
}

TEST_F(CommandLine, ComparesLowerings) {
  const Json json = report("compare net.yaml --hw tiny.yaml --engine transaction");
  ASSERT_EQ(json["total"]["lowerings"].size(), 5);
  for (const auto& [name, total] : json["total"]["lowerings"].items()) {
    const Json alone =
        report("run net.yaml --hw tiny.yaml --engine transaction --lowering " + name);
    EXPECT_EQ(total["cycles"], alone["total"]["cycles"]);
    for (int i = 0; i < 3; ++i) EXPECT_EQ(json["layers"][i]["lowerings"][name], alone["layers"][i]);
  }
  EXPECT_THAT(systole("compare net.yaml --hw tiny.yaml").out,
              ContainsRegex("zero_insert +subconv +shared +packed +scatter.*2 other layers"));
  EXPECT_THAT(systole("compare net.yaml --hw tiny.yaml --objective energy").out,
              ContainsRegex("mapped for energy.*energy of +zero_insert"));
}

TEST_F(CommandLine, CountsSaturatedOutputs) {
  write("loud.yaml", "layers: [{name: loud, op: linear, m: 8, k: 64, n: 8, shift: 0}]");
  const std::string run = "run loud.yaml --hw tiny.yaml --engine transaction";
  EXPECT_GT(report(run)["layers"][0]["saturated_outputs"], 48);
  EXPECT_THAT(systole(run).out, ContainsRegex("loud: [0-9]+ of 64 outputs saturated in int8"));
}

TEST_F(CommandLine, ReplayCatchesEditsThatBreakAProgram) {
  write("p.txt", R"(systole-program 1
hardware
  base: tiny.yaml
layer fc
shape linear channels=2
finish format=int8 shift=31
scratchpad bytes=8
step
  load input box=2:1
  load weight box=2:1 address=2
step
  compute channels=2 weight.address=2 output.address=4
step
  store output address=4
end
)");
  const auto edited = [&](const std::string& edit, const std::string& words = "") {
    shell(fmt::format("sed '{}' p.txt >edited.txt", edit));
    return systole("replay edited.txt " + words);
  };
  EXPECT_EQ(edited("", "--engine transaction").status, 0);
  // The shift makes every output zero, right or wrong.
  EXPECT_EQ(edited("s/weight.address=2/weight.address=0/", "--engine transaction").status, 1);
  EXPECT_THAT(edited("s/compute channels=2/compute/").err, HasSubstr("issues 1 MACs"));
  EXPECT_THAT(edited("10s/=2$/=7/").err,
              HasSubstr("edited.txt:10: layer 'fc': step 0, transfer 1"));
  EXPECT_THAT(edited("12s/=4$/=8/").err, HasSubstr("edited.txt:12: "));
  EXPECT_THAT(edited("12s/=4$/=0/").err, HasSubstr("edited.txt:11: "));
  EXPECT_THAT(edited("", "--hw asv").err, HasSubstr("laid out for int8"));
}

// No lowering gives both, but a user's program may.
TEST_F(CommandLine, ReplayAgreesOnOverlapAddBetweenInsertedZeros) {
  for (const int taps : {1, 3}) {
    write("p.txt", fmt::format(R"(systole-program 1
hardware
  base: tiny.yaml
  array: {{format: fp32}}
layer mixed
shape conv
  w input=40 kernel=8
finish format=fp32
scratchpad bytes=400
step
  load input box=40:1
  load weight box=8:1 address=160
step
  compute weight.address=160 output.address=200
    w positions=40 taps={} lanes=8 input.extent=40 input.divisor=2 weight.extent=8 output.extent=33
step
  store output box=33:1 address=200
end
)",
                               taps));
    const auto on = [&](const std::string& engine) {
      return report("replay p.txt --no-check --engine " + engine)["layers"][0]["engines"][engine];
    };
    EXPECT_EQ(on("transaction"), on("cycle")) << taps;
  }
}

TEST_F(CommandLine, FitsAHundredColumns) {
  write_named_layers({std::string(300, 'n'), "short"});
  for (const std::string words :
       {"run psmnet", "compare gcnet --set array.rows=1 --set array.cols=1", "list", "run --help",
        "--help", "verify names.yaml --hw tiny.yaml", "compare names.yaml"}) {
    const Exit exit = systole(words);
    EXPECT_EQ(exit.status, 0) << words << exit.err;
    for (const std::string& line : split_lines(exit.out)) EXPECT_LE(line.size(), 100) << line;
  }
}

TEST_F(CommandLine, GivesACommandThatRerunsAnRtlFailureWithWaves) {
  std::filesystem::copy(source_ / "rtl", folder_ / "my rtl",
                        std::filesystem::copy_options::recursive);
  ASSERT_EQ(shell("sed -i 's/Latency - 1;/Latency;/' 'my rtl/mac.sv'").status, 0);
  write_named_layers(hostile_names_);
  const Exit failed =
      systole("verify names.yaml --hw tiny.yaml --seed 9 --rtl-dir 'my rtl' --json");
  ASSERT_EQ(failed.status, 1) << failed.err;
  EXPECT_THAT(failed.err, HasSubstr("layer '<script>' on rtl: "));
  EXPECT_EQ(systole("verify net.yaml --hw tiny.yaml --rtl-dir 'my rtl' --no-check").status, 1);
  const Json layers = Json::parse(failed.out)["layers"];

  std::size_t index = 0;
  for (const std::string& line : split_lines(failed.err)) {
    if (!line.ends_with("--trace waves")) continue;
    const Exit again = shell(line + " --json");
    EXPECT_EQ(again.status, 1) << line << again.err;
    EXPECT_EQ(Json::parse(again.out)["layers"], Json::array({layers[index++]})) << line;
    EXPECT_THAT(read("systole-waves/waves.vcd"), HasSubstr("$enddefinitions"));
  }
  EXPECT_EQ(index, hostile_names_.size());
}

TEST_F(CommandLine, NamesTheStepAndUnitOfAChipFailureAndRerunsItWithWaves) {
  std::filesystem::copy(source_ / "rtl", folder_ / "mine",
                        std::filesystem::copy_options::recursive);
  ASSERT_EQ(
      shell("sed -i 's/data |= data_i/data |= data_i << 1/' mine/dma/write_channel.sv").status, 0);
  const Exit failed = systole("verify net.yaml --hw tiny.yaml --layers qk --rtl-dir mine");
  ASSERT_EQ(failed.status, 1) << failed.err;
  EXPECT_THAT(failed.err, HasSubstr("layer 'qk' on chip: "));
  EXPECT_THAT(failed.err, testing::ContainsRegex("in step [0-9]+, in the output stage's store"));
  const Exit again = shell(split_lines(failed.err).back());
  EXPECT_EQ(again.status, 1) << again.err;
  EXPECT_THAT(read("systole-waves/waves.vcd"), HasSubstr("u_write_channel"));
}

TEST_F(CommandLine, VerifiesWithoutTheChipWhereItCannotRun) {
  std::filesystem::create_directory(folder_ / "array");
  for (const std::string file :
       {"array_pkg", "centre", "delay", "float_pkg", "mac", "pe_row", "skew", "systolic_array"}) {
    std::filesystem::copy(source_ / "rtl" / (file + ".sv"), folder_ / "array");
  }
  for (const auto& [words, cause] : {std::pair{"--rtl-dir array", "array has no systole.sv"},
                                     {"--set 'scratchpad.size=1 GiB'", "bytes of scratchpad"}}) {
    const std::string job = fmt::format("net.yaml --hw tiny.yaml {}", words);
    const Exit verified = systole("verify " + job), refused = systole("run --engine chip " + job);
    EXPECT_EQ(verified.status, 0) << verified.err;
    EXPECT_THAT(verified.out, HasSubstr("All four engines"));
    EXPECT_THAT(verified.err, HasSubstr("verify skips the chip engine"));
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr(cause));
  }
}

// Runs a command on a terminal, and types Ctrl-C once it shows the time left.
std::pair<int, std::string> interrupt_on_terminal(const std::string& line) {
  constexpr int kPatienceMs = 120'000;
  int terminal = -1;
  const pid_t child = forkpty(&terminal, nullptr, nullptr, nullptr);
  if (child == 0) {
    std::signal(SIGINT, SIG_DFL);
    _exit(execl("/bin/sh", "sh", "-c", line.c_str(), nullptr));
  }
  std::string screen;
  bool typed = false;
  std::array<char, 256> block{};
  for (pollfd ready{terminal, POLLIN, 0}; poll(&ready, 1, kPatienceMs) == 1;) {
    const ssize_t count = read(terminal, block.data(), block.size());
    if (count <= 0) break;
    screen.append(block.data(), count);
    if (!typed && screen.find(" left") != std::string::npos)
      typed = write(terminal, "\x03", 1) == 1;
  }
  close(terminal);
  int status = 0;
  waitpid(child, &status, 0);
  return {status, screen};
}

TEST_F(CommandLine, ShowsProgressOnATerminalAndStopsCleanly) {
  for (const std::string files : {"--trace dram --trace timeline", "--save-output o/all.npz"}) {
    const auto [status, screen] = interrupt_on_terminal(
        fmt::format("cd {} && exec {} run flownet_c --engine cycle --out o {}",
                    shell_word(folder_.string()), shell_word(SYSTOLE_PROGRAM), files));
    EXPECT_THAT(screen, ContainsRegex("[0-9]+%, [0-9]+ (s|min) left.*systole: interrupted"));
    EXPECT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT) << status;
    EXPECT_THAT(files_in("o"), IsEmpty());
  }
  const Exit piped =
      shell("timeout 1.5 " + shell_word(SYSTOLE_PROGRAM) + " run flownet_c --engine cycle");
  EXPECT_THAT(piped.err, Not(HasSubstr("%")));
}

}  // namespace
}  // namespace systole
