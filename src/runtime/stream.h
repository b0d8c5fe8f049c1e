#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>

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
  Stream(int device, std::unique_ptr<Queue> queue, Stream* leader);

  int32_t id() const { return id_; }
  int device() const { return device_; }

  // If there is a gate `then`, later commands wait for it.
  Status Submit(Command&& command, std::shared_ptr<const Gate> then = nullptr);

  // Whether everything submitted has finished.
  bool Idle() const { return !backlog_.stalled() && queue_->Idle(); }

  // Whether a command submitted now would wait for nothing.
  bool Ready() const { return Idle() && (leader_ == nullptr || leader_->Idle()); }

  // Waits for everything submitted so far, and reports a failure that it met.
  Status Synchronize(const Deadline& deadline = {});

  // Waits for everything that a command submitted now would wait for.
  Status CatchUp();

  // Waits for what is not stalled.
  void Drain() { queue_->Drain({}); }

  void DropStalled() { backlog_.Drop(); }

 private:
  // Both need `submitting_`.
  Status FollowLeader();
  Status MarkEndOfWork();

  const int32_t id_;
  const int device_;
  Stream* const leader_;
  const std::unique_ptr<Queue> queue_;
  Backlog backlog_;

  std::mutex submitting_;
  std::atomic<uint64_t> work_count_{0};      // commands other than records and waits
  uint64_t followed_ = 0;                    // the leader's count that this stream has waited for
  std::shared_ptr<const Gate> end_of_work_;  // after the latest work, if it has been marked
};

}  // namespace foothill
