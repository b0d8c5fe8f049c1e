#include <cstring>

#include "aclnnop/aclnn_logical_not.h"
#include "kernel_files.h"
#include "process.h"

namespace foothill::test {
namespace {

constexpr size_t kMebibyte = size_t{1} << 20;

// A cgroup of 320 MiB, of which device memory leaves 20, and other memory 10.
class FreeMemoryTest : public KernelFilesTest {
 protected:
  void InCgroup(const std::function<void()>& body) const {
    Write("proc/self/mountinfo", "30 24 0:26 / /sys/fs/cgroup rw - cgroup2 cgroup2 rw\n");
    Write("proc/self/cgroup", "0::/job\n");
    Write("sys/fs/cgroup/job/memory.max", std::to_string(320 * kMebibyte));
    InNewProcess({{"FOOTHILL_TEST_SYSTEM_ROOT", root_.c_str()}, {"FOOTHILL_CHECK", "0"}}, [&] {
      ASSERT_OK(aclrtSetDevice(0));
      body();
    });
  }

  void Charge(size_t mebibytes) const {
    Write("sys/fs/cgroup/job/memory.current", std::to_string(mebibytes * kMebibyte));
  }

  static aclError Allocate(size_t mebibytes, void** block) {
    return aclrtMallocAlign32(block, mebibytes * kMebibyte, ACL_MEM_MALLOC_HUGE_FIRST);
  }
};

TEST_F(FreeMemoryTest, WhatOthersUseIsNotFree) {
  InCgroup([&] {
    Charge(100);
    EXPECT_EQ(FreeBytes(), 200 * kMebibyte);
    void* block = nullptr;
    EXPECT_EQ(Allocate(202, &block), ACL_ERROR_RT_MEMORY_ALLOCATION);
    ASSERT_OK(Allocate(200, &block));
    EXPECT_OK(aclrtFree(block));
    Charge(250);
    EXPECT_EQ(Allocate(200, &block), ACL_ERROR_RT_MEMORY_ALLOCATION);
    EXPECT_REFUSED(aclrtMallocHost(&block, 62 * kMebibyte), 207001, "the 62914560 that are free");
  });
}

TEST_F(FreeMemoryTest, PinnedMemoryAndTemporariesAreLeftWhenDeviceMemoryRunsOut) {
  InCgroup([&] {
    Charge(100);
    const Buffer data(32 * kMebibyte);
    data.Fill(0, nullptr);
    ASSERT_OK(aclrtSynchronizeDevice());
    Charge(300);
    void* block = nullptr;
    EXPECT_EQ(FreeBytes(), 0);
    EXPECT_EQ(Allocate(18, &block), ACL_ERROR_RT_MEMORY_ALLOCATION);
    ASSERT_OK(aclrtMallocHost(&block, 8 * kMebibyte));
    EXPECT_OK(aclrtFreeHost(block));

    // The output overlaps the input, so the launch takes a temporary of their size.
    const auto plan = [&](int64_t mebibytes) {
      const int64_t count = mebibytes * kMebibyte / sizeof(float);
      return PlanNot(NewTensor({count}, data.get()),
                     NewTensor({count}, static_cast<float*>(data.get()) + 1));
    };
    EXPECT_REFUSED(aclnnLogicalNot(nullptr, 0, plan(30), nullptr), 207001,
                   "Failed to allocate a temporary");
    EXPECT_OK(aclnnLogicalNot(nullptr, 0, plan(8), nullptr));
    EXPECT_OK(aclrtSynchronizeDevice());
  });
}

TEST_F(FreeMemoryTest, ABlockCountsOnceWhetherOrNotItHasBeenTouched) {
  InCgroup([&] {
    Charge(100);
    void* block = nullptr;
    ASSERT_OK(Allocate(120, &block));
    for (const size_t touched : {0, 40, 120}) {
      std::memset(block, 1, touched * kMebibyte);
      Charge(100 + touched);
      EXPECT_EQ(FreeBytes(), 80 * kMebibyte);
      void* other = nullptr;
      EXPECT_EQ(Allocate(82, &other), ACL_ERROR_RT_MEMORY_ALLOCATION);
      ASSERT_OK(Allocate(80, &other));
      EXPECT_OK(aclrtFree(other));
    }
  });
}

TEST_F(FreeMemoryTest, SoDoesPhysicalMemory) {
  InCgroup([&] {
    Charge(100);
    const Owned range = NewReservation(20 * kMebibyte);
    const Owned physical = NewPhysical(20 * kMebibyte);
    const Owned mapping = NewMapping(range, 0, 20 * kMebibyte, physical);
    EXPECT_EQ(FreeBytes(), 180 * kMebibyte);
    std::memset(range.get(), 1, 20 * kMebibyte);
    Charge(120);
    EXPECT_EQ(FreeBytes(), 180 * kMebibyte);
  });
}

}  // namespace
}  // namespace foothill::test
