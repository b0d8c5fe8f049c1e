// How many threads the CPU back end has, and how they share work with the program's own.
#include <sched.h>

#include <filesystem>
#include <fstream>
#include <thread>

#include "foothill/catalog.h"
#include "kernel_files.h"
#include "process.h"

namespace foothill::test {
namespace {

int CountOurThreads() {
  int count = 0;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task")) {
    std::string name;
    std::ifstream(thread.path() / "comm") >> name;
    count += name == "foothill-cpu" ? 1 : 0;
  }
  return count;
}

class ThreadCountTest : public KernelFilesTest {
 protected:
  ThreadCountTest() {
    for (const char* name : {"FOOTHILL_THREADS", "OMP_NUM_THREADS", "OMP_THREAD_LIMIT"})
      unsetenv(name);
    cpu_set_t cores;
    sched_getaffinity(0, sizeof cores, &cores);
    cores_ = CPU_COUNT(&cores);
  }

  void Expect(int count, Environment environment = {}) const {
    InNewProcess(environment, [&] {
      setenv("FOOTHILL_TEST_SYSTEM_ROOT", root_.c_str(), 1);
      EXPECT_EQ(foothillGetThreadCount(), count);
      UseTheWorker();
      EXPECT_EQ(CountOurThreads(), count);
    });
  }

  int cores_ = 0;
};

TEST_F(ThreadCountTest, TheVariablesCountInTheirOrder) {
  Expect(cores_);
  Expect(3, {{"FOOTHILL_THREADS", " 3\r"}, {"OMP_NUM_THREADS", "5"}, {"OMP_THREAD_LIMIT", "1"}});
  Expect(5, {{"FOOTHILL_THREADS", ""}, {"OMP_NUM_THREADS", "5, 2"}});
  Expect(cores_, {{"OMP_NUM_THREADS", "many"}});
  Expect(1, {{"OMP_THREAD_LIMIT", "1"}});
}

TEST_F(ThreadCountTest, AQuotaCapsTheDefaultAlone) {
  Write("proc/self/mountinfo", "30 24 0:26 / /sys/fs/cgroup rw - cgroup2 cgroup2 rw\n");
  Write("proc/self/cgroup", "0::/job\n");
  Write("sys/fs/cgroup/job/cpu.max", "50000 100000\n");
  Expect(1);
  Expect(4, {{"OMP_NUM_THREADS", "4"}});
}

TEST_F(ThreadCountTest, ABadCountIsRefused) {
  InNewProcess({{"FOOTHILL_THREADS", "-1"}}, [] {
    EXPECT_EQ(foothillGetThreadCount(), 0);
    EXPECT_NE(std::string(aclGetRecentErrMsg()).find("FOOTHILL_THREADS"), std::string::npos);
  });
}

// Waiting threads take part in each other's work, and the helpers fall asleep between the rounds.
TEST(TeamTest, EachElementIsAddedOnceWhoeverHelps) {
  for (const char* threads : {"2", "7"}) {
    InNewProcess({{"FOOTHILL_THREADS", threads}}, [] {
      constexpr size_t kCount = 300000;
      constexpr int kRounds = 40;
      const auto client = [](int pause) {
        ASSERT_OK(aclrtSetDevice(0));
        const Owned stream = NewStream();
        const Buffer sum(Floats(kCount, 0));
        const Buffer one(Floats(kCount, 1));
        for (int round = 0; round < kRounds; ++round) {
          LaunchAdd(sum, one, stream.get());
          if (round % 3 != 0) Finish(stream.get());
          std::this_thread::sleep_for(std::chrono::microseconds(round % 4 * pause));
        }
        Finish(stream.get());
        EXPECT_TRUE(sum.ReadFloats() == Floats(kCount, kRounds));
      };
      std::vector<std::jthread> clients;
      for (const int pause : {0, 50, 300}) clients.emplace_back(client, pause);
    });
  }
}

}  // namespace
}  // namespace foothill::test
