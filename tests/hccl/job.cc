#include "job.h"

#include <sys/mman.h>
#include <sys/prctl.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <memory>
#include <string>
#include <thread>
#include <vector>

namespace foothill::test {

struct SharedState {
  HcclRootInfo root;
  std::atomic<bool> has_root;
  std::atomic<uint32_t> joined;
  std::atomic<int> signals;
};

namespace {

void AwaitCondition(const std::function<bool()>& condition) {
  while (!condition()) std::this_thread::sleep_for(std::chrono::milliseconds(2));
}

std::shared_ptr<SharedState> NewSharedState() {
  void* memory =
      mmap(nullptr, sizeof(SharedState), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  return {new (memory) SharedState(), [](SharedState* state) { munmap(state, sizeof *state); }};
}

pid_t StartProcess(const Job& job, uint32_t rank, const std::function<void()>& body) {
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child != 0) return child;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (const auto& [name, value] : job.environment) setenv(name, value, 1);
  if (job.prepare) job.prepare(rank);
  body();
  EXPECT_DRAWN();
  std::exit(Verdict());
}

void ExpectPassed(pid_t process, uint32_t rank) {
  int status = 0;
  ASSERT_EQ(waitpid(process, &status, 0), process);
  EXPECT_TRUE(testing::ExitedWithCode(kPassed)(status)) << "rank " << rank << ", status " << status;
}

void BeRank(const Job& job, Rank rank, int32_t device, const RankBody& body) {
  SCOPED_TRACE("rank " + std::to_string(rank.rank) + " of " + std::to_string(rank.size));
  ASSERT_OK(aclrtSetDevice(device));
  ASSERT_OK(aclrtCreateStream(&rank.stream));
  if (job.joins) {
    // A failure that one rank causes at once would otherwise reach another while it still joins.
    const HcclResult result = rank.Join();
    ++rank.shared->joined;
    ASSERT_OK(result);
    AwaitCondition([&] { return rank.shared->joined == rank.size; });
  }
  body(rank);
  if (rank.comm != nullptr) rank.Destroy();
  if (rank.stream != nullptr) {
    EXPECT_OK(aclrtDestroyStream(rank.stream));
  }
}

}  // namespace

const HcclRootInfo& Rank::Root() const {
  if (rank == 0 && !shared->has_root) {
    EXPECT_OK(HcclGetRootInfo(&shared->root));
    shared->has_root = true;
  }
  AwaitCondition([this] { return shared->has_root.load(); });
  return shared->root;
}

void Rank::Signal() const { ++shared->signals; }

bool Rank::HasSignals(int count) const { return shared->signals >= count; }

void Rank::AwaitSignals(int count) const {
  AwaitCondition([&] { return HasSignals(count); });
}

void Rank::ExpectFailure(HcclResult code, Texts texts) const {
  HcclResult error = HCCL_SUCCESS;
  AwaitCondition(
      [&] { return HcclGetCommAsyncError(comm, &error) != HCCL_SUCCESS || error != HCCL_SUCCESS; });
  EXPECT_TRUE(Refused("HcclGetCommAsyncError", error, code, texts));
  EXPECT_TRUE(Refused("HcclBarrier", HcclBarrier(comm, stream), code, texts));
}

void Rank::ExpectFailedCollective(HcclResult code, Texts texts) const {
  EXPECT_TRUE(
      Refused("aclrtSynchronizeStream", aclrtSynchronizeStream(stream), kCollectiveFailed, texts));
  ExpectFailure(code, texts);
}

void Rank::ExpectWorking() const {
  const Buffer value(Floats{static_cast<float>(rank + 1)});
  EXPECT_OK(Sum(value));
  Finish(stream);
  EXPECT_EQ(value.ReadFloats(), Floats{static_cast<float>(size * (size + 1)) / 2});
}

void Job::Run(const RankBody& body) const {
  const auto shared = NewSharedState();
  std::vector<pid_t> processes(size);
  for (uint32_t rank = 0; rank < size; ++rank) {
    processes[rank] = StartProcess(*this, rank, [&] {
      BeRank(*this, {rank, size, shared.get()}, 0, body);
    });
  }
  for (uint32_t rank = 0; rank < size; ++rank) {
    if (!killed.contains(rank)) ExpectPassed(processes[rank], rank);
  }
  for (const uint32_t rank : killed) {
    int status = 0;
    kill(processes[rank], SIGKILL);
    waitpid(processes[rank], &status, 0);
    EXPECT_TRUE(testing::KilledBySignal(SIGKILL)(status))
        << "rank " << rank << ", status " << status;
  }
}

void Job::RunThreads(const RankBody& body) const {
  const auto shared = NewSharedState();
  const auto all_ranks = [&] {
    setenv("FOOTHILL_DEVICES", std::to_string(size).c_str(), 1);
    std::vector<std::jthread> threads;
    threads.reserve(size);
    for (uint32_t rank = 0; rank < size; ++rank) {
      threads.emplace_back([&, rank] {
        BeRank(*this, {rank, size, shared.get()}, static_cast<int32_t>(rank), body);
      });
    }
  };
  ExpectPassed(StartProcess(*this, 0, all_ranks), 0);
}

}  // namespace foothill::test
