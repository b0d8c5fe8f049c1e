#include "observe/trace_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <system_error>
#include <utility>

namespace foothill::observe {
namespace {

constexpr size_t kBufferBytes = size_t{64} << 10;
constexpr std::string_view kClosing = "\n]\n";

bool WriteAt(int file, std::string_view text, off_t offset) {
  while (!text.empty()) {
    const ssize_t written = pwrite(file, text.data(), text.size(), offset);
    if (written < 0) return false;
    text.remove_prefix(written);
    offset += written;
  }
  return true;
}

}  // namespace

std::string Quote(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

TraceFile::~TraceFile() {
  if (file_ >= 0) close(file_);
}

Status TraceFile::Open(std::string path) {
  const std::lock_guard lock(mutex_);
  path_ = std::move(path);
  return OpenLocked();
}

void TraceFile::Append(std::string_view element) {
  const std::lock_guard lock(mutex_);
  if (process_ != getpid()) {
    const Status status = OpenLocked();
    if (!status.ok()) throw std::runtime_error(status.message());
  }
  buffer_.reserve(buffer_.size() + element.size() + 2 + kClosing.size());
  buffer_.append(std::exchange(empty_, false) ? "\n" : ",\n").append(element);
  if (!buffers_ || buffer_.size() >= kBufferBytes) FlushLocked();
}

void TraceFile::Flush(bool last) {
  const std::lock_guard lock(mutex_);
  if (last) buffers_ = false;
  if (process_ == getpid()) FlushLocked();
}

Status TraceFile::OpenLocked() {
  const auto refuse = [&](const char* reason) {
    return Error(ACL_ERROR_INVALID_PARAM, "FOOTHILL_TRACE is \"", path_, "\" (", reason,
                 "); expected a regular file that can be written");
  };
  const auto open_file = [&](const std::string& path) {
    if (file_ >= 0) close(file_);
    // A FIFO with no reader must not block.
    file_ = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0666);
    return file_ >= 0;
  };
  struct stat facts = {};
  if (!open_file(path_) || fstat(file_, &facts) != 0) return refuse(std::strerror(errno));
  if (!S_ISREG(facts.st_mode)) return refuse("a device or a pipe");
  const bool taken = flock(file_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  if ((taken && !open_file(Concat(path_, '.', getpid()))) || ftruncate(file_, 0) != 0 ||
      !WriteAt(file_, Concat('[', kClosing), 0)) {
    return refuse(std::strerror(errno));
  }
  process_ = getpid();
  end_ = 1;
  buffer_.clear();
  empty_ = true;
  return {};
}

void TraceFile::FlushLocked() {
  const auto added = static_cast<off_t>(buffer_.size());
  if (!WriteAt(file_, buffer_.append(kClosing), end_)) {
    const int error = errno;
    // Keep what was written before.
    if (ftruncate(file_, end_) == 0) WriteAt(file_, kClosing, end_);
    throw std::system_error(error, std::generic_category(), path_);
  }
  end_ += added;
  buffer_.clear();
}

}  // namespace foothill::observe
