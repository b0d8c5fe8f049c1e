#include "runtime/stream.h"

#include <utility>

namespace foothill {
namespace {

std::atomic<int32_t> next_id{0};

}  // namespace

Stream::Stream(int device, std::unique_ptr<Queue> queue, Stream* leader)
    : id_(next_id++),
      device_(device),
      leader_(leader),
      queue_(std::move(queue)),
      backlog_(*queue_) {}

Status Stream::Submit(Command&& command, std::shared_ptr<const Gate> then) {
  queue_->Pace();
  const std::lock_guard lock(submitting_);
  FOOTHILL_TRY(FollowLeader());
  const bool is_wait = std::holds_alternative<Wait>(command);
  const bool is_work = !is_wait && !std::holds_alternative<Record>(command);
  // Followers must not inherit a wait that no work follows: they may be the ones to end it.
  if (is_wait && leader_ == nullptr) FOOTHILL_TRY(MarkEndOfWork());
  FOOTHILL_TRY(backlog_.Enter(std::move(command)));
  if (is_work) {
    end_of_work_ = nullptr;
    ++work_count_;
  }
  return then ? backlog_.Enter(Wait{std::move(then)}) : Status();
}

Status Stream::Synchronize(const Deadline& deadline) {
  bool issued = false;
  FOOTHILL_TRY(backlog_.WaitUntilIssued(deadline, &issued));
  if (!issued || !queue_->Drain(deadline)) {
    return Error(ACL_ERROR_RT_STREAM_SYNC_TIMEOUT, "stream ", id_, " is ",
                 issued ? "still running" : "stalled on a callback or an event",
                 "; expected it to finish within the timeout");
  }
  FOOTHILL_TRY(backlog_.TakeFailure());
  return queue_->TakeFailure();
}

Status Stream::CatchUp() {
  {
    const std::lock_guard lock(submitting_);
    FOOTHILL_TRY(FollowLeader());
  }
  return Synchronize();
}

Status Stream::FollowLeader() {
  if (leader_ == nullptr) return {};
  const uint64_t count = leader_->work_count_;
  if (count == followed_) return {};
  if (!leader_->Idle()) {
    const std::lock_guard lock(leader_->submitting_);
    FOOTHILL_TRY(leader_->MarkEndOfWork());
    FOOTHILL_TRY(backlog_.Enter(Wait{leader_->end_of_work_}));
  }
  followed_ = count;
  return {};
}

Status Stream::MarkEndOfWork() {
  if (end_of_work_) return {};
  auto gate = std::make_shared<Gate>();
  FOOTHILL_TRY(backlog_.Enter(Record{gate}));
  end_of_work_ = std::move(gate);
  return {};
}

}  // namespace foothill
