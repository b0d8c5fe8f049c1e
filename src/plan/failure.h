#pragma once

#include <sys/types.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <set>
#include <utility>
#include <vector>

#include "base/address_range.h"
#include "base/status.h"

// How queued work fails. Its submitter has long returned by then, so the failure is recorded with
// its position in the queue, passes to each queue that waits for a later position, and is reported
// to whoever waits for one on the host.
namespace foothill {

// What went wrong. All the queues that it reaches share it.
class Failure {
 public:
  explicit Failure(Status status) : status_(std::move(status)) {}

  const Status& status() const { return status_; }
  // Whether any wait on the host has returned it.
  bool reported() const { return reported_; }

  bool ReportedToThisThread() const;
  void MarkReported();
  void MarkUnreported();

 private:
  const Status status_;
  std::atomic<bool> reported_{false};
  mutable std::mutex mutex_;
  std::vector<pid_t> threads_;
};

class FailureLog;

// The failures that the work up to a position of a queue has met: the first, and the latest if
// there are several. No wait needs those in between.
struct Failures {
  struct Entry {
    std::shared_ptr<Failure> failure;  // null if there is none
    uint64_t position = 0;
  };

  bool empty() const { return !entries[0].failure; }
  void Add(const Entry& entry) { entries[empty() ? 0 : 1] = entry; }

  // One that no wait has returned yet. Asking does not count as a report.
  Status PeekUnreported() const;
  // For a wait for that position. A thread is told of each failure once.
  Status Report() const;

  std::array<Entry, 2> entries;
  std::shared_ptr<FailureLog> log;  // null if it is empty
  uint64_t position = 0;
};

// The failures of one queue. Any thread may use it. While nothing has failed, no method that a
// submission or a wait calls takes a lock.
class FailureLog : public std::enable_shared_from_this<FailureLog> {
 public:
  // What a wait for the whole queue covers.
  struct Span {
    uint64_t after = 0;  // reported_through() when the wait began
    uint64_t through = 0;
  };

  // Before its first use. The flag must outlive the log.
  void SetOnFailure(std::atomic<bool>* flag) { any_failed_ = flag; }

  // Whether the work that a failure spoils is skipped.
  void set_stops(bool stops) { stops_ = stops; }
  bool stops() const { return stops_.load(std::memory_order_relaxed); }

  // The position of something that is submitted now.
  uint64_t NextPosition() {
    if (spoiled_through_ == kOpenEnd) Settle();
    return ++positions_;
  }

  // A failure spoils the work behind it that is submitted before any wait has reported it.
  bool Spoils(uint64_t position) const { return position <= spoiled_through_; }
  bool SpoilsNewWork() { return spoiled_through_ == kOpenEnd && !Settle(); }

  // `what` names the work. Position 0 stands for an unknown one, which the next wait covers.
  void Add(uint64_t position, const char* what, aclError code, const char* message) noexcept;
  // For a wait, at this position, for work that has met those failures.
  void Inherit(uint64_t position, const Failures& failures) noexcept;
  // For a marker at this position, when the queue comes to it.
  Failures At(uint64_t position) noexcept;

  // Failed or spoiled work writes these addresses, or should have.
  void AddOutput(const AddressRange& range) noexcept;
  // A failure that no wait has returned yet, if it has left these addresses without their result.
  Status PeekUnreported(const AddressRange& range) const;
  Status PeekUnreported() const;

  // Whether a wait for the whole queue would have nothing to report.
  bool empty() const { return !has_pending_; }
  uint64_t reported_through() const { return reported_through_; }
  // Each failure is reported once on each queue that it has reached, and to every thread that was
  // waiting by then.
  Status Report(const Span& span);

  void Clear() noexcept;

 private:
  friend struct Failures;

  static constexpr uint64_t kOpenEnd = UINT64_MAX;

  // Ends the spoiling if its failures have been reported. False if it goes on.
  bool Settle() noexcept;
  void AddLocked(std::shared_ptr<Failure> failure, uint64_t position) noexcept;
  Status ReportLocked(const Failures& failures, uint64_t through);

  std::atomic<bool>* any_failed_ = nullptr;
  std::atomic<bool> stops_{false};
  std::atomic<uint64_t> positions_{0};

  mutable std::mutex mutex_;  // guards all below, though the atomics may be read without it
  std::atomic<uint64_t> spoiled_through_{0};
  std::atomic<uint64_t> reported_through_{0};
  std::atomic<bool> has_pending_{false};
  Failures spoiling_;
  Failures pending_;  // beyond `reported_through_`
  Failures::Entry last_reported_;
  std::set<AddressRange> outputs_;
  bool outputs_unknown_ = false;
  // Stands in for a failure that there is no memory to record.
  const std::shared_ptr<Failure> out_of_memory_ = std::make_shared<Failure>(
      Status(ACL_ERROR_RT_MEMORY_ALLOCATION, "queued work failed: out of memory on the host"));
};

}  // namespace foothill
