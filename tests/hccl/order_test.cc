// Collectives among the other work of streams, graphs and the checker.
#include <array>

#include "job.h"

namespace foothill::test {
namespace {

constexpr HcclDataType kFloat = HCCL_DATA_TYPE_FP32;

TEST(Order, ACollectiveFollowsTheWorkBeforeItAndPrecedesTheWorkAfterIt) {
  for (const bool on_null_stream : {false, true}) {
    Job{2}.Run([&](Rank& self) {
      const Owned other = NewStream();
      const Owned event = NewEvent();
      const Buffer value(Floats{0});
      const Buffer one(Floats{1});
      const aclrtStream stream = on_null_stream ? nullptr : self.stream;
      for (int round = 0; round < 10; ++round) {
        LaunchAdd(value, one, stream);
        EXPECT_OK(
            HcclAllReduce(value.get(), value.get(), 1, kFloat, HCCL_REDUCE_SUM, self.comm, stream));
      }
      if (!on_null_stream) {
        EXPECT_OK(aclrtRecordEvent(event.get(), stream));
        EXPECT_OK(aclrtStreamWaitEvent(other.get(), event.get()));
      }
      LaunchAdd(value, one, other.get());
      Finish(other.get());
      EXPECT_EQ(value.ReadFloats(), Floats{2047});
    });
  }
}

TEST(Order, ACallReturnsBeforeTheOtherRanksHaveMadeTheirs) {
  Job{2, {{"ASCEND_LAUNCH_BLOCKING", "1"}}}.Run([](Rank& self) {
    const Buffer value(Floats{1});
    if (self.rank == 1) self.AwaitSignals(1);
    EXPECT_OK(self.Sum(value));
    LaunchAdd(value, value, self.stream);
    if (self.rank == 0) {
      EXPECT_FALSE(IsIdle(self.stream));
      EXPECT_REFUSED(aclrtSynchronizeStreamWithTimeout(self.stream, 10),
                     ACL_ERROR_RT_STREAM_SYNC_TIMEOUT, "collective");
      self.Signal();
    }
    Finish(self.stream);
    EXPECT_EQ(value.ReadFloats(), Floats{4});
  });
}

TEST(Order, ABufferMayBeFreedWhileItsCollectiveWaits) {
  Job{2, {{"FOOTHILL_CHECK", "0"}}}.Run([](Rank& self) {
    Buffer values(Floats(kLarge / 4, 1));
    if (self.rank == 1) self.AwaitSignals(1);
    EXPECT_OK(self.Sum(values, kLarge / 4));
    if (self.rank == 0) {
      values.Free();
      self.Signal();
    }
    Finish(self.stream);
    EXPECT_TRUE(self.rank == 0 || values.ReadFloats() == Floats(kLarge / 4, 2));
  });
}

TEST(Order, EachReplayOfAGraphRunsItsCollectives) {
  Job{2}.Run([](Rank& self) {
    const Buffer value(Floats{static_cast<float>(self.rank)});
    const Buffer received(Floats{0});
    const Owned graph = Capture(self.stream, [&] {
      EXPECT_OK(HcclGroupStart());
      EXPECT_OK(HcclSend(value.get(), 1, kFloat, 1 - self.rank, self.comm, self.stream));
      EXPECT_OK(HcclRecv(received.get(), 1, kFloat, 1 - self.rank, self.comm, self.stream));
      EXPECT_OK(HcclGroupEnd());
      LaunchAdd(value, received, self.stream);
      EXPECT_OK(self.Sum(value));
    });
    for (int replay = 0; replay < 3; ++replay)
      EXPECT_OK(aclmdlRIExecuteAsync(graph.get(), self.stream));
    Finish(self.stream);
    EXPECT_EQ(value.ReadFloats(), Floats{32});
    self.Destroy();
    EXPECT_REFUSED(aclmdlRIExecuteAsync(graph.get(), self.stream), ACL_ERROR_RT_PARAM_INVALID,
                   "communicator was destroyed");
  });
}

// Rank 0 must serve rank 2 before rank 1 can make its call.
TEST(Order, ABatchMeetsSingleSendsAndReceivesInAnyOrder) {
  Job{3}.Run([](Rank& self) {
    const Buffer token(Floats{self.rank == 0 ? 7.0F : 0.0F, 0});
    if (self.rank == 0) {
      std::array<HcclSendRecvItem, 2> items = {
          {{HCCL_RECV, token.at(4), 1, kFloat, 1}, {HCCL_SEND, token.get(), 1, kFloat, 2}}};
      EXPECT_OK(HcclBatchSendRecv(items.data(), items.size(), self.comm, self.stream));
    } else {
      EXPECT_OK(HcclRecv(token.at(4), 1, kFloat, (self.rank + 1) % 3, self.comm, self.stream));
      EXPECT_OK(HcclSend(token.at(4), 1, kFloat, self.rank - 1, self.comm, self.stream));
    }
    Finish(self.stream);
    EXPECT_EQ(token.ReadFloats()[1], 7);
  });
}

TEST(Order, AGroupMaySpanStreams) {
  Job{2}.Run([](Rank& self) {
    const Buffer sent(Floats{static_cast<float>(self.rank)});
    const Buffer received(Floats{9});
    EXPECT_OK(HcclGroupStart());
    EXPECT_OK(HcclGroupStart());
    EXPECT_OK(HcclSend(sent.get(), 1, kFloat, 1 - self.rank, self.comm, nullptr));
    EXPECT_OK(HcclGroupEnd());
    EXPECT_OK(HcclRecv(received.get(), 1, kFloat, 1 - self.rank, self.comm, self.stream));
    EXPECT_OK(HcclGroupEnd());
    EXPECT_OK(aclrtSynchronizeDevice());
    EXPECT_EQ(received.ReadFloats(), Floats{static_cast<float>(1 - self.rank)});
  });
}

TEST(Order, NoRankPassesABarrierUntilAllHaveComeToIt) {
  Job{3}.Run([](Rank& self) {
    if (self.rank == 2) self.AwaitSignals(2);
    EXPECT_OK(HcclBarrier(self.comm, self.stream));
    if (self.rank != 2) {
      EXPECT_EQ(aclrtSynchronizeStreamWithTimeout(self.stream, 100),
                ACL_ERROR_RT_STREAM_SYNC_TIMEOUT);
      self.Signal();
    }
    Finish(self.stream);
  });
}

TEST(Order, OneThreadMayDriveAllRanks) {
  InNewProcess({{"FOOTHILL_DEVICES", "2"}}, [] {
    std::array<int32_t, 2> devices = {1, 0};
    std::array<HcclComm, 2> comms{};
    ASSERT_OK(HcclCommInitAll(2, devices.data(), comms.data()));
    std::vector<Buffer> values;
    for (int rank = 0; rank < 2; ++rank) {
      ASSERT_OK(aclrtSetDevice(devices[rank]));
      void* value = values.emplace_back(Floats{1}).get();
      for (int round = 0; round < 5; ++round) {
        EXPECT_OK(HcclAllReduce(value, value, 1, kFloat, HCCL_REDUCE_SUM, comms[rank], nullptr));
      }
    }
    for (int rank = 0; rank < 2; ++rank) {
      ASSERT_OK(aclrtSetDevice(devices[rank]));
      Finish(nullptr);
      EXPECT_EQ(values[rank].ReadFloats(), Floats{32});
      EXPECT_OK(HcclCommDestroy(comms[rank]));
    }
  });
}

TEST(Order, TheCheckerSeesTheBuffers) {
  Job{2, {{"FOOTHILL_CHECK", "1"}}}.Run([](Rank& self) {
    const Owned other = NewStream();
    const Buffer in(Floats{1, 2});
    const Buffer out(Floats{0, 0});
    const auto reduce = [&](void* from, void* to) {
      return HcclAllReduce(from, to, 2, kFloat, HCCL_REDUCE_SUM, self.comm, self.stream);
    };
    testing::internal::CaptureStderr();
    EXPECT_OK(reduce(in.get(), out.get()));
    Finish(self.stream);
    in.CopyFrom(out, other.get());
    Finish(other.get());
    EXPECT_DRAWN();

    // The collective is held meanwhile, so no bytes really race.
    const auto mistake = [&](const std::function<void()>& make) {
      Hold hold(self.stream);
      EXPECT_OK(reduce(in.get(), out.get()));
      make();
      hold.Release();
      EXPECT_OK(aclrtSynchronizeDevice());
    };
    mistake([&] {
      in.Fill(0, other.get());
      FinishUnseen();
    });
    mistake([&] { out.Read(); });
    EXPECT_DRAWN({"race", 1}, {"missing-sync", 1});

    void* fresh = nullptr;
    EXPECT_OK(aclrtMalloc(&fresh, 8, ACL_MEM_MALLOC_HUGE_FIRST));
    EXPECT_OK(reduce(fresh, out.get()));
    Finish(self.stream);
    EXPECT_DRAWN({"uninitialized", 1});
    EXPECT_OK(reduce(in.get(), fresh));
    EXPECT_OK(reduce(fresh, out.get()));
    Finish(self.stream);
    EXPECT_DRAWN();

    EXPECT_OK(aclrtFree(fresh));
    EXPECT_EQ(reduce(in.get(), fresh), HCCL_E_PARA);
    EXPECT_DRAWN({"use-after-free", 1});
    const std::string reports = testing::internal::GetCapturedStderr();
    EXPECT_NE(reports.find("HcclAllReduce's sendBuf: 8 bytes"), std::string::npos) << reports;
  });
}

}  // namespace
}  // namespace foothill::test
