#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "plan/backend.h"
#include "plan/launch.h"
#include "runtime/host_thread.h"
#include "runtime/observer.h"

namespace foothill {

class Backlog;

namespace observe {
struct Moment;
}

// Something that streams can wait for: a place in a stream, or the return of a callback. A stream
// that waits for it is stalled until it opens; from then on the back end does the waiting.
struct Gate {
  std::atomic<bool> open{false};
  // Set before the gate opens. Null if there is nothing left to wait for by then.
  std::shared_ptr<const Marker> marker;
  FailureMark mark;  // set when its record is submitted

  // Who is to open it, if that is known. This is how a wait that cannot end is found.
  std::optional<HostThread> thread;
  const Backlog* holder = nullptr;

  // A gate that was recorded into a graph is open from the start, and orders nothing outside it.
  bool captured = false;
  std::weak_ptr<Graph> graph;

  mutable std::shared_ptr<observe::Moment> moment;  // the checker's, under its lock

  bool Passed() const { return open && (!marker || marker->Reached()); }

  // For a wait on the host and for a query, once the gate has been passed.
  Status ReportFailure() const {
    return CollectFailures() ? mark.log->Report(mark.ticket) : Status();
  }
  Status PeekUnreported() const {
    return CollectFailures() ? mark.log->PeekUnreported(mark.ticket.position) : Status();
  }

 private:
  bool CollectFailures() const {
    if (marker) marker->CollectFailures(*mark.log);
    return mark.log != nullptr;
  }
};

// Opens the gate, with a marker of this place.
struct Record {
  std::shared_ptr<Gate> gate;
};

struct Wait {
  std::shared_ptr<const Gate> gate;
};

// An observer's function. It is called when the commands before it have been issued, so after the
// issue of everything that they wait for, and must not throw.
struct ObserverCallback {
  std::function<void()> function;
};

// What enters a stream. A callback is a Notify, followed by a Wait if it blocks.
using Command = std::variant<Launch, CopyBytes, FillBytes, Notify, Record, Wait, ObserverCallback>;

// Calls visit(range, writes) for the program's memory that the command uses.
template <class Visit>
void ForEachRangeOf(const Command& command, const Visit& visit) {
  if (const auto* launch = std::get_if<Launch>(&command)) ForEachRange(*launch, visit);
  if (const auto* copy = std::get_if<CopyBytes>(&command)) ForEachRange(*copy, visit);
  if (const auto* fill = std::get_if<FillBytes>(&command)) ForEachRange(*fill, visit);
}

// Where the program put a command.
struct Origin {
  const Stream* stream = nullptr;              // null for a blocking copy or fill
  const observe::Site* captured_at = nullptr;  // of a command that is being replayed
};

struct Submission {
  const Command& command;
  Origin origin;
  bool may_be_held = false;  // If this is false, it is issued before the call returns.
};

// What observers put around a command.
struct Instrumentation {
  std::vector<Command> before;
  std::vector<Command> after;
};

// Lets the observers refuse work.
inline Status CheckSubmission(const Submission& work, aclrtMemcpyKind kind = ACL_MEMCPY_DEFAULT) {
  Status refusal;
  Observe(&Observer::CheckSubmission, work, kind, &refusal);
  return refusal;
}

}  // namespace foothill
