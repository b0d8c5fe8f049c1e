#include "fixture.h"

namespace foothill::test {
namespace {

class EventTest : public RuntimeTest {
 protected:
  const Owned other_owner_ = NewStream();
  const Owned event_owner_ = NewEvent();
  const Owned external_owner_ = NewEvent(ACL_EVENT_EXTERNAL);
  aclrtStream other_ = other_owner_.get();
  aclrtEvent event_ = event_owner_.get();
  aclrtEvent external_ = external_owner_.get();
};

// The answers of the recorded-status query and the wait-status query, as numbers.
std::pair<int, int> Statuses(aclrtEvent event) {
  aclrtEventRecordedStatus recorded{-1};
  aclrtEventWaitStatus waited{-1};
  EXPECT_OK(aclrtQueryEventStatus(event, &recorded));
  EXPECT_OK(aclrtQueryEventWaitStatus(event, &waited));
  return {recorded, waited};
}

TEST_F(EventTest, BadArguments) {
  Draws({"handle"});
  aclrtEvent stale = nullptr;
  float ms = 0;
  ASSERT_OK(aclrtCreateEventExWithFlag(&stale, ACL_EVENT_SYNC | ACL_EVENT_TIME_LINE));
  ASSERT_OK(aclrtDestroyEvent(stale));
  EXPECT_REFUSED(aclrtCreateEvent(nullptr), 100000, "event is null");
  EXPECT_REFUSED(aclrtCreateEventWithFlag(&stale, 4), 100000, "flag is 4");
  EXPECT_REFUSED(aclrtDestroyEvent(stale), 107000, "already destroyed");
  EXPECT_REFUSED(aclrtDestroyEvent(nullptr), 100000, "event is null");
  EXPECT_REFUSED(aclrtRecordEvent(stale, stream_), 107000, "event is 0x");
  EXPECT_REFUSED(aclrtStreamWaitEvent(event_, event_), 107000, "stream is", "is an aclrtEvent");
  EXPECT_REFUSED(aclrtResetEvent(nullptr, stream_), 100000, "event is null");
  EXPECT_REFUSED(aclrtSynchronizeEvent(stream_), 107000, "is an aclrtStream");
  EXPECT_REFUSED(aclrtQueryEvent(event_, nullptr), 100000, "status is null");
  EXPECT_REFUSED(aclrtEventElapsedTime(nullptr, event_, event_), 100000, "ms is null");
  EXPECT_REFUSED(aclrtEventElapsedTime(&ms, event_, stale), 107000, "endEvent is 0x");
}

TEST_F(EventTest, UnrecordedCountsAsComplete) {
  EXPECT_TRUE(IsComplete(event_));
  EXPECT_OK(aclrtSynchronizeEvent(event_));
  EXPECT_OK(aclrtSynchronizeEvent(external_));
  EXPECT_OK(aclrtStreamWaitEvent(stream_, event_));
  EXPECT_TRUE(IsIdle(stream_));
}

TEST_F(EventTest, QueriesFollowTheRecord) {
  Hold hold(stream_);
  EXPECT_OK(aclrtRecordEvent(event_, stream_));
  EXPECT_FALSE(IsComplete(event_));
  EXPECT_EQ(Statuses(event_), std::pair(0, 0));
  EXPECT_OK(aclrtStreamWaitEvent(other_, event_));
  EXPECT_EQ(Statuses(event_), std::pair(0, 1));
  std::thread releaser([&] { hold.Release(); });
  EXPECT_OK(aclrtSynchronizeEvent(event_));
  releaser.join();
  EXPECT_TRUE(IsComplete(event_));
  EXPECT_EQ(Statuses(event_), std::pair(1, 0));
}

TEST_F(EventTest, OrdersRunningStreams) {
  const Buffer source(kLarge);
  const Buffer sample(16);
  for (uint8_t round = 1; round <= 10; ++round) {
    source.Fill(0, stream_);
    source.Fill(round, stream_);
    EXPECT_OK(aclrtRecordEvent(event_, stream_));
    EXPECT_OK(aclrtStreamWaitEvent(other_, event_));
    sample.CopyFrom(source, other_);
    EXPECT_OK(aclrtSynchronizeStream(other_));
    EXPECT_TRUE(IsComplete(event_));
    EXPECT_TRUE(sample.Holds(round));
  }
}

TEST_F(EventTest, AWaitOutlivesRerecordingResetAndDestruction) {
  const Buffer source(16);
  const Buffer copy(16);
  Owned event = NewEvent();
  Hold hold(stream_);
  source.Fill(4, stream_);
  EXPECT_OK(aclrtRecordEvent(event.get(), stream_));
  EXPECT_OK(aclrtStreamWaitEvent(other_, event.get()));
  copy.CopyFrom(source, other_);

  EXPECT_OK(aclrtResetEvent(event.get(), stream_));
  EXPECT_TRUE(IsComplete(event.get()));
  EXPECT_OK(aclrtRecordEvent(event.get(), nullptr));
  event.reset();
  EXPECT_FALSE(IsIdle(other_));
  hold.Release();
  EXPECT_OK(aclrtSynchronizeStream(other_));
  EXPECT_TRUE(copy.Holds(4));
}

TEST_F(EventTest, Timing) {
  const Buffer buffer(kLarge);
  const Owned end = NewEvent();
  float ms = -1;
  EXPECT_REFUSED(aclrtEventElapsedTime(&ms, event_, end.get()), 107006, "startEvent is unrecorded");
  EXPECT_OK(aclrtRecordEvent(event_, stream_));
  EXPECT_OK(aclrtSynchronizeEvent(event_));
  Hold hold(stream_);
  buffer.Fill(1, stream_);
  EXPECT_OK(aclrtRecordEvent(end.get(), stream_));
  EXPECT_REFUSED(aclrtEventElapsedTime(&ms, event_, end.get()), 507006, "endEvent is pending");
  hold.Release();
  EXPECT_OK(aclrtSynchronizeEvent(end.get()));
  EXPECT_OK(aclrtEventElapsedTime(&ms, event_, end.get()));
  EXPECT_GT(ms, 0);
  float reversed = 0;
  EXPECT_OK(aclrtEventElapsedTime(&reversed, end.get(), event_));
  EXPECT_EQ(reversed, -ms);
}

TEST_F(EventTest, ExternalWaitsStallUntilTheRecordAndResetRearms) {
  const Owned third = NewStream();
  for (int round = 0; round < 2; ++round) {
    EXPECT_OK(aclrtStreamWaitEvent(stream_, external_));
    EXPECT_OK(aclrtStreamWaitEvent(third.get(), external_));
    EXPECT_FALSE(IsIdle(stream_) || IsIdle(third.get()));
    EXPECT_OK(aclrtRecordEvent(external_, other_));
    EXPECT_OK(aclrtStreamWaitEvent(stream_, external_));
    EXPECT_OK(aclrtSynchronizeDevice());
    EXPECT_OK(aclrtResetEvent(external_, stream_));
  }
}

TEST_F(EventTest, EachQueuedWaitAndResetTakesOneExternalRecord) {
  Draws({"missing-sync"});
  const Buffer buffer(16);
  for (uint8_t round = 1; round <= 3; ++round) {
    EXPECT_OK(aclrtStreamWaitEvent(stream_, external_));
    EXPECT_OK(aclrtResetEvent(external_, stream_));
    buffer.Fill(round, stream_);
  }
  for (uint8_t round = 1; round <= 3; ++round) {
    EXPECT_TRUE(buffer.Holds(round - 1));
    EXPECT_OK(aclrtRecordEvent(external_, other_));
  }
  Finish(stream_);
  EXPECT_TRUE(buffer.Holds(3));
}

TEST_F(EventTest, AnotherStreamCanEndAWaitOfTheNullStream) {
  const Buffer buffer(kLarge);
  buffer.Fill(1, nullptr);
  EXPECT_OK(aclrtStreamWaitEvent(nullptr, external_));
  buffer.Fill(2, stream_);
  EXPECT_OK(aclrtRecordEvent(external_, stream_));
  EXPECT_OK(aclrtSynchronizeStream(nullptr));
  EXPECT_TRUE(buffer.Holds(2));
}

TEST_F(EventTest, ACircularWaitIsRefused) {
  aclrtStream stuck = NewStream().release();
  EXPECT_OK(aclrtStreamWaitEvent(stuck, external_));
  EXPECT_OK(aclrtRecordEvent(event_, stuck));
  EXPECT_OK(aclrtStreamWaitEvent(other_, event_));
  EXPECT_OK(aclrtRecordEvent(external_, other_));
  EXPECT_REFUSED(aclrtSynchronizeStream(other_), 507004, "external event", "never end");
  EXPECT_REFUSED(aclrtSynchronizeEvent(event_), 507004, "never end");
  EXPECT_REFUSED(aclrtDestroyStream(stuck), 507004, "never end");
  EXPECT_OK(aclrtDestroyStreamForce(stuck));
  EXPECT_OK(aclrtSynchronizeStream(other_));
}

}  // namespace
}  // namespace foothill::test
