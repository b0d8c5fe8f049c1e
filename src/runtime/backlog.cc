#include "runtime/backlog.h"

#include <pthread.h>

#include <condition_variable>
#include <exception>
#include <mutex>
#include <utility>
#include <vector>

#include "runtime/immortal.h"

namespace foothill {
namespace {

struct Stalls {
  std::mutex mutex;
  std::condition_variable changed;
  std::vector<Backlog*> backlogs;  // those that are stalled
};

Stalls& Shared() { return Immortal<Stalls>(); }

bool CanIssue(const Command& command) {
  const auto* wait = std::get_if<Wait>(&command);
  return wait == nullptr || wait->gate->open;
}

struct Issuer {
  Queue& queue;

  template <class Work>
  Status operator()(Work& work) const {
    return queue.Add(std::move(work));
  }

  Status operator()(Record& record) const {
    FOOTHILL_TRY(queue.Record(&record.gate->marker));
    record.gate->open = true;
    return {};
  }

  Status operator()(Remark& remark) const {
    remark.function();
    return {};
  }

  Status operator()(Wait& wait) const {
    return wait.gate->marker ? queue.Await(wait.gate->marker) : Status();
  }
};

}  // namespace

// The shared state is made now, so that what cannot fail need not allocate it.
Backlog::Backlog(Queue& queue) : queue_(queue) { Shared(); }

Status Backlog::Enter(Command&& command) {
  if (!stalled_ && CanIssue(command)) return Issue(command);

  const std::lock_guard lock(Shared().mutex);
  std::vector<Backlog*>& backlogs = Shared().backlogs;
  backlogs.reserve(backlogs.size() + 1);
  held_.push_back(std::move(command));
  if (auto* record = std::get_if<Record>(&held_.back())) record->gate->holder = this;
  if (!stalled_.exchange(true)) backlogs.push_back(this);
  AdvanceLocked();  // the gate may have opened since the test above
  return {};
}

Status Backlog::WaitUntilIssued(const Deadline& deadline, bool* issued) {
  *issued = true;
  if (!stalled_) return {};
  std::unique_lock lock(Shared().mutex);
  const uint64_t target = released_ + held_.size();
  Status status;
  *issued = WaitUntil(Shared().changed, lock, deadline, [&] {
    if (released_ >= target) return true;
    if (!deadline) status = CheckCanOpen("stream", FrontGate());
    return !status.ok();
  });
  return status;
}

Status Backlog::TakeFailure() {
  if (failure_ == ACL_SUCCESS) return {};
  return {failure_.exchange(ACL_SUCCESS),
          "work that was submitted while the stream was stalled could not be queued afterwards"};
}

void Backlog::Drop() {
  std::list<Command> dropped;
  {
    const std::lock_guard lock(Shared().mutex);
    if (!stalled_) return;
    dropped.swap(held_);
    released_ += dropped.size();
    for (Command& command : dropped) {
      if (auto* record = std::get_if<Record>(&command)) record->gate->open = true;
    }
    AdvanceLocked();
  }
  queue_.Drain({});  // what is dropped may keep memory that the queued work uses
}

void Backlog::Open(Gate& gate) {
  gate.open = true;
  Advance();
}

void Backlog::Advance() {
  const std::lock_guard lock(Shared().mutex);
  AdvanceLocked();
}

Status Backlog::WaitUntilOpen(const Gate& gate) {
  if (gate.open) return {};
  std::unique_lock lock(Shared().mutex);
  while (!gate.open) {
    FOOTHILL_TRY(CheckCanOpen("event", gate));
    Shared().changed.wait(lock);
  }
  return {};
}

void Backlog::Keep(const Memory& memory) {
  const std::lock_guard lock(Shared().mutex);
  for (Backlog* backlog : Shared().backlogs) backlog->held_.emplace_back(Notify{[memory] {}});
}

void Backlog::AdvanceLocked() {
  std::vector<Backlog*>& backlogs = Shared().backlogs;
  for (bool moved = true; moved;) {
    moved = false;
    for (Backlog* backlog : backlogs) moved |= backlog->IssueWhatCan();
  }
  std::erase_if(backlogs, [](Backlog* backlog) {
    const bool empty = backlog->held_.empty();
    if (empty) backlog->stalled_ = false;
    return empty;
  });
  Shared().changed.notify_all();
}

// Follows the chain of stalled streams. One with more links than there are streams is a circle.
Status Backlog::CheckCanOpen(const char* name, const Gate& awaited) {
  const Gate* gate = &awaited;
  for (size_t links = 0; links <= Shared().backlogs.size(); ++links) {
    if (gate->open) return {};
    if (gate->thread == pthread_self()) {
      return Error(
          ACL_ERROR_RT_STREAM_NOT_COMPLETE, name,
          " waits for a blocking callback that only this thread can run, so the wait would "
          "never end; expected aclrtProcessReport to finish it first");
    }
    if (gate->holder == nullptr) return {};
    gate = &gate->holder->FrontGate();
  }
  return Error(ACL_ERROR_RT_STREAM_NOT_COMPLETE, name,
               " waits for an external event whose record is queued behind that wait, so it would "
               "never end; expected the record on a stream that can run");
}

const Gate& Backlog::FrontGate() const { return *std::get<Wait>(held_.front()).gate; }

Status Backlog::Issue(Command& command) { return std::visit(Issuer{queue_}, command); }

// Its submitter has long returned, so a failure is kept for the next synchronisation. Work is then
// lost, but whatever orders or wakes others is done by hand, so that nobody hangs.
void Backlog::IssueHeld(Command& command) noexcept {
  aclError code = ACL_ERROR_RT_MEMORY_ALLOCATION;
  try {
    code = Issue(command).code();
  } catch (const std::exception&) {
    // Memory or a thread was not to be had.
  }
  if (code == ACL_SUCCESS) return;
  aclError none = ACL_SUCCESS;
  failure_.compare_exchange_strong(none, code);
  queue_.Drain({});
  if (auto* record = std::get_if<Record>(&command)) {
    record->gate->open = true;
  } else if (auto* notify = std::get_if<Notify>(&command)) {
    notify->function();
  } else if (auto* wait = std::get_if<Wait>(&command)) {
    wait->gate->marker->Wait();
  }
}

bool Backlog::IssueWhatCan() {
  const uint64_t before = released_;
  for (; !held_.empty() && CanIssue(held_.front()); ++released_) {
    IssueHeld(held_.front());
    held_.pop_front();
  }
  return released_ != before;
}

}  // namespace foothill
