// Runs part of a test as the ranks of a job. The test's own process never uses the runtime.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <set>

#include "fixture.h"
#include "hccl/hccl.h"
#include "process.h"

namespace foothill::test {

// What waits return for a failed collective.
inline constexpr aclError kCollectiveFailed = ACL_ERROR_RT_TS_ERROR;

struct Rank {
  // Makes the communicator. Unless that fails, the job destroys it if the test does not.
  HcclResult Join() { return HcclCommInitRootInfo(size, &Root(), rank, &comm); }
  void Destroy() { EXPECT_OK(HcclCommDestroy(std::exchange(comm, nullptr))); }
  // Rank 0 makes it, and the others wait for that.
  const HcclRootInfo& Root() const;

  // The ranks share a counter, by which a test orders them.
  void Signal() const;
  bool HasSignals(int count) const;
  void AwaitSignals(int count) const;

  // Waits until the communicator has failed. The error must have this code and hold these texts.
  void ExpectFailure(HcclResult code, Texts texts) const;
  // The stream's collective must fail with these texts, and so must the communicator.
  void ExpectFailedCollective(HcclResult code, Texts texts) const;

  // Sums FLOATs in place, and does not wait.
  HcclResult Sum(const Buffer& buffer, uint64_t count = 1) const {
    return HcclAllReduce(buffer.get(), buffer.get(), count, HCCL_DATA_TYPE_FP32, HCCL_REDUCE_SUM,
                         comm, stream);
  }
  // An all-reduce must give the right result.
  void ExpectWorking() const;

  uint32_t rank = 0;
  uint32_t size = 0;
  struct SharedState* shared = nullptr;
  aclrtStream stream = nullptr;
  HcclComm comm = nullptr;
};

using RankBody = std::function<void(Rank&)>;

struct Job {
  // Each rank is a process. It has a stream, and has joined unless `joins` is false.
  void Run(const RankBody& body) const;
  // Each rank is a thread of one new process, on the device with its number.
  void RunThreads(const RankBody& body) const;

  uint32_t size = 2;
  Environment environment = {};
  bool joins = true;
  // These must die of SIGKILL. If one is left when all others have ended, it is sent that.
  std::set<uint32_t> killed = {};
  // It runs first in each process.
  std::function<void(uint32_t rank)> prepare = {};
};

}  // namespace foothill::test
