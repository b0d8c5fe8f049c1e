// What the last reset and aclFinalize release, drop and report.
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "fixture.h"
#include "process.h"

namespace foothill::test {
namespace {

constexpr aclError kBadIndex = ACL_ERROR_RT_AICORE_EXCEPTION;

void Start() {
  EXPECT_OK(aclInit(nullptr));
  EXPECT_OK(aclrtSetDevice(0));
}

void Restart() {
  EXPECT_OK(aclrtResetDevice(0));
  EXPECT_OK(aclFinalize());
  Start();
}

TEST(TeardownTest, FinalizeReleasesBlocksThatMayStillBeFreedOnce) {
  InNewProcess({{"FOOTHILL_CHECK", "0"}, {"FOOTHILL_MEMORY", "33M"}}, [] {
    Start();
    const size_t free = FreeBytes();
    std::vector<Buffer> old;
    for (int round = 0; round < 8; ++round) {
      old.emplace_back(size_t{32} << 20);
      old.emplace_back(16);
      EXPECT_OK(aclrtResetDevice(0));
      EXPECT_TRUE(old.back().Holds(0));
      Restart();
      ASSERT_EQ(FreeBytes(), free);
    }
    // A late free or a stale pointer must not lead to a new block.
    const Buffer large(size_t{32} << 20);
    const Buffer small(16);
    for (Buffer& block : old) {
      void* address = block.get();
      EXPECT_REFUSED(aclrtMemset(address, 1, 1, 1), 107000, "aclFinalize");
      block.Free();
      EXPECT_REFUSED(aclrtFree(address), 107000, "already freed");
    }
    EXPECT_TRUE(large.Holds(0) && small.Holds(0));
  });
}

TEST(TeardownTest, FinalizeReleasesVirtualMemoryAndWhatGraphsKeep) {
  InNewProcess({{"FOOTHILL_CHECK", "0"}}, [] {
    Start();
    const size_t free = FreeBytes();
    const Owned range = NewReservation(2 * kGranule);
    const Owned physical = NewPhysical(kGranule);
    Owned mapping = NewMapping(range, 0, kGranule, physical);
    const Buffer block(kLarge);
    const Owned graph = Capture(nullptr, [&] { block.Fill(1, nullptr); });
    Restart();
    EXPECT_EQ(FreeBytes(), free);
    EXPECT_REFUSED(aclmdlRIExecuteAsync(graph.get(), nullptr), 107000, "aclFinalize");
    EXPECT_REFUSED(aclrtMapMem(range.get(), kGranule, 0, physical.get(), 0), 107000, "aclFinalize");
    Destroyed(std::move(mapping));
  });
}

TEST(TeardownTest, AFailureIsReportedByTheTeardownAndReachesNoLaterInit) {
  for (const bool reset : {false, true}) {
    InNewProcess({{"FOOTHILL_CHECK", "0"}}, [reset] {
      Start();
      const BadSelect select{};
      const Buffer out(4);
      const Owned side = NewStream();
      const Owned event = NewEvent();
      EXPECT_OK(aclrtSetStreamFailureMode(nullptr, ACL_STOP_ON_FAILURE));
      EXPECT_OK(select.Launch(out, nullptr));
      EXPECT_OK(aclrtRecordEvent(event.get(), nullptr));
      if (reset) {
        EXPECT_REFUSED(aclrtResetDevice(0), kBadIndex, "index holds 7");
      }
      EXPECT_EQ(aclFinalize(), reset ? ACL_SUCCESS : kBadIndex);
      Start();
      const Buffer later(4);
      later.Fill(1, nullptr);
      EXPECT_OK(aclrtStreamWaitEvent(side.get(), event.get()));
      EXPECT_OK(aclrtSynchronizeDevice());
      EXPECT_TRUE(later.Holds(1));
    });
  }
}

TEST(TeardownTest, TheLastResetDropsHeldWorkAndWhatWaitsForIt) {
  InNewProcess({{"FOOTHILL_CHECK", "1,-leak"}}, [] {
    Start();
    EXPECT_OK(aclrtSetDevice(0));
    const Buffer buffer(16);
    const Owned streams[] = {NewStream(), NewStream()};
    const Owned external = NewEvent(ACL_EVENT_EXTERNAL);
    const Owned link = NewEvent();
    for (int round = 0; round < 2; ++round) {
      EXPECT_OK(aclrtStreamWaitEvent(streams[0].get(), external.get()));
      EXPECT_OK(aclrtResetEvent(external.get(), streams[0].get()));
    }
    EXPECT_OK(aclrtRecordEvent(link.get(), streams[0].get()));
    EXPECT_OK(aclrtStreamWaitEvent(streams[1].get(), link.get()));
    buffer.Fill(1, streams[1].get());

    EXPECT_OK(aclrtResetDevice(0));
    EXPECT_EQ(aclrtSynchronizeDeviceWithTimeout(0), 507046);
    EXPECT_OK(aclrtResetDevice(0));
    ASSERT_OK(aclrtSynchronizeDeviceWithTimeout(1000));
    EXPECT_TRUE(buffer.Holds(0));

    // The dropped waits use up no record, and aclFinalize drops held work too.
    EXPECT_OK(aclrtStreamWaitEvent(streams[0].get(), external.get()));
    EXPECT_OK(aclrtRecordEvent(external.get(), streams[1].get()));
    ASSERT_OK(aclrtSynchronizeDeviceWithTimeout(10000));
    const Hold hold(streams[0].get());
    EXPECT_OK(aclFinalize());
    Start();
    EXPECT_OK(aclrtSynchronizeDeviceWithTimeout(1000));
  });
}

TEST(TeardownTest, TheLastResetLetsARunningCallbackEndAndItsWorkRun) {
  InNewProcess({{"FOOTHILL_CHECK", "0"}}, [] {
    Start();
    const Buffer sum(Floats{1});
    const Owned stream = NewStream();
    const Reporter reporter(stream.get());
    for (int round = 0; round < 3; ++round) {
      const aclrtCallback pause = [](void*) { usleep(20'000); };
      EXPECT_OK(aclrtLaunchCallback(pause, nullptr, ACL_CALLBACK_BLOCK, stream.get()));
      LaunchAdd(sum, sum, stream.get());
    }
    EXPECT_OK(aclrtResetDevice(0));
    EXPECT_EQ(sum.ReadFloats(), Floats{8});
  });
}

TEST(TeardownTest, ABlockingLaunchOrReplayReturnsItsOwnFailure) {
  InNewProcess({{"ASCEND_LAUNCH_BLOCKING", "1"}}, [] {
    ASSERT_OK(aclrtSetDevice(0));
    const BadSelect select{};
    const Buffer out(4);
    EXPECT_TRUE(Refused("aclnnIndexSelect", select.Launch(out, nullptr), kBadIndex, {"holds 7"}));
    const Owned graph = Capture(nullptr, [&] { EXPECT_OK(select.Launch(out, nullptr)); });
    EXPECT_REFUSED(aclmdlRIExecuteAsync(graph.get(), nullptr), kBadIndex, "holds 7");
    EXPECT_OK(aclrtSynchronizeStream(nullptr));
  });
}

// The one keeps the process alive with a thread of its own, and the other misses the parent's.
#if !defined(__SANITIZE_THREAD__) && !defined(__SANITIZE_ADDRESS__)
// The worker blocks signals, so an alarm would not end a child that it keeps alive.
void WaitOrKill(pid_t child, int* status) {
  for (int tenths = 0; waitpid(child, status, WNOHANG) == 0; ++tenths) {
    if (tenths == 300) kill(child, SIGKILL);
    usleep(100'000);
  }
}

TEST(TeardownTest, TheWorkerEndsWhenIdleAndKeepsNoProcessAlive) {
  if (*EMULATOR != 0) GTEST_SKIP() << "the emulator has a thread of its own";
  // The child is forked from a plain thread, since GoogleTest's frames would stop pthread_exit.
  const auto run = [] {
    int status = -1;
    std::thread([&status] {
      const pid_t child = fork();
      if (child != 0) return WaitOrKill(child, &status);
      UseTheWorker();
      sleep(2);
      UseTheWorker();
      if (aclrtResetDevice(0) != 0 || aclFinalize() != 0 || HasFailure()) _exit(1);
      pthread_exit(nullptr);
    }).join();
    EXPECT_EQ(status, 0);
  };
  InNewProcess({}, run, "");
}
#endif

}  // namespace
}  // namespace foothill::test
