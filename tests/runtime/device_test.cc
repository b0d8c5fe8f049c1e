#include "fixture.h"

namespace foothill::test {
namespace {

using DeviceTest = RuntimeTest;

int32_t CurrentDevice() {
  int32_t id = -1;
  EXPECT_OK(aclrtGetDevice(&id));
  return id;
}

aclrtContext CurrentContext() {
  aclrtContext context = nullptr;
  EXPECT_OK(aclrtGetCurrentContext(&context));
  return context;
}

TEST_F(DeviceTest, EachThreadHasItsOwnDevice) {
  std::thread([] {
    EXPECT_OK(aclrtSetDevice(1));
    EXPECT_EQ(CurrentDevice(), 1);
  }).join();
  EXPECT_EQ(CurrentDevice(), 0);
}

TEST_F(DeviceTest, BadArguments) {
  int32_t can = 0;
  aclrtContext context = nullptr;
  EXPECT_REFUSED(aclrtGetDeviceCount(nullptr), 100000, "count is null");
  EXPECT_REFUSED(aclrtGetDevice(nullptr), 100000, "deviceId is null");
  EXPECT_REFUSED(aclrtSetDevice(2), 107001, "deviceId is 2", "0..1");
  EXPECT_REFUSED(aclrtResetDevice(-1), 107001, "deviceId is -1");
  EXPECT_REFUSED(aclrtSynchronizeDeviceWithTimeout(-2), 100000, "timeout is -2");
  EXPECT_REFUSED(aclrtDeviceCanAccessPeer(nullptr, 0, 1), 100000, "canAccessPeer is null");
  EXPECT_REFUSED(aclrtDeviceCanAccessPeer(&can, 0, 2), 107001, "peerDeviceId is 2");
  EXPECT_REFUSED(aclrtDeviceEnablePeerAccess(2, 0), 107001, "peerDeviceId is 2");
  EXPECT_REFUSED(aclrtDeviceEnablePeerAccess(1, 1), 100000, "flags is 1", "expected 0");
  EXPECT_REFUSED(aclrtCreateContext(nullptr, 0), 100000, "context is null");
  EXPECT_REFUSED(aclrtCreateContext(&context, 2), 107001, "deviceId is 2");
  EXPECT_REFUSED(aclrtGetCurrentContext(nullptr), 100000, "context is null");
  EXPECT_REFUSED(aclrtSetCurrentContext(nullptr), 100000, "context is null");
  EXPECT_REFUSED(aclrtSetCurrentContext(stream_), 107000, "is an aclrtStream", "aclrtContext");
  EXPECT_REFUSED(aclrtDestroyContext(CurrentContext()), 107000, "default one of device 0");
  EXPECT_EQ(CurrentDevice(), 0);
}

TEST_F(DeviceTest, ANewThreadHasNoDevice) {
  std::thread([] {
    int32_t id = 0;
    void* handle = nullptr;
    size_t bytes = 0;
    EXPECT_REFUSED(aclrtGetDevice(&id), 107002, "aclrtSetDevice");
    EXPECT_REFUSED(aclrtGetCurrentContext(&handle), 107002, "aclrtSetDevice");
    EXPECT_REFUSED(aclrtCreateStream(&handle), 107002, "aclrtSetDevice");
    EXPECT_REFUSED(aclrtMalloc(&handle, 1, ACL_MEM_MALLOC_HUGE_FIRST), 107002, "aclrtSetDevice");
    EXPECT_REFUSED(aclrtGetMemInfo(ACL_HBM_MEM, &bytes, &bytes), 107002, "aclrtSetDevice");
    EXPECT_REFUSED(aclrtSynchronizeStream(nullptr), 107002, "aclrtSetDevice");
    EXPECT_REFUSED(aclrtSynchronizeDevice(), 107002, "aclrtSetDevice");
  }).join();
}

TEST_F(DeviceTest, StreamsAndPointersBringTheirDeviceToAnyThread) {
  Buffer buffer(64);
  std::thread([&] {
    buffer.Fill(3, stream_);
    EXPECT_OK(aclrtSynchronizeStream(stream_));
    EXPECT_TRUE(buffer.Holds(3));
    buffer.Free();
  }).join();
}

TEST_F(DeviceTest, ResetDrainsAndInvalidatesNothing) {
  const Buffer buffer(kLarge);
  buffer.Fill(1, stream_);
  EXPECT_OK(aclrtResetDevice(0));
  EXPECT_TRUE(IsIdle(stream_));
  EXPECT_OK(aclrtResetDevice(0));
  EXPECT_TRUE(buffer.Holds(1));
  EXPECT_TRUE(Buffer(8).Holds(0));
}

TEST_F(DeviceTest, ADeviceIsActiveUntilItsLastReset) {
  int32_t active = -1;
  uint32_t flags = 9;
  EXPECT_OK(aclrtSetDevice(1));
  EXPECT_OK(aclrtSetDevice(1));
  EXPECT_OK(aclrtResetDevice(1));
  EXPECT_OK(aclrtGetPrimaryCtxState(1, &flags, &active));
  EXPECT_EQ(active, 1);
  EXPECT_EQ(flags, 0);
  // Other tests have set the device too.
  for (int resets = 0; resets < 10000 && active == 1; ++resets) {
    EXPECT_OK(aclrtResetDevice(1));
    EXPECT_OK(aclrtGetPrimaryCtxState(1, nullptr, &active));
  }
  EXPECT_EQ(active, 0);
  EXPECT_REFUSED(aclrtGetPrimaryCtxState(2, &flags, &active), 107001, "deviceId is 2");
  EXPECT_REFUSED(aclrtGetPrimaryCtxState(0, &flags, nullptr), 100000, "active is null");
}

TEST_F(DeviceTest, ContextsSwitchTheDevice) {
  Draws({"handle"});
  aclrtContext first = CurrentContext();
  aclrtContext made = nullptr;
  ASSERT_OK(aclrtCreateContext(&made, 1));
  EXPECT_EQ(CurrentContext(), made);
  EXPECT_EQ(CurrentDevice(), 1);
  const Owned stream = NewStream();
  EXPECT_OK(aclrtSetCurrentContext(first));
  EXPECT_EQ(CurrentDevice(), 0);

  EXPECT_OK(aclrtDestroyContext(made));
  EXPECT_EQ(CurrentContext(), first);
  EXPECT_OK(aclrtSynchronizeStream(stream.get()));
  EXPECT_REFUSED(aclrtDestroyContext(made), 107000, "already destroyed");
  EXPECT_REFUSED(aclrtSetCurrentContext(made), 107000, "already destroyed");
}

TEST_F(DeviceTest, DestroyingAContextUnbindsItsThreads) {
  aclrtContext context = nullptr;
  int32_t id = 0;
  ASSERT_OK(aclrtCreateContext(&context, 0));
  std::thread([&] {
    EXPECT_OK(aclrtSetCurrentContext(context));
    EXPECT_OK(aclrtDestroyContext(context));
    EXPECT_REFUSED(aclrtGetDevice(&id), 107002, "has no device");
  }).join();
  EXPECT_REFUSED(aclrtGetDevice(&id), 107002, "context was destroyed");
}

TEST_F(DeviceTest, PeersCopyToEachOther) {
  Draws({"missing-sync"});
  const Buffer here(kLarge);
  here.Fill(5, stream_);
  int32_t can = 0;
  EXPECT_OK(aclrtDeviceCanAccessPeer(&can, 0, 1));
  EXPECT_EQ(can, 1);
  for (const int32_t peer : {1, 1, 0}) EXPECT_OK(aclrtDeviceEnablePeerAccess(peer, 0));
  ASSERT_OK(aclrtSetDevice(1));
  const Buffer there(kLarge);
  here.Fill(6, stream_);
  EXPECT_OK(aclrtMemcpy(there.get(), kLarge, here.get(), kLarge, ACL_MEMCPY_DEVICE_TO_DEVICE));
  EXPECT_TRUE(there.Holds(6));
  Finish(stream_);
}

TEST_F(DeviceTest, SynchronizeWaitsForEveryStreamOfThatDeviceOnly) {
  const Buffer buffer(kLarge);
  for (aclrtStream stream : {stream_, aclrtStream{}}) {
    Hold hold(stream);
    buffer.Fill(1, stream);
    EXPECT_REFUSED(aclrtSynchronizeDeviceWithTimeout(1), 507046, "stalled");
    ASSERT_OK(aclrtSetDevice(1));
    EXPECT_OK(aclrtSynchronizeDevice());
    ASSERT_OK(aclrtSetDevice(0));
    hold.Release();
    EXPECT_OK(aclrtSynchronizeDevice());
    EXPECT_TRUE(IsIdle(stream));
  }
}

}  // namespace
}  // namespace foothill::test
