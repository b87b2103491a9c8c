// What the readers do that shows only through a command.

#include "tests/sim/cli/session.h"

namespace systole {
namespace {

using testing::HasSubstr;
using Readers = CommandLine;

TEST_F(Readers, EveryCommandPrintsTheHardwaresNotices) {
  write("a.cfg", read(source_ / "tests/data/samples/array.cfg") + "Novelty: 1\n");
  write("s.yaml", "{hardware: a.cfg, workloads: net.yaml, vary: {array.rows: [4]}}");
  for (const char* command :
       {"run net.yaml --hw a.cfg --out o --trace program", "compare net.yaml --hw a.cfg",
        "replay o/program.txt --hw a.cfg", "sweep s.yaml --out s"}) {
    const Exit exit = systole(command);
    EXPECT_EQ(exit.status, 0) << command << '\n' << exit.err;
    EXPECT_THAT(exit.err, HasSubstr("note: a.cfg:19: Novelty is ignored")) << command;
  }
}

TEST_F(Readers, UnlimitedBandwidthIsCalledThat) {
  write("a.cfg",
        "[architecture_presets]\nArrayHeight: 4\nArrayWidth: 4\nIfmapSramSzkB: 8\n"
        "FilterSramSzkB: 8\nOfmapSramSzkB: 8\nDataflow: ws\n");
  EXPECT_THAT(systole("run net.yaml --hw a.cfg --out o").out, HasSubstr("unlimited DRAM"));
  EXPECT_THAT(read("o/report.html"), HasSubstr("unlimited DRAM"));
}

TEST_F(Readers, ASweepsRangeMayHaveAnyBase) {
  write("s.yaml",
        "{workloads: net.yaml, vary: {dram.burst: {from: 0x10 B, to: 0o40, step: 0x10}}}");
  ASSERT_EQ(systole("sweep s.yaml --out s").status, 0);
  EXPECT_THAT(
      split_lines(read("s/results.csv")),
      testing::ElementsAre(testing::_, testing::StartsWith("16 B,"), testing::StartsWith("32 B,")));
}

}  // namespace
}  // namespace systole
