#include "runtime/backlog.h"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <utility>
#include <vector>

#include "base/exceptions.h"
#include "runtime/immortal.h"

namespace foothill {
namespace {

// No notice comes when a thread ends, so a wait looks again this often for whether it can end.
constexpr std::chrono::milliseconds kRecheckInterval{50};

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

// For a gate that has been passed. The queue's earlier work must not be taken for later.
void InheritFailures(Queue& queue, const Gate& gate) {
  queue.Drain({});
  queue.failures().Inherit(queue.failures().NextPosition(), gate.failures());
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
    if (wait.gate->marker) return queue.Await(wait.gate->marker);
    if (!wait.gate->unmarked_failures.empty()) InheritFailures(queue, *wait.gate);
    return {};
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
  const auto all_issued = [&] { return released_ >= target; };
  if (deadline) {
    *issued = WaitUntil(Shared().changed, lock, deadline, all_issued);
    return {};
  }
  while (!all_issued()) {
    FOOTHILL_TRY(CheckCanOpen("stream", FrontGate()));
    Shared().changed.wait_for(lock, kRecheckInterval);
  }
  return {};
}

void Backlog::Drop(std::span<Backlog* const> backlogs) {
  std::list<Command> dropped;
  {
    const std::lock_guard lock(Shared().mutex);
    for (Backlog* backlog : backlogs) {
      backlog->released_ += backlog->held_.size();
      dropped.splice(dropped.end(), backlog->held_);
    }
    if (dropped.empty()) return;
    for (Command& command : dropped) {
      if (auto* record = std::get_if<Record>(&command)) record->gate->open = true;
    }
    AdvanceLocked();
  }
  // What is dropped may keep memory that the queued work uses.
  for (Backlog* backlog : backlogs) backlog->queue_.Drain({});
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
    Shared().changed.wait_for(lock, kRecheckInterval);
  }
  return {};
}

void Backlog::Keep(const Memory& memory) {
  const std::lock_guard lock(Shared().mutex);
  for (Backlog* backlog : Shared().backlogs) backlog->held_.emplace_back(Notify{[memory] {}});
}

template <class Test>
bool Backlog::AnyHeld(const Test& test) {
  const std::lock_guard lock(Shared().mutex);
  return std::any_of(Shared().backlogs.begin(), Shared().backlogs.end(), [&](Backlog* backlog) {
    return std::any_of(backlog->held_.begin(), backlog->held_.end(), test);
  });
}

bool Backlog::Awaits(const Gate& gate) {
  return AnyHeld([&](const Command& command) {
    const auto* wait = std::get_if<Wait>(&command);
    return wait != nullptr && wait->gate.get() == &gate;
  });
}

bool Backlog::Uses(const AddressRange& range) {
  return AnyHeld([&](const Command& command) {
    bool uses = false;
    ForEachRangeOf(command, [&](const AddressRange& used, bool) { uses |= used.Overlaps(range); });
    return uses;
  });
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
    if (gate->thread && gate->thread->Ended()) {
      return Error(ACL_ERROR_RT_STREAM_NOT_COMPLETE, name,
                   " waits for a blocking callback whose thread has ended, so the wait would never "
                   "end; expected the subscribed thread to live until aclrtUnSubscribeReport");
    }
    if (gate->thread && gate->thread->IsCaller()) {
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

// Its submitter has long returned, so a failure goes to the queue's log. Work is then lost, but
// whatever orders or wakes others is done by hand, so that nobody hangs.
void Backlog::IssueHeld(Command& command) noexcept {
  FailureLog& failures = queue_.failures();
  const auto fail = [&](aclError code, const char* message) {
    queue_.Drain({});  // so that only later work is spoiled
    failures.Add(failures.NextPosition(), "work that was held during a stall", code, message);
    failures.AddOutput({0, UINTPTR_MAX});
  };
  try {
    const Status status = Issue(command);
    if (status.ok()) return;
    fail(status.code(), status.message().c_str());
  } catch (...) {
    const CaughtException caught = DescribeCurrentException();
    fail(caught.code, caught.message);
  }
  if (auto* record = std::get_if<Record>(&command)) {
    record->gate->unmarked_failures = failures.At(failures.NextPosition());
    record->gate->open = true;
  } else if (auto* notify = std::get_if<Notify>(&command)) {
    notify->function();
  } else if (auto* wait = std::get_if<Wait>(&command)) {
    wait->gate->marker->Wait();
    InheritFailures(queue_, *wait->gate);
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
