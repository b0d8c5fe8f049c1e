// Ranks that disagree, and calls that are wrong by themselves.
#include <array>
#include <cstddef>
#include <cstring>
#include <string>

#include "job.h"

namespace foothill::test {
namespace {

constexpr HcclDataType kFp32 = HCCL_DATA_TYPE_FP32;
constexpr HcclDataType kInt32 = HCCL_DATA_TYPE_INT32;
constexpr HcclReduceOp kSum = HCCL_REDUCE_SUM;

// Rank 1 of two makes the second call. No byte may move.
using Caller = std::function<HcclResult(void* data, HcclComm comm, aclrtStream stream)>;
void ExpectMismatch(const Caller& first, const Caller& second, const char* text) {
  Job{2}.Run([&](Rank& self) {
    const Floats values(32, static_cast<float>(self.rank + 1));
    const Buffer data(values);
    self.ExpectWorking();
    EXPECT_OK((self.rank == 0 ? first : second)(data.get(), self.comm, self.stream));
    self.ExpectFailedCollective(HCCL_E_PARA, {text});
    self.Destroy();
    EXPECT_EQ(data.ReadFloats(), values);
  });
}

Caller AllReduce(uint64_t count, HcclDataType type = kFp32, HcclReduceOp op = kSum) {
  return [=](void* data, HcclComm comm, aclrtStream stream) {
    return HcclAllReduce(data, data, count, type, op, comm, stream);
  };
}

// For the calls that take a buffer, a count, a type and a rank.
Caller WithRank(decltype(&HcclSend) function, uint64_t count, uint32_t rank,
                HcclDataType type = kFp32) {
  return [=](void* data, HcclComm comm, aclrtStream stream) {
    return function(data, count, type, rank, comm, stream);
  };
}

TEST(Mismatch, OfTheCount) {
  ExpectMismatch(AllReduce(4), AllReduce(8),
                 "rank 0 calls HcclAllReduce(4 FP32, SUM), but rank 1 calls HcclAllReduce(8 FP32, "
                 "SUM), after 1 collective;");
  ExpectMismatch(AllReduce(4), AllReduce(0),
                 "(4 FP32, SUM), but rank 1 calls HcclAllReduce(0 FP32");
}

TEST(Mismatch, OfTheDataType) {
  ExpectMismatch(AllReduce(4), AllReduce(4, kInt32),
                 "(4 FP32, SUM), but rank 1 calls HcclAllReduce(4 INT32, SUM)");
}

TEST(Mismatch, OfTheReduction) {
  ExpectMismatch(AllReduce(4), AllReduce(4, kFp32, HCCL_REDUCE_MAX),
                 "(4 FP32, SUM), but rank 1 calls HcclAllReduce(4 FP32, MAX)");
}

TEST(Mismatch, OfTheRoot) {
  ExpectMismatch(WithRank(HcclBroadcast, 4, 0), WithRank(HcclBroadcast, 4, 1),
                 "HcclBroadcast(4 FP32, root 0), but rank 1 calls HcclBroadcast(4 FP32, root 1)");
}

TEST(Mismatch, OfTheOperation) {
  ExpectMismatch(AllReduce(4), WithRank(HcclBroadcast, 4, 0),
                 "HcclAllReduce(4 FP32, SUM), but rank 1 calls HcclBroadcast(");
  ExpectMismatch([](void*, HcclComm comm, aclrtStream stream) { return HcclBarrier(comm, stream); },
                 WithRank(HcclSend, 4, 0),
                 "rank 0 calls HcclBarrier, but rank 1 calls HcclSend(4 FP32)");
}

TEST(Mismatch, OfASendAndItsReceive) {
  const Caller send = WithRank(HcclSend, 4, 1);
  ExpectMismatch(send, WithRank(HcclRecv, 3, 0),
                 "HcclSend(4 FP32), but rank 1 calls HcclRecv(3 FP32)");
  ExpectMismatch(send, WithRank(HcclRecv, 5, 0),
                 "HcclSend(4 FP32), but rank 1 calls HcclRecv(5 FP32)");
  ExpectMismatch(send, WithRank(HcclRecv, 4, 0, kInt32), "but rank 1 calls HcclRecv(4 INT32)");
  ExpectMismatch(send, WithRank(HcclSend, 4, 0),
                 "HcclSend(4 FP32), and rank 1 calls HcclSend(4 FP32), so each would wait");
  ExpectMismatch(WithRank(HcclRecv, 4, 1), WithRank(HcclRecv, 4, 0),
                 "HcclRecv(4 FP32), and rank 1 calls HcclRecv(4 FP32), so each would wait");
}

TEST(Mismatch, OfUnevenCounts) {
  const auto all_to_all = [](std::array<uint64_t, 4> matrix) -> Caller {
    return [=](void* data, HcclComm comm, aclrtStream stream) {
      return HcclAlltoAllVC(data, matrix.data(), kFp32, static_cast<float*>(data) + 16, kFp32, comm,
                            stream);
    };
  };
  ExpectMismatch(
      all_to_all({1, 2, 3, 4}), all_to_all({1, 5, 3, 4}),
      "rank 0 calls HcclAlltoAllVC(sending the other 2 FP32, receiving 3 FP32), but rank 1 calls "
      "HcclAlltoAllVC(sending the other 3 FP32, receiving 5 FP32)");
}

TEST(Mismatch, FailsEveryRankAndEveryWaitUntilTheCommunicatorIsDestroyed) {
  const auto set_rank = [](uint32_t rank) { setenv("RANK", std::to_string(rank + 4).c_str(), 1); };
  Job{.size = 3, .prepare = set_rank}.Run([](Rank& self) {
    const char* text = "rank 2 (RANK=6) calls HcclAllReduce(2 FP32";
    const Buffer data(Floats{1, 2});
    const Owned other = NewStream();
    const Owned event = NewEvent();
    EXPECT_OK(aclrtRecordEvent(event.get(), other.get()));
    {
      const Hold hold(self.stream);
      EXPECT_OK(self.Sum(data, self.rank == 2 ? 2 : 1));
      EXPECT_OK(self.Sum(data));
      self.Signal();
      self.AwaitSignals(3);
    }
    self.ExpectFailedCollective(HCCL_E_PARA, {text});
    float value = 0;
    for (int again = 0; again < 2; ++again) {
      EXPECT_REFUSED(aclrtSynchronizeStream(other.get()), kCollectiveFailed, text);
      EXPECT_REFUSED(aclrtSynchronizeEvent(event.get()), kCollectiveFailed, text);
      EXPECT_REFUSED(aclrtSynchronizeDevice(), kCollectiveFailed, text);
      EXPECT_REFUSED(aclrtMemcpy(&value, 4, data.get(), 4, ACL_MEMCPY_DEVICE_TO_HOST),
                     kCollectiveFailed, text);
    }
    self.Destroy();
    EXPECT_OK(aclrtSynchronizeDevice());
  });
}

TEST(Mismatch, IsNotHiddenByALateRank) {
  Job{3}.Run([](Rank& self) {
    const char* text = "rank 1 calls HcclAllReduce(1 FP32, SUM), but rank 2 calls HcclAllReduce(2";
    if (self.rank == 0) return self.ExpectFailure(HCCL_E_PARA, {text});
    const Buffer data(Floats{1, 2});
    EXPECT_OK(self.Sum(data, self.rank));
    self.ExpectFailedCollective(HCCL_E_PARA, {text});
  });
}

TEST(Mismatch, OfTheRanksThemselves) {
  const auto expect = [](uint32_t size, uint32_t rank, Texts texts) {
    Job{.size = 2, .joins = false}.Run([&](Rank& self) {
      const bool odd = self.rank == 1;
      EXPECT_TRUE(
          Refused("HcclCommInitRootInfo",
                  HcclCommInitRootInfo(odd ? size : 2, &self.Root(), odd ? rank : 0, &self.comm),
                  HCCL_E_PARA, texts));
    });
  };
  expect(3, 1, {"gives nRanks as", " as 2", " as 3"});
  expect(2, 0, {"have both joined as rank 0"});
  InNewProcess({}, [] {
    std::array<int32_t, 2> devices = {0, 0};
    std::array<HcclComm, 2> comms{};
    EXPECT_REFUSED(HcclCommInitAll(2, devices.data(), comms.data()), HCCL_E_PARA,
                   "ranks 0 and 1 are both on device 0");
  });
}

TEST(BadCall, IsRefusedAndLeavesTheCommunicatorWorking) {
  Job{2, {{"FOOTHILL_DEVICES", "2"}, {"FOOTHILL_CHECK", "0"}}}.Run([](Rank& self) {
    const Buffer buffer(64);
    void* const p = buffer.get();
    const auto [me, n, shared, s, c] = self;
    const auto bad_type = static_cast<HcclDataType>(12);
    EXPECT_REFUSED(HcclAllReduce(nullptr, p, 1, kFp32, kSum, c, s), HCCL_E_PTR, "sendBuf is null");
    EXPECT_REFUSED(HcclAllReduce(p, p, 1, kFp32, kSum, nullptr, s), HCCL_E_PTR, "comm is null");
    EXPECT_REFUSED(HcclAllReduce(p, p, 1, kFp32, kSum, s, s), HCCL_E_PARA, "is an aclrtStream");
    EXPECT_REFUSED(HcclAllReduce(p, p, 1, bad_type, kSum, c, s), HCCL_E_PARA, "dataType is 12");
    EXPECT_REFUSED(HcclAllReduce(p, p, 1, HCCL_DATA_TYPE_FP8E4M3, kSum, c, s), HCCL_E_PARA,
                   "FP8E4M3");
    EXPECT_REFUSED(HcclAllReduce(p, p, 1, kFp32, static_cast<HcclReduceOp>(4), c, s), HCCL_E_PARA,
                   "op is 4");
    EXPECT_REFUSED(HcclAllReduce(buffer.at(2), p, 1, kFp32, kSum, c, s), HCCL_E_PARA,
                   "multiple of 4");
    EXPECT_REFUSED(HcclAllReduce(p, p, UINT64_MAX, kFp32, kSum, c, s), HCCL_E_PARA, "2^63");
    EXPECT_REFUSED(HcclAllGather(p, p, 16, kFp32, c, s), HCCL_E_PARA, "recvBuf", "is 128");
    EXPECT_REFUSED(HcclBroadcast(p, 1, kFp32, 2, c, s), HCCL_E_PARA, "root is 2");
    EXPECT_REFUSED(HcclSend(p, 1, kFp32, 2, c, s), HCCL_E_PARA, "destRank is 2");
    EXPECT_REFUSED(HcclSend(p, 1, kFp32, me, c, s), HCCL_E_PARA, "1 send(s) to itself");
    EXPECT_REFUSED(HcclAlltoAll(p, 1, kFp32, p, 1, kInt32, c, s), HCCL_E_PARA, "recvType is INT32");
    EXPECT_REFUSED(HcclAlltoAll(p, 1, kFp32, p, 2, kFp32, c, s), HCCL_E_PARA, "recvCount is 2");
    const std::array<uint64_t, 2> counts = {2, 2};
    const std::array<uint64_t, 2> crowded = {0, 1};
    const std::array<uint64_t, 2> far = {0, 1000};
    EXPECT_REFUSED(HcclAllGatherV(p, 2, p, counts.data(), crowded.data(), kFp32, c, s), HCCL_E_PARA,
                   "overlaps");
    EXPECT_REFUSED(HcclAllGatherV(p, 2, p, counts.data(), far.data(), kFp32, c, s), HCCL_E_PARA,
                   "is 4008");
    EXPECT_REFUSED(HcclAllGatherV(p, 1, p, counts.data(), nullptr, kFp32, c, s), HCCL_E_PTR,
                   "recvDispls");
    HcclSendRecvItem item = {HCCL_SEND_RECV_RESERVED, p, 1, kFp32, 0};
    EXPECT_REFUSED(HcclBatchSendRecv(&item, 1, c, s), HCCL_E_PARA,
                   "sendRecvInfo[0].sendRecvType is 2");
    EXPECT_REFUSED(HcclGroupEnd(), HCCL_E_PARA, "HcclGroupStart first");

    ASSERT_OK(aclrtSetDevice(1));
    EXPECT_REFUSED(HcclBarrier(c, nullptr), HCCL_E_PARA, "stream is on device 1");
    ASSERT_OK(aclrtSetDevice(0));
    self.ExpectWorking();
    self.Destroy();
    EXPECT_REFUSED(HcclBarrier(c, s), HCCL_E_PARA, "already destroyed");
  });
}

TEST(BadCall, AGroupThatNeverEndsIsNamed) {
  Job{2}.Run([](Rank& self) {
    const Buffer data(Floats{1});
    EXPECT_OK(HcclGroupStart());
    EXPECT_OK(HcclSend(data.get(), 1, kFp32, 1 - self.rank, self.comm, self.stream));
    EXPECT_REFUSED(HcclCommDestroy(std::exchange(self.comm, nullptr)), HCCL_E_PARA,
                   "HcclGroupEnd first");
    EXPECT_REFUSED(HcclGroupEnd(), HCCL_E_PARA, "was destroyed");
  });
}

TEST(BadCall, CannotMakeACommunicator) {
  Job{.size = 1, .joins = false}.Run([](Rank& self) {
    const HcclRootInfo blank = {};
    HcclRootInfo root = self.Root();
    HcclComm comm = nullptr;
    EXPECT_REFUSED(HcclCommInitRootInfo(1, &blank, 0, &comm), HCCL_E_PARA, "HcclGetRootInfo");
    EXPECT_REFUSED(HcclCommInitRootInfo(0, &root, 0, &comm), HCCL_E_PARA, "nRanks is 0");
    EXPECT_REFUSED(HcclCommInitRootInfo(1025, &root, 0, &comm), HCCL_E_PARA, "1..1024");
    EXPECT_REFUSED(HcclCommInitRootInfo(1, &root, 1, &comm), HCCL_E_PARA, "rank is 1");
    ASSERT_OK(self.Join());
    EXPECT_REFUSED(HcclCommInitRootInfo(1, &root, 0, &comm), HCCL_E_REMOTE,
                   "a new result of HcclGetRootInfo");
    for (const auto& [name, value] : Environment{{"HCCL_EXEC_TIMEOUT", "5s"},
                                                 {"HCCL_CONNECT_TIMEOUT", "-1"},
                                                 {"FOOTHILL_HCCL_PEER_TIMEOUT", "nan"},
                                                 {"FOOTHILL_HCCL_ADDRESS", "0.0.0.0"}}) {
      setenv(name, value, 1);
      EXPECT_REFUSED(HcclGetRootInfo(&root), HCCL_E_PARA, name, value);
      unsetenv(name);
    }
  });
}

TEST(Interface, HasTheLayoutThatClientsUse) {
  static_assert(sizeof(HcclRootInfo) == 4108 && sizeof(HcclSendRecvItem) == 32);
  static_assert(offsetof(HcclSendRecvItem, dataType) == 24 && sizeof(HcclCommConfig) == 2240);
  static_assert(offsetof(HcclCommConfig, hcclCommName) == 32 &&
                offsetof(HcclCommConfig, hcclJobID) == 304);
  static_assert(offsetof(HcclCommConfig, hcclExecTimeOut) == 316 &&
                offsetof(HcclCommConfig, hcclQos) == 2228);
  for (const size_t stated : {sizeof(HcclCommConfig), size_t{32}}) {
    Job{.size = 2, .joins = false}.Run([&](Rank& self) {
      HcclCommConfig config;
      HcclCommConfigInit(&config);
      std::memcpy(config.reserved, &stated, sizeof stated);
      std::strcpy(config.hcclCommName, "encoders");
      ASSERT_OK(HcclCommInitRootInfoConfig(2, &self.Root(), self.rank, &config, &self.comm));
      std::array<char, COMM_NAME_MAX_LENGTH> name{};
      uint32_t rank = 9;
      uint32_t size = 9;
      EXPECT_OK(HcclGetCommName(self.comm, name.data()));
      EXPECT_OK(HcclGetRankId(self.comm, &rank));
      EXPECT_OK(HcclGetRankSize(self.comm, &size));
      EXPECT_TRUE(std::string(name.data()).starts_with(stated > 32 ? "encoders" : "communicator_"));
      EXPECT_EQ(std::pair(rank, size), std::pair(self.rank, 2U));
    });
  }
}

}  // namespace
}  // namespace foothill::test
