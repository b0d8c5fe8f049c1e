// What happens once in a process: start, end and fork.
#include <sys/resource.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <string>
#include <utility>

#include "aclnnop/aclnn_logical_not.h"
#include "fixture.h"
#include "foothill/catalog.h"
#include "foothill/foothill.h"
#include "process.h"

namespace foothill::test {
namespace {

// The lines of /proc/PID/status that say where a thread runs and which signals it blocks.
std::pair<std::string, std::string> CoresAndSignals(const std::filesystem::path& thread) {
  std::pair<std::string, std::string> found;
  std::ifstream status(thread / "status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("Cpus_allowed:")) found.first = line;
    if (line.starts_with("SigBlk:")) found.second = line.substr(line.find('\t'));
  }
  return found;
}

TEST(Worker, TakesNeitherItsCallersCoreNorTheProgramsSignals) {
  if (*EMULATOR != 0) GTEST_SKIP() << "the emulator handles signals itself";
  InNewProcess({}, [] {
    const std::string all_cores = CoresAndSignals("/proc/self").first;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
    UseTheWorker();
    int workers = 0;
    for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task")) {
      std::string name;
      std::ifstream(thread.path() / "comm") >> name;
      if (name != "foothill-cpu") continue;
      ++workers;
      const auto [cores, signals] = CoresAndSignals(thread);
      EXPECT_EQ(cores, all_cores);
      EXPECT_EQ(std::stoull(signals, nullptr, 16) >> (SIGTERM - 1) & 1, 1);
    }
    EXPECT_GT(workers, 0);
  });
}

#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)  // which map terabytes
TEST(Worker, MakesDoWithTheThreadsThatTheSystemAllows) {
  if (*EMULATOR != 0) GTEST_SKIP() << "the emulator ignores the limit";
  InNewProcess({{"FOOTHILL_THREADS", "3"}}, [] {
    // Room for the stack of one thread.
    constexpr size_t kStack = size_t{2} << 30;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, kStack);
    ASSERT_EQ(pthread_setattr_default_np(&attributes), 0);
    const rlimit limit = {kStack * 3 / 2, kStack * 3 / 2};
    ASSERT_EQ(setrlimit(RLIMIT_AS, &limit), 0);
    UseTheWorker();
    EXPECT_EQ(foothillGetThreadCount(), 1);
  });
}
#endif

TEST(ProcessTest, InitAndFinalizeAlternate) {
  InNewProcess({}, [] {
    EXPECT_OK(aclInit(nullptr));
    EXPECT_REFUSED(aclInit(nullptr), 100002, "already initialized");
    UseTheWorker();
    EXPECT_OK(aclFinalize());
    EXPECT_REFUSED(aclFinalize(), 100037, "already finalized");
    EXPECT_OK(aclInit(""));
    UseTheWorker();
  });
}

TEST(ProcessTest, AChildCanStartIfItsParentOnlyCountedDevices) {
  InNewProcess({}, [] {
    EXPECT_EQ(DeviceCount(), 1);
    InForkedChild([] {
      EXPECT_OK(aclInit(nullptr));
      UseTheWorker();
    });
  });
}

TEST(ProcessTest, AChildIsRefusedOnceItsParentHasSetADevice) {
  InNewProcess({}, [] {
    UseTheWorker();
    Buffer buffer(kLarge);
    buffer.Fill(1, nullptr);
    InForkedChild([&] {
      EXPECT_REFUSED(aclrtSetDevice(0), 200001, "fork");
      EXPECT_REFUSED(aclrtSynchronizeStream(nullptr), 200001, "fork");
      EXPECT_REFUSED(aclrtFree(buffer.get()), 200001, "fork");
      EXPECT_REFUSED(aclnnLogicalNot(nullptr, 0, nullptr, nullptr), 200001, "fork");
    });
    Finish(nullptr);
    EXPECT_TRUE(buffer.Holds(1));
  });
}

TEST(ProcessTest, ExitLeavesQueuedAndStalledWorkBehind) {
  InNewProcess({}, [] {
    ASSERT_OK(aclrtSetDevice(0));
    static const auto* const buffer = new Buffer(kLarge);
    aclrtStream stalled = NewStream().release();
    EXPECT_OK(aclrtStreamWaitEvent(stalled, NewEvent(ACL_EVENT_EXTERNAL).release()));
    for (int round = 0; round < 100; ++round) {
      LaunchNot(*buffer, *buffer, nullptr);
      buffer->Fill(1, stalled);
    }
  });
}

TEST(ProcessTest, StaticDestructorsMayFreeAfterFinalize) {
  struct Late {
    ~Late() {
      const bool freed = aclDestroyTensor(tensor) == ACL_SUCCESS &&
                         aclrtMemsetAsync(memory, kLarge, 1, kLarge, stream) == 107000 &&
                         aclrtFree(memory) == ACL_SUCCESS &&
                         aclrtDestroyStream(stream) == ACL_SUCCESS &&
                         aclrtFree(memory) == ACL_ERROR_RT_PARAM_INVALID;
      if (freed) std::cerr << aclGetRecentErrMsg();
    }

    aclTensor* tensor = nullptr;
    aclrtStream stream = nullptr;
    void* memory = nullptr;
  };
  const auto body = [] {
    // Made before anything of the library's, and so destroyed after it.
    static Late late;
    EXPECT_OK(aclInit(nullptr));
    EXPECT_OK(aclrtSetDevice(0));
    EXPECT_OK(aclrtMalloc(&late.memory, kLarge, ACL_MEM_MALLOC_HUGE_FIRST));
    late.stream = NewStream().release();
    late.tensor = NewTensor({1}, late.memory).release();
    EXPECT_OK(aclrtResetDevice(0));
    EXPECT_OK(aclFinalize());
  };
  // The checker would report the second free, as tests/observe shows.
  InNewProcess({{"FOOTHILL_CHECK", "0"}}, body, "^aclrtFree: .*already freed");
}

}  // namespace
}  // namespace foothill::test
