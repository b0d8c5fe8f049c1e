#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

namespace foothill::cpu {

// What the kernel says of the machine's memory, and of the process's cgroup and its ancestors in
// cgroup v1 and v2. Each figure is SIZE_MAX if nothing bounds it.
class SystemMemory {
 public:
  // `root` is the folder that holds proc and sys.
  explicit SystemMemory(const std::filesystem::path& root);

  // The least limit of the cgroups.
  size_t Limit() const;

  // How much more the process can use now, without swapping or being killed. Cached files count as
  // available.
  size_t Available() const;

 private:
  struct Cgroup {
    std::filesystem::path folder;
    bool is_v1;
  };

  static size_t LimitOf(const Cgroup& cgroup);

  std::filesystem::path meminfo_;
  std::vector<Cgroup> cgroups_;
};

}  // namespace foothill::cpu
