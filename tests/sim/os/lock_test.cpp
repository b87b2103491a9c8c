#include "sim/os/lock.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <atomic>
#include <thread>

namespace systole {
namespace {

TEST(Lock, HasOneHolderAtATimeThoughEachRemovesItsFile) {
  const std::string name = testing::TempDir() + "systole-test-" + std::to_string(getpid());
  std::atomic<int> holders = 0, clashes = 0;
  {
    std::array<std::jthread, 8> threads;
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        for (int turn = 0; turn < 300; ++turn) {
          const Lock lock(name, Lock::Kind::light);
          clashes += ++holders > 1;
          usleep(1);
          --holders;
        }
      });
    }
  }
  EXPECT_EQ(clashes, 0);
  EXPECT_FALSE(std::filesystem::exists(name + ".lock"));
}

}  // namespace
}  // namespace systole
