#include "runtime/backlog.h"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <utility>
#include <vector>

#include "base/exceptions.h"
#include "runtime/no_destructor.h"

namespace foothill {
namespace {

// No notice comes when a thread ends, so a wait looks again this often for whether it can end.
constexpr std::chrono::milliseconds kRecheckInterval{50};

// How long a full backlog delays a command if the collective may need a later call of this thread.
constexpr std::chrono::milliseconds kThrottledPace{1};

struct Stalls {
  std::mutex mutex;
  std::condition_variable changed;
  std::vector<Backlog*> backlogs;  // those that are stalled
};

Stalls& Shared() { return NoDestructor<Stalls>(); }

bool CanIssue(const Command& command) {
  const Gate* gate = AwaitedGate(command);
  return gate == nullptr || gate->open;
}

bool UsesRange(const Command& command, const AddressRange& range) {
  bool uses = false;
  ForEachRangeOf(command, [&](const AddressRange& used, bool) { uses |= used.Overlaps(range); });
  return uses;
}

// For a gate that has been passed.
void InheritFailures(FailureLog& failures, const Ticket& ticket, const Gate& gate) {
  if (gate.mark.log) failures.Inherit(ticket, *gate.mark.log, gate.mark.ticket);
}

struct Issuer {
  Queue& queue;
  FailureLog& failures;
  const Ticket& ticket;

  template <class Work>
  Status operator()(Work& work) const {
    return queue.Add(std::move(work), ticket);
  }

  Status operator()(Notify& notify) const { return queue.Add(notify); }

  Status operator()(Record& record) const {
    FOOTHILL_TRY(queue.Record(record.timed, &record.gate->marker));
    record.gate->open = true;
    return {};
  }

  Status operator()(Collective& collective) const {
    if (const Status& failure = collective.run->failure; !failure.ok()) {
      failures.Add(ticket.position, collective.call->name, kCollectiveFailed, failure.message());
    }
    return {};
  }

  Status operator()(ObserverCallback& callback) const {
    callback.function();
    return {};
  }

  Status operator()(Wait& wait) const {
    if (wait.gate->marker) return queue.Await(wait.gate->marker, wait.gate->mark, ticket);
    InheritFailures(failures, ticket, *wait.gate);
    return {};
  }
};

}  // namespace

// The shared state is made now, so that what cannot fail need not allocate it.
Backlog::Backlog(Queue& queue, std::shared_ptr<FailureLog> failures)
    : queue_(queue), failures_(std::move(failures)) {
  Shared();
}

Status Backlog::Enter(Command&& command) {
  if (const auto* collective = std::get_if<Collective>(&command)) {
    FOOTHILL_TRY(StartInOrder(collective->run));
  }
  const Ticket ticket = failures_->CommandTicket();
  if (auto* record = std::get_if<Record>(&command)) record->gate->mark = {failures_, ticket};
  if (!stalled_ && CanIssue(command)) return Issue(command, ticket);

  const std::lock_guard lock(Shared().mutex);
  std::vector<Backlog*>& backlogs = Shared().backlogs;
  backlogs.reserve(backlogs.size() + 1);
  const auto* copy = std::get_if<CopyBytes>(&command);
  const size_t bytes = copy != nullptr && copy->snapshot ? copy->Bytes() : 0;
  Hold(std::move(command), ticket, bytes);
  if (auto* record = std::get_if<Record>(&held_.back().command)) record->gate->holder = this;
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
  std::list<Held> dropped;
  {
    const std::lock_guard lock(Shared().mutex);
    for (Backlog* backlog : backlogs) {
      backlog->released_ += backlog->held_.size();
      backlog->weight_ = 0;
      dropped.splice(dropped.end(), backlog->held_);
    }
    if (dropped.empty()) return;
    for (Held& held : dropped) {
      if (auto* record = std::get_if<Record>(&held.command)) record->gate->open = true;
    }
    AdvanceLocked();
  }
  // What is dropped may keep memory that the collectives and the queued work use.
  for (const Held& held : dropped) {
    if (const auto* collective = std::get_if<Collective>(&held.command)) {
      collective->run->Cancel();
      static_cast<void>(WaitUntilOpen(collective->run->done));
    }
  }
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

// Behind a collective, only memory that is used counts towards the limit. That limit also keeps the
// search short.
void Backlog::Keep(const Memory& memory, const AddressRange& range, size_t bytes) {
  const std::lock_guard lock(Shared().mutex);
  const auto uses = [&](const Held& held) { return UsesRange(held.command, range); };
  for (Backlog* backlog : Shared().backlogs) {
    if (range.size() == 0 || backlog->FirstCause().ranks == Gate::Ranks::kNone) {
      backlog->Hold(Notify{[memory] {}}, {}, 0);
    } else if (std::any_of(backlog->held_.rbegin(), backlog->held_.rend(), uses)) {
      backlog->Hold(Notify{[memory] {}}, {}, bytes);
    }
  }
}

void Backlog::AwaitRoom() const {
  std::unique_lock lock(Shared().mutex);
  const auto is_full_behind = [this](Gate::Ranks ranks) {
    return weight_ >= kFullWeight && FirstCause().ranks == ranks;
  };
  Shared().changed.wait(lock, [&] { return !is_full_behind(Gate::Ranks::kElsewhere); });
  Shared().changed.wait_for(lock, kThrottledPace,
                            [&] { return !is_full_behind(Gate::Ranks::kHere); });
}

template <class Visit>
void Backlog::ForEachHeld(const Visit& visit) {
  const std::lock_guard lock(Shared().mutex);
  for (const Backlog* backlog : Shared().backlogs) {
    for (const Held& held : backlog->held_) visit(held.command);
  }
}

std::set<const Gate*> Backlog::AwaitedGates() {
  std::set<const Gate*> gates;
  ForEachHeld([&](const Command& command) {
    if (const auto* wait = std::get_if<Wait>(&command)) gates.insert(wait->gate.get());
  });
  return gates;
}

bool Backlog::Uses(const AddressRange& range) {
  bool uses = false;
  ForEachHeld([&](const Command& command) { uses |= UsesRange(command, range); });
  return uses;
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

const Gate& Backlog::FrontGate() const { return *AwaitedGate(held_.front().command); }

const Gate& Backlog::FirstCause() const {
  const Gate* gate = &FrontGate();
  for (size_t links = Shared().backlogs.size(); links > 0 && gate->holder != nullptr && !gate->open;
       --links) {
    gate = &gate->holder->FrontGate();
  }
  return *gate;
}

Status Backlog::StartInOrder(const std::shared_ptr<CollectiveRun>& run) {
  return Enter(Notify{[run, failures = failures_, ticket = failures_->WaitTicket()] {
    run->Start(failures->Spoils(ticket) ? std::optional(failures->PeekUnreported(ticket.position))
                                        : std::nullopt);
  }});
}

void Backlog::Hold(Command&& command, Ticket ticket, size_t bytes) {
  ticket.held = true;
  held_.push_back({std::move(command), ticket, static_cast<int64_t>(1 + bytes / kBytesPerWeight)});
  weight_ += held_.back().weight;
}

Status Backlog::Issue(Command& command, const Ticket& ticket) {
  return std::visit(Issuer{queue_, *failures_, ticket}, command);
}

// Its submitter has long returned, so a failure goes to the stream's log. Work is then lost, but
// whatever orders or wakes others is done by hand, so that nobody hangs.
void Backlog::IssueHeld(Held& held) noexcept {
  Command& command = held.command;
  const auto fail = [&](aclError code, const char* message) {
    failures_->Add(held.ticket.position, "work that was held during a stall", code, message);
    failures_->AddOutput({0, UINTPTR_MAX});
  };
  try {
    const Status status = Issue(command, held.ticket);
    if (status.ok()) return;
    fail(status.code(), status.message());
  } catch (...) {
    const CaughtException caught = DescribeCurrentException();
    fail(caught.code, caught.message);
  }
  queue_.Drain({});
  if (auto* record = std::get_if<Record>(&command)) {
    record->gate->open = true;
  } else if (auto* notify = std::get_if<Notify>(&command)) {
    notify->function();
  } else if (auto* wait = std::get_if<Wait>(&command)) {
    wait->gate->marker->Wait();
    InheritFailures(*failures_, held.ticket, *wait->gate);
  }
}

bool Backlog::IssueWhatCan() {
  const uint64_t before = released_;
  for (; !held_.empty() && CanIssue(held_.front().command); ++released_) {
    IssueHeld(held_.front());
    weight_ -= held_.front().weight;
    held_.pop_front();
  }
  return released_ != before;
}

}  // namespace foothill
