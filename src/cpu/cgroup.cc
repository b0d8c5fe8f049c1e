#include "cpu/cgroup.h"

#include <algorithm>
#include <climits>
#include <cstdint>
#include <locale>
#include <sstream>

#include "base/environment.h"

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

}  // namespace

Path SystemRoot() { return Concat(EnvironmentVariable("FOOTHILL_TEST_SYSTEM_ROOT").text(), '/'); }

// A container may have a mount that starts at its own cgroup, far below the top.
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

std::optional<size_t> ReadNumber(const Path& path) {
  size_t number = 0;
  return OpenNumbers(path) >> number ? std::optional(number) : std::nullopt;
}

int CpuQuota(const Path& root) {
  int64_t least = INT_MAX;
  // Without a quota, v2 says "max" and v1 says -1.
  const auto read = [&least](std::istream& quotas, std::istream& periods) {
    int64_t quota = 0;
    int64_t period = 0;
    if (quotas >> quota && periods >> period && quota > 0 && period > 0) {
      least = std::min(least, (quota - 1) / period + 1);
    }
  };
  for (const Path& folder : CgroupFolders(root, "")) {
    std::ifstream both = OpenNumbers(folder / "cpu.max");
    read(both, both);
  }
  for (const Path& folder : CgroupFolders(root, "cpu")) {
    std::ifstream quota = OpenNumbers(folder / "cpu.cfs_quota_us");
    std::ifstream period = OpenNumbers(folder / "cpu.cfs_period_us");
    read(quota, period);
  }
  return static_cast<int>(least);
}

}  // namespace foothill::cpu
