// The finer rules of strict mode. strict_reports_test.py has one program for each kind of report.
#include <pthread.h>
#include <signal.h>
#include <sys/random.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>

#include "aclnnop/aclnn_logical_not.h"
#include "aclnnop/aclnn_trans_matmul_weight.h"
#include "fixture.h"

namespace foothill::test {
namespace {

const size_t page = sysconf(_SC_PAGESIZE);

uint8_t Read(const void* address) { return *static_cast<const volatile uint8_t*>(address); }

class StrictTest : public RuntimeTest {
 protected:
  void SetUp() override { ASSERT_TRUE(Strict()) << "expected FOOTHILL_CHECK=strict"; }

  static aclError Not(void* in, void* out, void* workspace, aclrtStream stream) {
    aclOpExecutor* executor = PlanNot(NewTensor({4}, in), NewTensor({4}, out));
    const aclError code = aclnnLogicalNot(workspace, kWorkspace, executor, stream);
    if (code != ACL_SUCCESS) aclDestroyAclOpExecutor(executor);
    return code;
  }

  const Owned other_owner_ = NewStream();
  aclrtStream other_ = other_owner_.get();
  const Buffer device_{4 * page};
};

TEST_F(StrictTest, EachKindOfCopyFitsOnePairOfMemories) {
  Bytes ordinary(32);
  const Owned pinned = NewPinned(32);
  const Owned range = NewReservation(kGranule);
  const Owned physical = NewPhysical(kGranule);
  const Owned mapping = NewMapping(range, 0, kGranule, physical);
  EXPECT_OK(aclrtMemset(range.get(), 32, 0, 32));
  const std::pair<void*, int> places[] = {
      {ordinary.data(), 0}, {pinned.get(), 0}, {device_.get(), 1}, {range.get(), 1}};
  for (const auto [from, from_device] : places) {
    for (const auto [to, to_device] : places) {
      for (int kind = 0; kind <= ACL_MEMCPY_DEFAULT; ++kind) {
        EXPECT_OK(aclrtMemcpy(static_cast<char*>(to) + 16, 16, from, 16,
                              static_cast<aclrtMemcpyKind>(kind)));
        const bool fits = kind == ACL_MEMCPY_DEFAULT || kind == 2 * from_device + to_device;
        EXPECT_EQ(TakeReports(), (fits ? Reports() : Reports{{"copy-kind", 1}})) << kind;
      }
    }
  }
}

TEST_F(StrictTest, AnAddedWorkspaceIsUntouchedAndMayLieOnOperands) {
  const Buffer pool(Floats(kWorkspace / 4, 3));
  EXPECT_OK(Not(pool.at(0), pool.at(16), pool.get(), stream_));
  EXPECT_OK(aclrtMemsetAsync(pool.at(32), 4, 0, 4, other_));
  EXPECT_EQ(Download(pool.at(64), 4), Bytes({0, 0, 0x40, 0x40}));
  EXPECT_OK(aclrtSynchronizeDevice());
  Floats expected(kWorkspace / 4, 3);
  std::fill_n(&expected[4], 5, 0);
  EXPECT_EQ(pool.ReadFloats(), expected);
}

TEST_F(StrictTest, AnOperandDoesNotHideTheWorkspaceBeneathIt) {
  const Buffer workspace(kWorkspace);
  EXPECT_OK(Not(device_.at(0), device_.at(0), workspace.get(), stream_));
  workspace.Fill(0, stream_);
  EXPECT_OK(Not(device_.at(16), device_.at(16), workspace.get(), other_));
  EXPECT_DRAWN({"race", 1});
  EXPECT_OK(aclrtSynchronizeDevice());
}

TEST_F(StrictTest, AWorkspaceMustBeLiveDeviceMemory) {
  Bytes host(kWorkspace);
  EXPECT_EQ(Not(device_.get(), device_.get(), host.data(), stream_), 107000);
  EXPECT_DRAWN({"host-pointer", 1});

  const Owned range = NewReservation(kGranule);
  const Owned physical = NewPhysical(kGranule);
  EXPECT_OK(
      Not(device_.get(), device_.get(), NewMapping(range, 0, kGranule, physical).get(), stream_));
  EXPECT_DRAWN({"use-after-free", 1});

  Buffer workspace(kWorkspace);
  const Owned graph = Capture(
      stream_, [&] { EXPECT_OK(Not(device_.get(), device_.get(), workspace.get(), stream_)); });
  workspace.Free();
  EXPECT_OK(aclmdlRIExecuteAsync(graph.get(), stream_));
  EXPECT_DRAWN({"use-after-free", 1});
  Finish(stream_);
}

TEST_F(StrictTest, TransMatmulWeightAsksForNoWorkspace) {
  uint64_t size = 1;
  aclOpExecutor* executor = nullptr;
  ASSERT_OK(aclnnTransMatmulWeightGetWorkspaceSize(NewTensor({4, 4}, device_.get()).get(), &size,
                                                   &executor));
  EXPECT_EQ(size, 0);
  EXPECT_OK(aclnnTransMatmulWeight(nullptr, 0, executor, nullptr));
}

TEST_F(StrictTest, AFailureStillSpoilsItsResult) {
  const BadSelect select;
  const Buffer out(4);
  EXPECT_OK(select.Launch(out, stream_, device_.get()));
  float result = 0;
  EXPECT_EQ(aclrtMemcpy(&result, 4, out.get(), 4, ACL_MEMCPY_DEVICE_TO_HOST), 507015);
  EXPECT_EQ(aclrtSynchronizeStream(stream_), 507015);
}

// Each test runs on a block of aclrtMallocHost, and on registered memory.
class PinnedTest : public StrictTest, public testing::WithParamInterface<bool> {
 protected:
  PinnedTest() {
    if (!GetParam()) return;
    void* address = nullptr;
    EXPECT_OK(aclrtHostRegister(memory_.get(), 4 * page, ACL_HOST_REGISTER_MAPPED, &address));
    registration_.reset(address);
  }

  void TearDown() override { EXPECT_OK(aclrtSynchronizeDevice()); }

  uint8_t* At(size_t offset) const { return static_cast<uint8_t*>(memory_.get()) + offset; }
  volatile uint8_t& Byte(size_t offset) const { return *At(offset); }

  void Fetch(size_t offset, size_t bytes, aclrtStream stream) const {
    EXPECT_OK(aclrtMemcpyAsync(At(offset), bytes, device_.at(offset), bytes,
                               ACL_MEMCPY_DEVICE_TO_HOST, stream));
  }
  void Send(size_t offset, aclrtStream stream) const {
    EXPECT_OK(
        aclrtMemcpyAsync(device_.at(offset), page, At(0), page, ACL_MEMCPY_HOST_TO_DEVICE, stream));
  }

  const Owned memory_ = GetParam() ? Owned(std::aligned_alloc(page, 4 * page),
                                           [](void* block) { return std::free(block), 0; })
                                   : NewPinned(4 * page);
  Owned registration_{nullptr, aclrtHostUnregister};
};

INSTANTIATE_TEST_SUITE_P(Memory, PinnedTest, testing::Bool(),
                         [](const auto& its) { return its.param ? "Registered" : "Allocated"; });

TEST_P(PinnedTest, OnlyThePagesThatACopyHasToItselfAreGuarded) {
  device_.Fill(7, stream_);
  Fetch(1, 3 * page, stream_);
  Byte(0) = 1;
  Byte(3 * page + 1) = 1;
  EXPECT_DRAWN();
  Read(At(2 * page));
  EXPECT_DRAWN({"pending-copy", 1});
  Finish(stream_);
  EXPECT_EQ(Bytes(At(1), At(3 * page + 1)), Bytes(3 * page, 7));
}

TEST_P(PinnedTest, TheGapsBetweenRowsAreFree) {
  EXPECT_OK(aclrtMemcpy2dAsync(At(0), 2 * page, device_.get(), page, page, 2,
                               ACL_MEMCPY_DEVICE_TO_HOST, stream_));
  Byte(page) = 1;
  EXPECT_DRAWN();
  Read(At(2 * page));
  EXPECT_DRAWN({"pending-copy", 1});
}

TEST_P(PinnedTest, ASourceMayBeReadAndIsGuardedUntilItsLastCopyIsOver) {
  std::memset(At(0), 5, page);
  Send(0, stream_);
  Send(page, other_);
  EXPECT_EQ(Read(At(0)), 5);
  Finish(stream_);
  EXPECT_DRAWN();
  Byte(0) = 5;
  EXPECT_DRAWN({"pending-copy", 1});
  Finish(other_);
  EXPECT_EQ(Download(device_.get(), 2 * page), Bytes(2 * page, 5));
}

TEST_P(PinnedTest, AnEventFreesTheCopiesBeforeIt) {
  const Owned event = NewEvent();
  Fetch(0, page, stream_);
  EXPECT_OK(aclrtRecordEvent(event.get(), stream_));
  Fetch(page, page, stream_);
  while (!IsComplete(event.get())) std::this_thread::yield();
  Byte(0) = 1;
  EXPECT_DRAWN();
  Read(At(page));
  EXPECT_DRAWN({"pending-copy", 1});
}

TEST_P(PinnedTest, HeldAndReplayedCopiesAreGuardedToo) {
  const Owned graph = Capture(stream_, [&] { Fetch(0, page, stream_); });
  Byte(0) = 1;
  EXPECT_DRAWN();
  for (const bool releases_first : {false, true}) {
    Hold hold(stream_);
    EXPECT_OK(aclmdlRIExecuteAsync(graph.get(), stream_));
    if (releases_first) hold.Release();
    Read(At(0));
    EXPECT_DRAWN({"pending-copy", 1});
    hold.Release();
    Finish(stream_);
  }
}

TEST_P(PinnedTest, ABlockingCallbackMayUseWhatALaterCopyWill) {
  EXPECT_OK(aclrtSubscribeReport(pthread_self(), stream_));
  const aclrtCallback add = [](void* byte) { ++*static_cast<uint8_t*>(byte); };
  for (int round = 0; round < 3; ++round) {
    Fetch(0, page, stream_);
    EXPECT_OK(aclrtLaunchCallback(add, At(0), ACL_CALLBACK_BLOCK, stream_));
    Send(0, stream_);
  }
  for (int round = 0; round < 3; ++round) EXPECT_OK(aclrtProcessReport(-1));
  EXPECT_DRAWN();
  Read(At(1));
  EXPECT_DRAWN();
  Byte(1) = 0;
  EXPECT_DRAWN({"pending-copy", 1});
  Finish(stream_);
  EXPECT_EQ(device_.Read()[0], 3);
}

TEST_P(PinnedTest, SoMayItsOwnThreadsWhateverSignalsItBlocks) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  const Reporter reporter(stream_);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  Hold hold(stream_);
  const aclrtCallback fill = [](void* to) { std::thread(std::memset, to, 6, page).join(); };
  EXPECT_OK(aclrtLaunchCallback(fill, At(0), ACL_CALLBACK_BLOCK, stream_));
  Send(0, stream_);
  hold.Release();
  Finish(stream_);
  EXPECT_EQ(Download(device_.get(), page), Bytes(page, 6));
}

TEST_P(PinnedTest, ACallbackExcusesNeitherTheSubmitterNorAnotherStreamsCopy) {
  static std::atomic<int> stage;
  stage = 0;
  const aclrtCallback linger = [](void* byte) {
    Read(byte);
    for (stage = 1; stage == 1;) std::this_thread::yield();
  };
  const Reporter reporter(stream_);
  const Hold hold(other_);
  Fetch(page, page, other_);
  EXPECT_OK(aclrtLaunchCallback(linger, At(page), ACL_CALLBACK_BLOCK, stream_));
  Fetch(0, page, stream_);
  while (stage == 0) std::this_thread::yield();
  EXPECT_DRAWN({"pending-copy", 1});
  Read(At(0));
  EXPECT_DRAWN({"pending-copy", 1});
  stage = 2;
  Finish(stream_);
}

TEST_P(PinnedTest, ASystemCallThatAGuardStopsInACallbackFailsTheRun) {
  EXPECT_OK(aclrtSubscribeReport(pthread_self(), stream_));
  const aclrtCallback fill = [](void* to) { EXPECT_EQ(getrandom(to, 16, 0), -1); };
  EXPECT_OK(aclrtLaunchCallback(fill, At(0), ACL_CALLBACK_BLOCK, stream_));
  Send(0, stream_);
  EXPECT_OK(aclrtProcessReport(-1));
  EXPECT_DRAWN({"pending-copy", 1});
}

TEST_P(PinnedTest, TheRuntimesOwnAccessesPassAGuard) {
  Bytes ordinary(page);
  device_.Fill(9, stream_);
  Fetch(0, page, stream_);
  EXPECT_OK(aclrtMemcpy(ordinary.data(), page, At(0), page, ACL_MEMCPY_HOST_TO_HOST));
  EXPECT_OK(aclrtMemset(At(0), page, 1, page));
  EXPECT_DRAWN({"missing-sync", 2});
  EXPECT_EQ(ordinary, Bytes(page, 9));
  EXPECT_OK(Not(At(0), At(16), device_.get(), stream_));
  Finish(stream_);
  EXPECT_EQ(TakeReports().count("pending-copy"), 0);
  EXPECT_EQ(Bytes(At(12), At(20)), Bytes({1, 1, 1, 1, 0, 0, 0, 0}));
}

TEST_F(StrictTest, GuardsLeaveMappingsForTheProgram) {
  constexpr size_t kRows = 40'000;
  const Owned pinned = NewPinned(2 * kRows * page);
  const Owned range = NewReservation(kRows * page);
  const Owned physical = NewPhysical(kRows * page);
  const Owned mapping = NewMapping(range, 0, kRows * page, physical);
  Hold hold(stream_);
  EXPECT_OK(aclrtMemcpy2dAsync(range.get(), page, pinned.get(), 2 * page, page, kRows,
                               ACL_MEMCPY_HOST_TO_DEVICE, stream_));
  NewPinned(1);
  EXPECT_OK(aclrtDestroyStreamForce(std::exchange(stream_, NewStream().release())));
}

TEST_F(StrictTest, AResetEndsTheRuleOfAGlobalCapture) {
  Capture(stream_, [&] {
    float value = 0;
    EXPECT_EQ(aclrtMemcpy(&value, 4, device_.get(), 4, ACL_MEMCPY_DEFAULT), 107030);
    EXPECT_DRAWN({"refused-call", 1});
    EXPECT_OK(aclrtResetDevice(0));
    EXPECT_OK(aclrtSetDevice(0));
    EXPECT_OK(aclrtMemcpy(&value, 4, device_.get(), 4, ACL_MEMCPY_DEFAULT));
  });
}

TEST_F(StrictTest, SmallPinnedBlocksShareNoPage) {
  const Owned first = NewPinned(1);
  const Owned second = NewPinned(1);
  EXPECT_OK(aclrtMemcpyAsync(first.get(), 1, device_.get(), 1, ACL_MEMCPY_DEVICE_TO_HOST, stream_));
  *static_cast<volatile char*>(second.get()) = 1;
  EXPECT_DRAWN();
  Read(first.get());
  EXPECT_DRAWN({"pending-copy", 1});
  Finish(stream_);
}

}  // namespace
}  // namespace foothill::test
