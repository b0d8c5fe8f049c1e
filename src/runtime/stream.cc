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
  const bool is_work =
      !std::holds_alternative<Record>(command) && !std::holds_alternative<Wait>(command);
  FOOTHILL_TRY(backlog_.Enter(std::move(command)));
  if (is_work) ++work_count_;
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
    auto gate = std::make_shared<Gate>();
    FOOTHILL_TRY(leader_->Submit(Record{gate}));
    FOOTHILL_TRY(backlog_.Enter(Wait{std::move(gate)}));
  }
  followed_ = count;
  return {};
}

}  // namespace foothill
