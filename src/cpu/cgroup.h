#pragma once

#include <cstddef>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <vector>

// The kernel's files on the process's cgroups. `root` is the folder that holds proc and sys.
namespace foothill::cpu {

// "/", unless a test names a folder of files that stand for the kernel's.
std::filesystem::path SystemRoot();

// The folders of the process's cgroup and of those ancestors that are mounted. The controller is
// empty for v2.
std::vector<std::filesystem::path> CgroupFolders(const std::filesystem::path& root,
                                                 const std::string& controller);

std::ifstream OpenNumbers(const std::filesystem::path& path);

// Empty if the file is missing, or says "max".
std::optional<size_t> ReadNumber(const std::filesystem::path& path);

// The least quota of those cgroups in cores, rounded up, or INT_MAX if they have none.
int CpuQuota(const std::filesystem::path& root);

}  // namespace foothill::cpu
