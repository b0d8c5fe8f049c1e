// The finer rules of the checker. reports_test.py has one program for each kind of report, and
// random_program_test.cc covers plain streams and events.
#include <pthread.h>

#include <algorithm>
#include <array>
#include <random>

#include "aclnnop/aclnn_logical_not.h"
#include "aclnnop/aclnn_median.h"
#include "fixture.h"
#include "foothill/foothill.h"

namespace foothill::test {
namespace {

class CheckerTest : public RuntimeTest {
 protected:
  void SetUp() override { ASSERT_TRUE(Checking()) << "expected FOOTHILL_CHECK=1"; }
  void TearDown() override { EXPECT_OK(aclrtSynchronizeDevice()); }

  // out = not in, on `count` floats that lie `stride` apart.
  static aclError Not(void* in, void* out, aclrtStream stream, int64_t count = 4,
                      int64_t stride = 1) {
    const auto describe = [&](void* data) {
      return Tensor(
          aclCreateTensor(&count, 1, ACL_FLOAT, &stride, 0, ACL_FORMAT_ND, &count, 1, data),
          aclDestroyTensor);
    };
    aclOpExecutor* executor = PlanNot(describe(in), describe(out));
    const aclError code = aclnnLogicalNot(nullptr, 0, executor, stream);
    if (code != ACL_SUCCESS) aclDestroyAclOpExecutor(executor);
    return code;
  }

  static Owned NewUnwritten(size_t size) {
    void* address = nullptr;
    EXPECT_OK(aclrtMalloc(&address, size, ACL_MEM_MALLOC_HUGE_FIRST));
    return {address, aclrtFree};
  }

  static float* Element(const Owned& memory, size_t index) {
    return static_cast<float*>(memory.get()) + index;
  }

  const Owned other_owner_ = NewStream();
  aclrtStream other_ = other_owner_.get();
  const Buffer a_{16};
  const Buffer b_{16};
};

TEST_F(CheckerTest, InterleavedViewsShareNothing) {
  constexpr int64_t kCount = 50'000;
  const Buffer both(2 * kCount * sizeof(float));
  EXPECT_OK(Not(both.at(0), both.at(0), stream_, kCount, 2));
  EXPECT_OK(Not(both.at(4), both.at(4), other_, kCount, 2));
  EXPECT_DRAWN();
  Finish(stream_);
  Download(both.at(8 * (kCount - 1)), 4);
  EXPECT_DRAWN();
  Download(both.at(8 * (kCount - 1)), 5);
  EXPECT_DRAWN({"missing-sync", 1});
  Finish(other_);
}

TEST_F(CheckerTest, APointerJustBehindAnAllocationIsOutOfBounds) {
  const Owned memory = NewUnwritten(32);  // and 32 of padding
  EXPECT_REFUSED(aclrtMemset(Element(memory, 16), 8, 0, 8), 107000, "outside its allocation");
  EXPECT_EQ(Not(a_.get(), Element(memory, 16), stream_), 107000);
  EXPECT_DRAWN({"out-of-bounds", 2});
}

TEST_F(CheckerTest, AFillOfABlockTooLargeToWithholdIsRefused) {
  if (*EMULATOR != 0 || !OnCpu()) GTEST_SKIP();
  void* const stale = NewUnwritten(size_t{300} << 20).get();
  EXPECT_REFUSED(aclrtMemset(static_cast<char*>(stale) + (150 << 20), 8, 0, 8), 107000, "freed");
  EXPECT_DRAWN({"use-after-free", 1});
}

TEST_F(CheckerTest, AnExternalEventOrdersTheStreamsOfAGraph) {
  aclrtEvent fork = nullptr;
  aclrtEvent external = nullptr;
  aclmdlRI graph = nullptr;
  ASSERT_OK(aclrtCreateEvent(&fork));
  ASSERT_OK(aclrtCreateEventWithFlag(&external, ACL_EVENT_EXTERNAL));
  EXPECT_OK(aclmdlRICaptureBegin(stream_, ACL_MODEL_RI_CAPTURE_MODE_GLOBAL));
  EXPECT_OK(aclrtRecordEvent(fork, stream_));
  EXPECT_OK(aclrtStreamWaitEvent(other_, fork));
  EXPECT_OK(Not(a_.get(), b_.get(), stream_));
  EXPECT_OK(aclrtRecordEvent(external, stream_));
  EXPECT_OK(aclrtStreamWaitEvent(other_, external));
  EXPECT_OK(Not(b_.get(), a_.get(), other_));
  EXPECT_OK(aclrtRecordEvent(fork, other_));
  EXPECT_OK(aclrtStreamWaitEvent(stream_, fork));
  EXPECT_OK(aclmdlRICaptureEnd(stream_, &graph));
  EXPECT_OK(aclmdlRIExecuteAsync(graph, stream_));
  Finish(stream_);
  EXPECT_DRAWN();
  EXPECT_OK(aclmdlRIDestroy(graph));
  EXPECT_OK(aclrtDestroyEvent(external));
  EXPECT_OK(aclrtDestroyEvent(fork));
}

TEST_F(CheckerTest, PooledMemoryMayBeReusedInStreamOrder) {
  const Buffer pool(64);
  for (size_t round = 0; round < 12; ++round) {
    EXPECT_OK(Not(a_.get(), pool.at(4 * round), stream_));
    EXPECT_OK(Not(pool.at(4 * round), a_.get(), stream_));
  }
  Finish(stream_);
  EXPECT_DRAWN();
}

TEST_F(CheckerTest, AQueryThatSaysCompleteIsASynchronisation) {
  const Owned event = NewEvent();
  a_.Fill(1, stream_);
  EXPECT_OK(aclrtRecordEvent(event.get(), stream_));
  b_.Fill(2, other_);
  while (!IsComplete(event.get()) || !IsIdle(other_)) std::this_thread::yield();
  EXPECT_TRUE(a_.Holds(1) && b_.Holds(2));
  EXPECT_DRAWN();
}

TEST_F(CheckerTest, AWaitThatTimesOutIsNone) {
  a_.Fill(1, stream_);
  Hold hold(stream_);
  EXPECT_EQ(aclrtSynchronizeStreamWithTimeout(stream_, 0), 507046);
  EXPECT_TRUE(a_.Holds(1));
  EXPECT_DRAWN({"missing-sync", 1});
}

TEST_F(CheckerTest, AnExternalWaitOrdersWorkThatIsSubmittedLater) {
  const Owned event = NewEvent(ACL_EVENT_EXTERNAL);
  EXPECT_OK(aclrtStreamWaitEvent(other_, event.get()));
  EXPECT_OK(Not(a_.get(), b_.get(), other_));
  a_.Fill(1, stream_);
  EXPECT_OK(aclrtRecordEvent(event.get(), stream_));
  EXPECT_DRAWN();
  FinishUnseen();
  b_.Fill(1, stream_);
  EXPECT_DRAWN({"race", 1});
}

TEST_F(CheckerTest, ABlockingCallbackStandsInItsStream) {
  EXPECT_OK(aclrtSubscribeReport(pthread_self(), stream_));
  const aclrtCallback read = [](void* data) { Download(data, 16); };
  for (const auto type : {ACL_CALLBACK_BLOCK, ACL_CALLBACK_NO_BLOCK}) {
    a_.Fill(1, stream_);
    EXPECT_OK(aclrtLaunchCallback(read, a_.get(), type, stream_));
    a_.Fill(2, stream_);
    EXPECT_OK(aclrtProcessReport(-1));
    Finish(stream_);
    EXPECT_EQ(TakeReports()["missing-sync"], type == ACL_CALLBACK_BLOCK ? 0 : 1);
  }
}

TEST_F(CheckerTest, PaddingRunsAndWhatLiesBeyondIsRefused) {
  EXPECT_OK(Not(a_.get(), a_.get(), stream_, 16));
  EXPECT_DRAWN({"out-of-bounds", 2});
  EXPECT_EQ(Not(a_.get(), a_.get(), stream_, 17), 107000);
  EXPECT_DRAWN({"out-of-bounds", 2});
  EXPECT_EQ(Not(a_.at(4), a_.at(4), stream_, 3, -1), 107000);
  EXPECT_DRAWN({"out-of-bounds", 2});
  EXPECT_OK(aclrtMemsetAsync(b_.at(1), 16, 0, 16, stream_));
  EXPECT_DRAWN({"out-of-bounds", 1});
}

TEST_F(CheckerTest, WrittenBytesAreKnownOneByOne) {
  constexpr int64_t kCount = 40'000;  // several of the shadow's pages
  const Buffer source(2 * kCount * sizeof(float));
  const Owned memory = NewUnwritten(source.size());
  EXPECT_OK(Not(source.get(), Element(memory, 0), stream_, kCount, 2));
  EXPECT_OK(Not(Element(memory, 0), source.get(), stream_, kCount / 2, 4));
  EXPECT_OK(Not(source.get(), Element(memory, 1), stream_, kCount - 1, 2));
  EXPECT_OK(aclrtMemsetAsync(Element(memory, 2 * kCount - 1), 4, 0, 3, stream_));
  EXPECT_OK(Not(memory.get(), source.get(), stream_, 2 * kCount - 1));
  EXPECT_DRAWN();
  EXPECT_OK(Not(memory.get(), source.get(), stream_, 2 * kCount));
  EXPECT_DRAWN({"uninitialized", 1});
  Finish(stream_);
}

TEST_F(CheckerTest, AWorkspaceIsAnOperand) {
  const Buffer in(kLarge + 4);
  const Buffer out(8);
  uint64_t size = 0;
  const auto plan = [&](size_t index) {
    aclOpExecutor* executor = nullptr;
    EXPECT_OK(aclnnNanMedianGetWorkspaceSize(
        NewTensor(in).get(), NewTensor({1}, out.at(4 * index)).get(), &size, &executor));
    return executor;
  };
  aclOpExecutor* first = plan(0);
  if (size == 0) {
    EXPECT_OK(aclDestroyAclOpExecutor(first));
    GTEST_SKIP() << "this back end needs no workspace";
  }
  Bytes host(size);
  const Buffer workspace(size);
  EXPECT_REFUSED(aclnnNanMedian(host.data(), size, first, stream_), 107000, "workspace is in no");
  EXPECT_DRAWN({"host-pointer", 1});
  EXPECT_OK(aclnnNanMedian(workspace.get(), size, first, stream_));
  EXPECT_OK(aclnnNanMedian(workspace.get(), size, plan(1), other_));
  EXPECT_DRAWN({"race", 1});
  EXPECT_OK(aclrtSynchronizeDevice());
}

TEST_F(CheckerTest, OperandsMustBeTheDevicesOwn) {
  void* host = nullptr;
  ASSERT_OK(aclrtMallocHost(&host, 16));
  const Owned owner(host, aclrtFreeHost);
  EXPECT_OK(Not(a_.get(), host, stream_));
  EXPECT_DRAWN({"host-pointer", 1});
  Finish(stream_);

  ASSERT_OK(aclrtSetDevice(1));
  EXPECT_OK(Not(a_.get(), a_.get(), nullptr));
  EXPECT_DRAWN({"host-pointer", 2});
  EXPECT_OK(aclrtDeviceEnablePeerAccess(0, 0));
  EXPECT_OK(Not(a_.get(), a_.get(), nullptr));
  EXPECT_DRAWN();
}

TEST_F(CheckerTest, ACopyNeedsDeviceMemoryWhereItsKindSaysSo) {
  Bytes from(16, 1);
  Bytes to(16);
  EXPECT_REFUSED(aclrtMemcpy(to.data(), 16, from.data(), 16, ACL_MEMCPY_HOST_TO_DEVICE), 107000,
                 "dst is in no allocation");
  EXPECT_DRAWN({"host-pointer", 1});
  void* freed = Destroyed(NewUnwritten(16));
  EXPECT_REFUSED(aclrtMemcpy(to.data(), 16, freed, 16, ACL_MEMCPY_DEVICE_TO_HOST), 107000, "freed");
  EXPECT_DRAWN({"use-after-free", 1});
  EXPECT_EQ(to, Bytes(16));
}

TEST_F(CheckerTest, TheDefaultKindOfCopyTakesEitherMemoryOnEitherSide) {
  const Bytes from(16, 1);
  Bytes between(16);
  Bytes to(16);
  const Owned device = NewUnwritten(16);
  EXPECT_OK(aclrtMemcpy(between.data(), 16, from.data(), 16, ACL_MEMCPY_DEFAULT));
  EXPECT_OK(aclrtMemcpy(device.get(), 16, between.data(), 16, ACL_MEMCPY_DEFAULT));
  EXPECT_OK(aclrtMemcpy(to.data(), 16, device.get(), 16, ACL_MEMCPY_DEFAULT));
  EXPECT_EQ(to, from);
  EXPECT_DRAWN();
}

TEST_F(CheckerTest, ALentBufferIsWrittenDeviceMemoryUntilItsLastReturn) {
  if (!OnCpu()) GTEST_SKIP() << "a GPU cannot borrow host memory";
  Floats host(8);
  float* data = host.data();
  EXPECT_OK(foothillRegisterBuffer(data, 16));
  EXPECT_OK(foothillRegisterBuffer(data, 16));
  EXPECT_OK(Not(data, data, stream_));
  EXPECT_OK(foothillUnregisterBuffer(data, 16));
  EXPECT_DRAWN();
  EXPECT_EQ(Not(data, data, stream_, 5), 107000);
  EXPECT_DRAWN({"out-of-bounds", 2});
  EXPECT_OK(foothillUnregisterBuffer(data, 16));
  EXPECT_DRAWN({"use-after-free", 1});
  Finish(stream_);
  EXPECT_EQ(Not(data, a_.get(), stream_), 107000);
  EXPECT_DRAWN({"host-pointer", 1});
}

TEST_F(CheckerTest, AnUploadIsDoneWithALentBufferWhenItReturns) {
  const Bytes host(16);
  for (const bool stalled : {false, true}) {
    Hold hold(stream_);
    if (!stalled) hold.Release();
    EXPECT_OK(foothillRegisterBuffer(host.data(), 16));
    EXPECT_OK(aclrtMemcpyAsync(a_.get(), 16, host.data(), 16, ACL_MEMCPY_HOST_TO_DEVICE, stream_));
    EXPECT_OK(foothillUnregisterBuffer(host.data(), 16));
  }
  EXPECT_DRAWN();
}

TEST_F(CheckerTest, BadArguments) {
  uint64_t count = 0;
  EXPECT_OK(foothillRegisterBuffer(nullptr, 0));
  EXPECT_OK(foothillUnregisterBuffer(nullptr, 0));
  EXPECT_REFUSED(foothillRegisterBuffer(nullptr, 1), 100000, "address is null");
  EXPECT_REFUSED(foothillRegisterBuffer(&count, SIZE_MAX), 100000, "2^63");
  EXPECT_REFUSED(foothillUnregisterBuffer(&count, 8), 107000, "an earlier foothillRegisterBuffer");
  EXPECT_REFUSED(foothillTakeReports("races", &count), 100000, "\"races\"", "missing-sync");
  EXPECT_REFUSED(foothillTakeReports(nullptr, &count), 100000, "kind is null");
  EXPECT_REFUSED(foothillTakeReports("race", nullptr), 100000, "count is null");
}

TEST_F(CheckerTest, VirtualMemoryIsCheckedAsFarAsItIsMapped) {
  const Owned range = NewReservation(2 * kGranule);
  const Owned physical = NewPhysical(kGranule);
  Owned mapping = NewMapping(range, 0, kGranule, physical);
  EXPECT_OK(Not(range.get(), a_.get(), stream_));
  EXPECT_DRAWN({"uninitialized", 1});
  EXPECT_EQ(Not(a_.get(), Element(range, kGranule / 4 - 3), stream_), 107000);
  EXPECT_DRAWN({"out-of-bounds", 1});
  EXPECT_OK(Not(a_.get(), range.get(), stream_));
  Finish(stream_);
  Destroyed(std::move(mapping));
  EXPECT_EQ(Not(range.get(), a_.get(), stream_), 107000);
  EXPECT_DRAWN({"use-after-free", 1});

  const Owned fresh = NewPhysical(kGranule);
  mapping = NewMapping(range, 0, kGranule, fresh);
  EXPECT_OK(Not(range.get(), a_.get(), stream_));
  EXPECT_DRAWN({"uninitialized", 1});
  Finish(stream_);
}

TEST_F(CheckerTest, EachReplayIsCheckedAsWork) {
  const Owned memory = NewUnwritten(16);
  const Owned graph = Capture(stream_, [&] { EXPECT_OK(Not(memory.get(), b_.get(), stream_)); });
  b_.Read();
  EXPECT_DRAWN();
  EXPECT_OK(aclmdlRIExecuteAsync(graph.get(), stream_));
  EXPECT_DRAWN({"uninitialized", 1});
  Finish(stream_);
  EXPECT_OK(aclrtMemset(memory.get(), 16, 0, 16));
  EXPECT_OK(aclmdlRIExecuteAsync(graph.get(), stream_));
  EXPECT_OK(aclmdlRIExecuteAsync(graph.get(), other_));
  EXPECT_DRAWN({"race", 1});
  EXPECT_OK(aclrtSynchronizeDevice());
}

TEST_F(CheckerTest, TheStreamsOfAGraphMayRace) {
  const Owned event = NewEvent();
  Capture(stream_, [&] {
    a_.Fill(1, stream_);
    EXPECT_OK(aclrtRecordEvent(event.get(), stream_));
    EXPECT_OK(aclrtStreamWaitEvent(other_, event.get()));
    b_.CopyFrom(a_, other_);
    EXPECT_DRAWN();
    a_.Fill(2, stream_);
    EXPECT_DRAWN({"race", 1});
  });
  EXPECT_DRAWN({"unjoined-stream", 1});
}

TEST_F(CheckerTest, AViewAcrossMappingsMeetsOnlyItsOwnBytesElsewhere) {
  constexpr size_t kEnd = kGranule / 4;  // of the first mapping, in floats
  const Owned range = NewReservation(3 * kGranule);
  const Owned shared = NewPhysical(kGranule);
  const Owned own = NewPhysical(kGranule);
  const Owned mappings[] = {NewMapping(range, 0, kGranule, own),
                            NewMapping(range, kGranule, kGranule, shared),
                            NewMapping(range, 2 * kGranule, kGranule, shared)};
  const Buffer zeros(64);
  EXPECT_OK(Not(zeros.get(), Element(range, kEnd - 4), stream_, 5, 2));
  EXPECT_OK(Not(zeros.get(), Element(range, 2 * kEnd - 3), other_, 3));
  EXPECT_OK(Not(zeros.get(), Element(range, 2 * kEnd + 1), other_, 3, 2));
  EXPECT_DRAWN();
  EXPECT_OK(Not(Element(range, 2 * kEnd + 4), a_.get(), other_, 1));
  EXPECT_DRAWN({"race", 1});
  EXPECT_OK(aclrtSynchronizeDevice());
  EXPECT_OK(Not(Element(range, kEnd), zeros.get(), stream_, 6));
  EXPECT_DRAWN();
  EXPECT_OK(Not(Element(range, kEnd), zeros.get(), stream_, 7));
  EXPECT_DRAWN({"uninitialized", 1});
  Finish(stream_);
}

// So many accesses are pending that the search needs the index.
TEST_F(CheckerTest, ARaceIsFoundAmongManyViewsOfAMatrix) {
  constexpr int kSide = 200;
  const Buffer matrix(kSide * kSide * sizeof(float));
  std::mt19937 random(1);
  const auto zero = [&](aclrtStream stream, std::set<int>& cells) {
    const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
    const int step = std::array{kSide, kSide, kSide + 1, 2 * kSide, 3 * kSide, 7}[below(6)];
    const int rows = 1 + below(8);
    const int columns = 1 + below(3);
    const int first = below(kSide * kSide - rows * step);
    for (int i = 0; i < rows * columns; ++i) cells.insert(first + i / columns * step + i % columns);
    EXPECT_OK(LaunchZero(NewView(matrix.get(), {rows, columns}, {step, 1}, first), stream));
  };
  std::set<int> pending;
  for (int i = 0; i < 400; ++i) zero(stream_, pending);
  int races = 0;
  for (int i = 0; i < 2000; ++i) {
    std::set<int> cells;
    zero(other_, cells);
    const bool meets = std::ranges::any_of(cells, [&](int its) { return pending.contains(its); });
    ASSERT_EQ(TakeReports()["race"], meets) << i;
    races += meets ? 1 : 0;
  }
  EXPECT_GT(races, 500);
  EXPECT_LT(races, 1500);
  EXPECT_OK(aclrtSynchronizeDevice());
}

// Each stream's round follows the other's last, unless a record comes too early.
TEST_F(CheckerTest, ARaceIsFoundBetweenTwoHeldStreams) {
  for (const int early_round : {-1, 1}) {
    const Owned turn = NewEvent(ACL_EVENT_EXTERNAL);
    Hold hold(stream_);
    std::vector<Owned> done;
    for (int round = 0; round < 4; ++round) {
      a_.Fill(1, stream_);
      EXPECT_OK(aclrtRecordEvent(done.emplace_back(NewEvent()).get(), stream_));
      EXPECT_OK(aclrtStreamWaitEvent(stream_, turn.get()));
      EXPECT_OK(aclrtResetEvent(turn.get(), stream_));
    }
    for (int round = 0; round < 4; ++round) {
      EXPECT_OK(aclrtStreamWaitEvent(other_, done[round].get()));
      if (round == early_round) EXPECT_OK(aclrtRecordEvent(turn.get(), other_));
      a_.Fill(2, other_);
      if (round != early_round) EXPECT_OK(aclrtRecordEvent(turn.get(), other_));
    }
    hold.Release();
    EXPECT_OK(aclrtSynchronizeDevice());
    EXPECT_EQ(TakeReports()["race"], early_round >= 0);
  }
}

TEST_F(CheckerTest, AStreamThatJoinsACaptureMustBeWaitedForEvenWithoutWork) {
  const Owned event = NewEvent();
  Capture(stream_, [&] {
    EXPECT_OK(aclrtRecordEvent(event.get(), stream_));
    EXPECT_OK(aclrtStreamWaitEvent(other_, event.get()));
  });
  EXPECT_DRAWN({"unjoined-stream", 1});
}

TEST_F(CheckerTest, HeldWorkIsJudgedByTheRecordThatReleasesIt) {
  for (const bool too_early : {false, true}) {
    const Owned event = NewEvent(ACL_EVENT_EXTERNAL);
    for (int round = 0; round < 3; ++round) {
      EXPECT_OK(aclrtStreamWaitEvent(other_, event.get()));
      a_.Fill(1, other_);
      EXPECT_OK(aclrtResetEvent(event.get(), other_));
    }
    if (too_early) EXPECT_OK(aclrtRecordEvent(event.get(), stream_));
    FinishUnseen();
    a_.Fill(2, stream_);
    for (int round = too_early ? 1 : 0; round < 3; ++round) {
      EXPECT_OK(aclrtRecordEvent(event.get(), stream_));
    }
    EXPECT_OK(aclrtSynchronizeDevice());
    EXPECT_EQ(TakeReports()["race"], too_early);
  }
}

}  // namespace
}  // namespace foothill::test
