#include "cpu/system_memory.h"

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <initializer_list>
#include <locale>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace foothill::cpu {
namespace {

using Path = std::filesystem::path;

// Without the exception, a stream would take a lack of memory for the end of its text.
template <class Stream>
std::vector<std::string> Split(Stream&& text, char separator) {
  text.exceptions(std::ios::badbit);
  std::vector<std::string> parts;
  for (std::string part; std::getline(text, part, separator);) parts.push_back(part);
  return parts;
}

bool ListHas(const std::string& list, const std::string& item) {
  return ("," + list + ",").find("," + item + ",") != std::string::npos;
}

// A line of /proc/self/cgroup is "id:controllers:path". In v2 the list of controllers is empty.
std::optional<Path> FindCgroup(const Path& root, const std::string& controller) {
  for (const std::string& line : Split(std::ifstream(root / "proc/self/cgroup"), '\n')) {
    const size_t list = line.find(':') + 1;
    const size_t end = line.find(':', list);
    if (end != std::string::npos && ListHas(line.substr(list, end - list), controller)) {
      return line.substr(end + 1);
    }
  }
  return {};
}

// The folders of the process's cgroup and of those ancestors that are mounted. The controller is
// empty for v2. A container may have a mount that starts at its own cgroup, far below the top.
std::vector<Path> CgroupFolders(const Path& root, const std::string& controller) {
  std::vector<Path> folders;
  const std::optional<Path> cgroup = FindCgroup(root, controller);
  if (!cgroup) return folders;
  for (const std::string& line : Split(std::ifstream(root / "proc/self/mountinfo"), '\n')) {
    // The line has: id, parent, device, top cgroup, mount point, ..., type, source and options.
    const std::vector<std::string> fields = Split(std::istringstream(line), ' ');
    if (fields.size() < 10) continue;
    const std::string& type = fields[fields.size() - 3];
    if (controller.empty() ? type != "cgroup2"
                           : type != "cgroup" || !ListHas(fields.back(), controller)) {
      continue;
    }
    folders.push_back(root / Path(fields[4]).relative_path());
    for (const Path& name : cgroup->lexically_relative(fields[3])) {
      if (name == "..") break;
      folders.push_back(folders.back() / name);
    }
  }
  return folders;
}

std::ifstream OpenNumbers(const Path& path) {
  std::ifstream file(path);
  file.imbue(std::locale::classic());
  return file;
}

// Empty if the file is missing, or says "max".
std::optional<size_t> ReadNumber(const Path& path) {
  size_t number = 0;
  return OpenNumbers(path) >> number ? std::optional(number) : std::nullopt;
}

// The sum of these entries, in a file whose lines start with a key and a number. Empty if it has
// none of them.
std::optional<size_t> SumEntries(const Path& path, std::initializer_list<std::string_view> keys) {
  std::optional<size_t> sum;
  std::ifstream file = OpenNumbers(path);
  std::string key;
  for (size_t number = 0; file >> key >> number; file.ignore(INT32_MAX, '\n')) {
    if (std::ranges::find(keys, key) != keys.end()) sum = sum.value_or(0) + number;
  }
  return sum;
}

}  // namespace

SystemMemory::SystemMemory(const Path& root) : meminfo_(root / "proc/meminfo") {
  for (const Path& folder : CgroupFolders(root, "")) cgroups_.push_back({folder, false});
  for (const Path& folder : CgroupFolders(root, "memory")) cgroups_.push_back({folder, true});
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
    const Path stat = folder / "memory.stat";
    const size_t cached =
        (is_v1 ? SumEntries(stat, {"total_active_file", "total_inactive_file"})
               : SumEntries(stat, {"active_file", "inactive_file", "slab_reclaimable"}))
            .value_or(0);
    least = std::min(least, limit - std::min(limit, charged - std::min(charged, cached)));
  }
  return least;
}

}  // namespace foothill::cpu
