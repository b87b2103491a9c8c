#include "sim/sweep/sweep.h"

#include <unistd.h>

#include <csignal>
#include <random>

#include "sim/sweep/pareto.h"
#include "tests/sim/cli/session.h"

namespace systole {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::Each;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

constexpr const char* kSmall = R"(hardware: tiny.yaml
workloads: [net.yaml]
vary:
  array.rows: [2, 4, 16]
  array.dataflow: [ws, os]
  scratchpad.size: [2 B, 512 B, 2 KiB]
constraints: {area_mm2: {max: 0.14}}
)";

// Long enough to be stored in several parts.
constexpr const char* kLarge = R"(hardware: tiny.yaml
workloads: [net.yaml]
vary:
  array.rows: {from: 1, to: 24}
  array.cols: {from: 1, to: 24}
  scratchpad.size: {from: 2 B, to: 4 KiB, step: 256 B}
constraints: {area_mm2: {max: 0.17}}
)";

class Sweeps : public CommandLine {
 protected:
  Sweeps() { write("s.yaml", kSmall); }

  static std::string command(const std::string& words) {
    return fmt::format("{} sweep s.yaml {}", shell_word(SYSTOLE_PROGRAM), words);
  }

  Exit succeed(const std::string& line) const {
    Exit exit = shell(line);
    EXPECT_EQ(exit.status, 0) << line << '\n' << exit.err;
    return exit;
  }
  Exit sweep(const std::string& words = "--out o") const { return succeed(command(words)); }

  std::string refusal(const std::string& words = "--out o") const {
    const Exit exit = shell(command(words));
    EXPECT_EQ(exit.status, 2) << words << '\n' << exit.err;
    return exit.err;
  }

  // The table of one undisturbed job.
  std::string reference() const {
    sweep("--out reference --jobs 1");
    return read("reference/results.csv");
  }

  std::string sql(const std::string& text, const std::string& file = "o/results.sqlite") const {
    return succeed(fmt::format("sqlite3 {} {}", file, shell_word(text))).out;
  }

  // The rows of results.csv, by another program's reading of it.
  Json table() const {
    return Json::parse(
        succeed("sqlite3 -json :memory: '.import --csv o/results.csv t' 'SELECT * FROM t'").out);
  }

  void edit(const std::string& file, const std::string& from, const std::string& to) const {
    std::string text = read(file);
    write(file, text.replace(text.find(from), from.size(), to));
  }

  static double number(const Json& cell) { return std::stod(cell.get<std::string>()); }

  const std::filesystem::path here_ = source_ / "tests/sim/sweep";
};

template <typename Point>
bool beats(const Point& one, const Point& other) {
  return one != other && std::ranges::equal(one, other, std::less_equal());
}

template <typename Point>
std::vector<bool> brute_force_front(const std::vector<Point>& points) {
  std::vector<bool> front(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    front[i] = std::ranges::none_of(points, [&](auto& each) { return beats(each, points[i]); });
  }
  return front;
}

TEST(Pareto, EqualsBruteForce) {
  for (int seed = 0; seed < 400; ++seed) {
    std::mt19937 random(seed);
    const int objectives = 1 + seed % 4;
    const unsigned levels = 2 + random() % 30;  // few, for ties
    std::vector<Costs> points(random() % 80);
    for (Costs& point : points) {
      for (int i = 0; i < objectives; ++i) point[i] = random() % levels;
      if (seed % 3 == 0) point[0] = random() % 2 - point[1] - point[2];  // a large front
    }
    ASSERT_EQ(pareto_front(points), brute_force_front(points)) << "seed " << seed;
  }
}

TEST_F(Sweeps, RowsHaveTheFiguresOfRun) {
  edit("s.yaml", "[net.yaml]", "[net.yaml, fc.yaml]");
  edit("s.yaml", "array.dataflow: [ws, os]", "lowering: [auto, zero_insert]\n  objective: energy");
  write("fc.yaml", "layers: [{name: fc, op: linear, m: 9, k: 40, n: 30}]");
  sweep();
  EXPECT_THAT(read("o/results.csv"),
              StartsWith("array.rows,lowering,objective,scratchpad.size,workload,status,reason,"
                         "cycles,seconds,energy_pj,area_mm2,utilization,pareto,point\n"
                         "2,auto,energy,2 B,net,"));

  std::map<std::string, int> statuses;
  std::map<std::string, std::vector<Costs>> rivals;
  std::map<std::string, std::vector<bool>> fronts;
  for (const Json& row : table()) {
    SCOPED_TRACE(row.dump());
    const auto at = [&](const char* key) { return row[key].get<std::string>(); };
    const Exit run = systole(fmt::format(
        "run {}.yaml --json --hw tiny.yaml --set array.rows={} --set 'scratchpad.size={}' "
        "--lowering {} --objective energy",
        at("workload"), at("array.rows"), at("scratchpad.size"), at("lowering")));
    ++statuses[at("status")];
    if (at("status") != "ok") {
      EXPECT_EQ(at("pareto"), "false");
    }
    if (run.status != 0) {
      EXPECT_EQ(at("status"), "infeasible");
      EXPECT_THAT(run.err, EndsWith("error: " + at("reason") + '\n'));
      EXPECT_EQ(at("cycles"), "");
      continue;
    }
    const Json json = Json::parse(run.out);
    for (const char* key : {"cycles", "seconds", "energy_pj", "utilization"}) {
      EXPECT_EQ(number(row[key]), json["total"][key]) << key;
    }
    EXPECT_EQ(number(row["area_mm2"]), json["area_mm2"]);
    const bool fits = json["area_mm2"] <= 0.14;
    EXPECT_EQ(at("status"), fits ? "ok" : "excluded");
    EXPECT_EQ(at("reason"), fits ? "" : "area_mm2 is above 0.14");
    if (!fits) continue;
    rivals[at("workload")].push_back(
        {number(row["cycles"]), number(row["energy_pj"]), number(row["area_mm2"])});
    fronts[at("workload")].push_back(at("pareto") == "true");
  }
  EXPECT_EQ(statuses.size(), 3);
  EXPECT_EQ(statuses["ok"] + statuses["infeasible"] + statuses["excluded"], 36);
  for (const auto& [name, costs] : rivals) EXPECT_EQ(fronts[name], brute_force_front(costs));
}

TEST_F(Sweeps, VariesTheDeviceUnderItsOwnKeys) {
  write("own.yaml", "bandwidth: 1 GB/s\nlatency: 5 ns\nburst: 8 B");
  write("s.yaml", R"(hardware: tiny.yaml
workloads: [net.yaml]
vary:
  dram.latency: [90 ns]
  dram: [own.yaml, hbm2]
)");
  sweep();
  const Json rows = table();
  ASSERT_EQ(rows.size(), 2);
  for (const Json& row : rows) {
    const Json run = report("run net.yaml --hw tiny.yaml --set 'dram={latency: 90 ns, base: " +
                            row["dram"].get<std::string>() + "}'");
    EXPECT_EQ(run["total"]["cycles"], number(row["cycles"]));
  }
  edit("own.yaml", "8 B", "8 B\nbackground_mw: 1");
  EXPECT_THAT(refusal(), HasSubstr("the hardware has changed"));
}

TEST_F(Sweeps, ValuesThatDoNotGoTogetherKeepTheirRow) {
  write("s.yaml",
        "workloads: net.yaml\nvary: {array.format: [int8, fp16], output.format: [int32, fp32]}");
  sweep();
  EXPECT_EQ(sql("SELECT status FROM designs"), "ok\ninfeasible\ninfeasible\nok\n");
  EXPECT_THAT(table()[1]["reason"], StartsWith("output.format: an array of int8 gives"));
}

TEST_F(Sweeps, JobsAndShardsChangeNoByte) {
  const std::string expected = reference();
  for (const int jobs : {2, 7, 100}) {
    sweep(fmt::format("--out {0} --jobs {0}", jobs));
    EXPECT_EQ(read(fmt::format("{}/results.csv", jobs)), expected) << jobs;
  }

  EXPECT_THAT(sweep("--out o --shard 1/3").out, HasSubstr("6 new rows"));
  EXPECT_THAT(sweep("--out o --shard 1/3").out, HasSubstr("0 new rows"));
  sweep("--out elsewhere --shard 1/2");  // overlaps the other, and leaves a third undone
  succeed("cp elsewhere/*.sqlite o");
  EXPECT_THAT(sweep().err, HasSubstr("found 12 of 18 rows"));
  EXPECT_EQ(read("o/results.csv"), expected);
  EXPECT_EQ(read("o/report.html"), read("reference/report.html"));
}

TEST_F(Sweeps, SlurmChangesNoByte) {
  const std::string out = "it's 100%j $o";
  const std::string words = "--out " + shell_word(out);
  sweep(words + " --shard 2/3");
  // A task of the first array cannot lock its store. The third array outlives its command in
  // the queue, and the next command cancels it.
  write("script", fmt::format(R"(export SQUEUE_PARTITION=other SCANCEL_STATE=RUNNING SBATCH_WAIT=1
    mkdir {0}/shard-3-of-3.sqlite.lock; {1}; echo status $?
    rmdir {0}/shard-3-of-3.sqlite.lock; {1} || exit
    scontrol update partition=all state=down
    for signal in KILL INT; do
      env --default-signal=INT {2} 2>$signal &
      until grep -qs 'Slurm job' $signal; do kill -0 $! || exit; sleep 0.01; done
      kill -$signal $!; wait $!; status=$?
    done
    echo status $status and $(squeue --noheader --partition=all | wc -l) jobs)",
                              shell_word(out), command(words + " --slurm --jobs 3"),
                              command("--out stopped --slurm")));
  const Exit exit = succeed(shell_word((here_ / "with-slurm").string()) + " sh script");
  EXPECT_THAT(exit.out, AllOf(StartsWith("status 2\n"), EndsWith("status 130 and 0 jobs\n")));
  EXPECT_THAT(exit.err, AllOf(HasSubstr("submitted 2 of 3 shards as Slurm job 1"),
                              HasSubstr("job 1 ended with 6 rows missing"),
                              HasSubstr("submitted 1 of 3 shards")));
  EXPECT_THAT(read("INT"), HasSubstr("from an earlier command"));
  EXPECT_THAT(read(out + "/slurm-1_1.log"), HasSubstr("Shard 1 of 3 is complete, with 6 new rows"));
  EXPECT_EQ(read(out + "/results.csv"), reference());

  EXPECT_THAT(shell("PATH= " + command("--out none --slurm")).err, HasSubstr("slurm-client"));
}

TEST_F(Sweeps, KillsChangeNoByte) {
  write("s.yaml", kLarge);
  const std::string expected = reference();
  std::mt19937 random(1);
  for (int kills = 0; kills < 20;) {
    const int milliseconds = 1 + random() % (kills % 2 == 0 ? 30 : 400);  // also while it sets up
    const Exit exit = shell(fmt::format("timeout --foreground --preserve-status -s KILL {} {}",
                                        milliseconds / 1000.0, command("--out o --jobs 1")));
    if (exit.status == 128 + SIGKILL) {
      ++kills;
      continue;
    }
    ASSERT_EQ(exit.status, 0) << exit.err;
    ASSERT_TRUE(read("o/results.csv") == expected) << "after " << kills;
    succeed("rm -r o");
  }
  sweep();
  EXPECT_TRUE(read("o/results.csv") == expected);
}

TEST_F(Sweeps, ResumesAfterAnInterruptAndAFullDisk) {
  write("s.yaml", kLarge);
  const std::string expected = reference();

  const Exit stopped = shell(fmt::format(R"(env --default-signal=INT {} &
    until sqlite3 -readonly o/results.sqlite 'SELECT 1 FROM results' 2>&1 | grep -qx 1; do
      kill -0 $! || exit; sleep 0.01
    done
    kill -INT $!; wait $!)",
                                         command("--out o --jobs 1")));
  EXPECT_EQ(stopped.status, 128 + SIGINT);
  EXPECT_EQ(stopped.err, "systole: interrupted\n");
  EXPECT_THAT(sweep().err, ContainsRegex("found [1-9][0-9,]* of 9,216 rows"));
  EXPECT_TRUE(read("o/results.csv") == expected);

  // The disk grows until all fits, so it fills up at one stage after another.
  const std::size_t store = file_size(folder_ / "o/results.sqlite"), csv = expected.size();
  write("script", fmt::format(R"(mkdir disk; mount -t tmpfs -o size=4k none disk
    for size in 16k {} {} {} 20m; do
      {}; echo status $?; mount --options-mode ignore -o remount,size=$size disk
    done
    {} && cp -r disk/o copy)",
                              store / 2, store + csv / 2, store + csv + 100'000,
                              command("--out disk/o >/dev/null"), command("--out disk/o >&2")));
  const Exit full = succeed("unshare --map-root-user --mount sh script");
  EXPECT_THAT(split_lines(full.out), Each("status 2"));
  EXPECT_THAT(full.err, AllOf(HasSubstr("results.sqlite: database or disk is full"),
                              HasSubstr("results.csv: No space left"),
                              HasSubstr("report.html: No space left"),
                              HasSubstr("found 9,216 of 9,216 rows")));
  EXPECT_TRUE(read("copy/results.csv") == expected);
  EXPECT_THAT(files_in("copy"), Each(Not(EndsWith(".part"))));
}

TEST_F(Sweeps, CommandsOnOneFolderTakeTurns) {
  const std::string expected = reference();
  std::string all;
  for (const char* words : {"", "--shard 1/2", "", "--shard 1/2", "--shard 2/2", ""}) {
    all += fmt::format("({} {} || touch failed) &\n", command("--out o"), words);
  }
  succeed(all + "wait; test ! -e failed");
  EXPECT_EQ(read("o/results.csv"), expected);
  EXPECT_EQ(sql("PRAGMA integrity_check"), "ok\n");

  succeed(fmt::format(R"(rm o/results.csv; exec 9>o/results.sqlite.lock; flock 9
    {} 2>log 9>&- &
    until grep -qs 'waiting for another command' log; do kill -0 $! || exit; sleep 0.01; done
    test ! -e o/results.csv && flock -u 9 && wait $!)",
                      command("--out o")));
  EXPECT_EQ(read("o/results.csv"), expected);
}

TEST_F(Sweeps, RefusesTheResultsOfOtherInputs) {
  write("tech.yaml", read(source_ / "configs/technology/45nm.yaml"));
  edit("tiny.yaml", "45nm", "tech.yaml");
  sweep("--out o --shard 1/2");
  sweep();
  succeed("cp -r o before");

  const std::vector<std::array<std::string, 4>> changes{
      {"s.yaml", "[2, 4, 16]", "[2, 4, 8]", "the sweep"},
      {"s.yaml", "max: 0.14", "max: 0.15", "the sweep"},
      {"s.yaml", "vary:", "pareto: cycles\nvary:", "the sweep"},
      {"net.yaml", "padding: 1, bias: true", "padding: 1", "the workload 'net'"},
      {"tiny.yaml", "10 cycles", "11 cycles", "the hardware"},
      {"tech.yaml", "area_um2: 282", "area_um2: 283", "the technology"},
      {"o/fingerprint.txt", " the version", "0 the version", "the version of Systole's model"}};
  for (const auto& [file, from, to, cause] : changes) {
    edit(file, from, to);
    for (const char* words : {"--out o", "--out o --shard 2/2"}) {
      EXPECT_THAT(refusal(words), HasSubstr("o is from other inputs: " + cause + " has changed"));
    }
    edit(file, to, from);
    succeed("diff -r before o");
  }

  for (const char* file : {"s.yaml", "net.yaml", "tiny.yaml", "tech.yaml"}) {
    write(file, "# A comment changes nothing.\n" + read(file));
  }
  EXPECT_THAT(sweep().err, HasSubstr("found 18 of 18 rows"));

  edit("tiny.yaml", "10 cycles", "11 cycles");
  sweep("--out other");
  succeed("cp o/shard-1-of-2.sqlite other");
  EXPECT_THAT(refusal("--out other"), HasSubstr("shard-1-of-2.sqlite is from other inputs"));

  succeed("mkdir mine; echo precious >mine/results.csv");
  EXPECT_THAT(refusal("--out mine"), HasSubstr("would be overwritten"));
  EXPECT_EQ(read("mine/results.csv"), "precious\n");
}

TEST_F(Sweeps, OpensAStoreOfFormatOne) {
  write("one.yaml", "layers: [{name: l, op: linear, m: 1, k: 1, n: 1}]");
  write("two.yaml", "layers: [{name: l, op: linear, m: 9, k: 9, n: 9}]");
  write("s.yaml",
        "workloads: [one.yaml, two.yaml]\nconstraints: {area_mm2: {max: 2}}\nconfirm: cycle\n"
        "vary: {scratchpad.size: [1 B, 1 KiB], array.rows: [2, 64]}");
  write("old.sql", read(here_ / "format_1.sql"));
  succeed("mkdir o; sqlite3 o/results.sqlite <old.sql; cp o/results.sqlite old.sqlite");
  EXPECT_THAT(refusal(), HasSubstr("the version of Systole's model has changed"));
  succeed("cmp old.sqlite o/results.sqlite");

  // What docs/sweeps.md says of reading it holds for old stores and new.
  sweep("--out new");
  for (const char* file : {"o/results.sqlite", "new/results.sqlite"}) {
    EXPECT_EQ(sql(R"(SELECT "scratchpad.size", "array.rows", workload, status FROM designs
                     WHERE point IN (2, 3))",
                  file),
              "1 B|64|one|infeasible\n1 B|64|two|infeasible\n1 KiB|2|one|ok\n1 KiB|2|two|ok\n");
  }

  sql("UPDATE inputs SET fingerprint = CAST(readfile('new/fingerprint.txt') AS TEXT)");
  EXPECT_THAT(sweep().err, HasSubstr("found 8 of 8 rows"));
  EXPECT_EQ(read("o/results.csv"), read(here_ / "format_1.csv"));

  sql("UPDATE results SET status = 'fine' WHERE row = 5");
  EXPECT_THAT(refusal(), HasSubstr("row 5 is damaged"));
  sql("PRAGMA user_version = 2");
  EXPECT_THAT(refusal(), HasSubstr("has format 2, and this program reads format 1"));
}

TEST_F(Sweeps, TheModelVersionFollowsCodeButNotComments) {
  const auto version = [&](const char* code) {
    write("code.cpp", code);
    succeed("cmake -Dsource=hash.cpp -Dfunction=f -Dfiles=code.cpp -P " +
            shell_word((source_ / "cmake/SourceHash.cmake").string()));
    return read("hash.cpp");
  };
  EXPECT_EQ(version("int a;\nint b;\n"),
            version("// \"A\"; a/b\nint a;  // b\n\n  // c\nint b;\n"));
  EXPECT_NE(version("int a = 1;  // one\n"), version("int a = 2;  // one\n"));
  EXPECT_NE(version("f(\"//\", 1);\n"), version("f(\"//\", 2);\n"));
  EXPECT_NE(version("f(R\"(\n//)\", 1);\n"), version("f(R\"(\n//)\", 2);\n"));
  EXPECT_NE(version("/* a\n// */ f(1);\n"), version("/* a\n// */ f(2);\n"));
}

TEST_F(Sweeps, ConfirmsTheFrontAndFailsOnADifference) {
  sweep();
  succeed("cp -r o wrong");
  write("s.yaml", kSmall + std::string("confirm: cycle"));
  const std::string summary = sweep("--out o --jobs 2").out;
  std::string front;
  for (const Json& row : table()) {
    if (row["pareto"] == "true") front += row["point"].get<std::string>() + '\n';
  }
  EXPECT_EQ(sql("SELECT row FROM confirmed WHERE engine = 'cycle' ORDER BY row"), front);
  const std::vector<std::string> points = split_lines(front);
  EXPECT_THAT(summary, HasSubstr(fmt::format("cycle engine: {0} of {0} Pareto", points.size())));

  sql("UPDATE results SET cycles = cycles - 1 WHERE row = " + points.at(0), "wrong/results.sqlite");
  for (int run = 0; run < 2; ++run) {
    const Exit exit = shell(command("--out wrong"));
    EXPECT_EQ(exit.status, 1);
    EXPECT_THAT(exit.out, HasSubstr("; 1 FAILED"));
    EXPECT_THAT(exit.err, ContainsRegex("net on point " + points[0] +
                                        " .*cycle engine: cycles is [0-9]+, but [0-9]+ in the"));
  }
}

TEST_F(Sweeps, SavesAPointAsHardware) {
  const auto saved = [&](const std::string& words) {
    sweep("--out o --save-hardware o/h.yaml " + words);
    return report("run net.yaml --hw o/h.yaml");
  };
  const auto least = [&](const std::string& key) {
    double best = INFINITY;
    for (const Json& row : table()) {
      if (row["status"] == "ok") best = std::min(best, number(row[key]));
    }
    return best;
  };
  const Json fastest = saved("");
  EXPECT_EQ(fastest["total"]["cycles"], least("cycles"));
  EXPECT_EQ(saved("--point area_mm2")["area_mm2"], least("area_mm2"));
  EXPECT_EQ(saved("--point 17")["total"]["energy_pj"], number(table()[16]["energy_pj"]));

  EXPECT_THAT(sweep("--out o --save-hardware h.yaml --point 15").out,
              ContainsRegex("not on the front: area_mm2 is above"));
  EXPECT_THAT(systole("run net.yaml --out o").err, HasSubstr("holds a sweep"));

  EXPECT_THAT(refusal("--out o --save-hardware tiny.yaml"), HasSubstr("is an input"));
  EXPECT_THAT(refusal("--out o --save-hardware h.yaml --point 19"), HasSubstr("from 1 to 18"));
  EXPECT_THAT(refusal("--out early --save-hardware no/h.yaml"), HasSubstr("cannot write no/"));
  EXPECT_THAT(files_in("early"), IsEmpty());
}

TEST_F(Sweeps, SavesTheQuickestOfSeveralClocksWithPhysicalUnits) {
  write("s.yaml", "workloads: net.yaml\nvary: {clock: [200 MHz, 400 MHz]}");
  EXPECT_THAT(sweep("--out o --save-hardware h.yaml").out, HasSubstr("The clock varies"));
  EXPECT_EQ(report("run net.yaml --hw h.yaml")["hardware"]["clock_hz"], 400'000'000);
  EXPECT_EQ(report("run net.yaml --hw h.yaml --set clock=1GHz")["total"],
            report("run net.yaml")["total"]);
}

TEST_F(Sweeps, SaysWhatItLeavesOutAndHowNearItCame) {
  write("s.yaml",
        "workloads: flownet_c\nvary: {array.rows: [2, 4]}\nconstraints: {area_mm2: {max: 1}}");
  EXPECT_THAT(sweep().out, AllOf(HasSubstr("leave out 1 unmodelled node"),
                                 ContainsRegex("have area from [0-9.]+ mm2 to")));
}

TEST_F(Sweeps, RefusesBadInputBeforeAnyWork) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"{array.rows: {from: 1, to: 1000}, array.cols: {from: 1, to: 1001}}",
       "array.cols: brings the sweep to 1,001,000 rows (points times workloads), past the limit"},
      {"{dram.latency: {from: 1 ns, to: 1e15 ns, step: 1 ns}}", "than the limit of 100,000"},
      {"{rows: [1]}", "did you mean 'array.rows'"},
      {"{array.rows: [8, 0]}", "array.rows: is 0"},
      {"{array.rows: [8, 8]}", "has '8' twice"},
      {"{array.rows: []}", "has no values"},
      {"{array.rows: 8, array: [{rows: 4}]}", "'array.rows' is varied twice"},
      {"{array.rows: {from: 8, to: 4}}", "'to' is below 'from'"},
      {"{array.rows: {from: 1, to: 4, step: 0}}", "never rises"},
      {"{lowering: [auto, fast]}", "unknown value 'fast'"},
      {"{}, pareto: [utilization]", "objectives are minimised"},
      {"{}, constraints: {utilization: {min: 50}}", "not a percentage"},
      {"{}, confirm: analytic", "analytic already"}};
  for (const auto& [vary, cause] : cases) {
    write("s.yaml", "{workloads: [net.yaml],\nvary: " + vary + '}');
    EXPECT_THAT(refusal(), AllOf(HasSubstr("s.yaml:2: "), HasSubstr(cause)));
  }
  write("s.yaml", kSmall);
  for (const std::string words : {"--shard 0/2", "--shard 3/2", "--shard 2", "--jobs 0",
                                  "--point 1", "--shard 1/2 --slurm"}) {
    EXPECT_THAT(refusal("--out o " + words), HasSubstr(words.substr(0, 6)));
  }
  EXPECT_FALSE(exists(folder_ / "o"));
}

TEST_F(Sweeps, ReadsRangesAndTheExamples) {
  write("s.yaml", R"(workloads: dcgan
vary:
  clock: {from: 500 MHz, to: 1 GHz, step: 0.25 GHz}
  scratchpad: {size: {from: 512 KiB, to: 3 MiB, factor: 2}}
  dram.bandwidth: {from: 0.1 GB/s, to: 0.3 GB/s, step: 0.1 GB/s})");
  const std::vector<Parameter> read = load_sweep(folder_ / "s.yaml").parameters;
  EXPECT_THAT(read.at(0).labels, ElementsAre("500 MHz", "750 MHz", "1000 MHz"));
  EXPECT_THAT(read.at(1).labels, ElementsAre("512 KiB", "1024 KiB", "2048 KiB"));
  EXPECT_THAT(read.at(2).labels, ElementsAre("0.1 GB/s", "0.2 GB/s", "0.3 GB/s"));

  EXPECT_EQ(load_sweep(source_ / "configs/sweeps/asv_sensitivity.yaml").points(), 7 * 6 * 3);
  EXPECT_EQ(load_sweep(source_ / "configs/sweeps/edge_decoder.yaml").points(), 4 * 4 * 3 * 5);
}

TEST_F(Sweeps, NamesStayTextAndThePageDraws) {
  write_named_layers({hostile_names_[1]});
  edit("s.yaml", "[net.yaml]", "[names.yaml, net.yaml]");
  edit("s.yaml", "array.dataflow: [ws, os]", "name: " + Json(hostile_names_).dump());
  EXPECT_THAT(sweep().out, Not(HasSubstr("\x1b")));
  const Json rows = table();
  for (std::size_t i = 0; i < hostile_names_.size(); ++i) {
    const std::string& name = hostile_names_[i];
    EXPECT_EQ(rows[6 * i]["name"], name[0] == '=' || name[0] == '-' ? "'" + name : name);
  }

  const auto script = [&](const char* file) {
    return "<script>" + read(here_ / file) + "</script>";
  };
  const Json found = browse(read("o/report.html") + script("hover.js") + script("../cli/probe.js"));
  EXPECT_THAT(found["problems"], IsEmpty());
  EXPECT_EQ(found["drawn"], Json({"front", "effect-0", "effect-1", "effect-2"}));
  EXPECT_THAT(found["title"],
              AllOf(StartsWith("Point "), HasSubstr("|name: <script>|"), HasSubstr("|cycles: "),
                    EndsWith("|</title><img src=x>{0}|net")));
}

}  // namespace
}  // namespace systole
