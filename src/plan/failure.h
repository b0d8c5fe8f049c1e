#pragma once

#include <sys/types.h>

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
// its position in the stream. It *spoils* what is behind it and was submitted before the program
// was told. It passes to each stream that waits for spoiled work, and is reported to whoever waits
// for it on the host.
namespace foothill {

// What a command or a wait on the host is given when it is submitted.
struct Ticket {
  uint64_t position = 0;  // rises within a stream
  uint64_t reports = 0;   // how many failures the process had been told of
  bool stops = false;     // whether work is skipped if it is spoiled
  // Whether a stall held the work. It then comes with much else, on the thread that ends the stall.
  bool held = false;
};

// What went wrong. All the streams that it reaches share it.
class Failure {
 public:
  static constexpr uint64_t kUnreported = UINT64_MAX;

  explicit Failure(Status status) : status_(std::move(status)) {}

  const Status& status() const { return status_; }
  // Its number among the failures that waits on the host have returned, from 1.
  uint64_t report() const { return report_; }
  bool ReportedBefore(const Ticket& ticket) const { return report_ <= ticket.reports; }

  bool ReportedToThisThread() const;
  void MarkReported();
  void MarkUnreported();

 private:
  const Status status_;
  std::atomic<uint64_t> report_{kUnreported};
  mutable std::mutex mutex_;
  std::vector<pid_t> threads_;
};

// The failures that have reached one stream. Any thread may use it. While there are none, no method
// that a submission or a wait calls takes a lock.
class FailureLog {
 public:
  // `*any_failed` is set at each failure, and must outlive the log.
  explicit FailureLog(std::atomic<bool>* any_failed);

  // Only the runtime calls these three, since a back end's library has no share in the count of
  // reports. One thread at a time takes a ticket for a command.
  Ticket CommandTicket();
  Ticket WaitTicket() const;
  // No later wait returns a failure that has been reported by now.
  static void ForgetReported();

  void set_stops(bool stops) { stops_ = stops; }

  // `what` names the work. Position 0 stands for an unknown one, which every wait covers.
  void Add(uint64_t position, const char* what, aclError code, const char* message) noexcept;
  // For the wait `waiting` of this stream, when the other has come to the record `awaited`.
  void Inherit(const Ticket& waiting, const FailureLog& other, const Ticket& awaited) noexcept;

  bool Spoils(const Ticket& ticket) const {
    return ticket.reports < sound_from_ && FindSpoiler(ticket);
  }
  // Failed or spoiled work writes these addresses, or should have.
  void AddOutput(const AddressRange& range) noexcept;

  // Whether a wait for all the stream's work would have something to return.
  bool pending() const { return pending_; }
  // For a wait that has come to its end. A failure is returned once on each stream that it has
  // reached, and also once to each thread that waits for work which it spoils.
  Status Report(const Ticket& ticket);

  // A failure up to this position that no wait has returned. Asking does not count as a report.
  Status PeekUnreported(uint64_t position = UINT64_MAX) const;
  // The same, if such a failure has left these addresses without their result.
  Status PeekUnreported(const AddressRange& range) const;

 private:
  struct Entry {
    std::shared_ptr<Failure> failure;
    uint64_t position;
    bool pending;  // no wait on this stream has covered it yet
  };

  bool FindSpoiler(const Ticket& ticket) const;
  void AddLocked(const std::shared_ptr<Failure>& failure, uint64_t position) noexcept;
  const Failure* FindUnreported(uint64_t position) const;

  std::atomic<bool>* const any_failed_;
  std::atomic<bool> stops_{false};
  std::atomic<uint64_t> positions_{0};
  // Stands in for a failure that there is no memory to record.
  const std::shared_ptr<Failure> out_of_memory_;

  mutable std::mutex mutex_;  // guards all below, though the atomics may be read without it
  mutable std::atomic<uint64_t> sound_from_{0};  // no ticket with this many reports is spoiled
  std::atomic<bool> pending_{false};
  std::vector<Entry> entries_;  // by position; it never grows beyond its first capacity
  std::set<AddressRange> outputs_;
  bool outputs_unknown_ = false;
};

// A place in a stream, as those who wait for it see its failures.
struct FailureMark {
  std::shared_ptr<FailureLog> log;  // null for a place in no stream
  Ticket ticket;
};

}  // namespace foothill
