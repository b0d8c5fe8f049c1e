// Many threads at once. Besides their results, these give ThreadSanitizer something to look at.
#include <latch>
#include <random>

#include "aclnnop/aclnn_logical_not.h"
#include "fixture.h"

namespace foothill::test {
namespace {

constexpr int kThreads = 6;
// Too large to run inline.
constexpr size_t kQueued = size_t{320} << 10;

using StressTest = RuntimeTest;

template <class Body>
void OnThreads(const Body& body) {
  uint32_t devices = 0;
  ASSERT_OK(aclrtGetDeviceCount(&devices));
  std::latch start(kThreads);
  std::vector<std::jthread> threads;
  threads.reserve(kThreads);
  for (int index = 0; index < kThreads; ++index) {
    threads.emplace_back([&, index] {
      EXPECT_OK(aclrtSetDevice(index % devices));
      start.arrive_and_wait();
      body(index);
    });
  }
}

TEST_F(StressTest, OneStreamRunsOneCommandAtATime) {
  // An odd number of negations in all, which a lost or torn one would change.
  const Buffer flags(Floats(64, 1));
  const Buffer ballast(kQueued);
  LaunchNot(flags, flags, stream_);
  OnThreads([&](int /*index*/) {
    for (int round = 0; round < 1000; ++round) {
      LaunchNot(flags, flags, stream_);
      if (round % 100 == 0) ballast.Fill(1, stream_);
      if (round % 37 == 0) {
        EXPECT_OK(aclrtSynchronizeStream(stream_));
      }
    }
  });
  Finish(stream_);
  EXPECT_EQ(flags.ReadFloats(), Floats(64, 0));
}

TEST_F(StressTest, ValuesTravelAlongRandomChainsOfStreams) {
  Draws({"use-after-free"});
  OnThreads([](int index) {
    std::mt19937 random(index);
    const Owned streams[] = {NewStream(), NewStream(), NewStream()};
    const Owned event = NewEvent();
    for (uint8_t round = 1; round <= 20; ++round) {
      const size_t size = random() % 2 == 0 ? 64 : kQueued;
      Buffer value(size);
      aclrtStream stream = streams[0].get();
      Hold hold(stream);
      if (random() % 2 == 0) hold.Release();
      value.Fill(round, stream);
      for (int hop = 0; hop < 4; ++hop) {
        EXPECT_OK(aclrtRecordEvent(event.get(), stream));
        stream = streams[random() % 3].get();
        EXPECT_OK(aclrtStreamWaitEvent(stream, event.get()));
        Buffer next(size);
        next.CopyFrom(value, stream);
        value = std::move(next);
      }
      hold.Release();
      EXPECT_OK(aclrtSynchronizeStream(stream));
      EXPECT_TRUE(value.Holds(round));
    }
  });
}

TEST_F(StressTest, BlockingCallbacksExcludeTheirStreamsWork) {
  const Buffer flags(Floats(64, 1));
  const Reporter reporter(stream_);
  struct Shared {
    const Buffer& flags;
    int calls = 0;
  } shared{flags};
  const aclrtCallback look = [](void* data) {
    auto& state = *static_cast<Shared*>(data);
    const Floats values = state.flags.ReadFloats();
    EXPECT_EQ(values, Floats(64, values[0]));
    ++state.calls;
  };
  OnThreads([&](int /*index*/) {
    for (int round = 0; round < 100; ++round) {
      LaunchNot(flags, flags, stream_);
      EXPECT_OK(aclrtLaunchCallback(look, &shared, ACL_CALLBACK_BLOCK, stream_));
      if (round % 10 == 0) {
        EXPECT_OK(aclrtSynchronizeStream(stream_));
      }
    }
  });
  EXPECT_OK(aclrtSynchronizeStream(stream_));
  EXPECT_EQ(shared.calls, kThreads * 100);
}

TEST_F(StressTest, ExactlyOneThreadWinsEachHandle) {
  Draws({"handle", "use-after-free"});
  constexpr int kRounds = 200;
  const Buffer flags(Floats{1});
  struct Prizes {
    aclOpExecutor* executor = nullptr;
    aclrtStream stream = nullptr;
    void* memory = nullptr;
  };
  std::vector<Prizes> rounds(kRounds);
  for (Prizes& prizes : rounds) {
    prizes = {PlanNot(NewTensor(flags), NewTensor(flags)), NewStream().release(), nullptr};
    ASSERT_OK(aclrtMalloc(&prizes.memory, 8, ACL_MEM_MALLOC_HUGE_FIRST));
  }
  std::atomic<int> wins = 0;
  const auto count = [&](aclError code) {
    EXPECT_TRUE(code == ACL_SUCCESS || code == 107000) << code;
    if (code == ACL_SUCCESS) ++wins;
  };
  OnThreads([&](int /*index*/) {
    for (const Prizes& prizes : rounds) {
      count(aclnnLogicalNot(nullptr, 0, prizes.executor, stream_));
      count(aclrtDestroyStream(prizes.stream));
      count(aclrtFree(prizes.memory));
    }
  });
  EXPECT_EQ(wins, 3 * kRounds);
  Finish(stream_);
}

}  // namespace
}  // namespace foothill::test
