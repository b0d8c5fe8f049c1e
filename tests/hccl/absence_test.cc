// Ranks that are absent, late or dead.
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <thread>

#include "aclnnop/aclnn_permute.h"
#include "job.h"

namespace foothill::test {
namespace {

using std::chrono_literals::operator""ms;
using std::chrono_literals::operator""s;

// Forks a child that inherits the rank's sockets, as a DataLoader's worker does. It ends after so
// many signals.
void ForkABystander(const Rank& self, int signals) {
  if (fork() != 0) return;
  self.AwaitSignals(signals);
  _exit(0);
}

TEST(Absence, RanksThatNeverJoinAreNamed) {
  Job{.size = 4, .environment = {{"HCCL_CONNECT_TIMEOUT", " 1.0\r\n"}}, .joins = false}.Run(
      [](Rank& self) {
        self.Signal();
        self.AwaitSignals(4);
        if (self.rank % 2 == 1) return;
        EXPECT_TRUE(Refused("HcclCommInitRootInfo", self.Join(), HCCL_E_TIMEOUT,
                            {"rank 1 and rank 3 did not join within 1 s (HCCL_CONNECT_TIMEOUT)"}));
      });
}

TEST(Absence, RanksThatNeverCallAreNamed) {
  Job{3, {{"HCCL_EXEC_TIMEOUT", "1.5"}}}.Run([](Rank& self) {
    const char* text =
        "rank 0 has waited for rank 1 and rank 2 for 1.5 s (HCCL_EXEC_TIMEOUT) in HcclBarrier";
    if (self.rank != 0) return self.ExpectFailure(HCCL_E_TIMEOUT, {text});
    testing::internal::CaptureStderr();
    EXPECT_OK(HcclBarrier(self.comm, self.stream));
    self.ExpectFailedCollective(HCCL_E_TIMEOUT, {text});
    EXPECT_EQ(
        testing::internal::GetCapturedStderr(),
        "Foothill: rank 0 has waited for rank 1 and rank 2 for 0.75 s in HcclBarrier, after 0 "
        "collectives, and goes on waiting.\n");
  });
}

TEST(Absence, TheTimeoutCountsFromWhenTheStreamComesToTheCollective) {
  Job{.size = 1, .joins = false}.Run([](Rank& self) {
    HcclCommConfig config;
    HcclCommConfigInit(&config);
    config.hcclExecTimeOut = 1;
    ASSERT_OK(HcclCommInitRootInfoConfig(1, &self.Root(), 0, &config, &self.comm));
    const Owned other = NewStream();
    Hold hold(other.get());
    EXPECT_OK(HcclBarrier(self.comm, other.get()));
    std::this_thread::sleep_for(1500ms);
    EXPECT_OK(HcclBarrier(self.comm, self.stream));
    self.ExpectFailedCollective(HCCL_E_TIMEOUT,
                                {"for 1 s (hcclExecTimeOut) behind an earlier HcclBarrier"});
    hold.Release();
    EXPECT_EQ(aclrtSynchronizeStream(other.get()), kCollectiveFailed);
  });
}

// The timeouts are far off, so only the news of the death can end these.
void ExpectDeathToBeNamed(uint32_t victim, bool has_child, size_t bytes) {
  Job{.size = 3, .environment = {{"FOOTHILL_HCCL_PEER_TIMEOUT", "0"}}, .killed = {victim}}.Run(
      [&](Rank& self) {
        const Buffer data(bytes);
        if (self.rank == victim && has_child) ForkABystander(self, 5);
        for (int i = 0; i < 1000; ++i) EXPECT_OK(self.Sum(data, bytes / 4));
        self.Signal();
        if (self.rank == victim) {
          self.AwaitSignals(3);
          std::this_thread::sleep_for(30ms);
          raise(SIGKILL);
        }
        const std::string name = "rank " + std::to_string(victim) + ", which is process";
        self.ExpectFailedCollective(HCCL_E_REMOTE, {name, "has died"});
        self.Signal();
      });
}

TEST(Absence, ARankThatIsKilledDuringATransferIsNamed) {
  for (const uint32_t victim : {0, 2}) {
    ExpectDeathToBeNamed(victim, false, kLarge);
    ExpectDeathToBeNamed(victim, true, kLarge);
  }
}

TEST(Absence, ARankThatStopsRunningIsNamed) {
  for (const uint32_t victim : {0, 1}) {
    Job{.size = 2, .environment = {{"FOOTHILL_HCCL_PEER_TIMEOUT", "2"}}, .killed = {victim}}.Run(
        [&](Rank& self) {
          if (self.rank == victim) raise(SIGSTOP);
          EXPECT_OK(HcclBarrier(self.comm, self.stream));
          self.ExpectFailedCollective(HCCL_E_REMOTE,
                                      {"rank " + std::to_string(victim) + ", which is",
                                       "silent for 2 s (FOOTHILL_HCCL_PEER_TIMEOUT)"});
        });
  }
}

TEST(Absence, ARankThatLeavesFailsOnlyTheCallsThatNeedIt) {
  for (const bool destroys : {false, true}) {
    Job{3}.Run([&](Rank& self) {
      const Buffer data(Floats{1});
      self.ExpectWorking();
      if (self.rank == 2) {
        if (!destroys) ForkABystander(self, 5);
        self.Signal();
        if (!destroys) self.comm = nullptr;
        return;
      }
      self.AwaitSignals(1);
      std::this_thread::sleep_for(300ms);
      EXPECT_OK((self.rank == 0 ? HcclSend : HcclRecv)(data.get(), 1, HCCL_DATA_TYPE_FP32,
                                                       1 - self.rank, self.comm, self.stream));
      Finish(self.stream);
      self.Signal();
      self.AwaitSignals(3);
      const char* text = "has exited or destroyed the communicator";
      if (self.rank == 0) {
        self.ExpectFailure(HCCL_E_REMOTE, {"rank 2, which is", text});
      } else {
        EXPECT_OK(HcclRecv(data.get(), 1, HCCL_DATA_TYPE_FP32, 2, self.comm, self.stream));
        self.ExpectFailedCollective(HCCL_E_REMOTE, {"rank 2, which is", text});
      }
      self.Signal();
    });
  }
}

TEST(Absence, ARankThatLeavesIsNotHiddenByALateOne) {
  Job{3}.Run([](Rank& self) {
    const Texts texts = {"rank 1, which is", "has exited or destroyed the communicator"};
    if (self.rank == 0) return self.ExpectFailure(HCCL_E_REMOTE, texts);
    if (self.rank == 1) return self.AwaitSignals(1);
    EXPECT_OK(HcclBarrier(self.comm, self.stream));
    std::this_thread::sleep_for(100ms);
    self.Signal();
    self.ExpectFailedCollective(HCCL_E_REMOTE, texts);
  });
}

// The workers that Python's multiprocessing forks end with _exit.
TEST(Absence, TheOthersGoOnAfterTheRootHasExited) {
  for (const bool abruptly : {false, true}) {
    Job{3}.Run([&](Rank& self) {
      const Buffer data(Floats{1});
      self.ExpectWorking();
      if (self.rank == 0) {
        self.Destroy();
        if (abruptly) _exit(Verdict());
        return;
      }
      std::this_thread::sleep_for(500ms);
      const auto pass = self.rank == 1 ? HcclSend : HcclRecv;
      EXPECT_OK(pass(data.get(), 1, HCCL_DATA_TYPE_FP32, 3 - self.rank, self.comm, self.stream));
      Finish(self.stream);
      self.Signal();
      self.AwaitSignals(2);
      EXPECT_OK(HcclRecv(data.get(), 1, HCCL_DATA_TYPE_FP32, 0, self.comm, self.stream));
      self.ExpectFailedCollective(HCCL_E_REMOTE, {"rank 0, which is"});
    });
  }
}

// Rank 0 gives up a barrier in some way, and rank 1 is told.
void ExpectAbandonment(const RankBody& abandon, const char* text) {
  Job{2}.Run([&](Rank& self) {
    if (self.rank == 1) return self.ExpectFailure(HCCL_E_REMOTE, {text});
    EXPECT_OK(HcclBarrier(self.comm, self.stream));
    abandon(self);
  });
}

TEST(Absence, DestroyingACommunicatorFailsItsWorkAndWaitsForNobody) {
  const char* text = "rank 0 has destroyed the communicator before its collectives had finished";
  ExpectAbandonment(
      [&](Rank& self) {
        self.Destroy();
        EXPECT_REFUSED(aclrtSynchronizeStream(nullptr), kCollectiveFailed, text);
        EXPECT_OK(aclrtSynchronizeStream(nullptr));
        EXPECT_REFUSED(aclrtSynchronizeStream(self.stream), kCollectiveFailed, text);
      },
      text);
}

TEST(Absence, SoDoExitingAndDestroyingTheStreamByForce) {
  ExpectAbandonment([](Rank& self) { self.comm = self.stream = nullptr; },
                    "rank 0 has exited before its collectives had finished");
  ExpectAbandonment(
      [](Rank& self) {
        EXPECT_OK(aclrtDestroyStreamForce(std::exchange(self.stream, nullptr)));
        EXPECT_REFUSED(aclrtSynchronizeDevice(), kCollectiveFailed, "destroyed by force");
      },
      "rank 0 has dropped a collective");
}

TEST(Absence, TheResultOfFailedWorkIsNotSent) {
  Job{2, {{"FOOTHILL_CHECK", "0"}}}.Run([](Rank& self) {
    const Buffer data(Floats{1});
    const BadSelect select;
    if (self.rank == 1) {
      self.AwaitSignals(1);
      EXPECT_OK(select.Launch(data, self.stream));
    }
    EXPECT_OK(self.Sum(data));
    self.Signal();
    self.ExpectFailure(HCCL_E_REMOTE,
                       {"rank 1 cannot take part in HcclAllReduce", "aclnnIndexSelect"});
    EXPECT_NE(aclrtSynchronizeStream(self.stream), ACL_SUCCESS);
  });
}

size_t PeakBytes() {
  rusage usage = {};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss * size_t{1024};
}

// Transposes a square matrix in place, which takes a temporary of its size.
void LaunchTranspose(const Buffer& buffer, int64_t side, aclrtStream stream) {
  const Tensor matrix = NewTensor({side, side}, buffer.get());
  const std::array<int64_t, 2> order = {1, 0};
  aclIntArray* axes = aclCreateIntArray(order.data(), order.size());
  uint64_t workspace = 0;
  aclOpExecutor* executor = nullptr;
  EXPECT_OK(aclnnPermuteGetWorkspaceSize(matrix.get(), axes, matrix.get(), &workspace, &executor));
  EXPECT_OK(aclnnPermute(nullptr, 0, executor, stream));
  EXPECT_OK(aclDestroyIntArray(axes));
}

// The ranks but the last run ahead for as long as it is late, each with one kind of work.
TEST(LateRank, CostsTheOthersBoundedMemory) {
  Job{5}.Run([](Rank& self) {
    constexpr size_t kMostGrowth = size_t{320} << 20;
    const Buffer value(Floats{1});
    const Buffer large(kLarge);
    const Bytes ordinary(kLarge);
    const size_t before = PeakBytes();
    if (self.rank == 4) {
      std::this_thread::sleep_for(10s);
      self.Signal();
    }
    EXPECT_OK(HcclBarrier(self.comm, self.stream));
    while (!self.HasSignals(1)) {
      if (self.rank == 0) LaunchAdd(value, value, self.stream);
      if (self.rank == 1) {
        EXPECT_OK(aclrtMemcpyAsync(large.get(), kLarge, ordinary.data(), kLarge,
                                   ACL_MEMCPY_HOST_TO_DEVICE, self.stream));
      }
      if (self.rank == 2) Buffer(kLarge).Fill(1, self.stream);
      if (self.rank == 3) {
        EXPECT_OK(HcclBatchSendRecv(nullptr, 0, self.comm, self.stream));
      }
      ASSERT_LT(PeakBytes() - before, kMostGrowth);
    }
    Finish(self.stream);
  });
}

TEST(LateRank, ReleasesLaunchesThatTakeTheirTemporariesInTurn) {
  Job{1}.Run([](Rank& self) {
    constexpr int64_t kSide = 4200;
    const Buffer matrix(kSide * kSide * sizeof(float));
    const size_t before = FreeBytes();
    Hold hold(self.stream);
    for (int i = 0; i < 8; ++i) {
      LaunchTranspose(matrix, kSide, self.stream);
      LaunchTranspose(matrix, 2, self.stream);
    }
    hold.Release();
    size_t least = before;
    while (!IsIdle(self.stream)) least = std::min(least, FreeBytes());
    EXPECT_LT(before - least, 2 * matrix.size());
  });
}

TEST(LateRank, DoesNotHoldUpMemoryThatNoWorkUses) {
  Job{2}.Run([](Rank& self) {
    if (self.rank == 1) self.AwaitSignals(1);
    EXPECT_OK(HcclBarrier(self.comm, self.stream));
    const size_t before = FreeBytes();
    for (int i = 0; i < 100; ++i) NewPinned(kLarge);
    EXPECT_EQ(FreeBytes(), before);
    self.Signal();
    Finish(self.stream);
  });
}

TEST(LateRank, DoesNotStopTheThreadThatDrivesBoth) {
  InNewProcess({{"FOOTHILL_DEVICES", "2"}}, [] {
    std::array<int32_t, 2> devices = {0, 1};
    std::array<HcclComm, 2> comms{};
    ASSERT_OK(HcclCommInitAll(2, devices.data(), comms.data()));
    ASSERT_OK(aclrtSetDevice(0));
    const Buffer sum(Floats{0});
    const Buffer one(Floats{1});
    EXPECT_OK(HcclBarrier(comms[0], nullptr));
    for (int i = 0; i < 16500; ++i) LaunchAdd(sum, one, nullptr);
    ASSERT_OK(aclrtSetDevice(1));
    EXPECT_OK(HcclBarrier(comms[1], nullptr));
    ASSERT_OK(aclrtSetDevice(0));
    Finish(nullptr);
    EXPECT_EQ(sum.ReadFloats(), Floats{16500});
  });
}

}  // namespace
}  // namespace foothill::test
