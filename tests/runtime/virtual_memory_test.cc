#include "aclnnop/aclnn_logical_not.h"
#include "fixture.h"

namespace foothill::test {
namespace {

class VirtualMemoryTest : public RuntimeTest {
 protected:
  uint8_t* At(size_t offset) const { return static_cast<uint8_t*>(range_.get()) + offset; }
  void Set(size_t offset, size_t count, uint8_t value) {
    EXPECT_OK(aclrtMemsetAsync(At(offset), count, value, count, stream_));
  }

  const Owned range_ = NewReservation(4 * kGranule);
  Owned physical_ = NewPhysical(kGranule);
};

TEST_F(VirtualMemoryTest, TheGranularityNeedsNoDevice) {
  std::thread([] {
    aclrtPhysicalMemProp properties = PhysicalProperties();
    constexpr auto kOption = ACL_RT_MEM_ALLOC_GRANULARITY_RECOMMENDED;
    size_t bytes = 0;
    EXPECT_OK(aclrtMemGetAllocationGranularity(&properties, kOption, &bytes));
    EXPECT_EQ(bytes, kGranule);
    EXPECT_REFUSED(aclrtMemGetAllocationGranularity(nullptr, kOption, &bytes), 100000, "prop is");
    EXPECT_REFUSED(aclrtMemGetAllocationGranularity(&properties, kOption, nullptr), 100000,
                   "granularity is null");
  }).join();
}

TEST_F(VirtualMemoryTest, ReservationsAreAlignedRoundedUpAndTakeNoMemory) {
  const size_t free = FreeBytes();
  for (const size_t size : {size_t{512}, free + 1}) {
    const Owned range = NewReservation(size);
    EXPECT_EQ(reinterpret_cast<uintptr_t>(range.get()) % kGranule, 0);
    const Owned last = NewMapping(range, (size - 1) / kGranule * kGranule, kGranule, physical_);
    EXPECT_EQ(FreeBytes(), free);
  }
}

TEST_F(VirtualMemoryTest, TensorsAndCopiesSpanMappings) {
  const Owned larger = NewPhysical(2 * kGranule);
  const Owned first = NewMapping(range_, 0, kGranule, physical_);
  const Owned second = NewMapping(range_, kGranule, 2 * kGranule, larger);
  Floats values = {0, 3, 4, 0};
  uint8_t* across = At(kGranule - 8);
  EXPECT_OK(aclrtMemcpy(across, 16, values.data(), 16, ACL_MEMCPY_HOST_TO_DEVICE));
  const Tensor tensor = NewTensor({4}, across);
  EXPECT_OK(aclnnLogicalNot(nullptr, 0, PlanNot(tensor, tensor), stream_));
  EXPECT_OK(aclrtMemcpyAsync(values.data(), 16, across, 16, ACL_MEMCPY_DEVICE_TO_HOST, stream_));
  EXPECT_EQ(values, (Floats{1, 0, 0, 1}));
}

TEST_F(VirtualMemoryTest, ContentsFollowTheHandle) {
  Owned here = NewMapping(range_, 0, kGranule, physical_);
  Set(5, 1, 7);
  Finish(stream_);
  const Owned there = NewMapping(range_, 2 * kGranule, kGranule, physical_);
  EXPECT_EQ(Download(At(2 * kGranule + 5), 1), Bytes{7});

  Destroyed(std::move(here));
  const Owned other = NewPhysical(kGranule);
  const Owned replacement = NewMapping(range_, 0, kGranule, other);
  Set(5, 1, 9);
  Finish(stream_);
  EXPECT_EQ(Download(At(5), 1), Bytes{9});
  EXPECT_EQ(Download(At(2 * kGranule + 5), 1), Bytes{7});
}

TEST_F(VirtualMemoryTest, MemoryLastsUntilItsHandleAndMappingAreGone) {
  const size_t free = FreeBytes();
  Owned mapping = NewMapping(range_, 0, kGranule, physical_);
  Destroyed(std::move(physical_));
  Set(0, kGranule, 3);
  Finish(stream_);
  EXPECT_TRUE(Download(At(0), kGranule) == Bytes(kGranule, 3));
  EXPECT_EQ(FreeBytes(), free);
  Destroyed(std::move(mapping));
  EXPECT_EQ(FreeBytes(), free + kGranule);
}

TEST_F(VirtualMemoryTest, AnUnmappingSparesQueuedAndStalledWork) {
  Draws({"use-after-free"});
  const Buffer copy(kGranule);
  for (const uint8_t stalled : {1, 0}) {
    Owned mapping = NewMapping(range_, 0, kGranule, physical_);
    Hold hold(stream_);
    if (stalled == 0) hold.Release();
    Set(0, kGranule, 5 + stalled);
    EXPECT_OK(aclrtMemcpyAsync(copy.get(), kGranule, At(0), kGranule, ACL_MEMCPY_DEVICE_TO_DEVICE,
                               stream_));
    Destroyed(std::move(mapping));
    if (stalled == 1) {
      EXPECT_REFUSED(aclrtMapMem(At(0), kGranule, 0, physical_.get(), 0), 107000, "stalled");
    }
    hold.Release();
    Finish(stream_);
    EXPECT_TRUE(copy.Holds(5 + stalled));
  }
}

TEST_F(VirtualMemoryTest, BadRequests) {
  void* made = &made;
  EXPECT_REFUSED(aclrtReserveMemAddress(&made, 0, 0, nullptr, 1), 100000, "size is 0");
  EXPECT_EQ(made, nullptr);
  EXPECT_REFUSED(aclrtReserveMemAddress(nullptr, 1, 0, nullptr, 1), 100000, "virPtr is null");
  EXPECT_REFUSED(aclrtReserveMemAddress(&made, 1, 3, nullptr, 1), 100000, "alignment is 3");
  EXPECT_REFUSED(aclrtReserveMemAddress(&made, 1, 0, nullptr, 2), 100000, "flags is 2");
  for (const size_t size : {SIZE_MAX / 2, SIZE_MAX}) {
    EXPECT_REFUSED(aclrtReserveMemAddress(&made, size, 0, nullptr, 1), 207001, "out of memory");
  }

  const size_t free = FreeBytes();
  aclrtPhysicalMemProp prop = PhysicalProperties();
  EXPECT_REFUSED(aclrtMallocPhysical(&made, 0, &prop, 0), 100000, "size is 0");
  EXPECT_REFUSED(aclrtMallocPhysical(&made, free + 1, &prop, 0), 207001, "out of memory");
  EXPECT_REFUSED(aclrtMallocPhysical(&made, 1, nullptr, 0), 100000, "prop is null");
  EXPECT_REFUSED(aclrtMallocPhysical(&made, 1, &prop, 1), 100000, "flags is 1");
  prop.location.id = 99;
  EXPECT_REFUSED(aclrtMallocPhysical(&made, 1, &prop, 0), 107001, "prop->location.id is 99");
  prop.location.type = ACL_MEM_LOCATION_TYPE_HOST;
  EXPECT_REFUSED(aclrtMallocPhysical(&made, 1, &prop, 0), 100000, "prop->location.type is 0");
  EXPECT_EQ(FreeBytes(), free);
}

TEST_F(VirtualMemoryTest, BadMappings) {
  Draws({"handle", "out-of-bounds"});
  const Buffer buffer(64);
  const Owned larger = NewPhysical(2 * kGranule);
  void* handle = physical_.get();
  void* stale = Destroyed(NewPhysical(kGranule));
  const Owned mapping = NewMapping(range_, kGranule, kGranule, physical_);
  EXPECT_REFUSED(aclrtMapMem(buffer.get(), kGranule, 0, handle, 0), 107000, "not reserved");
  EXPECT_REFUSED(aclrtMapMem(At(512), kGranule, 0, handle, 0), 107000, "512 bytes into");
  EXPECT_REFUSED(aclrtMapMem(At(0), 2 * kGranule, 0, handle, 0), 107000, "mapped whole");
  EXPECT_REFUSED(aclrtMapMem(At(0), kGranule, 512, handle, 0), 107000, "offset is 512");
  EXPECT_REFUSED(aclrtMapMem(At(0), kGranule, 0, handle, 1), 100000, "flags is 1");
  EXPECT_REFUSED(aclrtMapMem(At(0), kGranule, 0, stale, 0), 107000, "already destroyed");
  EXPECT_REFUSED(aclrtMapMem(At(0), 2 * kGranule, 0, larger.get(), 0), 107000, "already mapped");
  EXPECT_REFUSED(aclrtMapMem(At(3 * kGranule), 2 * kGranule, 0, larger.get(), 0), 107000,
                 "from the end of its reservation");

  EXPECT_REFUSED(aclrtMemset(At(0), 8, 0, 8), 107000, "reserved but not mapped");
  EXPECT_REFUSED(aclrtMemset(At(2 * kGranule - 4), 8, 0, 8), 100000, "at most 4", "mapped range");

  EXPECT_REFUSED(aclrtFree(mapping.get()), 107000, "aclrtMapMem");
  EXPECT_REFUSED(aclrtFreePhysical(stale), 107000, "already destroyed");
  EXPECT_REFUSED(aclrtUnmapMem(At(kGranule + 512)), 107000, "starts no mapping");
  EXPECT_REFUSED(aclrtUnmapMem(buffer.get()), 107000, "starts no mapping");
  EXPECT_REFUSED(aclrtReleaseMemAddress(At(0)), 107000, "still has memory mapped");
  EXPECT_REFUSED(aclrtReleaseMemAddress(At(kGranule)), 107000, "starts no reservation");
}

}  // namespace
}  // namespace foothill::test
