#include "cpu/system_memory.h"

#include <climits>
#include <cstdint>

#include "cpu/cgroup.h"
#include "kernel_files.h"

namespace foothill::cpu {
namespace {

using CgroupTest = test::KernelFilesTest;

TEST_F(CgroupTest, TheLeastLimitAlongThePathCounts) {
  Write("proc/self/mountinfo", "30 24 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw\n");
  Write("proc/self/cgroup", "0::/jobs.slice/job:7/step\n");
  EXPECT_EQ(SystemMemory(root_).Limit(), SIZE_MAX);
  Write("sys/fs/cgroup/other.slice/memory.max", "1000\n");
  Write("sys/fs/cgroup/jobs.slice/job:7/step/memory.max", "max\n");
  Write("sys/fs/cgroup/jobs.slice/job:7/memory.max", "8000\n");
  EXPECT_EQ(SystemMemory(root_).Limit(), 8000);
  Write("sys/fs/cgroup/jobs.slice/memory.max", "4000\n");
  EXPECT_EQ(SystemMemory(root_).Limit(), 4000);
}

TEST_F(CgroupTest, AVersionOneMountMayStartAtTheContainersCgroup) {
  Write("proc/self/mountinfo",
        "31 30 0:27 /docker/a1 /sys/fs/cgroup/cpu ro - cgroup cgroup rw,cpu\n"
        "32 30 0:28 /docker/a1 /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory\n");
  Write("proc/self/cgroup", "5:cpu:/docker/a1\n4:memory:/docker/a1/inner\n0::/\n");
  Write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9000\n");
  EXPECT_EQ(SystemMemory(root_).Limit(), 9000);
  Write("sys/fs/cgroup/memory/inner/memory.limit_in_bytes", "3000\n");
  EXPECT_EQ(SystemMemory(root_).Limit(), 3000);
}

TEST_F(CgroupTest, TheFullestCgroupOrTheMachineBoundsWhatIsAvailable) {
  Write("proc/self/mountinfo", "30 24 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw\n");
  Write("proc/self/cgroup", "0::/jobs/one\n");
  Write("proc/meminfo", "MemTotal:  99 kB\nMemFree:  1 kB\nMemAvailable:   8 kB\nCached: 7 kB\n");
  const SystemMemory system(root_);
  EXPECT_EQ(system.Available(), 8192);
  Write("sys/fs/cgroup/jobs/one/memory.max", "5000\n");
  Write("sys/fs/cgroup/jobs/one/memory.current", "3000\n");
  Write("sys/fs/cgroup/jobs/one/memory.stat",
        "anon 2000\nfile 900\nshmem 300\ninactive_file 400\nactive_file 200\n");
  EXPECT_EQ(system.Available(), 2600);
  Write("sys/fs/cgroup/jobs/memory.max", "90000\n");
  Write("sys/fs/cgroup/jobs/memory.current", "89000\n");
  EXPECT_EQ(system.Available(), 1000);
  Write("sys/fs/cgroup/jobs/memory.current", "90100\n");
  EXPECT_EQ(system.Available(), 0);
}

TEST_F(CgroupTest, VersionOneCountsTheCachedFilesOfDescendantsToo) {
  Write("proc/self/mountinfo", "32 30 0:28 / /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory\n");
  Write("proc/self/cgroup", "4:memory:/job\n");
  Write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
  EXPECT_EQ(SystemMemory(root_).Available(), SIZE_MAX);
  Write("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "9000\n");
  Write("sys/fs/cgroup/memory/job/memory.usage_in_bytes", "8000\n");
  Write("sys/fs/cgroup/memory/job/memory.stat",
        "inactive_file 1\nactive_file 2\ntotal_inactive_file 300\ntotal_active_file 40\n");
  EXPECT_EQ(SystemMemory(root_).Available(), 1340);
}

TEST_F(CgroupTest, TheLeastCpuQuotaCountsAndIsRoundedUp) {
  Write("proc/self/mountinfo",
        "30 24 0:26 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw\n"
        "31 30 0:27 / /sys/fs/cgroup/cpu ro - cgroup cgroup rw,cpu,cpuacct\n");
  Write("proc/self/cgroup", "5:cpu,cpuacct:/old\n0::/jobs/one\n");
  Write("sys/fs/cgroup/unified/jobs/one/cpu.max", "max 100000\n");
  Write("sys/fs/cgroup/cpu/old/cpu.cfs_quota_us", "-1\n");
  Write("sys/fs/cgroup/cpu/old/cpu.cfs_period_us", "50000\n");
  EXPECT_EQ(CpuQuota(root_), INT_MAX);
  Write("sys/fs/cgroup/unified/jobs/cpu.max", "650000 100000\n");
  EXPECT_EQ(CpuQuota(root_), 7);
  Write("sys/fs/cgroup/cpu/old/cpu.cfs_quota_us", "150000\n");
  EXPECT_EQ(CpuQuota(root_), 3);
}

TEST_F(CgroupTest, NoFilesMeanNoLimit) {
  EXPECT_EQ(CpuQuota(root_), INT_MAX);
  EXPECT_EQ(SystemMemory(root_).Limit(), SIZE_MAX);
  EXPECT_EQ(SystemMemory(root_).Available(), SIZE_MAX);
}

}  // namespace
}  // namespace foothill::cpu
