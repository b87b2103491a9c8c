#include "sim/os/output_file.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <csignal>
#include <fstream>
#include <map>
#include <sstream>

#include "mapper/workload/error.h"

namespace systole {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::EndsWith;
using testing::ExitedWithCode;
using testing::Key;
using testing::KilledBySignal;
using Contents = std::map<std::string, std::string>;

// From now on, this process's system call fails if an argument has one of these bits.
void deny(unsigned call, unsigned argument, unsigned bits, unsigned error) {
  const unsigned place = offsetof(seccomp_data, args) + 8 * argument;
  std::array<sock_filter, 6> rules{
      {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
       BPF_JUMP(BPF_JMP | BPF_JEQ, call, 0, 3), BPF_STMT(BPF_LD | BPF_W | BPF_ABS, place),
       BPF_JUMP(BPF_JMP | BPF_JSET, bits, 0, 1), BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | error),
       BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)}};
  const sock_fprog filter{rules.size(), rules.data()};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) != 0) std::abort();
}

// As on some network file systems.
void deny_nameless_files() { deny(SYS_openat, 2, O_TMPFILE & ~O_DIRECTORY, EOPNOTSUPP); }
void deny_locks() { deny(SYS_flock, 1, ~0U, ENOSYS); }

class OutputFiles : public testing::Test {
 protected:
  OutputFiles() {
    std::string pattern = fs::temp_directory_path() / "systole-test-XXXXXX";
    folder_ = mkdtemp(pattern.data());
    write_file(folder_ / "a", "old");
  }
  ~OutputFiles() override { fs::remove_all(folder_); }

  Contents contents() const {
    Contents found;
    for (const fs::directory_entry& file : fs::directory_iterator(folder_)) {
      if (!file.is_regular_file()) continue;
      found[file.path().filename()] =
          (std::ostringstream() << std::ifstream(file.path()).rdbuf()).str();
    }
    return found;
  }

  void die_while_writing() const {
    OutputFile file(folder_ / "a");
    file.write(std::string(100'000, 'x'));
    std::raise(SIGKILL);
  }

  // The second draft sees the first, and must not take it for abandoned.
  void write_two_at_once() const {
    {
      OutputFile first(folder_ / "a");
      first.write("new");
      write_file(folder_ / "b", "new");
      first.commit();
    }
    _exit(0);
  }

  fs::path folder_;
};

TEST_F(OutputFiles, WithNamesAreTidiedAfterAKillByTheNextWriter) {
  EXPECT_EXIT((deny_nameless_files(), die_while_writing()), KilledBySignal(SIGKILL), "");
  EXPECT_THAT(contents(), Contains(Key(EndsWith(".part"))));
  EXPECT_EXIT((deny_nameless_files(), write_two_at_once()), ExitedWithCode(0), "");
  EXPECT_EQ(contents(), (Contents{{"a", "new"}, {"b", "new"}}));
}

TEST_F(OutputFiles, NeedNoLocks) {
  EXPECT_EXIT((deny_nameless_files(), deny_locks(), write_two_at_once()), ExitedWithCode(0), "");
  EXPECT_EQ(contents(), (Contents{{"a", "new"}, {"b", "new"}}));
}

TEST_F(OutputFiles, OfASetAppearTogetherOrNotAtAll) {
  OutputSet files;
  write_file(folder_ / "b", "new");
  write_file(folder_ / "c", "new");
  {
    OutputSet failing;
    write_file(folder_ / "a", "new");
    write_file(folder_ / "d", "new");
    fs::create_directory(folder_ / "d");
    EXPECT_THROW(failing.commit({folder_ / "a"}), InputError);
  }
  EXPECT_EQ(contents()["a"], "old");
  EXPECT_FALSE(contents().contains("b"));
  files.commit({folder_ / "a"});
  EXPECT_EQ(contents(), (Contents{{"b", "new"}, {"c", "new"}}));
}

}  // namespace
}  // namespace systole
