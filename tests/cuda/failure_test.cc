// What a program sees when CUDA is missing or fails. Each test needs a process of its own.

#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <iostream>

#include "aclnnop/aclnn_logical_not.h"
#include "emulated_gpu.h"

namespace foothill::test {
namespace {

TEST(CudaFailure, NoLibrary) {
  setenv("FOOTHILL_CUDA_LIBRARY", "/no/such/library.so", 1);
  EXPECT_REFUSED(aclInit(nullptr), 200001, "CUDA", "/no/such/library.so", "nvcc");
  setenv("FOOTHILL_CUDA_LIBRARY", "libm.so.6", 1);
  EXPECT_REFUSED(aclInit(nullptr), 200001, "CUDA", "undefined symbol");
}

TEST(CudaFailure, ALibraryOfAnotherBuildIsRefusedWithBothVersions) {
  const char* own = reinterpret_cast<const char* (*)()>(FindInEmulator("FoothillCudaVersion"))();
  setenv("FOOTHILL_CUDA_LIBRARY", STALE_LIBRARY, 1);
  EXPECT_REFUSED(aclInit(nullptr), 200001, "0.0.9 (headers 0123456789abcdef)", own);
}

TEST(CudaFailure, EveryErrorThatEndsCudaSaysSo) {
  ASSERT_OK(aclrtSetDevice(0));
  void* address = nullptr;
  for (const int error : {214, 226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911}) {
    FailCall("cudaMalloc", error);
    EXPECT_REFUSED(aclrtMalloc(&address, 8, ACL_MEM_MALLOC_HUGE_FIRST), 507015,
                   std::to_string(error), "cannot use CUDA again");
  }
}

TEST(CudaFailure, AnUnfitDriverIsToldWithItsRemedy) {
  ASSERT_OK(aclrtSetDevice(0));
  void* address = nullptr;
  const std::map<int, const char*> remedies = {
      {34, "a driver for"},          {35, "a driver for"},    {36, "a newer driver"},
      {222, "CUDA_ARCHS"},           {802, "fabric manager"}, {803, "kernel module"},
      {804, "forward-compatibility"}};
  for (const auto& [error, remedy] : remedies) {
    FailCall("cudaMalloc", error);
    EXPECT_REFUSED(aclrtMalloc(&address, 8, ACL_MEM_MALLOC_HUGE_FIRST), 207004, remedy);
  }
}

// The overlap makes two kernels of each launch, of which the first is loaded beforehand.
TEST(CudaFailure, OnlyALaunchThatHasQueuedNothingInvitesARetry) {
  ASSERT_OK(aclrtSetDevice(0));
  const Buffer buffer(Floats{0, 5, 0, 7});
  const Buffer other(12);
  LaunchNot(other, other, nullptr);
  const auto plan = [&] {
    return PlanNot(NewTensor({3}, buffer.get()), NewTensor({3}, buffer.at(4)));
  };
  aclOpExecutor* executor = plan();
  const int64_t launches = Count("cudaLaunchKernelEx");
  Emulate("no-room-for-kernels");
  EXPECT_REFUSED(aclnnLogicalNot(nullptr, 0, executor, nullptr), 207001, "loading of a kernel");
  EXPECT_EQ(Count("cudaLaunchKernelEx"), launches);
  Emulate("");
  EXPECT_OK(aclnnLogicalNot(nullptr, 0, executor, nullptr));
  EXPECT_EQ(buffer.ReadFloats(), (Floats{0, 1, 0, 1}));

  executor = plan();
  FailCall("cudaLaunchKernelEx", 2, 1);
  EXPECT_REFUSED(aclnnLogicalNot(nullptr, 0, executor, nullptr), 507000, "already queued");
  EXPECT_OK(aclDestroyAclOpExecutor(executor));
}

TEST(CudaFailure, EveryQueryReportsAKernelFault) {
  ASSERT_OK(aclrtSetDevice(0));
  const Buffer buffer(64);
  aclrtStream other = NewStream().release();
  Emulate("kernel-fault");
  KeepGpuBusy();
  LaunchNot(buffer, buffer, nullptr);
  const Owned event = Recorded(nullptr);
  KeepGpuBusy(false);
  aclrtEventStatus event_status = ACL_EVENT_STATUS_NOT_READY;
  while (aclrtQueryEvent(event.get(), &event_status) == ACL_SUCCESS) {
    ASSERT_EQ(event_status, ACL_EVENT_STATUS_NOT_READY);
  }
  aclrtStreamStatus stream_status{};
  for (int round = 0; round < 2; ++round) {
    EXPECT_REFUSED(aclrtQueryEvent(event.get(), &event_status), 507015, "CUDA error 700");
    EXPECT_REFUSED(aclrtStreamQuery(nullptr, &stream_status), 507015, "CUDA error 700");
    EXPECT_REFUSED(aclrtStreamQuery(other, &stream_status), 507015, "CUDA error 700");
    EXPECT_EQ(aclrtSynchronizeDevice(), 507015);
  }
}

TEST(CudaFailure, AKernelFaultEndsTheWaitForAReceipt) {
  ASSERT_OK(aclrtSetDevice(0));
  const BadSelect select;
  const Buffer out(4);
  aclrtStream stream = NewStream().release();
  Emulate("kernel-fault");
  KeepGpuBusy();
  EXPECT_OK(select.Launch(out, stream));
  EXPECT_REFUSED(aclrtDestroyStream(stream), 507015, "CUDA error 700");
}

TEST(CudaFailure, NoDriverOrGpu) {
  Emulate("no-driver");
  EXPECT_REFUSED(aclInit(nullptr), 207004, "no CUDA driver");
  Emulate("no-gpu");
  EXPECT_REFUSED(aclrtSetDevice(0), 207004, "CUDA error 100", "an NVIDIA GPU");
  Emulate("");
  EXPECT_OK(aclrtSetDevice(0));
}

TEST(CudaFailure, NoRoomForATemporary) {
  ASSERT_OK(aclrtSetDevice(0));
  const Buffer buffer(Floats{0, 5, 0, 7});
  aclOpExecutor* executor = PlanNot(NewTensor({3}, buffer.get()), NewTensor({3}, buffer.at(4)));
  const size_t before = FreeBytes();
  Emulate("empty-pool");
  EXPECT_REFUSED(aclnnLogicalNot(nullptr, 0, executor, nullptr), 207001, "CUDA", "out of memory");
  EXPECT_EQ(buffer.ReadFloats(), (Floats{0, 5, 0, 7}));
  Emulate("");
  EXPECT_OK(aclnnLogicalNot(nullptr, 0, executor, nullptr));
  EXPECT_EQ(buffer.ReadFloats(), (Floats{0, 1, 0, 1}));
  EXPECT_EQ(FreeBytes(), before);
}

TEST(CudaFailure, AKernelFaultSurfacesAtEverySynchronisation) {
  ASSERT_OK(aclrtSetDevice(0));
  const Buffer buffer(64);
  aclrtEvent event = nullptr;
  ASSERT_OK(aclrtCreateEvent(&event));
  Emulate("kernel-fault");
  LaunchNot(buffer, buffer, nullptr);
  ASSERT_OK(aclrtRecordEvent(event, nullptr));
  EXPECT_REFUSED(aclrtSynchronizeEvent(event), 507015, "CUDA error 700");
  EXPECT_REFUSED(aclrtSynchronizeStream(nullptr), 507015, "CUDA error 700");
  EXPECT_REFUSED(aclrtSynchronizeDeviceWithTimeout(60000), 507015, "CUDA error 700");
  EXPECT_REFUSED(aclrtMemset(buffer.get(), 64, 0, 64), 507015, "CUDA error 700");
}

TEST(CudaFailure, SnapshotsOfOrdinarySourcesTakeBoundedPinnedMemory) {
  Emulate("little-pinned-memory");
  ASSERT_OK(aclrtSetDevice(0));
  const Buffer target(1024);
  const Bytes source(target.size(), 7);
  for (int round = 0; round < 3000; ++round) {
    target.Fill(1, nullptr);
    ASSERT_OK(aclrtMemcpyAsync(target.get(), 1024, source.data(), 1024, ACL_MEMCPY_HOST_TO_DEVICE,
                               nullptr));
  }
  EXPECT_TRUE(target.Holds(7));
}

TEST(CudaFailure, AChildIsToldOfTheFork) {
  ASSERT_OK(aclInit(nullptr));
  EXPECT_EXIT(
      {
        const aclError code = aclrtSetDevice(0);
        std::cerr << aclGetRecentErrMsg();
        _exit(code == ACL_ERROR_RT_INTERNAL_ERROR ? 0 : 1);
      },
      testing::ExitedWithCode(0), "CUDA error 3 .* no fork");
}

TEST(CudaFailure, StaticDestructorsMayFreeAfterCudaHasEnded) {
  struct Late {
    ~Late() {
      std::cerr << "fill " << aclrtMemsetAsync(memory, 8, 1, 8, stream);
      std::cerr << ", free " << aclrtFree(memory);
      std::cerr << ", destroy " << aclrtDestroyStream(stream);
    }

    aclrtStream stream = nullptr;
    void* memory = nullptr;
  };
  const auto run = [] {
    static Late late;
    aclrtSetDevice(0);
    aclrtMalloc(&late.memory, 8, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtCreateStream(&late.stream);
    std::exit(0);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), "fill 507000, free 0, destroy 0");
}

TEST(CudaFailure, EventsOfTwoGpusHaveNoInterval) {
  ASSERT_OK(aclrtSetDevice(0));
  const Owned events[] = {NewEvent(), NewEvent()};
  for (const int device : {0, 1}) {
    ASSERT_OK(aclrtSetDevice(device));
    EXPECT_OK(aclrtRecordEvent(events[device].get(), nullptr));
    EXPECT_OK(aclrtSynchronizeEvent(events[device].get()));
  }
  float ms = 0;
  EXPECT_REFUSED(aclrtEventElapsedTime(&ms, events[0].get(), events[1].get()), 100000, "GPUs");
}

TEST(CudaFailure, AGpuWithPlainMemoryRefusesMappingAndRegistration) {
  Emulate("plain-memory");
  const aclrtPhysicalMemProp properties = PhysicalProperties();
  void* made = nullptr;
  int host = 0;
  EXPECT_REFUSED(aclrtReserveMemAddress(&made, 1, 0, nullptr, 1), 200001, "cuMemAddressReserve");
  EXPECT_REFUSED(aclrtMallocPhysical(&made, 1, &properties, 0), 200001, "CUDA error 801");
  EXPECT_REFUSED(aclrtHostRegister(&host, sizeof host, ACL_HOST_REGISTER_MAPPED, &made), 200001,
                 "aclrtMallocHost");
}

// This one opens the library that nvcc built.
TEST(RealLibrary, SaysThatThereIsNoDriver) {
  if (dlopen("libcuda.so.1", RTLD_LAZY) != nullptr) GTEST_SKIP() << "this machine has one";
  EXPECT_REFUSED(aclInit(nullptr), 207004, "no CUDA driver");
}

}  // namespace
}  // namespace foothill::test
