#include <algorithm>
#include <random>

#include "fixture.h"

namespace foothill::test {
namespace {

constexpr aclrtMemMallocPolicy kPolicy = ACL_MEM_MALLOC_HUGE_FIRST;
constexpr aclrtMemcpyKind kUp = ACL_MEMCPY_HOST_TO_DEVICE;
constexpr aclrtMemcpyKind kDown = ACL_MEMCPY_DEVICE_TO_HOST;

using MemoryTest = RuntimeTest;

Bytes RandomBytes(size_t count) {
  std::mt19937 random(count);
  Bytes bytes(count);
  std::generate(bytes.begin(), bytes.end(), random);
  return bytes;
}

TEST_F(MemoryTest, BlocksAreAlignedPaddedAndCounted) {
  Draws({"out-of-bounds"});
  const size_t before = FreeBytes();
  for (const size_t size : {size_t{1}, size_t{32}, size_t{1000}, kLarge + 1}) {
    for (const auto allocate : {aclrtMalloc, aclrtMallocAlign32}) {
      const size_t room = (size + 31) / 32 * 32 + (allocate == aclrtMalloc ? 32 : 0);
      void* block = nullptr;
      ASSERT_OK(allocate(&block, size, kPolicy));
      EXPECT_EQ(reinterpret_cast<uintptr_t>(block) % (size > kLarge ? 2 << 20 : 512), 0);
      EXPECT_EQ(FreeBytes(), before - room);
      EXPECT_OK(aclrtMemset(block, room, 1, room));
      EXPECT_REFUSED(aclrtMemset(block, room + 1, 1, room + 1), 100000, "end of its allocation");
      EXPECT_OK(aclrtFree(block));
    }
  }
  EXPECT_EQ(FreeBytes(), before);
}

TEST_F(MemoryTest, BadRequestsGiveNull) {
  size_t free = 0;
  size_t total = 0;
  ASSERT_OK(aclrtGetMemInfo(ACL_DDR_MEM, &free, &total));
  for (const size_t size : {size_t{0}, total + 1, SIZE_MAX / 2, SIZE_MAX - 40, SIZE_MAX}) {
    const aclError code = size == 0 ? 100000 : 207001;
    void* device = &free;
    void* host = &free;
    EXPECT_REFUSED(aclrtMalloc(&device, size, kPolicy), code, "expected");
    EXPECT_REFUSED(aclrtMallocHost(&host, size), code, "expected");
    EXPECT_TRUE(device == nullptr && host == nullptr);
  }
  EXPECT_EQ(FreeBytes(), free);

  void* block = nullptr;
  EXPECT_REFUSED(aclrtMalloc(nullptr, 1, kPolicy), 100000, "devPtr is null");
  EXPECT_REFUSED(aclrtMallocHost(nullptr, 1), 100000, "hostPtr is null");
  EXPECT_REFUSED(aclrtMalloc(&block, 1, aclrtMemMallocPolicy{8}), 100000, "policy is 8");
  EXPECT_REFUSED(aclrtGetMemInfo(aclrtMemAttr{12}, &free, &total), 100000, "attr is 12");
  EXPECT_REFUSED(aclrtGetMemInfo(ACL_HBM_MEM, nullptr, &total), 100000, "free is null");
  constexpr aclrtMemMallocPolicy kCombined{ACL_MEM_MALLOC_HUGE_ONLY | ACL_MEM_TYPE_HIGH_BAND_WIDTH};
  EXPECT_OK(aclrtMalloc(&block, 1, kCombined));
  EXPECT_OK(aclrtFree(block));
}

TEST_F(MemoryTest, BadFrees) {
  Draws({"use-after-free"});
  Buffer buffer(64);
  void* device = buffer.get();
  void* host = nullptr;
  ASSERT_OK(aclrtMallocHost(&host, 64));
  EXPECT_OK(aclrtFree(nullptr));
  EXPECT_OK(aclrtFreeHost(nullptr));
  EXPECT_REFUSED(aclrtFree(buffer.at(8)), 107000, "8 bytes into an allocation");
  EXPECT_REFUSED(aclrtFree(host), 107000, "is host memory", "aclrtMalloc");
  EXPECT_REFUSED(aclrtFreeHost(device), 107000, "is device memory", "aclrtMallocHost");
  EXPECT_REFUSED(aclrtFree(&host), 107000, "never allocated");
  buffer.Free();
  EXPECT_OK(aclrtFreeHost(host));
  EXPECT_REFUSED(aclrtFree(device), 107000, "devPtr is 0x", "already freed");
  EXPECT_REFUSED(aclrtFreeHost(host), 107000, "hostPtr is 0x", "already freed");
}

TEST_F(MemoryTest, BadCopiesAndFillsWriteNothing) {
  Draws({"out-of-bounds"});
  const Buffer buffer(64);
  void* to = buffer.get();
  Bytes host(256, 1);
  uint8_t* from = host.data();
  EXPECT_REFUSED(aclrtMemcpy(to, 8, from, 9, kUp), 100000, "count is 9", "destMax, which is 8");
  EXPECT_REFUSED(aclrtMemcpy(nullptr, 8, from, 8, kUp), 100000, "dst is null");
  EXPECT_REFUSED(aclrtMemcpy(to, 8, nullptr, 8, kUp), 100000, "src is null");
  EXPECT_REFUSED(aclrtMemcpy(to, 8, from, 8, aclrtMemcpyKind{5}), 100000, "kind is 5", "0..4");
  EXPECT_REFUSED(aclrtMemcpy(from, 256, buffer.at(60), 37, kDown), 100000, "at most 36", "src");
  EXPECT_REFUSED(aclrtMemcpy(from, SIZE_MAX, from, SIZE_MAX, kUp), 100000, "2^63");
  EXPECT_REFUSED(aclrtMemcpyAsync(to, 256, from, 256, kUp, stream_), 100000, "at most 96", "dst");
  EXPECT_REFUSED(aclrtMemcpyAsync(to, 8, from, 8, kUp, to), 107000, "stream is 0x");
  EXPECT_REFUSED(aclrtMemset(to, 8, 1, 9), 100000, "maxCount, which is 8");
  EXPECT_REFUSED(aclrtMemsetAsync(nullptr, 8, 1, 8, stream_), 100000, "devPtr is null");
  EXPECT_OK(aclrtMemcpy(nullptr, 0, nullptr, 0, kUp));
  EXPECT_OK(aclrtMemcpyAsync(nullptr, 0, nullptr, 0, kUp, stream_));
  EXPECT_OK(aclrtMemset(nullptr, 0, 1, 0));
  EXPECT_OK(aclrtMemsetAsync(nullptr, 0, 1, 0, stream_));
  EXPECT_TRUE(buffer.Holds(0));
  EXPECT_EQ(host, Bytes(256, 1));
}

TEST_F(MemoryTest, CopiesAndFillsTouchExactlyTheirRange) {
  for (const size_t count : {size_t{5}, kLarge + 3}) {
    const Buffer buffer(count + 2);
    Bytes expected = RandomBytes(count + 2);
    expected.front() = expected.back() = 0;
    // The kind is wrong, and the addresses win.
    EXPECT_OK(aclrtMemcpy(buffer.at(1), count, &expected[1], count, kDown));
    EXPECT_TRUE(buffer.Read() == expected);

    EXPECT_OK(aclrtMemcpy(buffer.at(2), count, buffer.at(1), count, ACL_MEMCPY_DEVICE_TO_DEVICE));
    std::copy_backward(expected.begin() + 1, expected.end() - 1, expected.end());
    EXPECT_TRUE(buffer.Read() == expected);

    EXPECT_OK(aclrtMemset(buffer.at(1), count, 0x1234, count));
    std::fill_n(expected.begin() + 1, count, 0x34);
    EXPECT_TRUE(buffer.Read() == expected);
  }
}

TEST_F(MemoryTest, HostMemoryIsCopiedAndFilled) {
  Bytes host(4);
  EXPECT_OK(aclrtMemset(host.data(), 4, 1, 1));
  EXPECT_OK(aclrtMemsetAsync(&host[1], 3, 2, 1, stream_));
  EXPECT_OK(aclrtMemcpy(&host[2], 2, host.data(), 2, ACL_MEMCPY_HOST_TO_HOST));
  EXPECT_EQ(host, (Bytes{1, 2, 1, 2}));
}

TEST_F(MemoryTest, BlockingCallsWaitForEarlierWork) {
  Draws({"missing-sync"});
  const Buffer buffer(kLarge);
  buffer.Fill(1, stream_);
  buffer.Fill(2, stream_);
  EXPECT_TRUE(buffer.Holds(2));
  buffer.Fill(3, stream_);
  EXPECT_OK(aclrtMemset(buffer.at(kLarge - 1), 1, 4, 1));
  EXPECT_EQ(buffer.Read().back(), 4);
  Finish(stream_);
}

TEST_F(MemoryTest, AnOrdinarySourceIsReadDuringTheCall) {
  Draws({"missing-sync"});
  for (const bool stalled : {false, true}) {
    const Buffer buffer(3);
    Hold hold(stream_);
    if (!stalled) hold.Release();
    Bytes source = {1, 2, 3};
    EXPECT_OK(aclrtMemcpyAsync(buffer.get(), 3, source.data(), 3, kUp, stream_));
    std::fill(source.begin(), source.end(), 9);
    EXPECT_FALSE(stalled && !buffer.Holds(0));
    hold.Release();
    Finish(stream_);
    EXPECT_EQ(buffer.Read(), (Bytes{1, 2, 3}));
  }
}

TEST_F(MemoryTest, AnOrdinaryDestinationIsWrittenDuringTheCall) {
  const Buffer buffer(kLarge);
  Bytes host(kLarge);
  for (const uint8_t value : {1, 2}) {
    buffer.Fill(value, value == 1 ? stream_ : nullptr);
    EXPECT_OK(aclrtMemcpyAsync(host.data(), kLarge, buffer.get(), kLarge, kDown, stream_));
    EXPECT_TRUE(host == Bytes(kLarge, value));
  }
}

TEST_F(MemoryTest, WithConditionFinishesAnOrdinaryUpload) {
  const Buffer buffer(kLarge);
  const Bytes host(kLarge, 2);
  buffer.Fill(1, stream_);
  EXPECT_OK(aclrtMemcpyAsyncWithCondition(buffer.get(), kLarge, host.data(), kLarge, kUp, stream_));
  EXPECT_TRUE(IsIdle(stream_));
  EXPECT_TRUE(buffer.Holds(2));
}

TEST_F(MemoryTest, AllocatedHostMemoryIsAccessedInStreamOrder) {
  const Buffer buffer(1);
  void* block = nullptr;
  ASSERT_OK(aclrtMallocHost(&block, 2));
  auto* host = static_cast<uint8_t*>(block);
  host[0] = host[1] = 1;
  Hold hold(stream_);
  EXPECT_OK(aclrtMemcpyAsync(buffer.get(), 1, host, 1, kUp, stream_));
  EXPECT_OK(aclrtMemcpyAsyncWithCondition(host + 1, 1, buffer.get(), 1, kDown, stream_));
  host[0] = 2;
  EXPECT_EQ(host[1], 1);
  hold.Release();
  EXPECT_OK(aclrtSynchronizeStream(stream_));
  EXPECT_EQ(host[1], 2);
  EXPECT_OK(aclrtFreeHost(block));
}

TEST_F(MemoryTest, AFreeSparesQueuedAndStalledWork) {
  Draws({"use-after-free"});
  const Buffer copy(kLarge);
  const size_t before = FreeBytes();
  for (const uint8_t stalled : {0, 1}) {
    Buffer source(kLarge);
    Hold hold(stream_);
    if (stalled == 0) hold.Release();
    source.Fill(5 + stalled, stream_);
    copy.CopyFrom(source, stream_);
    source.Free();
    EXPECT_EQ(FreeBytes() < before, stalled == 1);
    hold.Release();
    EXPECT_OK(aclrtSynchronizeStream(stream_));
    EXPECT_TRUE(copy.Holds(5 + stalled));
    EXPECT_EQ(FreeBytes(), before);
  }
}

}  // namespace
}  // namespace foothill::test
