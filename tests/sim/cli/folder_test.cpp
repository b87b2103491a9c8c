// What commands do to the files of other commands, and of the user.
#include "tests/sim/cli/session.h"

namespace systole {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Not;
using testing::UnorderedElementsAre;

class Folders : public CommandLine {
 protected:
  Folders() { write("s.yaml", "workloads: net.yaml\nvary: {array.rows: [2, 4]}"); }

  // In the script, $S is the program. `await TEST` waits while the last job in the background runs,
  // and `writing` tests whether that has three files open in o.
  Exit script(const std::string& lines) const {
    Exit exit = shell("set -e; S=" + shell_word(SYSTOLE_PROGRAM) + R"(
      await() { until "$@"; do kill -0 $!; sleep 0.01; done; }
      writing() { test $(ls -l /proc/$!/fd 2>&1 | grep -c /o/) -ge 3; }
      )" + lines);
    EXPECT_EQ(exit.status, 0) << exit.out << exit.err;
    return exit;
  }
};

TEST_F(Folders, RunsTakeTurnsToPublish) {
  script(R"($S run net.yaml --layers up --out o --trace dram; cp -a o before
    $S run net.yaml --out alone
    exec 9>o/.systole.lock; flock 9
    $S run net.yaml --out o 9>&- &
    await writing; sleep 0.2; diff -r -x '.*' before o
    flock -u 9; wait $!; diff -r alone o)");
}

TEST_F(Folders, ARunYieldsToASweepThatBeganMeanwhile) {
  const Exit exit = script(R"($S sweep s.yaml --out done; mkdir o
    exec 9>o/.systole.lock; flock 9
    $S run net.yaml --out o 9>&- &
    await writing; cp done/fingerprint.txt o; flock -u 9; wait $! || test $? = 2)");
  EXPECT_THAT(exit.err, HasSubstr("holds a sweep"));
  EXPECT_THAT(files_in("o"), UnorderedElementsAre("fingerprint.txt"));
}

TEST_F(Folders, ASweepYieldsToARunThatIsPublishing) {
  script(R"(mkdir o; exec 9>o/.systole.lock; flock 9
    $S sweep s.yaml --out o 2>log 9>&- &
    await grep -qs waiting log; echo run >o/report.html; flock -u 9; wait $! || test $? = 2)");
  EXPECT_THAT(files_in("o"), UnorderedElementsAre("report.html"));
}

TEST_F(Folders, NothingOverwritesASweep) {
  script(R"($S sweep s.yaml --out o --shard 1/2; cp -r o shards; $S sweep s.yaml --out o
    cp -r o before; ln -s o/results.sqlite y.npy; ln -s o/results.csv h.yaml)");
  std::vector<std::string> commands{"run net.yaml --out shards",
                                    "run net.yaml --save-mapping shards/results.sqlite",
                                    "run net.yaml --save-mapping o/results.sqlite-journal",
                                    "run net.yaml --engine transaction --save-output y.npy",
                                    "sweep s.yaml --out other --save-hardware h.yaml"};
  for (const std::string& file : files_in("o")) {
    commands.push_back("run net.yaml --save-mapping o/" + file);
  }
  for (const std::string& words : commands) {
    const Exit exit = systole(words);
    EXPECT_EQ(exit.status, 2) << words;
    EXPECT_THAT(exit.err, HasSubstr("holds a sweep")) << words;
  }
  script(R"(diff -r before o; $S run net.yaml --save-mapping o/m.yaml
    echo mine >fingerprint.txt; $S run net.yaml --out .)");
}

TEST_F(Folders, EarlierTracesGoUnlessTheyWereRead) {
  script("$S run net.yaml --out o --trace program --trace timeline --trace dram");
  EXPECT_THAT(script("$S replay o/program.txt --out o --trace dram").err, IsEmpty());
  EXPECT_THAT(files_in("o"), UnorderedElementsAre("report.json", "layers.csv", "report.html",
                                                  "program.txt", "dram.trace", ".systole-traces"));
  script("$S run net.yaml --out o");
  EXPECT_THAT(files_in("o"), UnorderedElementsAre("report.json", "layers.csv", "report.html"));
}

TEST_F(Folders, TheUsersFilesStayThoughNamedLikeTraces) {
  const Exit exit = script(R"($S run net.yaml --out o --trace program
    echo '# edited' >>o/program.txt; echo mine >o/waves.vcd
    $S replay o/program.txt --out o; $S run net.yaml --out o)");
  EXPECT_THAT(files_in("o"), IsSupersetOf({"program.txt", "waves.vcd"}));
  EXPECT_THAT(exit.err, HasSubstr("o/program.txt is not from this run"));
}

// The page is written last, and is the only file that is too large.
TEST_F(Folders, AFailedRunChangesNoFile) {
  const Exit exit = script(R"(
    run() { $S run net.yaml --engine transaction --out o --save-mapping o/m.yaml --trace program "$@"; }
    run --trace dram --save-output o/y.npz; cp -a o before; trap '' XFSZ; ulimit -f 200
    run --layers qk --trace timeline --save-output o/y.npz || diff -r before o)");
  EXPECT_THAT(exit.err, HasSubstr("cannot write o/report.html"));
}

TEST_F(Folders, WavesThatDoNotFitAreNamed) {
  const Exit exit = script(R"(
    run() { $S run net.yaml --hw tiny.yaml --engine rtl --out o --trace waves; }
    run; cp -a o before; trap '' XFSZ; ulimit -f 20; run || diff -r before o)");
  EXPECT_THAT(exit.err, HasSubstr("o/waves.vcd: cannot be written"));
}

TEST_F(Folders, AKillLeavesNothing) {
  script(R"(files='--out o --trace dram --trace timeline --save-output o/y.npz'
    $S run flownet_c --engine cycle $files &
    await writing; kill -KILL $!; wait $! || test $? = 137)");
  EXPECT_THAT(files_in("o"), IsEmpty());
}

TEST_F(Folders, NamesInABundleStayInsideItAndDistinct) {
  write_named_layers(
      {"../../x", "%2E%2E/%2E%2E/x", "a\\..\\b", "/conv1/Conv", "/conv1/Conv.npy", "a..b 5%"});
  report("run names.yaml --engine transaction --save-output y.npz");
  EXPECT_EQ(script("cmake -E tar tf y.npz | tr '\\\\' /").out,
            "%2E%2E/%2E%2E/x.npy\n%252E%252E/%252E%252E/x.npy\na/%2E%2E/b.npy\n/conv1/Conv.npy\n"
            "/conv1/Conv%2Enpy.npy\na..b 5%.npy\n");
}

TEST_F(Folders, InvisibleCharactersNeverReachTheTerminal) {
  const std::string override = {'\xE2', '\x80', '\xAE'};
  const std::string name = "a" + override + "b";
  write_named_layers({name});
  write("s.yaml", fmt::format("workloads: names.yaml\nvary: {{name: [{}]}}", name));
  for (const std::string& words : std::vector<std::string>{
           "run names.yaml", "compare names.yaml", "run names.yaml --json", "run " + name,
           "run names.yaml --layers c" + name, "sweep s.yaml --out " + name}) {
    const Exit exit = systole(words);
    EXPECT_THAT(exit.out + exit.err, AllOf(HasSubstr("a\\u202eb"), Not(HasSubstr(override))))
        << words;
  }
  EXPECT_EQ(report("run names.yaml")["layers"][0]["name"], name);
}

}  // namespace
}  // namespace systole
