#include "cpu/cgroup.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdint>
#include <fstream>
#include <string>

namespace foothill::cpu {
namespace {

class CgroupTest : public testing::Test {
 protected:
  ~CgroupTest() override { std::filesystem::remove_all(root_); }

  void Write(const std::string& name, const char* text) const {
    std::filesystem::create_directories((root_ / name).parent_path());
    std::ofstream(root_ / name) << text;
  }

  const std::filesystem::path root_ = testing::TempDir() + "cgroup-" + std::to_string(getpid());
};

TEST_F(CgroupTest, TheLeastLimitAlongThePathCounts) {
  Write("proc/self/mountinfo", "30 24 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw\n");
  Write("proc/self/cgroup", "0::/jobs.slice/job:7/step\n");
  EXPECT_EQ(CgroupMemoryLimit(root_), SIZE_MAX);
  Write("sys/fs/cgroup/other.slice/memory.max", "1000\n");
  Write("sys/fs/cgroup/jobs.slice/job:7/step/memory.max", "max\n");
  Write("sys/fs/cgroup/jobs.slice/job:7/memory.max", "8000\n");
  EXPECT_EQ(CgroupMemoryLimit(root_), 8000);
  Write("sys/fs/cgroup/jobs.slice/memory.max", "4000\n");
  EXPECT_EQ(CgroupMemoryLimit(root_), 4000);
}

TEST_F(CgroupTest, AVersionOneMountMayStartAtTheContainersCgroup) {
  Write("proc/self/mountinfo",
        "31 30 0:27 /docker/a1 /sys/fs/cgroup/cpu ro - cgroup cgroup rw,cpu\n"
        "32 30 0:28 /docker/a1 /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory\n");
  Write("proc/self/cgroup", "5:cpu:/docker/a1\n4:memory:/docker/a1/inner\n0::/\n");
  Write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9000\n");
  EXPECT_EQ(CgroupMemoryLimit(root_), 9000);
  Write("sys/fs/cgroup/memory/inner/memory.limit_in_bytes", "3000\n");
  EXPECT_EQ(CgroupMemoryLimit(root_), 3000);
}

TEST_F(CgroupTest, NoFilesMeanNoLimit) { EXPECT_EQ(CgroupMemoryLimit(root_), SIZE_MAX); }

}  // namespace
}  // namespace foothill::cpu
