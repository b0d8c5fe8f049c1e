#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <map>
#include <mutex>
#include <set>
#include <string>

#include "base/status.h"
#include "observe/trace_file.h"
#include "runtime/allocations.h"
#include "runtime/command.h"
#include "runtime/observer.h"

namespace foothill::observe {

// Writes Chrome's trace events. Each device is shown as a process and each stream as a thread. A
// command is timed by a Notify on either side of it.
class Tracer final : public Observer {
 public:
  explicit Tracer(const Allocations& blocks) : Observer("tracer"), blocks_(blocks) {}

  Status Open(const std::string& path, const std::string& run_id) {
    return file_.Open(path, run_id);
  }

  void Entered(CallScope& call) override { call.start() = std::chrono::steady_clock::now(); }
  void Failed(aclError code, const char* message) override;
  void Returned(const CallScope& call) override;
  void Counted(int device, int64_t bytes) override;
  void Submitting(const Submission& submission, Instrumentation* instrumentation) override;
  void Ended(const Stream& stream) override;

 private:
  using Time = std::chrono::steady_clock::time_point;

  // The members of an event that say where and when it is.
  std::string ThreadTrack();
  std::string StreamTrack(const Stream& stream);
  std::string DeviceTrack(int device);
  std::string Stamp(Time time) const;

  std::string Describe(const Command& command) const;
  void Name(const char* what, const std::string& track, const std::string& name);
  std::string Slice(const std::string& members, Time start, Time end) const;

  const Allocations& blocks_;
  const Time start_ = std::chrono::steady_clock::now();
  TraceFile file_;
  std::atomic<uint64_t> flows_{0};

  std::mutex mutex_;               // guards the members below
  std::map<int, int64_t> memory_;  // of the devices that have been named
  std::set<int32_t> named_streams_;
};

}  // namespace foothill::observe
