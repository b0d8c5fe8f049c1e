#include <algorithm>
#include <chrono>
#include <ctime>
#include <set>

#include "aclnnop/aclnn_logical_not.h"
#include "fixture.h"

namespace foothill::test {
namespace {

using StreamTest = RuntimeTest;

TEST_F(StreamTest, BadHandlesAreToldApart) {
  Draws({"handle"});
  aclrtStream stale = Destroyed(NewStream());
  const Owned reuser = NewStream();
  const Owned event = NewEvent();
  int local = 0;
  EXPECT_NE(reuser.get(), stale);
  EXPECT_REFUSED(aclrtSynchronizeStream(stale), 107000, "stream is 0x", "already destroyed");
  EXPECT_REFUSED(aclrtDestroyStream(stale), 107000, "already destroyed", "a live aclrtStream");
  EXPECT_REFUSED(aclrtSynchronizeStream(event.get()), 107000, "is an aclrtEvent");
  EXPECT_REFUSED(aclrtSynchronizeStream(&local), 107000, "no handle");
  EXPECT_REFUSED(aclrtDestroyStream(nullptr), 100000, "stream is null");
  EXPECT_REFUSED(aclrtDestroyStreamForce(nullptr), 100000, "stream is null");
  EXPECT_OK(aclrtSynchronizeStream(reuser.get()));
}

TEST_F(StreamTest, OptionsAreChecked) {
  aclrtStream made = nullptr;
  EXPECT_REFUSED(aclrtCreateStream(nullptr), 100000, "stream is null");
  EXPECT_REFUSED(aclrtCreateStreamWithConfig(&made, 0, 64), 100000, "flag is 64");
  ASSERT_OK(aclrtCreateStreamWithConfig(&made, 7, ACL_STREAM_FAST_LAUNCH | ACL_STREAM_FAST_SYNC));
  EXPECT_OK(aclrtSetStreamFailureMode(made, ACL_STOP_ON_FAILURE));
  EXPECT_REFUSED(aclrtSetStreamFailureMode(made, 2), 100000, "mode is 2", "0 or 1");
  EXPECT_OK(aclrtSetStreamOverflowSwitch(made, 1));
  EXPECT_REFUSED(aclrtSetStreamOverflowSwitch(made, 2), 100000, "flag is 2");
  EXPECT_REFUSED(aclrtStreamQuery(made, nullptr), 100000, "status is null");
  EXPECT_REFUSED(aclrtStreamGetId(made, nullptr), 100000, "streamId is null");
  EXPECT_REFUSED(aclrtSynchronizeStreamWithTimeout(made, -2), 100000, "timeout is -2");
  EXPECT_OK(aclrtDestroyStream(made));
}

TEST_F(StreamTest, IdsDiffer) {
  const Owned other = NewStream();
  std::set<int32_t> ids;
  for (aclrtStream stream : {stream_, other.get(), aclrtStream{}}) {
    int32_t id = -1;
    EXPECT_OK(aclrtStreamGetId(stream, &id));
    ids.insert(id);
  }
  EXPECT_EQ(ids.size(), 3);
}

TEST_F(StreamTest, HeldWorkWaitsWhileOtherStreamsRun) {
  Draws({"missing-sync"});
  const Buffer held(64);
  const Buffer free(kLarge);
  const Owned other = NewStream();
  Hold hold(stream_);
  held.Fill(1, stream_);
  free.Fill(2, other.get());
  EXPECT_OK(aclrtSynchronizeStream(other.get()));
  EXPECT_TRUE(free.Holds(2));
  EXPECT_TRUE(held.Holds(0));
  EXPECT_FALSE(IsIdle(stream_));
  EXPECT_REFUSED(aclrtSynchronizeStreamWithTimeout(stream_, 0), 507046, "stalled");

  hold.Release();
  EXPECT_OK(aclrtSynchronizeStreamWithTimeout(stream_, 60000));
  EXPECT_TRUE(IsIdle(stream_));
  EXPECT_TRUE(held.Holds(1));
}

TEST_F(StreamTest, SmallWorkNeverOvertakesLargeWork) {
  constexpr uint8_t kRounds = 20;
  const Buffer large(kLarge);
  const Buffer log(kRounds);
  Bytes expected;
  for (uint8_t round = 0; round < kRounds; ++round) {
    large.Fill(round + 1, stream_);
    EXPECT_OK(aclrtMemcpyAsync(log.at(round), 1, large.at(kLarge - 1), 1,
                               ACL_MEMCPY_DEVICE_TO_DEVICE, stream_));
    expected.push_back(round + 1);
  }
  EXPECT_OK(aclrtSynchronizeStream(stream_));
  EXPECT_EQ(log.Read(), expected);
}

TEST_F(StreamTest, IdleThreadsSleepAndWakeAgain) {
  const Buffer buffer(kLarge);
  for (uint8_t round = 1; round <= 2; ++round) {
    buffer.Fill(round, stream_);
    Finish(stream_);
    EXPECT_TRUE(buffer.Holds(round));
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    const std::clock_t before = std::clock();
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    EXPECT_LT(std::clock() - before, CLOCKS_PER_SEC / 50);
  }
}

TEST_F(StreamTest, NullStreamWorkPrecedesLaterWorkElsewhere) {
  for (const bool stalled : {false, true}) {
    const Buffer weights(kLarge);
    const Buffer sample(16);
    Hold hold(nullptr);
    if (!stalled) hold.Release();
    weights.Fill(9, nullptr);
    sample.CopyFrom(weights, stream_);
    EXPECT_FALSE(stalled && IsIdle(stream_));
    hold.Release();
    EXPECT_OK(aclrtSynchronizeStream(stream_));
    EXPECT_TRUE(sample.Holds(9));
  }
}

TEST_F(StreamTest, DestroyRunsTheWorkAndForceDropsWhatIsStalled) {
  const Buffer buffer(kLarge);
  buffer.Fill(1, NewStream().get());
  EXPECT_TRUE(buffer.Holds(1));

  aclrtStream doomed = NewStream().release();
  const Owned event = NewEvent();
  buffer.Fill(2, doomed);
  const Hold hold(doomed);
  buffer.Fill(3, doomed);
  EXPECT_OK(aclrtRecordEvent(event.get(), doomed));
  EXPECT_OK(aclrtStreamWaitEvent(stream_, event.get()));
  EXPECT_OK(aclrtDestroyStreamForce(doomed));
  EXPECT_OK(aclrtSynchronizeStream(stream_));
  EXPECT_TRUE(buffer.Holds(2));
}

TEST_F(StreamTest, QueuedSnapshotsTakeBoundedMemory) {
  const Buffer target(1024);
  const Buffer large(kLarge);
  const Bytes source(target.size(), 7);
  const size_t before = FreeBytes();
  for (int round = 0; round < 3000; ++round) {
    if (round % 100 == 0) large.Fill(1, stream_);
    ASSERT_OK(aclrtMemcpyAsync(target.get(), 1024, source.data(), 1024, ACL_MEMCPY_HOST_TO_DEVICE,
                               stream_));
    ASSERT_LE(before - FreeBytes(), 1100 * 1024);
  }
  EXPECT_OK(aclrtSynchronizeStream(stream_));
  EXPECT_EQ(FreeBytes(), before);
}

TEST_F(StreamTest, QueuedLaunchesShareATemporary) {
  if (!OnCpu()) GTEST_SKIP() << "CUDA pools them";
  constexpr int64_t kCount = kLarge / sizeof(float);
  const Buffer data(Floats(kCount + 1, 0));
  // The two overlap, so each launch needs a temporary. It moves the negated values one place on.
  const Tensor in = NewTensor({kCount}, data.get());
  const Tensor out = NewTensor({kCount}, static_cast<float*>(data.get()) + 1);
  const size_t before = FreeBytes();
  for (int round = 0; round < 9; ++round) {
    ASSERT_OK(aclnnLogicalNot(nullptr, 0, PlanNot(in, out), stream_));
    ASSERT_LT(before - FreeBytes(), 3 * kLarge);  // one may be on its way out
  }
  EXPECT_OK(aclrtSynchronizeStream(stream_));
  EXPECT_EQ(FreeBytes(), before);
  const Floats values = data.ReadFloats();
  EXPECT_EQ(std::count(values.begin() + 9, values.end(), 1), kCount - 8);
}

}  // namespace
}  // namespace foothill::test
