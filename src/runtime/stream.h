#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <utility>

#include "base/status.h"
#include "plan/backend.h"
#include "runtime/backlog.h"
#include "runtime/command.h"
#include "runtime/handles.h"

namespace foothill {

// Commands in order, from any number of threads. Destroying a stream drops its stalled commands and
// waits for the rest.
class Stream {
 public:
  static constexpr HandleKind kKind = HandleKind::kStream;

  // The work of `leader`, if there is one, precedes whatever is submitted here later.
  Stream(int device, std::shared_ptr<FailureLog> failures, std::unique_ptr<Queue> queue,
         Stream* leader);
  ~Stream() { Observe(&Observer::Ended, *this); }

  int32_t id() const { return id_; }
  int device() const { return device_; }
  const Stream* leader() const { return leader_; }

  Status Submit(Command&& command) { return Submit(std::move(command), {this}); }
  // A gate `place` is recorded just before the command, and later commands wait for a gate `then`.
  // No other thread's command comes between them. A capture takes neither gate.
  Status Submit(Command&& command, Origin origin, const std::shared_ptr<Gate>& place = nullptr,
                std::shared_ptr<const Gate> then = nullptr);

  // The graph that takes this stream's commands, if there is one.
  std::shared_ptr<Graph> Capture() { return captured_ ? FindCapture() : nullptr; }
  // Refuses a stream that another graph is capturing.
  Status JoinCapture(const std::shared_ptr<Graph>& graph);

  // Whether everything submitted has finished.
  bool Idle() const { return !backlog_.stalled() && queue_->Idle(); }

  // Whether a command submitted now would wait for nothing, and follow no failure.
  bool Ready() const;

  FailureLog& failures() const { return *failures_; }

  // Waits for everything submitted so far, and reports a failure that it met.
  Status Synchronize(const Deadline& deadline = {});
  // Its first half. The log's Report for `*ticket` is the second.
  Status Await(const Deadline& deadline, Ticket* ticket);

  // As Idle, for an answer that goes to the program. It fails while a failure is unreported.
  Status Query(bool* idle);

  // Synchronizes, unless the stream is stalled or captured.
  Status EndBlockingLaunch();

  // Waits for everything that a command submitted now would wait for. Observers are not told.
  Status CatchUp();

  // Waits for what is not stalled.
  void Drain() { queue_->Drain({}); }

  // Discards the commands that these streams hold.
  static void DropStalled(std::span<const std::shared_ptr<Stream>> streams);

  // For the end of a stream or a device, after a wait. A failure that the program has learnt of
  // elsewhere is no reason to fail that.
  Status ReportUnreported();

 private:
  std::shared_ptr<Graph> FindCapture();
  Status Finish(const Deadline& deadline, Ticket* ticket);
  Status FinishAndReport();
  bool Settled() const { return Idle() && failures_->PeekUnreported().ok(); }

  // These need `submitting_`.
  Status Enter(Command&& command, Origin origin);
  Status EnterInstrumented(Command&& command, Origin origin);
  Status FollowLeader();
  Status MarkEndOfWork();

  const int32_t id_;
  const int device_;
  Stream* const leader_;
  const std::shared_ptr<FailureLog> failures_;
  const std::unique_ptr<Queue> queue_;
  Backlog backlog_;

  std::mutex submitting_;
  std::atomic<uint64_t> work_count_{0};      // commands other than records and waits
  uint64_t followed_ = 0;                    // the leader's count that this stream has waited for
  std::shared_ptr<const Gate> end_of_work_;  // after the latest work, if it has been marked

  std::atomic<bool> captured_{false};  // false proves that there is no capture
  std::mutex capture_mutex_;
  std::weak_ptr<Graph> capture_;
};

}  // namespace foothill
