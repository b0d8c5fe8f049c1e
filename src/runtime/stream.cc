#include "runtime/stream.h"

#include <exception>
#include <utility>
#include <vector>

#include "runtime/graph.h"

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

Status Stream::Submit(Command&& command, Origin origin, std::shared_ptr<const Gate> then) {
  if (const std::shared_ptr<Graph> graph = Capture()) return graph->Add(*this, std::move(command));
  queue_->Pace();
  const std::lock_guard lock(submitting_);
  FOOTHILL_TRY(FollowLeader());
  const bool is_wait = std::holds_alternative<Wait>(command);
  const bool is_work = !is_wait && !std::holds_alternative<Record>(command);
  // Followers must not inherit a wait that no work follows: they may be the ones to end it.
  if (is_wait && leader_ == nullptr) FOOTHILL_TRY(MarkEndOfWork());
  FOOTHILL_TRY(Enter(std::move(command), origin));
  if (is_work) {
    end_of_work_ = nullptr;
    ++work_count_;
  }
  return then ? Enter(Wait{std::move(then)}, origin) : Status();
}

Status Stream::JoinCapture(const std::shared_ptr<Graph>& graph) {
  const std::lock_guard lock(capture_mutex_);
  const std::shared_ptr<Graph> current = capture_.lock();
  if (current && current != graph && current->capturing()) {
    return Error(ACL_ERROR_RT_PARAM_INVALID, "stream ", id_,
                 " is already in the capture that began on stream ", current->origin(),
                 "; expected aclmdlRICaptureEnd first");
  }
  capture_ = graph;
  captured_ = true;
  return {};
}

Status Stream::Synchronize(const Deadline& deadline) {
  FOOTHILL_TRY(Finish(deadline));
  Observe(&Observer::Synchronized, *this);
  return TakeFailure();
}

Status Stream::CatchUp() {
  {
    const std::lock_guard lock(submitting_);
    FOOTHILL_TRY(FollowLeader());
  }
  FOOTHILL_TRY(Finish({}));
  return TakeFailure();
}

std::shared_ptr<Graph> Stream::FindCapture() {
  const std::lock_guard lock(capture_mutex_);
  std::shared_ptr<Graph> graph = capture_.lock();
  if (graph && graph->capturing()) return graph;
  capture_.reset();
  captured_ = false;
  return nullptr;
}

Status Stream::Finish(const Deadline& deadline) {
  bool issued = false;
  FOOTHILL_TRY(backlog_.WaitUntilIssued(deadline, &issued));
  if (!issued || !queue_->Drain(deadline)) {
    return Error(ACL_ERROR_RT_STREAM_SYNC_TIMEOUT, "stream ", id_, " is ",
                 issued ? "still running" : "stalled on a callback or an event",
                 "; expected it to finish within the timeout");
  }
  return {};
}

Status Stream::TakeFailure() {
  FOOTHILL_TRY(backlog_.TakeFailure());
  return queue_->TakeFailure();
}

Status Stream::Enter(Command&& command, Origin origin) {
  if (Observed()) return EnterEscorted(std::move(command), origin);
  return backlog_.Enter(std::move(command));
}

// A failure of the escort is not the program's. The observers stop, since they now miss something.
Status Stream::EnterEscorted(Command&& command, Origin origin) {
  const auto enter = [this](std::vector<Command>& commands) {
    try {
      for (Command& each : commands) {
        const Status status = backlog_.Enter(std::move(each));
        if (!status.ok()) return Observe(&Observer::Stop, status.message().c_str());
      }
    } catch (const std::exception& error) {
      Observe(&Observer::Stop, error.what());
    }
  };
  Escort escort;
  Observe(&Observer::Submitting, Submission{command, origin}, &escort);
  enter(escort.before);
  FOOTHILL_TRY(backlog_.Enter(std::move(command)));
  enter(escort.after);
  return {};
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
