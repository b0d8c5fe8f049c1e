#pragma once

#include <sys/types.h>

#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "observe/json_array_file.h"

namespace foothill::observe {

// Any bytes as a JSON string. What is not UTF-8 becomes U+FFFD.
std::string Quote(std::string_view text);

// Chooses the file that takes a process's events. It replaces nothing but an empty file or the
// trace of an earlier run. If the path belongs to a process that is running, or to another process
// of this run, the process's id is added to it.
class TraceFile {
 public:
  // Checks the path, and leaves the file as it is. With no `run_id`, the run is this process and
  // its forks.
  Status Open(const std::string& path, const std::string& run_id);

  // Both throw if the file cannot be written.
  void Append(std::string_view event);
  // For an event that is not worth a trace by itself. Until one comes that is, it is only kept.
  void AppendMinor(std::string_view event);

 private:
  // These need the lock.
  void FollowFork();
  void Write(std::string_view event);
  // Null if the path is not free.
  std::unique_ptr<JsonArrayFile> Claim(const std::string& path) const;

  std::mutex mutex_;
  std::string path_;
  std::string run_;  // the member of a trace's first event that names its run
  pid_t process_ = 0;
  std::unique_ptr<JsonArrayFile> file_;
  std::vector<std::string> kept_;
};

}  // namespace foothill::observe
