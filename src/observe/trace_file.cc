#include "observe/trace_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstring>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <system_error>
#include <utility>

namespace foothill::observe {
namespace {

// Every trace is an array whose first event starts like this. `foothill run` relies on that too.
constexpr std::string_view kFirstEvent = R"({"ph":"M","name":"process_name","pid":)";
constexpr size_t kHeadBytes = 1024;
constexpr size_t kMostKeptEvents = 1000;
constexpr int kMostTurns = 1000;

// A FIFO must not block, and a terminal must not become the process's own.
constexpr int kTraceOpenFlags = O_RDWR | O_CLOEXEC | O_NONBLOCK | O_NOCTTY;

// Null if the file may be replaced, and else what it is. `head` gets its first bytes.
const char* WhyNotReplaceable(int descriptor, std::string* head) {
  struct stat facts = {};
  if (fstat(descriptor, &facts) != 0) return std::strerror(errno);
  if (!S_ISREG(facts.st_mode)) return "a device or a pipe";
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    struct stat other = {};
    if (stream != descriptor && fstat(stream, &other) == 0 && other.st_dev == facts.st_dev &&
        other.st_ino == facts.st_ino) {
      return "the program's own output";
    }
  }
  head->resize(kHeadBytes);
  const ssize_t count = pread(descriptor, head->data(), head->size(), 0);
  if (count < 0) return std::strerror(errno);
  head->resize(count);
  const bool is_trace = head->starts_with(Concat("[\n", kFirstEvent));
  return is_trace || head->empty() ? nullptr : "a file that is no trace";
}

// The same for a path, at which there need be no file yet.
const char* WhyNotWritable(const std::filesystem::path& path) {
  const int descriptor = open(path.c_str(), kTraceOpenFlags);
  if (descriptor < 0) {
    const bool creatable = errno == ENOENT && access(path.parent_path().c_str(), W_OK | X_OK) == 0;
    return creatable ? nullptr : std::strerror(errno);
  }
  const JsonArrayFile file(descriptor, path);
  std::string head;
  return WhyNotReplaceable(file.descriptor(), &head);
}

}  // namespace

std::string Quote(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

Status TraceFile::Open(const std::string& path, const std::string& run_id) {
  const std::lock_guard lock(mutex_);
  path_ = std::filesystem::absolute(path);  // the program may change its folder
  if (const char* reason = WhyNotWritable(path_)) {
    return Error(ACL_ERROR_INVALID_PARAM, "FOOTHILL_TRACE is \"", path, "\" (", reason,
                 "); expected a new file or an earlier trace, which can be written");
  }
  process_ = getpid();
  const auto now = std::chrono::system_clock::now().time_since_epoch().count();
  run_ = R"("run":)" + Quote(run_id.empty() ? Concat(process_, '-', now) : run_id);
  return {};
}

void TraceFile::Append(std::string_view event) {
  const std::lock_guard lock(mutex_);
  FollowFork();
  Write(event);
}

void TraceFile::AppendMinor(std::string_view event) {
  const std::lock_guard lock(mutex_);
  FollowFork();
  if (file_ || kept_.size() == kMostKeptEvents) return Write(event);
  kept_.emplace_back(event);
}

void TraceFile::FollowFork() {
  if (const pid_t process = getpid(); std::exchange(process_, process) != process) {
    file_.reset();
    kept_.clear();
  }
}

void TraceFile::Write(std::string_view event) {
  if (!file_) {
    file_ = Claim(path_);
    // An id can come again: after an exec, or in another container.
    for (int turn = 1; !file_; ++turn) {
      if (turn > kMostTurns) throw std::system_error(EEXIST, std::generic_category(), path_);
      file_ = Claim(Concat(path_, '.', process_, turn > 1 ? Concat('.', turn) : ""));
    }
    file_->Append(Concat(kFirstEvent, process_, R"(,"args":{)", run_, R"(,"name":)",
                         Quote(program_invocation_short_name), "}}"));
    for (const std::string& kept : std::exchange(kept_, {})) file_->Append(kept);
  }
  file_->Append(event);
}

std::unique_ptr<JsonArrayFile> TraceFile::Claim(const std::string& path) const {
  const int descriptor = open(path.c_str(), kTraceOpenFlags | O_CREAT, 0666);
  if (descriptor < 0) throw std::system_error(errno, std::generic_category(), path);
  auto file = std::make_unique<JsonArrayFile>(descriptor, path);
  if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return nullptr;
  std::string head;
  if (WhyNotReplaceable(descriptor, &head) != nullptr) return nullptr;
  return head.find(run_) == std::string::npos ? std::move(file) : nullptr;
}

}  // namespace foothill::observe
