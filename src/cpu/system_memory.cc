#include "cpu/system_memory.h"

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cpu/cgroup.h"

namespace foothill::cpu {
namespace {

// The sum of these entries, in a file whose lines start with a key and a number. Empty if it has
// none of them.
std::optional<size_t> SumEntries(const std::filesystem::path& path,
                                 std::initializer_list<std::string_view> keys) {
  std::optional<size_t> sum;
  std::ifstream file = OpenNumbers(path);
  std::string key;
  for (size_t number = 0; file >> key >> number; file.ignore(INT32_MAX, '\n')) {
    if (std::ranges::find(keys, key) != keys.end()) sum = sum.value_or(0) + number;
  }
  return sum;
}

}  // namespace

SystemMemory::SystemMemory(const std::filesystem::path& root) : meminfo_(root / "proc/meminfo") {
  for (const auto& folder : CgroupFolders(root, "")) cgroups_.push_back({folder, false});
  for (const auto& folder : CgroupFolders(root, "memory")) cgroups_.push_back({folder, true});
}

size_t SystemMemory::LimitOf(const Cgroup& cgroup) {
  // Without a limit, v1 shows a number just below 2^63.
  const size_t limit =
      ReadNumber(cgroup.folder / (cgroup.is_v1 ? "memory.limit_in_bytes" : "memory.max"))
          .value_or(SIZE_MAX);
  return limit >> 62 == 0 ? limit : SIZE_MAX;
}

size_t SystemMemory::Limit() const {
  size_t least = SIZE_MAX;
  for (const Cgroup& cgroup : cgroups_) least = std::min(least, LimitOf(cgroup));
  return least;
}

size_t SystemMemory::Available() const {
  const std::optional<size_t> kibibytes = SumEntries(meminfo_, {"MemAvailable:"});
  size_t least = kibibytes ? *kibibytes << 10 : SIZE_MAX;
  for (const Cgroup& cgroup : cgroups_) {
    const size_t limit = LimitOf(cgroup);
    if (limit == SIZE_MAX) continue;
    const auto& [folder, is_v1] = cgroup;
    const size_t charged =
        ReadNumber(folder / (is_v1 ? "memory.usage_in_bytes" : "memory.current")).value_or(0);
    const std::filesystem::path stat = folder / "memory.stat";
    const size_t cached =
        (is_v1 ? SumEntries(stat, {"total_active_file", "total_inactive_file"})
               : SumEntries(stat, {"active_file", "inactive_file", "slab_reclaimable"}))
            .value_or(0);
    least = std::min(least, limit - std::min(limit, charged - std::min(charged, cached)));
  }
  return least;
}

}  // namespace foothill::cpu
