#include <pthread.h>

#include <chrono>
#include <stdexcept>

#include "fixture.h"

namespace foothill::test {
namespace {

void Count(void* counter) { ++*static_cast<int*>(counter); }

template <class Function>
void LaunchBlocking(Function& function, aclrtStream stream) {
  const aclrtCallback call = [](void* data) { (*static_cast<Function*>(data))(); };
  EXPECT_OK(aclrtLaunchCallback(call, &function, ACL_CALLBACK_BLOCK, stream));
}

using CallbackTest = RuntimeTest;

// The test's own thread runs the callbacks.
class OwnCallbackTest : public RuntimeTest {
 protected:
  OwnCallbackTest() { EXPECT_OK(aclrtSubscribeReport(pthread_self(), stream_)); }

  int calls_ = 0;
};

TEST_F(CallbackTest, NeedsASubscription) {
  int calls = 0;
  EXPECT_REFUSED(aclrtLaunchCallback(Count, &calls, ACL_CALLBACK_BLOCK, stream_), 107015,
                 "aclrtSubscribeReport");
  EXPECT_REFUSED(aclrtProcessReport(-1), 107012, "aclrtSubscribeReport");
  EXPECT_REFUSED(aclrtUnSubscribeReport(pthread_self(), stream_), 107015, "no subscribed thread");
  EXPECT_OK(aclrtSubscribeReport(pthread_self(), NewStream().get()));
  EXPECT_REFUSED(aclrtProcessReport(-1), 107012, "subscribed to no stream");
}

TEST_F(CallbackTest, BlockingCallbacksRunBetweenTheWorkAroundThem) {
  const Buffer buffer(kLarge);
  const Reporter reporter(stream_);
  const std::thread::id caller = std::this_thread::get_id();
  Bytes seen;
  auto look = [&] {
    EXPECT_NE(std::this_thread::get_id(), caller);
    EXPECT_OK(
        aclrtMemcpy(&seen.emplace_back(), 1, buffer.at(kLarge - 1), 1, ACL_MEMCPY_DEVICE_TO_HOST));
  };
  for (uint8_t round = 1; round <= 5; ++round) {
    buffer.Fill(round, stream_);
    LaunchBlocking(look, stream_);
  }
  EXPECT_OK(aclrtSynchronizeStream(stream_));
  EXPECT_EQ(seen, (Bytes{1, 2, 3, 4, 5}));
}

TEST_F(CallbackTest, ACallbackCannotWaitForItsOwnStream) {
  const Reporter reporter(stream_);
  aclError code = ACL_SUCCESS;
  auto wait = [&] { code = aclrtSynchronizeStream(stream_); };
  LaunchBlocking(wait, stream_);
  EXPECT_OK(aclrtSynchronizeStream(stream_));
  EXPECT_EQ(code, 507004);
}

TEST_F(OwnCallbackTest, BadArguments) {
  EXPECT_REFUSED(aclrtSubscribeReport(1, stream_), 107011, "already subscribed");
  EXPECT_REFUSED(aclrtUnSubscribeReport(1, stream_), 107012, "threadId is 1");
  EXPECT_REFUSED(aclrtLaunchCallback(nullptr, nullptr, ACL_CALLBACK_BLOCK, stream_), 100000,
                 "fn is null");
  EXPECT_REFUSED(aclrtLaunchCallback(Count, &calls_, aclrtCallbackBlockType{2}, stream_), 100000,
                 "blockType is 2");
  EXPECT_REFUSED(aclrtProcessReport(-2), 100000, "timeout is -2");
  EXPECT_REFUSED(aclrtProcessReport(1), 507012, "no callback is due");
}

TEST_F(OwnCallbackTest, ANonBlockingCallbackFollowsEarlierWorkAndHoldsNothing) {
  Hold hold(stream_);
  EXPECT_OK(aclrtLaunchCallback(Count, &calls_, ACL_CALLBACK_NO_BLOCK, stream_));
  EXPECT_EQ(aclrtProcessReport(0), 507012);
  hold.Release();
  EXPECT_OK(aclrtSynchronizeStream(stream_));
  EXPECT_EQ(calls_, 0);
  EXPECT_OK(aclrtProcessReport(-1));
  EXPECT_EQ(calls_, 1);
}

TEST_F(OwnCallbackTest, WaitingForOnesOwnCallbackIsRefused) {
  const Buffer buffer(16);
  const Owned other = NewStream();
  const Owned event = NewEvent();
  uint8_t byte = 7;
  EXPECT_OK(aclrtLaunchCallback(Count, &calls_, ACL_CALLBACK_BLOCK, stream_));
  EXPECT_OK(aclrtRecordEvent(event.get(), stream_));
  EXPECT_OK(aclrtStreamWaitEvent(other.get(), event.get()));
  EXPECT_REFUSED(aclrtSynchronizeStream(stream_), 507004, "callback", "aclrtProcessReport");
  EXPECT_REFUSED(aclrtSynchronizeStream(other.get()), 507004, "callback");
  EXPECT_REFUSED(aclrtSynchronizeEvent(event.get()), 507004, "callback");
  EXPECT_REFUSED(aclrtSynchronizeDevice(), 507004, "callback");
  EXPECT_REFUSED(aclrtMemcpyAsync(&byte, 1, buffer.get(), 1, ACL_MEMCPY_DEVICE_TO_HOST, stream_),
                 507004, "callback");
  EXPECT_REFUSED(aclrtSynchronizeStreamWithTimeout(stream_, 1), 507046, "stalled");

  EXPECT_OK(aclrtProcessReport(-1));
  EXPECT_OK(aclrtSynchronizeDevice());
  EXPECT_EQ(calls_, 1);
  EXPECT_EQ(byte, 7);
}

TEST_F(OwnCallbackTest, UnsubscribingIsRefusedUntilTheCallbacksHaveRun) {
  for (const auto type : {ACL_CALLBACK_NO_BLOCK, ACL_CALLBACK_BLOCK}) {
    EXPECT_OK(aclrtLaunchCallback(Count, &calls_, type, stream_));
    EXPECT_REFUSED(aclrtUnSubscribeReport(pthread_self(), stream_), 507004, "1 callback");
    EXPECT_OK(aclrtProcessReport(-1));
  }
  EXPECT_OK(aclrtUnSubscribeReport(pthread_self(), stream_));
  EXPECT_EQ(aclrtProcessReport(0), 107012);
  EXPECT_EQ(calls_, 2);
}

TEST_F(CallbackTest, UnsubscribingWaitsForAThreadThatIsAtWork) {
  const Buffer buffer(kLarge);
  int calls = 0;
  {
    const Reporter reporter(stream_);
    for (int round = 0; round < 20; ++round) {
      buffer.Fill(1, stream_);
      EXPECT_OK(aclrtLaunchCallback(Count, &calls, ACL_CALLBACK_NO_BLOCK, stream_));
    }
  }
  Finish(stream_);
  EXPECT_EQ(calls, 20);
}

TEST_F(CallbackTest, AWaitForTheCallbackOfAThreadThatEndsIsRefused) {
  for (const bool ends_first : {true, false}) {
    const Buffer buffer(16);
    const Owned event = NewEvent();
    std::atomic<bool> may_end{false};
    std::thread thread([&] {
      may_end.wait(false);
      if (!ends_first) std::this_thread::sleep_for(std::chrono::milliseconds(20));
    });
    const pthread_t id = thread.native_handle();
    EXPECT_OK(aclrtSubscribeReport(id, stream_));
    may_end = true;
    may_end.notify_one();
    if (ends_first) thread.join();
    int calls = 0;
    EXPECT_OK(aclrtLaunchCallback(Count, &calls, ACL_CALLBACK_BLOCK, stream_));
    buffer.Fill(1, stream_);
    EXPECT_OK(aclrtRecordEvent(event.get(), stream_));
    EXPECT_REFUSED(aclrtSynchronizeStream(stream_), 507004, "thread has ended");
    EXPECT_REFUSED(aclrtSynchronizeEvent(event.get()), 507004, "thread has ended");
    if (!ends_first) thread.join();

    EXPECT_REFUSED(aclrtUnSubscribeReport(id, stream_), 507004, "never ran");
    Finish(stream_);
    EXPECT_TRUE(buffer.Holds(1));
  }
}

TEST_F(OwnCallbackTest, DestroyKeepsDueCallbacksAndForceDropsThem) {
  for (const auto destroy : {aclrtDestroyStream, aclrtDestroyStreamForce}) {
    aclrtStream stream = NewStream().release();
    EXPECT_OK(aclrtSubscribeReport(pthread_self(), stream));
    EXPECT_OK(aclrtLaunchCallback(Count, &calls_, ACL_CALLBACK_NO_BLOCK, stream));
    EXPECT_OK(destroy(stream));
    EXPECT_EQ(aclrtProcessReport(0), destroy == aclrtDestroyStream ? ACL_SUCCESS : 507012);
  }
  EXPECT_EQ(calls_, 1);
}

TEST_F(OwnCallbackTest, AThrowingCallbackBecomesAnErrorCode) {
  auto fail = [] { throw std::runtime_error("from the callback"); };
  LaunchBlocking(fail, stream_);
  EXPECT_REFUSED(aclrtProcessReport(-1), 500000, "from the callback");
  EXPECT_OK(aclrtSynchronizeStream(stream_));
}

}  // namespace
}  // namespace foothill::test
