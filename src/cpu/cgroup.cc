#include "cpu/cgroup.h"

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <locale>
#include <optional>
#include <sstream>
#include <string>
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

size_t LeastLimit(const std::vector<Path>& folders, const char* name) {
  size_t least = SIZE_MAX;
  for (const Path& folder : folders) {
    std::ifstream file(folder / name);
    file.imbue(std::locale::classic());
    // The file may be missing, or say "max".
    if (size_t limit = 0; file >> limit) least = std::min(least, limit);
  }
  return least;
}

}  // namespace

size_t CgroupMemoryLimit(const Path& root) {
  return std::min(LeastLimit(CgroupFolders(root, ""), "memory.max"),
                  LeastLimit(CgroupFolders(root, "memory"), "memory.limit_in_bytes"));
}

}  // namespace foothill::cpu
