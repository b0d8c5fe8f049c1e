// Which calls wait for the GPU, and what their events cost.

#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <sstream>

#include "emulated_gpu.h"

namespace foothill::test {
namespace {

using CudaWaiting = RuntimeTest;

void CountCall(void* calls) { ++*static_cast<std::atomic<int>*>(calls); }

TEST_F(CudaWaiting, ALaunchDoesNotWaitBehindManyCallbacks) {
  const Buffer sum(Floats{1});
  std::atomic<int> calls = 0;
  {
    const Reporter reporter(stream_);
    KeepGpuBusy();
    {
      const NoWaits no_waits;
      for (int round = 0; round < 1500; ++round) {
        ASSERT_OK(aclrtLaunchCallback(CountCall, &calls, ACL_CALLBACK_NO_BLOCK, stream_));
      }
      LaunchAdd(sum, sum, stream_);
    }
    EXPECT_EQ(calls, 0);
    Finish(stream_);
  }
  EXPECT_EQ(calls, 1500);
  EXPECT_EQ(sum.ReadFloats(), Floats{2});
}

TEST_F(CudaWaiting, ALaunchDoesNotWaitBehindLargeCopiesOfOrdinaryMemory) {
  const Buffer sum(Floats{1});
  const Buffer target(size_t{20} << 20);
  Bytes source = Pattern(target.size());
  KeepGpuBusy();
  {
    const NoWaits no_waits;
    LaunchAdd(sum, sum, stream_);
    for (uint8_t round = 0; round < 14; ++round) {
      source.back() = round;
      ASSERT_OK(Upload(target, source.data(), stream_));
    }
    LaunchAdd(sum, sum, stream_);
  }
  EXPECT_LT(Count("pinned bytes"), 73 << 20);
  EXPECT_TRUE(target.Read() == source);
  EXPECT_EQ(sum.ReadFloats(), Floats{4});
}

TEST_F(CudaWaiting, ASynchronisationKeepsItsTimeoutWithoutAnEvent) {
  const Buffer buffer(4);
  KeepGpuBusy();
  buffer.Fill(1, stream_);
  const NoWaits no_waits;
  EXPECT_EQ(aclrtSynchronizeStreamWithTimeout(stream_, 5), ACL_ERROR_RT_STREAM_SYNC_TIMEOUT);
  FailCall("cudaEventRecord", 2);
  EXPECT_EQ(aclrtSynchronizeStreamWithTimeout(stream_, 5), ACL_ERROR_RT_STREAM_SYNC_TIMEOUT);
  KeepGpuBusy(false);
  EXPECT_OK(aclrtSynchronizeStreamWithTimeout(stream_, 60000));
}

// A block that is freed during a stall lasts until the held work has run.
TEST_F(CudaWaiting, ATimedWaitAndALaunchFreeNothing) {
  const Buffer sum(Floats{1});
  Buffer doomed(64);
  KeepGpuBusy();
  Hold hold(stream_);
  doomed.Fill(1, stream_);
  doomed.Free();
  hold.Release();
  const int64_t frees = Count("cudaFree");
  {
    const NoWaits no_waits;
    LaunchAdd(sum, sum, stream_);
    KeepGpuBusy(false);
    EXPECT_OK(aclrtSynchronizeStreamWithTimeout(stream_, 60000));
    LaunchAdd(sum, sum, stream_);
  }
  Finish(stream_);
  EXPECT_EQ(Count("cudaFree"), frees + 1);
}

TEST_F(CudaWaiting, EventsAreReusedAndOnlyTheProgramsAreTimed) {
  const Buffer buffer(4);
  const Owned start = Recorded(stream_);
  const Owned end = NewEvent();
  KeepGpuBusy();
  for (int round = 0; round < 100; ++round) {
    // The stream follows the null stream through an event of the runtime's.
    buffer.Fill(1, nullptr);
    buffer.Fill(2, stream_);
    EXPECT_OK(aclrtRecordEvent(end.get(), stream_));
  }
  EXPECT_GE(Count("cudaEventRecord"), 201);
  EXPECT_EQ(Count("timed records"), 101);
  EXPECT_LE(Count("cudaEventCreateWithFlags"), 5);
  EXPECT_TRUE(buffer.Holds(2));
  float milliseconds = 0;
  EXPECT_OK(aclrtEventElapsedTime(&milliseconds, start.get(), end.get()));
  EXPECT_GT(milliseconds, 0);
}

// Each callback comes half a second late.
TEST(CudaTrace, AKernelsTimeLeavesOutTheLatencyOfCallbacks) {
  const std::string path = testing::TempDir() + "trace" + std::to_string(getpid()) + ".json";
  setenv("FOOTHILL_TRACE", path.c_str(), 1);
  ASSERT_OK(aclrtSetDevice(0));
  const Buffer sum(Floats{1});
  KeepGpuBusy();
  Emulate("slow-callbacks");
  LaunchAdd(sum, sum, nullptr);
  Finish(nullptr);
  const std::string trace = (std::ostringstream() << std::ifstream(path).rdbuf()).str();
  std::remove(path.c_str());
  const size_t duration = trace.find(R"("dur":)", trace.find(R"("cat":"operator")"));
  ASSERT_NE(duration, std::string::npos);
  const double microseconds = std::stod(trace.substr(duration + 6));
  EXPECT_GT(microseconds, 0);
  EXPECT_LT(microseconds, 500'000);
}

}  // namespace
}  // namespace foothill::test
