#include <pthread.h>

#include "fixture.h"

namespace foothill::test {
namespace {

class GraphTest : public RuntimeTest {
 protected:
  void Replay(const Owned& graph, aclrtStream stream) {
    EXPECT_OK(aclmdlRIExecuteAsync(graph.get(), stream));
    Finish(stream);
  }

  void Follow(aclrtStream follower, aclrtStream leader) {
    EXPECT_OK(aclrtRecordEvent(event_.get(), leader));
    EXPECT_OK(aclrtStreamWaitEvent(follower, event_.get()));
  }

  static aclmdlRI GraphCapturing(aclrtStream stream) {
    aclmdlRICaptureStatus status = ACL_MODEL_RI_CAPTURE_STATUS_INVALIDATED;
    aclmdlRI graph = &status;
    EXPECT_OK(aclmdlRICaptureGetInfo(stream, &status, &graph));
    EXPECT_EQ(status, graph != nullptr ? ACL_MODEL_RI_CAPTURE_STATUS_ACTIVE
                                       : ACL_MODEL_RI_CAPTURE_STATUS_NONE);
    return graph;
  }

  const Owned other_ = NewStream();
  const Owned event_ = NewEvent();
  const Buffer in_{Floats{0, 5}};
  const Buffer middle_{Floats{7, 7}};
  const Buffer out_{Floats{7, 7}};
};

TEST_F(GraphTest, WorkRunsOnlyInReplaysOnAnyStreamWithCurrentContents) {
  const Owned graph = Capture(stream_, [&] {
    LaunchNot(in_, middle_, stream_);
    out_.CopyFrom(middle_, stream_);
    in_.Fill(0, stream_);
  });
  Finish(stream_);
  EXPECT_EQ(out_.ReadFloats(), (Floats{7, 7}));
  Replay(graph, stream_);
  EXPECT_EQ(out_.ReadFloats(), (Floats{1, 0}));
  for (aclrtStream stream : {other_.get(), aclrtStream{}}) {
    out_.Fill(0, stream);
    Replay(graph, stream);
    EXPECT_EQ(out_.ReadFloats(), (Floats{1, 1}));
  }
}

TEST_F(GraphTest, TheHandleExistsFromTheBeginning) {
  aclmdlRI during = nullptr;
  EXPECT_EQ(GraphCapturing(stream_), nullptr);
  const Owned graph = Capture(stream_, [&] {
    during = GraphCapturing(stream_);
    EXPECT_EQ(GraphCapturing(other_.get()), nullptr);
  });
  EXPECT_EQ(graph.get(), during);
  EXPECT_EQ(GraphCapturing(stream_), nullptr);
  Replay(graph, stream_);
}

TEST_F(GraphTest, AnEventDrawsAnotherStreamIn) {
  const Owned graph = Capture(stream_, [&] {
    LaunchNot(in_, middle_, stream_);
    Follow(other_.get(), stream_);
    EXPECT_EQ(GraphCapturing(other_.get()), GraphCapturing(stream_));
    out_.CopyFrom(middle_, other_.get());
    Follow(stream_, other_.get());
    aclmdlRI early = nullptr;
    EXPECT_REFUSED(aclmdlRICaptureEnd(other_.get(), &early), 107000, "drawn into the capture");
  });
  EXPECT_EQ(GraphCapturing(other_.get()), nullptr);
  Replay(graph, stream_);
  EXPECT_EQ(out_.ReadFloats(), (Floats{1, 0}));
}

TEST_F(GraphTest, AnOrdinarySourceIsRefusedAndAllocatedHostMemoryIsReadInEachReplay) {
  void* block = nullptr;
  ASSERT_OK(aclrtMallocHost(&block, 8));
  const Owned owner(block, aclrtFreeHost);
  const Floats ordinary = {1, 2};
  const Owned graph = Capture(stream_, [&] {
    constexpr aclrtMemcpyKind kKind = ACL_MEMCPY_HOST_TO_DEVICE;
    EXPECT_REFUSED(aclrtMemcpyAsync(middle_.get(), 8, ordinary.data(), 8, kKind, stream_), 107000,
                   "src is ordinary host memory", "aclrtMallocHost");
    EXPECT_OK(aclrtMemcpyAsync(out_.get(), 8, block, 8, kKind, stream_));
  });
  for (const float value : {3.0F, 4.0F}) {
    static_cast<float*>(block)[0] = static_cast<float*>(block)[1] = value;
    Replay(graph, stream_);
    EXPECT_EQ(out_.ReadFloats(), Floats(2, value));
  }
}

TEST_F(GraphTest, MemoryMayBeAllocatedMappedAndFreedDuringTheCapture) {
  Draws({"use-after-free"});
  const size_t free = FreeBytes();
  Owned graph = Capture(stream_, [&] {
    const Buffer constant(Floats{3, 4});
    out_.CopyFrom(constant, stream_);
    const Owned range = NewReservation(kGranule);
    NewMapping(range, 0, kGranule, NewPhysical(kGranule));
  });
  const Buffer reuser(Floats{9, 9});
  Replay(graph, stream_);
  EXPECT_EQ(out_.ReadFloats(), (Floats{3, 4}));
  EXPECT_EQ(FreeBytes(), free - 2 * 64);
  Destroyed(std::move(graph));
  EXPECT_EQ(FreeBytes(), free - 64);
}

TEST_F(GraphTest, AStalledReplayOutlivesItsGraph) {
  Owned graph = Capture(stream_, [&] { LaunchNot(in_, out_, stream_); });
  Hold hold(stream_);
  EXPECT_OK(aclmdlRIExecuteAsync(graph.get(), stream_));
  Destroyed(std::move(graph));
  hold.Release();
  Finish(stream_);
  EXPECT_EQ(out_.ReadFloats(), (Floats{1, 0}));
}

TEST_F(GraphTest, AReplayCanBeCaptured) {
  Owned inner = Capture(stream_, [&] { LaunchNot(in_, middle_, stream_); });
  const Owned outer = Capture(stream_, [&] {
    EXPECT_OK(aclmdlRIExecuteAsync(inner.get(), stream_));
    LaunchNot(middle_, out_, stream_);
  });
  Destroyed(std::move(inner));
  EXPECT_EQ(middle_.ReadFloats(), (Floats{7, 7}));
  Replay(outer, stream_);
  EXPECT_EQ(out_.ReadFloats(), (Floats{0, 1}));
}

TEST_F(GraphTest, EachReplayWaitsForExternalEventsAndMakesItsCallbacks) {
  Owned external = NewEvent(ACL_EVENT_EXTERNAL);
  int calls = 0;
  const aclrtCallback count = [](void* counter) { ++*static_cast<int*>(counter); };
  EXPECT_OK(aclrtSubscribeReport(pthread_self(), stream_));
  const Owned graph = Capture(stream_, [&] {
    EXPECT_OK(aclrtStreamWaitEvent(stream_, external.get()));
    EXPECT_OK(aclrtResetEvent(external.get(), stream_));
    EXPECT_OK(aclrtLaunchCallback(count, &calls, ACL_CALLBACK_BLOCK, stream_));
  });
  for (int round = 1; round <= 2; ++round) {
    EXPECT_OK(aclmdlRIExecuteAsync(graph.get(), stream_));
    EXPECT_EQ(aclrtProcessReport(0), 507012);
    EXPECT_OK(aclrtRecordEvent(external.get(), other_.get()));
    EXPECT_OK(aclrtProcessReport(-1));
    Finish(stream_);
    EXPECT_EQ(calls, round);
  }
}

TEST_F(GraphTest, ARefusedReplaySubmitsNothing) {
  Owned external = NewEvent(ACL_EVENT_EXTERNAL);
  EXPECT_OK(aclrtSubscribeReport(pthread_self(), stream_));
  const Owned inner = Capture(stream_, [&] {
    EXPECT_OK(aclrtLaunchCallback([](void*) {}, nullptr, ACL_CALLBACK_NO_BLOCK, stream_));
    EXPECT_OK(aclrtRecordEvent(external.get(), stream_));
  });
  const Owned graph = Capture(stream_, [&] {
    out_.Fill(0, stream_);
    EXPECT_OK(aclmdlRIExecuteAsync(inner.get(), stream_));
  });
  external.reset();
  EXPECT_REFUSED(aclmdlRIExecuteAsync(graph.get(), stream_), 107000, "event", "was destroyed");
  EXPECT_OK(aclrtUnSubscribeReport(pthread_self(), stream_));
  EXPECT_REFUSED(aclmdlRIExecuteAsync(graph.get(), stream_), 107015, "no subscribed thread");
  Finish(stream_);
  EXPECT_EQ(out_.ReadFloats(), (Floats{7, 7}));
}

TEST_F(GraphTest, EachReplayRecordsItsEventsForStreamsAndOtherGraphs) {
  const Owned producer = Capture(stream_, [&] {
    LaunchAdd(middle_, in_, stream_);
    EXPECT_OK(aclrtRecordEvent(event_.get(), stream_));
  });
  const auto consume = [&] {
    EXPECT_OK(aclrtStreamWaitEvent(other_.get(), event_.get()));
    out_.CopyFrom(middle_, other_.get());
  };
  const Owned consumer = Capture(other_.get(), consume);
  for (const float sum : {12.0F, 17.0F}) {
    Hold hold(stream_);
    EXPECT_OK(aclmdlRIExecuteAsync(producer.get(), stream_));
    if (sum == 12) {
      consume();
    } else {
      EXPECT_OK(aclmdlRIExecuteAsync(consumer.get(), other_.get()));
    }
    EXPECT_FALSE(IsComplete(event_.get()));
    hold.Release();
    Finish(other_.get());
    EXPECT_EQ(out_.ReadFloats(), (Floats{7, sum}));
  }
}

TEST_F(GraphTest, RefusalsLeaveTheCaptureIntact) {
  const Owned graph = Capture(stream_, [&] {
    aclmdlRI unfinished = GraphCapturing(stream_);
    aclrtStreamStatus stream_status{};
    aclrtEventStatus event_status{};
    uint8_t byte = 0;
    EXPECT_OK(aclrtRecordEvent(event_.get(), stream_));
    EXPECT_REFUSED(aclrtSynchronizeStream(stream_), 107000, "being captured");
    EXPECT_REFUSED(aclrtStreamQuery(stream_, &stream_status), 107000, "being captured");
    EXPECT_REFUSED(aclrtDestroyStream(stream_), 107000, "being captured");
    EXPECT_REFUSED(aclrtSynchronizeEvent(event_.get()), 107000, "recorded in the capture");
    EXPECT_REFUSED(aclrtQueryEvent(event_.get(), &event_status), 107000, "in the capture");
    EXPECT_REFUSED(aclrtMemcpyAsync(&byte, 1, in_.get(), 1, ACL_MEMCPY_DEVICE_TO_HOST, stream_),
                   107000, "dst is ordinary host memory");
    EXPECT_REFUSED(aclrtMemsetAsync(&byte, 1, 0, 1, stream_), 107000, "ordinary host memory");
    EXPECT_REFUSED(aclmdlRICaptureBegin(stream_, ACL_MODEL_RI_CAPTURE_MODE_RELAXED), 107000,
                   "already in the capture");
    EXPECT_REFUSED(aclmdlRICaptureEnd(stream_, nullptr), 100000, "modelRI is null");
    EXPECT_REFUSED(aclmdlRIExecuteAsync(unfinished, other_.get()), 107000, "still capturing");
    EXPECT_REFUSED(aclmdlRIDestroy(unfinished), 107000, "still capturing");
    LaunchNot(in_, out_, stream_);
  });
  Replay(graph, stream_);
  EXPECT_EQ(out_.ReadFloats(), (Floats{1, 0}));
}

TEST_F(GraphTest, BadArguments) {
  Draws({"handle"});
  aclmdlRI graph = nullptr;
  EXPECT_REFUSED(aclmdlRICaptureBegin(stream_, aclmdlRICaptureMode{3}), 100000, "mode is 3");
  EXPECT_REFUSED(aclmdlRICaptureEnd(stream_, &graph), 107000, "not being captured");
  EXPECT_REFUSED(aclmdlRICaptureGetInfo(stream_, nullptr, nullptr), 100000, "is null");
  EXPECT_REFUSED(aclmdlRIExecuteAsync(nullptr, stream_), 100000, "modelRI is null");
  EXPECT_REFUSED(aclmdlRIDestroy(stream_), 107000, "is an aclrtStream", "aclmdlRI");

  aclrtStream doomed = NewStream().release();
  EXPECT_OK(aclmdlRICaptureBegin(doomed, ACL_MODEL_RI_CAPTURE_MODE_THREAD_LOCAL));
  graph = GraphCapturing(doomed);
  EXPECT_OK(aclrtDestroyStreamForce(doomed));
  EXPECT_REFUSED(aclmdlRIExecuteAsync(graph, stream_), 107000, "already destroyed");
}

}  // namespace
}  // namespace foothill::test
