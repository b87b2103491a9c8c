// What a real Slurm of one node cannot show: failures, and other clusters.
#include "sim/sweep/slurm.h"

#include "mapper/workload/error.h"
#include "tests/sim/cli/session.h"

namespace systole {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class MockSlurm : public CommandLine {
 protected:
  MockSlurm() {
    write("s.yaml", "hardware: tiny.yaml\nworkloads: net.yaml\nvary: {array.rows: [2, 4]}");
    create_directory(folder_ / "bin");
    for (const char* program : {"sbatch", "squeue", "scancel"}) {
      create_symlink(source_ / "tests/sim/sweep/mock-slurm", folder_ / "bin" / program);
    }
    setenv("PATH", ((folder_ / "bin:").string() + path_).c_str(), 1);
  }
  ~MockSlurm() override { setenv("PATH", path_.c_str(), 1); }

  static std::string command(const std::string& variables) {
    return fmt::format("env --default-signal=INT {} {} sweep s.yaml --out o --slurm", variables,
                       shell_word(SYSTOLE_PROGRAM));
  }

  // Ends a command by a signal while its array waits in the queue.
  Exit stop(const char* signal, const std::string& variables = "") const {
    return shell(fmt::format(R"(touch hold; rm -f log; {} 2>log &
      until grep -qs 'Slurm job' log; do kill -0 $! || exit; sleep 0.01; done
      kill -{} $!; wait $!; flock o/results.sqlite.lock rm hold; cat log >&2)",
                             command(variables), signal));
  }

  // Returns the messages of a command that must complete the sweep.
  std::string finish(const std::string& variables = "") const {
    const Exit exit = shell(command(variables));
    EXPECT_EQ(exit.status, 0) << exit.err;
    EXPECT_FALSE(exists(folder_ / "o/slurm-queued.txt"));
    return exit.err;
  }

  Int submissions() const { return std::ranges::count(split_lines(read("calls")), "sbatch"); }

  const std::string path_ = getenv("PATH");
};

TEST_F(MockSlurm, FollowsItsJobToAnotherClusterWhateverTheUsersDefaults) {
  const std::string variables =
      "SBATCH_CLUSTERS=near,far SBATCH_WAIT=1 SQUEUE_STATES=R SCANCEL_PARTITION=other";
  EXPECT_THAT(stop("INT", variables).err, HasSubstr("Slurm job 7 on far"));
  EXPECT_FALSE(exists(folder_ / "queue"));
  EXPECT_THAT(finish(variables), Not(HasSubstr("earlier")));
}

TEST_F(MockSlurm, AsksAgainWhenSqueueFails) {
  write("squeue-fails", "");
  EXPECT_THAT(finish(), HasSubstr("asking again: squeue: error: Socket timed out"));
  EXPECT_EQ(submissions(), 1);
}

TEST_F(MockSlurm, WaitsForTheArrayOfAKilledCommand) {
  stop("KILL", "SLURM_CLUSTERS=far");
  EXPECT_THAT(finish("SLURM_CLUSTERS=near"), HasSubstr("job 7, from an earlier command"));
  EXPECT_EQ(submissions(), 1);
}

TEST_F(MockSlurm, FindsAnArrayWhoseNumberSbatchNeverGave) {
  write("sbatch-fails", "");
  const Exit failed = shell(command("SBATCH_CLUSTERS=near,far"));
  EXPECT_EQ(failed.status, 2);
  EXPECT_THAT(failed.err, HasSubstr("sbatch failed: sbatch: error: Socket timed out"));
  finish("SBATCH_CLUSTERS=near,far");
  EXPECT_EQ(submissions(), 1);
}

TEST_F(MockSlurm, CancelsOnTheSecondTry) {
  write("scancel-fails", "");
  EXPECT_THAT(stop("INT").err, AllOf(HasSubstr("may still be queued"), HasSubstr("interrupted")));
  EXPECT_THAT(stop("INT").err, HasSubstr("from an earlier command"));
  EXPECT_FALSE(exists(folder_ / "queue"));
  EXPECT_EQ(submissions(), 1);
}

TEST_F(MockSlurm, GivesUpOnSqueueButRemembersTheArray) {
  shell("rm bin/squeue; ln -s /bin/false bin/squeue; touch slurm-queued.txt");
  const Monitor monitor;
  EXPECT_THAT([&] { Slurm(folder_, monitor, {}).finish_earlier(); },
              testing::ThrowsMessage<InputError>(HasSubstr("squeue keeps failing")));
  EXPECT_TRUE(exists(folder_ / "slurm-queued.txt"));
}

}  // namespace
}  // namespace systole
