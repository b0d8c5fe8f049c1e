#pragma once

#include <sys/types.h>

#include <mutex>
#include <string>
#include <string_view>

#include "base/status.h"

namespace foothill::observe {

// Any bytes as a JSON string. What is not UTF-8 becomes U+FFFD.
std::string Quote(std::string_view text);

// A JSON array on disk. Each write ends with the closing bracket, and the next starts on top of it,
// so the file is valid however the process ends.
class TraceFile {
 public:
  TraceFile() = default;
  TraceFile(const TraceFile&) = delete;
  TraceFile& operator=(const TraceFile&) = delete;
  ~TraceFile();

  // If another process is tracing to `path`, this one adds its id to the name.
  Status Open(std::string path);

  // Both throw if the file cannot be written.
  void Append(std::string_view element);
  // From the last flush on, nothing is buffered.
  void Flush(bool last);

 private:
  Status OpenLocked();
  void FlushLocked();

  std::mutex mutex_;
  std::string path_;
  pid_t process_ = 0;
  int file_ = -1;
  off_t end_ = 0;  // of the last element written
  std::string buffer_;
  bool empty_ = true;
  bool buffers_ = true;
};

}  // namespace foothill::observe
