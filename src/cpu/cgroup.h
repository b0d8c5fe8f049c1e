#pragma once

#include <cstddef>
#include <filesystem>

namespace foothill::cpu {

// The least memory limit of the process's cgroup and its ancestors, in cgroup v1 and v2, or
// SIZE_MAX if there is none. `root` is the folder that holds proc and sys.
size_t CgroupMemoryLimit(const std::filesystem::path& root);

}  // namespace foothill::cpu
