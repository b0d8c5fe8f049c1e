#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>

#include "base/status.h"
#include "plan/backend.h"
#include "runtime/host_thread.h"

namespace foothill {

class Backlog;
class Graph;

namespace observe {
struct Moment;
}

// Something that streams can wait for: a place in a stream, the return of a callback or the end of
// a collective. A stream that waits for it is stalled until it opens; from then on the back end
// does the waiting.
struct Gate {
  std::atomic<bool> open{false};
  // Set before the gate opens. Null if there is nothing left to wait for by then.
  std::shared_ptr<const Marker> marker;
  FailureMark mark;  // set when its record is submitted
  int device = -1;   // likewise

  // Who is to open it, if that is known. This is how a wait that cannot end is found.
  std::optional<HostThread> thread;
  const Backlog* holder = nullptr;
  // For a collective's gate: whether any of the other ranks is in this process.
  enum class Ranks : uint8_t { kNone, kElsewhere, kHere };
  Ranks ranks = Ranks::kNone;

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

}  // namespace foothill
