// The back end keeps CUDA's rules for pinned, registered and pooled memory.

#include <sys/mman.h>

#include <algorithm>
#include <cstring>

#include "aclnnop/aclnn_logical_not.h"
#include "emulated_gpu.h"

namespace foothill::test {
namespace {

constexpr size_t kMiB = size_t{1} << 20;

aclError Register(void* address, size_t bytes) {
  void* lent = nullptr;
  return aclrtHostRegister(address, bytes, ACL_HOST_REGISTER_MAPPED, &lent);
}

// Moves the negated values one place on, which takes a temporary.
aclError LaunchOverlappingNot(const Buffer& buffer) {
  const auto count = static_cast<int64_t>(buffer.size() / sizeof(float)) - 1;
  return aclnnLogicalNot(
      nullptr, 0, PlanNot(NewTensor({count}, buffer.get()), NewTensor({count}, buffer.at(4))),
      nullptr);
}

void* NewReadOnlyPage() {
  void* page = mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  std::memset(page, 3, 4096);
  EXPECT_EQ(mprotect(page, 4096, PROT_READ), 0);
  return page;
}

TEST(CudaMemory, ACopyMaySpanRegisteredAndOrdinaryMemory) {
  Emulate("little-pinned-memory");  // so that it takes several pieces
  ASSERT_OK(aclrtSetDevice(0));
  const Buffer buffer(5 * kMiB + 3);
  const size_t size = buffer.size();
  const Bytes pattern = Pattern(size);
  Bytes host = pattern;
  ASSERT_OK(Register(&host[100], 100));
  EXPECT_OK(aclrtMemcpy(buffer.get(), size, host.data(), size, ACL_MEMCPY_HOST_TO_DEVICE));
  std::memset(host.data(), 0, size);
  EXPECT_OK(
      aclrtMemcpyAsync(host.data(), size, buffer.get(), size, ACL_MEMCPY_DEVICE_TO_HOST, nullptr));
  EXPECT_TRUE(host == pattern);

  EXPECT_OK(aclrtMemcpy2d(&host[90], 50, buffer.get(), 7, 5, 4, ACL_MEMCPY_DEVICE_TO_HOST));
  Bytes expected = pattern;
  for (size_t row = 0; row < 4; ++row) std::copy_n(&pattern[7 * row], 5, &expected[90 + 50 * row]);
  EXPECT_TRUE(host == expected);

  EXPECT_OK(aclrtMemcpyAsync(&host[1], 300, host.data(), 300, ACL_MEMCPY_HOST_TO_HOST, nullptr));
  std::memmove(&expected[1], expected.data(), 300);
  EXPECT_TRUE(host == expected);
  EXPECT_OK(aclrtHostUnregister(&host[100]));
}

TEST(CudaMemory, SnapshotsReuseOnePinnedBlock) {
  ASSERT_OK(aclrtSetDevice(0));
  const Buffer target(5 * kMiB), other(4);
  std::vector<Owned> streams;
  KeepGpuBusy();
  for (uint8_t round = 0; round < 40; ++round) {
    const Bytes source(target.size(), round);
    aclrtStream stream = streams.emplace_back(NewStream()).get();
    other.Fill(1, stream);
    ASSERT_OK(Upload(target, source.data(), stream));
    // The stream is never used again, so only an event can tell that its snapshot is free.
    ASSERT_OK(aclrtSynchronizeEvent(Recorded(stream).get()));
  }
  EXPECT_TRUE(target.Holds(39));
  EXPECT_EQ(Count("cudaHostAlloc"), 1);
  EXPECT_EQ(Count("cudaFreeHost"), 0);
}

TEST(CudaMemory, APoolKeepsTemporariesUntilTheirMemoryIsNeeded) {
  ASSERT_OK(aclrtSetDevice(0));
  const Buffer buffer(4096);
  const size_t free = FreeBytes();
  for (int round = 0; round < 5; ++round) {
    EXPECT_OK(LaunchOverlappingNot(buffer));
    Finish(nullptr);
  }
  EXPECT_EQ(Count("pool growths"), 1);
  EXPECT_EQ(FreeBytes(), free);

  // Physical memory fills the GPU without any of the host's being touched.
  const Owned most = NewPhysical(free / kGranule * kGranule);
  const size_t rest = FreeBytes();
  KeepGpuBusy();
  EXPECT_OK(LaunchOverlappingNot(buffer));
  void* all = nullptr;
  EXPECT_OK(aclrtMalloc(&all, rest - 512, ACL_MEM_MALLOC_HUGE_FIRST));
  EXPECT_REFUSED(aclrtMemcpyAsync(buffer.at(1), 4000, buffer.get(), 4000,
                                  ACL_MEMCPY_DEVICE_TO_DEVICE, nullptr),
                 207001, "out of memory");
  EXPECT_OK(aclrtFree(all));
}

TEST(CudaMemory, TemporariesNeedNoPool) {
  Emulate("no-pools");
  ASSERT_OK(aclrtSetDevice(0));
  const Buffer buffer(Floats{0, 5, 0, 7});
  const size_t free = FreeBytes();
  KeepGpuBusy();
  EXPECT_OK(LaunchOverlappingNot(buffer));
  EXPECT_OK(LaunchOverlappingNot(buffer));
  EXPECT_LT(FreeBytes(), free);
  EXPECT_EQ(Count("cudaFree"), 0);
  EXPECT_EQ(buffer.ReadFloats(), (Floats{0, 1, 0, 1}));
  EXPECT_EQ(FreeBytes(), free);
}

TEST(CudaMemory, AHiddenGpuIsLeftAlone) {
  setenv("ASCEND_RT_VISIBLE_DEVICES", "1", 1);
  const Owned pinned = NewPinned(64);
  Floats host(4);
  EXPECT_OK(Register(host.data(), 4));
  EXPECT_OK(aclrtHostUnregister(host.data()));
  const Owned reservation = NewReservation(kGranule);
  ASSERT_OK(aclrtSetDevice(0));
  const Owned physical = NewPhysical(kGranule);
  const Owned mapping = NewMapping(reservation, 0, kGranule, physical);
  const Owned stream = NewStream();
  std::thread([&] {
    EXPECT_EQ(LaunchZero(NewTensor({4}, host.data()), stream.get()), 107000);
  }).join();
  EXPECT_EQ(Count("contexts on 0") + Count("mappings on 0"), 0);
  EXPECT_EQ(Count("contexts on 1") + Count("mappings on 1"), 2);
}

TEST(CudaMemory, NothingIsPinnedWithoutAVisibleGpu) {
  setenv("ASCEND_RT_VISIBLE_DEVICES", "", 1);
  void* address = nullptr;
  EXPECT_REFUSED(aclrtMallocHost(&address, 64), 207004, "ASCEND_RT_VISIBLE_DEVICES");
  EXPECT_EQ(Count("contexts on 0") + Count("contexts on 1"), 0);
}

TEST(CudaMemory, ReadOnlyPagesCanBeRegistered) {
  ASSERT_OK(aclrtSetDevice(0));
  const Buffer buffer(4096);
  void* page = NewReadOnlyPage();
  ASSERT_OK(Register(page, 4096));
  EXPECT_OK(Upload(buffer, page, nullptr));
  EXPECT_TRUE(buffer.Holds(3));
  EXPECT_OK(aclrtHostUnregister(page));
}

TEST(CudaMemory, ARegistrationIsRefusedWithItsCause) {
  Emulate("no-read-only-registration");
  ASSERT_OK(aclrtSetDevice(0));
  void* lent = nullptr;
  EXPECT_REFUSED(aclrtHostRegister(NewReadOnlyPage(), 4096, ACL_HOST_REGISTER_MAPPED, &lent),
                 107000, "read-only pages");
  Bytes host(64);
  ASSERT_EQ(EMULATOR_CALL(FoothillEmulatorRegister, &host[32], 8), 0);
  EXPECT_REFUSED(aclrtHostRegister(host.data(), 64, ACL_HOST_REGISTER_MAPPED, &lent), 107000, "712",
                 "other code has pinned");
}

TEST(CudaMemory, APinnedBlockOwnsItsGuardBytes) {
  Emulate("large-gpu");  // its blocks need no padding
  for (const size_t size : {1, 512, 4096}) {
    EXPECT_TRUE(EMULATOR_CALL(FoothillEmulatorKnows, NewPinned(size).get(), size + 256));
  }
  void* address = nullptr;
  EXPECT_EQ(aclrtMallocHost(&address, SIZE_MAX - 100), 207001);
}

}  // namespace
}  // namespace foothill::test
