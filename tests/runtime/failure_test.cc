// Who learns that queued work has failed, and what becomes of the work behind it.
#include <optional>
#include <thread>

#include "fixture.h"

namespace foothill::test {
namespace {

constexpr aclError kFault = ACL_ERROR_RT_AICORE_EXCEPTION;
constexpr aclrtMemcpyKind kToHost = ACL_MEMCPY_DEVICE_TO_HOST;

// The parameter says whether the failing stream is stalled until all its work is submitted.
class FailureTest : public RuntimeTest, public testing::WithParamInterface<bool> {
 protected:
  void SetUp() override {
    if (GetParam()) hold_.emplace(side_.get());
  }

  void Fail(aclrtStream stream) const { EXPECT_OK(select_.Launch(out_, stream)); }
  void Release() { hold_.reset(); }

  // Waits without being told of a failure.
  void RunOut() {
    Release();
    EXPECT_OK(aclrtMemset(spare_.get(), 4, 0, 4));
  }

  Owned Recorded(aclrtStream stream) const {
    Owned event = NewEvent();
    EXPECT_OK(aclrtRecordEvent(event.get(), stream));
    return event;
  }

  const BadSelect select_{};
  const Buffer out_{Floats{9}};
  const Buffer sum_{Floats{1}};
  const Buffer spare_{4};
  const Owned side_ = NewStream();
  std::optional<Hold> hold_;
};

TEST_P(FailureTest, TheDeviceWaitsForEveryStreamBeforeItReports) {
  const Buffer large(kLarge);
  const Buffer ones(Floats(kLarge / sizeof(float), 1));
  Fail(nullptr);
  for (int round = 0; round < 100; ++round) LaunchAdd(large, ones, side_.get());
  Release();
  EXPECT_REFUSED(aclrtSynchronizeDevice(), kFault, "aclnnIndexSelect failed", "index holds 7");
  EXPECT_TRUE(IsIdle(side_.get()));
  EXPECT_OK(aclrtSynchronizeDevice());
  EXPECT_EQ(large.ReadFloats().back(), 100);
}

TEST_P(FailureTest, ItTravelsThroughAChainOfEventsAndIsReportedOnceOnEachStream) {
  const Owned middle = NewStream();
  Fail(side_.get());
  EXPECT_OK(aclrtStreamWaitEvent(middle.get(), Recorded(side_.get()).get()));
  EXPECT_OK(aclrtStreamWaitEvent(stream_, Recorded(middle.get()).get()));
  LaunchAdd(sum_, out_, stream_);
  Release();
  for (aclrtStream stream : {stream_, side_.get()}) {
    EXPECT_REFUSED(aclrtSynchronizeStream(stream), kFault, "aclnnIndexSelect", "index holds 7");
    EXPECT_OK(aclrtSynchronizeStream(stream));
  }
}

TEST_P(FailureTest, AStreamThatFollowsTheNullStreamInheritsItsFailure) {
  Fail(nullptr);
  LaunchAdd(sum_, out_, side_.get());
  Release();
  EXPECT_REFUSED(aclrtSynchronizeStream(side_.get()), kFault, "index holds 7");
  LaunchAdd(sum_, out_, side_.get());
  EXPECT_OK(aclrtSynchronizeStream(side_.get()));
  EXPECT_EQ(aclrtSynchronizeStream(nullptr), kFault);
}

TEST_P(FailureTest, AWaitForEarlierWorkSucceeds) {
  LaunchAdd(sum_, sum_, side_.get());
  const Owned before = Recorded(side_.get());
  Fail(side_.get());
  RunOut();
  EXPECT_TRUE(IsComplete(before.get()));
  EXPECT_OK(aclrtSynchronizeEvent(before.get()));
  EXPECT_OK(aclrtStreamWaitEvent(stream_, before.get()));
  EXPECT_OK(aclrtSynchronizeStream(stream_));
  EXPECT_EQ(sum_.ReadFloats(), Floats{2});
  EXPECT_EQ(aclrtSynchronizeStream(side_.get()), kFault);
}

TEST_P(FailureTest, AReportOfOneFailureDoesNotSwallowLaterOnes) {
  std::vector<Owned> events;
  for (int round = 0; round < 3; ++round) {
    Fail(side_.get());
    events.push_back(Recorded(side_.get()));
  }
  Fail(side_.get());
  RunOut();
  for (const Owned& event : events) {
    EXPECT_EQ(aclrtSynchronizeEvent(event.get()), kFault);
    EXPECT_OK(aclrtSynchronizeEvent(event.get()));
  }
  EXPECT_EQ(aclrtSynchronizeStream(side_.get()), kFault);
  EXPECT_OK(aclrtSynchronizeStream(side_.get()));
}

TEST_P(FailureTest, EveryThreadThatWaitsForTheEventIsTold) {
  Fail(side_.get());
  const Owned event = Recorded(side_.get());
  Release();
  for (int round = 0; round < 3; ++round) {
    std::thread([&] { EXPECT_EQ(aclrtSynchronizeEvent(event.get()), kFault); }).join();
  }
}

TEST_P(FailureTest, AQueryFailsUntilAWaitHasReportedIt) {
  Fail(side_.get());
  const Owned event = Recorded(side_.get());
  RunOut();
  aclrtStreamStatus stream_status = ACL_STREAM_STATUS_RESERVED;
  aclrtEventStatus event_status = ACL_EVENT_STATUS_RESERVED;
  EXPECT_REFUSED(aclrtStreamQuery(side_.get(), &stream_status), kFault, "index holds 7");
  EXPECT_REFUSED(aclrtQueryEvent(event.get(), &event_status), kFault, "index holds 7");
  EXPECT_EQ(stream_status, ACL_STREAM_STATUS_COMPLETE);
  EXPECT_EQ(event_status, ACL_EVENT_STATUS_COMPLETE);
  EXPECT_EQ(aclrtSynchronizeStream(side_.get()), kFault);
  EXPECT_TRUE(IsIdle(side_.get()) && IsComplete(event.get()));
}

TEST_P(FailureTest, ABlockingCopyOfASpoiledResultIsRefused) {
  Fail(side_.get());
  LaunchAdd(sum_, out_, side_.get());
  Release();
  float value = -1;
  EXPECT_REFUSED(aclrtMemcpy(&value, 4, out_.get(), 4, kToHost), kFault, "index holds 7");
  EXPECT_REFUSED(aclrtMemcpy(&value, 4, sum_.get(), 4, kToHost), kFault, "index holds 7");
  EXPECT_EQ(value, -1);
  EXPECT_TRUE(spare_.Holds(0));
  EXPECT_EQ(aclrtSynchronizeStream(side_.get()), kFault);
  EXPECT_EQ(sum_.ReadFloats(), Floats{10});
}

TEST_P(FailureTest, AStoppingStreamSkipsWorkUntilTheReport) {
  EXPECT_OK(aclrtSetStreamFailureMode(side_.get(), ACL_STOP_ON_FAILURE));
  Fail(side_.get());
  const Owned event = Recorded(side_.get());
  LaunchAdd(sum_, out_, side_.get());
  sum_.CopyFrom(out_, side_.get());
  sum_.Fill(0, side_.get());
  Release();
  EXPECT_EQ(aclrtSynchronizeEvent(event.get()), kFault);
  Finish(side_.get());
  EXPECT_EQ(sum_.ReadFloats(), Floats{1});
  LaunchAdd(sum_, out_, side_.get());
  Finish(side_.get());
  EXPECT_EQ(sum_.ReadFloats(), Floats{10});
}

// PyTorch synchronises only the stream that it reads from, and all of its streams stop.
TEST_P(FailureTest, AReportOnOneStreamRestartsTheOthers) {
  const auto hand_over = [&] {
    EXPECT_OK(aclrtStreamWaitEvent(stream_, Recorded(side_.get()).get()));
    LaunchAdd(sum_, out_, stream_);
    Release();
    return aclrtSynchronizeStream(stream_);
  };
  for (aclrtStream stream : {stream_, side_.get()}) {
    EXPECT_OK(aclrtSetStreamFailureMode(stream, ACL_STOP_ON_FAILURE));
  }
  Fail(side_.get());
  EXPECT_EQ(hand_over(), kFault);
  EXPECT_EQ(sum_.ReadFloats(), Floats{1});
  LaunchAdd(out_, out_, side_.get());
  EXPECT_OK(hand_over());
  EXPECT_EQ(sum_.ReadFloats(), Floats{19});
}

TEST_P(FailureTest, HeldWorkIsSkippedThoughItIsReleasedAfterTheReport) {
  EXPECT_OK(aclrtSetStreamFailureMode(side_.get(), ACL_STOP_ON_FAILURE));
  Fail(side_.get());
  const Owned event = Recorded(side_.get());
  Hold later(side_.get());
  LaunchAdd(sum_, out_, side_.get());
  Release();
  EXPECT_EQ(aclrtSynchronizeEvent(event.get()), kFault);
  later.Release();
  Finish(side_.get());
  EXPECT_EQ(sum_.ReadFloats(), Floats{1});
}

TEST_P(FailureTest, AReportedFailureDoesNotComeBackThroughOldRecords) {
  Fail(side_.get());
  Owned event = Recorded(side_.get());
  const Owned graph =
      Capture(stream_, [&] { EXPECT_OK(aclrtStreamWaitEvent(stream_, event.get())); });
  Release();
  for (int round = 0; round < 3; ++round) {
    EXPECT_OK(aclmdlRIExecuteAsync(graph.get(), stream_));
    for (aclrtStream stream : {stream_, side_.get()}) {
      EXPECT_OK(aclrtStreamWaitEvent(stream, event.get()));
      LaunchAdd(sum_, sum_, stream);
      event = Recorded(stream);
    }
    EXPECT_EQ(aclrtSynchronizeDevice(), round == 0 ? kFault : ACL_SUCCESS);
  }
}

TEST_P(FailureTest, AnInheritedFailureDoesNotHideTheStreamsOwn) {
  Fail(side_.get());
  const Owned event = Recorded(side_.get());
  EXPECT_OK(aclrtStreamWaitEvent(stream_, event.get()));
  EXPECT_OK(select_.Launch(sum_, stream_));
  EXPECT_OK(aclrtStreamWaitEvent(stream_, event.get()));
  RunOut();
  EXPECT_EQ(aclrtSynchronizeStream(side_.get()), kFault);
  aclrtStreamStatus status{};
  EXPECT_EQ(aclrtStreamQuery(stream_, &status), kFault);
  EXPECT_EQ(aclrtSynchronizeStream(stream_), kFault);
}

TEST_P(FailureTest, TheLastOfManyIsStillReported) {
  for (int round = 0; round < 500; ++round) Fail(side_.get());
  const Owned event = Recorded(side_.get());
  Fail(side_.get());
  RunOut();
  EXPECT_EQ(aclrtSynchronizeEvent(event.get()), kFault);
  EXPECT_EQ(aclrtSynchronizeStream(side_.get()), kFault);
  EXPECT_OK(aclrtSynchronizeStream(side_.get()));
}

TEST_P(FailureTest, TheEndOfAStreamReportsWhatNoWaitHas) {
  for (const auto destroy : {aclrtDestroyStream, aclrtDestroyStreamForce}) {
    aclrtStream doomed = NewStream().release();
    Fail(doomed);
    EXPECT_EQ(destroy(doomed), kFault);
  }
}

TEST_P(FailureTest, ADroppedRecordStillCarriesTheFailuresBeforeIt) {
  aclrtStream doomed = NewStream().release();
  Fail(doomed);
  const Hold hold(doomed);
  EXPECT_OK(aclrtStreamWaitEvent(stream_, Recorded(doomed).get()));
  EXPECT_EQ(aclrtDestroyStreamForce(doomed), kFault);
  EXPECT_REFUSED(aclrtSynchronizeStream(stream_), kFault, "index holds 7");
}

INSTANTIATE_TEST_SUITE_P(RunningOrStalled, FailureTest, testing::Bool());

}  // namespace
}  // namespace foothill::test
