#include "runtime/stream.h"

#include <exception>
#include <utility>
#include <vector>

#include "runtime/device_failures.h"
#include "runtime/graph.h"

namespace foothill {
namespace {

std::atomic<int32_t> next_id{0};

}  // namespace

Stream::Stream(int device, std::shared_ptr<FailureLog> failures, std::unique_ptr<Queue> queue,
               Stream* leader)
    : id_(next_id++),
      device_(device),
      leader_(leader),
      failures_(std::move(failures)),
      queue_(std::move(queue)),
      backlog_(*queue_, failures_) {}

Status Stream::Submit(Command&& command, Origin origin, const std::shared_ptr<Gate>& place,
                      std::shared_ptr<const Gate> then) {
  if (const std::shared_ptr<Graph> graph = Capture()) return graph->Add(*this, std::move(command));
  const bool is_wait = std::holds_alternative<Wait>(command);
  auto* record = std::get_if<Record>(&command);
  const bool is_work = !is_wait && record == nullptr;
  if (record != nullptr) record->gate->device = device_;
  queue_->Throttle();
  if (is_work) backlog_.Throttle();
  const std::lock_guard lock(submitting_);
  FOOTHILL_TRY(FollowLeader());
  // Followers must not inherit a wait that no work follows: they may be the ones to end it.
  if (is_wait && leader_ == nullptr) FOOTHILL_TRY(MarkEndOfWork());
  if (place) FOOTHILL_TRY(Enter(Record{place}, origin));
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

bool Stream::Ready() const {
  return Idle() && !failures_->pending() && (leader_ == nullptr || leader_->Settled());
}

Status Stream::Synchronize(const Deadline& deadline) {
  Ticket ticket;
  FOOTHILL_TRY(Await(deadline, &ticket));
  return ReportDeviceFailure(device_, failures().Report(ticket));
}

Status Stream::Await(const Deadline& deadline, Ticket* ticket) {
  FOOTHILL_TRY(Finish(deadline, ticket));
  Observe(&Observer::Synchronized, *this);
  return {};
}

Status Stream::Query(bool* idle) {
  *idle = Idle();
  if (!*idle) return {};
  Observe(&Observer::Synchronized, *this);
  queue_->CollectFailures();
  return failures().PeekUnreported();
}

// Observers are not told, since the program has not asked for this wait.
Status Stream::EndBlockingLaunch() {
  if (Capture()) return {};
  if (backlog_.stalled()) {
    Drain();
    return {};
  }
  return FinishAndReport();
}

Status Stream::CatchUp() {
  {
    const std::lock_guard lock(submitting_);
    FOOTHILL_TRY(FollowLeader());
  }
  return ReportDeviceFailure(device_, FinishAndReport());
}

Status Stream::FinishAndReport() {
  Ticket ticket;
  FOOTHILL_TRY(Finish({}, &ticket));
  return failures().Report(ticket);
}

void Stream::DropStalled(std::span<const std::shared_ptr<Stream>> streams) {
  std::vector<Backlog*> backlogs;
  std::vector<const Stream*> stalled;
  for (const std::shared_ptr<Stream>& stream : streams) {
    if (!stream->backlog_.stalled()) continue;
    stream->Drain();  // those who wait for a dropped record must find the failures before it
    backlogs.push_back(&stream->backlog_);
    stalled.push_back(stream.get());
  }
  Backlog::Drop(backlogs);
  for (const Stream* stream : stalled) Observe(&Observer::Ended, *stream);
}

Status Stream::ReportUnreported() {
  queue_->CollectFailures();
  Status unreported = failures().PeekUnreported();
  if (unreported.ok()) return {};
  static_cast<void>(failures().Report(failures_->WaitTicket()));
  return unreported;
}

std::shared_ptr<Graph> Stream::FindCapture() {
  const std::lock_guard lock(capture_mutex_);
  std::shared_ptr<Graph> graph = capture_.lock();
  if (graph && graph->capturing()) return graph;
  capture_.reset();
  captured_ = false;
  return nullptr;
}

Status Stream::Finish(const Deadline& deadline, Ticket* ticket) {
  *ticket = failures_->WaitTicket();
  bool issued = false;
  FOOTHILL_TRY(backlog_.WaitUntilIssued(deadline, &issued));
  if (!issued || !queue_->Drain(deadline)) {
    return Error(ACL_ERROR_RT_STREAM_SYNC_TIMEOUT, "stream ", id_, " is ",
                 issued ? "still running" : "stalled on a callback, an event or a collective",
                 "; expected it to finish within the timeout");
  }
  queue_->CollectFailures();
  return {};
}

Status Stream::Enter(Command&& command, Origin origin) {
  if (Observed()) return EnterInstrumented(std::move(command), origin);
  return backlog_.Enter(std::move(command));
}

// A failure of the instrumentation is not the program's. The observers stop, since they now miss
// something.
Status Stream::EnterInstrumented(Command&& command, Origin origin) {
  const auto enter = [this](std::vector<Command>& commands) {
    try {
      for (Command& each : commands) {
        const Status status = backlog_.Enter(std::move(each));
        if (!status.ok()) return Observe(&Observer::Stop, status.message());
      }
    } catch (const std::exception& error) {
      Observe(&Observer::Stop, error.what());
    }
  };
  Instrumentation instrumentation;
  const bool may_be_held = backlog_.stalled() || AwaitedGate(command) != nullptr;
  Observe(&Observer::Submitting, Submission{command, origin, may_be_held}, &instrumentation);
  enter(instrumentation.before);
  FOOTHILL_TRY(backlog_.Enter(std::move(command)));
  enter(instrumentation.after);
  return {};
}

Status Stream::FollowLeader() {
  if (leader_ == nullptr) return {};
  const uint64_t count = leader_->work_count_;
  if (count == followed_) return {};
  if (!leader_->Settled()) {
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
